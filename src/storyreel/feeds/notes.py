"""Typed notes, lists of timestamps and live blogs: timed lines in free wording, for any sport."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from storyreel.core.errors import StoryreelError
from storyreel.core.event import COMMENTARY, MINUTE
from storyreel.core.ontology import Domain
from storyreel.core.time import format_seconds, parse_seconds
from storyreel.core.timeline import Timeline
from storyreel.core.wording import listed
from storyreel.domains import bundled_names, load_domain
from storyreel.feeds.fixture import date_in, recording_name, sides_in_name
from storyreel.feeds.labels import domain_of_lines
from storyreel.feeds.logs.entry import Entry
from storyreel.feeds.logs.layout import Line, is_result, read_lines
from storyreel.feeds.logs.matches import matches_in_lines, several_matches
from storyreel.feeds.logs.meaning import LONGEST_NOTE, told
from storyreel.feeds.logs.names import likely_teams, looks_like_team
from storyreel.feeds.logs.overs import keep_totals, name_batting, place_overs, total_notes
from storyreel.feeds.logs.people import read_line
from storyreel.feeds.logs.periods import direction, out_of_order, place_clock_times, place_minutes
from storyreel.feeds.logs.phrases import Vocabulary
from storyreel.feeds.logs.score_lines import FINAL, INTERVAL, find_fixture
from storyreel.feeds.logs.scoring import settle_score
from storyreel.feeds.logs.stamps import Stamp, split_period
from storyreel.feeds.logs.time_column import refuse_times_of_day
from storyreel.feeds.logs.untimed import stated_fixture, with_results

_HEAD = 5000
_PLAINLY = 0.6


def read_notes(path: Path, text: str, domain: Domain | None = None) -> Timeline | None:
    """Return the timeline of typed lines, or None if no timed line tells of an event.

    Without `domain`, one is chosen from their words.
    """
    lines = read_lines(text)
    timed = [line for line in lines if line.stamp]
    is_named = domain is not None
    domain = domain or domain_of_lines(
        [line.text for line in timed],
        " ".join([path.stem, *(line.text for line in lines[:3] if not line.stamp)]),
        max((line.period or 1 for line in lines), default=1),
    )
    by_overs = any(line.stamp and line.stamp.style == "over" for line in timed)
    if by_overs and not is_named:
        domain = next(one for one in map(load_domain, bundled_names()) if one.clock_counts == "overs")
    if by_overs and domain.clock_counts != "overs":
        return None
    for line in lines if domain.overtime else ():
        line.period = domain.regular_periods + line.overtime if line.overtime else line.period
    vocabulary, name = Vocabulary(domain), recording_name(path)
    fixture = stated_fixture([line.text for line in lines if not line.stamp], (line.text for line in timed))
    fixture = fixture or sides_in_name(name)
    teams = fixture or likely_teams([line.text for line in timed], vocabulary)
    read = _once_each([(line, entry) for line in timed for entry in _entries(line, vocabulary, teams)])
    if not _is_a_log(read, domain, is_named):
        return None
    entries = [entry for _, entry in read]
    on_video_clock, notes = _place(path, read, lines, domain)
    notes += several_matches(path, matches_in_lines(lines, entries, domain), on_video_clock)
    if direction([(entry.period, entry.time) for entry in entries]) < 0:
        entries.sort(key=lambda entry: -entry.line)
    untimed = [(line.number, line.text) for line in lines if not line.stamp]
    ordered = with_results(entries, untimed)
    sides, scored = settle_score(ordered, teams, bool(fixture), vocabulary)
    if not sides and not domain.dismissals and any(domain.points(entry.type) for entry in entries):
        scored.append(
            "No sides are named, so no score is kept. Start with a line such as 'Rovers v Albion' "
            "and name the side in each line that scores, or mark the other side's with 'against'."
        )
    if (
        len(sides) == 2 == len(teams)
        and not fixture
        and not any(looks_like_team(one, vocabulary) for one in teams)
    ):
        scored.append(
            f"No title names the sides, so they were taken to be {' and '.join(sides)}. "
            "If they are not, start with a line such as 'Rovers v Albion'."
        )
    if domain.dismissals:
        keep_totals(entries)
        name_batting(entries, untimed, teams)
    timeline = Timeline.of(
        domain,
        (entry.event() for entry in entries),
        sides,
        on_video_clock=on_video_clock,
        name=name,
        played_on=date_in(name),
        on_game_clock=by_overs,
    )
    scored += total_notes(timeline, untimed) if domain.dismissals else []
    return replace(timeline, notes=(*notes, *scored, *_unread(entries, lines, vocabulary)))


def is_plainly_notes(text: str) -> bool:
    """Return whether most of the first timed lines are a few words that name an event, as no talk is."""
    timed = [line.text for line in read_lines(text[:_HEAD]) if line.stamp]
    short = [line for line in timed if len(line.split()) <= LONGEST_NOTE]
    if "-->" in text[:_HEAD] or len(short) < max(2, _PLAINLY * len(timed)):
        return False
    vocabulary = Vocabulary(domain_of_lines(short))
    return sum(bool(told(line, vocabulary)) for line in short) >= max(2, _PLAINLY * len(timed))


def _entries(line: Line, vocabulary: Vocabulary, teams: Sequence[str]) -> list[Entry]:
    entries = read_line(line.text, vocabulary, teams)
    main = entries[0]
    if main.type == COMMENTARY and (
        FINAL.search(line.text) or INTERVAL.search(line.text) or split_period(line.text)[0]
    ):
        main.sure = False
    is_bare = ":" not in line.text
    if line.listed and (main.team or is_bare) and vocabulary.plain_score and main.player:
        # A team's list of names and minutes is its scorers, with a remark such as "pen" at most.
        scorer = read_line(f"{vocabulary.plain_score} {line.text}", vocabulary, teams)
        if main.type == COMMENTARY or scorer[0].details:
            entries = scorer
            entries[0].text, entries[0].sure, entries[0].against = line.text, False, False
    for entry in entries:
        entry.line = line.number
    return entries


def _once_each(read: list[tuple[Line, Entry]]) -> list[tuple[Line, Entry]]:
    """Drop what a closing list of names and minutes repeats of the lines above it."""
    above = [(line.stamp, entry.type) for line, entry in read if line.stamp and not line.listed]

    def is_repeat(listed: Stamp, kind: str) -> bool:
        return any(
            kind == other and (not stamp.is_minute or abs(stamp.seconds() - listed.seconds()) <= MINUTE)
            for stamp, other in above
        )

    return [
        (line, entry)
        for line, entry in read
        if not (line.listed and line.stamp and line.stamp.is_minute and is_repeat(line.stamp, entry.type))
    ]


def _is_a_log(read: list[tuple[Line, Entry]], domain: Domain, domain_is_named: bool) -> bool:
    """Return whether enough lines tell of events. An agenda or a diary may have a `goal` here and there."""
    telling = sum(entry.type != COMMENTARY or bool(entry.score) for _, entry in read)
    if domain_is_named or len(read) <= 3:
        return telling > 0
    # The sports that list signs have everyday words for terms: try, out, four.
    return telling >= max(2, (0.4 if domain.signs else 0.2) * len(read))


def _place(
    path: Path, read: list[tuple[Line, Entry]], lines: list[Line], domain: Domain
) -> tuple[bool, list[str]]:
    """Set each entry's period and time. Return whether they are video times, and notes."""
    entries, stamps = [entry for _, entry in read], [line.stamp for line, _ in read if line.stamp]
    if any(stamp.style == "over" for stamp in stamps):
        place_overs(entries, [stamp.written for stamp in stamps])
        return False, []
    periods = _periods(read, lines)
    if all(stamp.is_minute for stamp in stamps) and domain.periods:
        written = [(period, stamp.written) for period, stamp in zip(periods, stamps, strict=True)]
        return False, place_minutes(entries, written, domain)
    for entry, stamp in zip(entries, stamps, strict=True):
        try:
            entry.time = stamp.seconds()
            entry.end = max(parse_seconds(stamp.end), entry.time) if stamp.end else None
        except StoryreelError as error:
            raise StoryreelError(f"{path}, line {entry.line}: {error}") from None
        entry.precision = MINUTE if stamp.is_minute else 0.0
    refuse_times_of_day(path, [stamp.written for stamp in stamps], domain)
    _refuse_hours_and_minutes(path, entries, domain)
    if not _counts_by_period(entries, periods, [stamp.written for stamp in stamps], domain):
        note = f"The times, such as {stamps[0].written}, were read as times in the video"
        if any(periods) or any(split_period(entry.text)[0] for entry in entries):
            note += ", as they neither start again in each period nor follow the match clock"
        elif domain.periods:
            note += ". For the match clock, write minutes like 12', "
            note += "or head each period with a line like '2nd half'"
        return True, [f"{note}.", *out_of_order(entries, "head that period")]
    for entry, period in zip(entries, periods, strict=True):
        entry.period = period or 1
    return False, place_clock_times(entries, domain)


