"""Soccer text tickers, in Dolbear's wording or in ESPN's and the BBC's."""

from collections.abc import Sequence
from pathlib import Path

from storyreel.core.errors import StoryreelError
from storyreel.core.event import COMMENTARY, Event
from storyreel.core.names import NameMatcher
from storyreel.core.ontology import Domain
from storyreel.core.timeline import Timeline
from storyreel.domains import load_domain
from storyreel.feeds.fixture import date_in, home_and_away, recording_name
from storyreel.feeds.logs.meaning import told
from storyreel.feeds.logs.people import read_line
from storyreel.feeds.logs.phrases import Vocabulary
from storyreel.feeds.ticker import dolbear_wording, opta_wording, scoring
from storyreel.feeds.ticker.entries import Entry, posted_on, read_entries
from storyreel.feeds.ticker.links import link_lines
from storyreel.feeds.ticker.mention import Mention, Score
from storyreel.feeds.ticker.timing import place

LONGEST_ENTRY = 2000
"""Characters; a longer entry is kept as commentary, unread."""
_TEMPLATES_FOR_EACH_OTHER = 4


def read_ticker(path: Path, text: str, domain: Domain | None = None) -> Timeline | None:
    """Return the timeline of a ticker's text, or None if it is not mostly in one of the known wordings."""
    soccer, name = load_domain("soccer"), recording_name(path)
    entries = read_entries(path, text)
    unknown: list[str] = []
    stamped = [(entry.stamp, _read_entry(entry, group, unknown)) for group, entry in enumerate(entries)]
    vocabulary, unread = Vocabulary(soccer), set(unknown)
    known = sum(1 for stamp, mentions in stamped if stamp and mentions[0].type != COMMENTARY)
    remarks = [
        mention for stamp, mentions in stamped if stamp for mention in mentions if mention.text in unread
    ]
    telling = [mention for mention in remarks if told(mention.text[:LONGEST_ENTRY], vocabulary)]
    # Notes read these wordings too, though without their details, so the doubt goes to them.
    if known <= _TEMPLATES_FOR_EACH_OTHER * len(telling):
        return None
    place(stamped, soccer)
    mentions = sorted((one for _, group in stamped for one in group), key=lambda one: (one.period, one.time))
    sides = _sides(path, mentions, soccer.names)
    for mention in telling:
        if _read_freely(mention, sides, vocabulary):
            unknown.remove(mention.text)
    scoring.assign_teams(mentions, sides, soccer.names)
    scoring.disallow_overturned_goals(mentions, sides)
    if any(mention.precision for mention in mentions if mention.period != opta_wording.SHOOT_OUT):
        mentions = link_lines(mentions)
    return Timeline.of(
        domain or soccer,
        map(_event, mentions),
        sides,
        name=name,
        played_on=date_in(name) or posted_on(text),
        notes=(*scoring.missing_goals(mentions, sides), *_notes(mentions, unknown)),
    )


def _read_entry(entry: Entry, group: int, unknown: list[str]) -> list[Mention]:
    """Return an entry's mentions.

    Text that is not understood becomes commentary, and is added to `unknown`.
    """
    mentions: list[Mention] = []
    left = [entry.text]
    if len(entry.text) <= LONGEST_ENTRY:
        mentions, left = opta_wording.read_line(entry.text), []
        if not mentions:
            mentions, left = dolbear_wording.read_paragraph(entry.text)
    if left and not mentions:
        left = [entry.text]
    if left:
        unknown.append(" ".join(left))
    if left or not mentions:
        mentions.append(Mention(COMMENTARY, " ".join(left) or entry.text))
    for mention in mentions:
        mention.group = group
    return mentions


def _read_freely(mention: Mention, sides: Sequence[str], vocabulary: Vocabulary) -> bool:
    """Make an event of a line outside the templates if it plainly tells of a must-keep, and say if it did."""
    entry = read_line(mention.text[:LONGEST_ENTRY], vocabulary, sides)[0]
    if not (entry.sure and vocabulary.domain.tier(entry.type) and (entry.score or entry.team in sides)):
        return False
    mention.type, mention.player, mention.details = entry.type, entry.player, entry.details
    if entry.team in sides:
        mention.team, mention.against = (None, entry.team) if entry.against else (entry.team, None)
    if entry.score and len(sides) == 2:
        mention.score = Score(sides[0], sides[1], entry.score.points)
    return True


def _sides(path: Path, mentions: list[Mention], names: NameMatcher) -> tuple[str, ...]:
    fixtures, named = scoring.stated_fixtures(mentions), scoring.named_teams(mentions)
    if not fixtures:
        return home_and_away(recording_name(path), named, names) or tuple(named[:2])
    for home, away in fixtures:
        if not names.resolve(home, fixtures[0][:1]) and not names.resolve(away, fixtures[0][1:]):
            raise StoryreelError(
                f"{path}: it tells of both {' v '.join(fixtures[0])} and {home} v {away}; keep one match"
            )
    return fixtures[0]


def _event(mention: Mention) -> Event:
    return Event(
        mention.type,
        mention.time,
        mention.period,
        mention.precision,
        team=mention.team,
        player=mention.player,
        text=mention.text,
        details={slot: value for slot, value in mention.details.items() if value},
        group=mention.group,
    )


def _notes(mentions: list[Mention], unknown: list[str]) -> list[str]:
    notes = []
    if unknown:
        count = "1 line was" if len(unknown) == 1 else f"{len(unknown)} lines were"
        notes.append(f"{count} not understood and kept as commentary, such as {unknown[0][:80]!r}")
    if mentions[-1].period == opta_wording.SHOOT_OUT:
        notes.append("The ticker does not time the shoot-out's kicks; they are taken to be a minute apart.")
    return notes