def _refuse_hours_and_minutes(path: Path, entries: list[Entry], domain: Domain) -> None:
    """A kick-off at 14:05 and a final whistle at 15:50 were read off a watch."""
    first, last = entries[0], entries[-1]
    is_whole = len(entries) > 2 and all(domain.is_a(one.type, *domain.filler) for one in (first, last))
    if is_whole and 7 * MINUTE <= first.time < last.time < min(first.time + 3 * MINUTE, 24 * MINUTE):
        refuse_times_of_day(path, [f"{format_seconds(first.time)}:00"], domain)


def _periods(read: list[tuple[Line, Entry]], lines: list[Line]) -> list[int | None]:
    """Return each entry's period as the headings give it, or as half-time does if the times restart."""
    periods = [line.period for line, _ in read]
    if any(periods):
        return periods
    seconds = [(line.number, line.stamp.seconds()) for line, _ in read if line.stamp]
    breaks = [line.number for line in lines if INTERVAL.match(line.text)]
    falls = [(one, other) for (one, a), (other, b) in pairwise(seconds) if b < a]
    if len(falls) == 1 and len(seconds) > 2 and any(falls[0][0] <= number < falls[0][1] for number in breaks):
        return [1 + (number >= falls[0][1]) for number, _ in seconds]
    return periods


def _counts_by_period(
    entries: list[Entry], periods: list[int | None], written: list[str], domain: Domain
) -> bool:
    """Return whether times under periods' headings are on the match clock, and not in the video."""
    if not any(periods) or any(one.count(":") > 1 and int(one.partition(":")[0]) for one in written):
        return False
    numbered = [(period or 1, entry.time) for period, entry in zip(periods, entries, strict=True)]
    starts_again = any(one < other and b < a for (one, a), (other, b) in pairwise(numbered))
    return (
        starts_again
        or direction(numbered) < 0
        or all(
            period <= len(domain.periods)
            and time >= domain.period_start(period) - MINUTE
            and time <= domain.period_start(period + 1) + 10 * MINUTE
            for period, time in numbered
        )
        or all(
            period <= len(domain.periods) and time <= domain.periods[period - 1] < 30 * MINUTE
            for period, time in numbered
        )
    )


def _unread(entries: list[Entry], lines: list[Line], vocabulary: Vocabulary) -> list[str]:
    """Return notes on timed lines that gave no event, and on events that matter but have no time."""
    domain, notes = vocabulary.domain, []
    if remarks := [entry for entry in entries if entry.type == COMMENTARY and entry.sure and not entry.score]:
        count = "1 timed line names" if len(remarks) == 1 else f"{len(remarks)} timed lines name"
        shown = listed([f"{entry.text[:40]!r} (line {entry.line})" for entry in remarks], 3, ", ")
        notes.append(f"{count} no event of {domain.name.replace('_', ' ')}, and so no clip: {shown}.")
    kinds = {entry.line: entry.type for entry in reversed(entries)}
    lost, above = [], ""
    for line in lines:
        above = kinds.get(line.number, above if len(line.text.split()) > 6 else "")
        if (
            line.stamp
            or find_fixture(line.text)
            or (is_result(line.text) and not told(line.text.partition("!")[0], vocabulary))
        ):
            continue
        phrases = [one for one in told(line.text, vocabulary)[:1] if one.sure and one.kind != above]
        if any(domain.tier(one.kind) or domain.points(one.kind) for one in phrases):
            lost.append(f"{line.text[:40]!r} (line {line.number})")
    if lost:
        notes.append(f"Left out for want of a time like the other lines': {listed(lost, 3, ', ')}.")
    return notes
