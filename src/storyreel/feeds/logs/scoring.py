"""Giving each entry of a log its side, and checking the scores that the log states against its events."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

from storyreel.core.event import COMMENTARY
from storyreel.core.ontology import Domain
from storyreel.core.wording import class_name, listed
from storyreel.feeds.final_score import disagreement
from storyreel.feeds.logs.entry import THEM, US, Entry
from storyreel.feeds.logs.meaning import LONGEST_NOTE
from storyreel.feeds.logs.names import AWAY, HOME, side_word
from storyreel.feeds.logs.phrases import Vocabulary
from storyreel.feeds.logs.sides import choose_sides, is_one_sided, name_teams, sides_from_players

_LONGEST_REVIEW = 300.0
_MOST_SCORERS = 8

Points = tuple[int, int]


def settle_score(
    entries: Sequence[Entry], teams: Sequence[str], in_order: bool, vocabulary: Vocabulary
) -> tuple[tuple[str, ...], list[str]]:
    """Complete the entries' teams and scoring events, and return the sides and notes for the user.

    `entries` are oldest first. `teams` are those that the log names, and `in_order` says that the first is
    known to be at home.
    """
    domain = vocabulary.domain
    if domain.dismissals:
        # A score is then runs and wickets, and a word such as "we" does not say who is batting.
        for entry in entries:
            entry.team = entry.team if entry.team in teams else None
        return tuple(teams), []
    one_sided = is_one_sided(entries, teams, domain)
    for entry in entries:
        if not one_sided and entry.team in (US, THEM) and entry.team not in teams:
            entry.team = None
    sides, ours, notes = choose_sides(entries, teams, one_sided, domain)
    if len(sides) != 2 or not domain.scoring:
        return tuple(teams), notes
    name_teams(entries, sides, ours, one_sided, domain)
    usual = ours if one_sided or US in sides else None
    stated = _stated_points(entries, sides, ours, domain)
    if stated and _is_reversed(entries, stated, sides, domain, in_order and not usual, usual):
        unnamed = {entry for entry in stated if entry.score and not (entry.score.names or entry.score.leader)}
        if not in_order:
            sides = sides[::-1]
        stated = {
            entry: (b, a) if (entry in unnamed) == in_order else (a, b) for entry, (a, b) in stated.items()
        }
    notes += _follow_scores(entries, stated, sides, vocabulary)
    for entry in entries if usual else ():
        if not entry.team and entry.points(domain) and not entry.is_own:
            entry.team = ours
    sides_from_players(entries, sides)
    if (
        not one_sided
        and sides == (US, THEM)
        and any(entry.team == THEM and entry.player for entry in entries)
    ):
        # It names both sides' scorers, so it is nobody's own.
        sides = (HOME, AWAY)
        for entry in entries:
            entry.team = {US: HOME, THEM: AWAY}.get(entry.team or "")
    return sides, notes + _check(entries, stated, sides, domain)


def _tally(entries: Sequence[Entry], sides: Sequence[str], domain: Domain) -> Points:
    home, away = (sum(entry.points(domain) for entry in entries if entry.team == side) for side in sides)
    return home, away


def _stated_points(
    entries: Sequence[Entry], sides: Sequence[str], ours: str, domain: Domain
) -> dict[Entry, Points]:
    """Return each stated score in the order of `sides`. One between other teams is left out."""

    def index(name: str) -> int | None:
        if (word := side_word(name)) and name not in sides:
            return {HOME: 0, AWAY: 1, US: sides.index(ours), THEM: 1 - sides.index(ours)}[word]
        found = domain.names.resolve(name, sides)
        return sides.index(found[0]) if len(found) == 1 else None

    stated = {}
    for entry in entries:
        if not (score := entry.score):
            continue
        first, second = score.points
        if score.names:
            places = index(score.names[0]), index(score.names[1])
            # "Leeds 2-0 Hull" is news from another ground, but "goal Sam 2-0 Header" is not.
            is_note = entry.timed and entry.type != COMMENTARY and len(entry.text.split()) <= LONGEST_NOTE
            if places == (None, None) and THEM not in sides and not is_note:
                entry.type, entry.score = COMMENTARY, None
                continue
            if None in places:
                entry.score = score._replace(names=None)
            swap = places == (1, 0)
        elif score.leader and (leader := index(score.leader)) is not None:
            swap = (first > second) == bool(leader)
        else:
            entry.score, swap = score._replace(leader=None), False
        stated[entry] = (second, first) if swap else (first, second)
    return stated


def _is_reversed(
    entries: Sequence[Entry],
    stated: dict[Entry, Points],
    sides: Sequence[str],
    domain: Domain,
    running_only: bool,
    usual: str | None,
) -> bool:
    """Return whether the scores that name no team fit the events better the other way round.

    `usual` is the side of a score that names none, if the log is written from one.
    """
    votes, before, tally = 0, (0, 0), Counter[str | None]()
    finals = [stated[one] for one in entries[-1:] if one in stated and one.score and one.score.names]
    for entry in entries:
        tally[entry.team or usual] += entry.points(domain)
        if not (now := stated.get(entry)) or not entry.score:
            continue
        if not (entry.score.names or entry.score.leader):
            votes += sum(_within(now[::-1], final) - _within(now, final) for final in finals)
            risen = [side for side, a, b in zip(sides, now, before, strict=True) if a > b]
            if entry.points(domain) and entry.team in sides and len(risen) == 1:
                votes += 1 if risen[0] != entry.team else -1
            elif not running_only:
                lead = tally[sides[0]] - tally[sides[1]]
                votes += (lead * (now[0] - now[1]) < 0) - (lead * (now[0] - now[1]) > 0)
        before = now
    return votes > 0


def _follow_scores(
    entries: Sequence[Entry], stated: dict[Entry, Points], sides: Sequence[str], vocabulary: Vocabulary
) -> list[str]:
    """Use each stated score to complete the scoring entries since the one before. Return notes."""
    domain = vocabulary.domain
    stated = _without_overturned(entries, stated, sides, domain)
    later = dict(zip(stated, list(stated.values())[1:], strict=False))
    before, since, inferred, dropped = (0, 0), [], [], []
    for entry in entries:
        if entry.points(domain):
            since.append(entry)
        now = stated.get(entry)
        if now is None or not _within(before, now) or not _within(now, later.get(entry, now)):
            continue
        due = {side: a - b for side, a, b in zip(sides, now, before, strict=True)}
        risen = [side for side in sides if due[side]]
        if (
            since == [entry]
            and len(risen) == 1
            and (entry.is_own or not entry.sure or (entry.score and entry.score.names))
        ):
            entry.team = risen[0]
        _share_among_players(since, due, domain)
        _fit(since, due, domain)
        dropped += [one for one in since if one.type == COMMENTARY]
        short = [side for side in sides if due[side] > 0]
        if len(short) == 1 and (kind := _unnamed_score(entry, due[short[0]], vocabulary)):
            entry.type, entry.team, entry.details = kind, short[0], {}
            inferred.append(entry)
        before, since = now, []
    causes = {
        "Only the change of score shows that someone scored": inferred,
        "The score shows that nobody scored": dropped,
    }
    return [
        f"{cause} in line{'s' * (len(some) > 1)} {listed([str(one.line) for one in some], 5, ', ')}."
        for cause, some in causes.items()
        if some
    ]


def _within(smaller: Points, larger: Points) -> bool:
    return smaller[0] <= larger[0] and smaller[1] <= larger[1]


def _share_among_players(since: list[Entry], due: dict[str, int], domain: Domain) -> None:
    """Give sides to scorers who are listed with none, if only one way of sharing them makes the score."""
    totals = Counter[str | None]()
    for entry in since:
        if entry.team or not entry.player or entry.is_own:
            return
        totals[entry.player] += entry.points(domain)
    if totals.total() != sum(due.values()) or len(totals) > _MOST_SCORERS:
        return
    home, away = due
    every = (some for count in range(len(totals) + 1) for some in combinations(totals, count))
    ways = [some for some in every if sum(totals[player] for player in some) == due[home]]
    for entry in since if len(ways) == 1 else ():
        entry.team = home if entry.player in ways[0] else away


def _fit(since: list[Entry], due: dict[str, int], domain: Domain) -> None:
    """Take the entries' points off those that are `due`, giving sides and dropping doubtful scores."""
    for entry in sorted(since, key=lambda one: (not one.sure, not one.score, not one.team)):
        points = entry.points(domain)
        room = [side for side in due if due[side] >= points and entry.team in (None, side)]
        if not room and not entry.sure:
            entry.type = COMMENTARY
        elif len(room) == 1:
            entry.team = room[0]
        if entry.team in due:
            due[entry.team] -= entry.points(domain)
    if any(not entry.team and entry.points(domain) for entry in since):
        due.update(dict.fromkeys(due, 0))


def _unnamed_score(entry: Entry, points: int, vocabulary: Vocabulary) -> str | None:
    """Return the scoring class of a timed line whose score rose, if its words named none."""
    domain = vocabulary.domain
    worth = [name for name in domain.classes if domain.points(name) == points]
    by_points = vocabulary.label(f"{points} {domain.points_name}")
    kind = vocabulary.plain_score or (by_points[0] if by_points else worth[0] if len(worth) == 1 else None)
    if (
        not kind
        or not entry.timed
        or (not entry.sure and entry.type == COMMENTARY)
        or domain.points(kind) != points
    ):
        return None
    may_be = entry.type == COMMENTARY or entry.type in domain.classes[kind].caused_by
    is_story = len(entry.text.split()) > LONGEST_NOTE and entry.type != domain.disallowed
    return kind if may_be or (is_story and not domain.tier(entry.type)) else None


def _without_overturned(
    entries: Sequence[Entry], stated: dict[Entry, Points], sides: Sequence[str], domain: Domain
) -> dict[Entry, Points]:
    """Take back each score that a ruling just after it overturned, and return the scores that still hold."""
    latest: Entry | None = None
    for index, entry in enumerate(entries):
        if entry.points(domain):
            latest = entry
        elif latest and entry.type == domain.disallowed and entry.period == latest.period:
            if entry.time - latest.time > _LONGEST_REVIEW:
                continue
            following = next(
                (place for place in range(index, len(entries)) if entries[place] in stated), None
            )
            if following is None:
                taken_back = entry.player in (None, latest.player) and entry.team in (None, latest.team)
            else:
                counted = sum(one.points(domain) for one in entries[: following + 1])
                taken_back = sum(stated[entries[following]]) < counted
            if taken_back:
                latest.type, entry.type, entry.sure = entry.type, COMMENTARY, False
                stated.pop(latest, None)
            latest = None
    return stated


def _check(
    entries: Sequence[Entry], stated: dict[Entry, Points], sides: Sequence[str], domain: Domain
) -> list[str]:
    notes = []
    if unsided := [entry for entry in entries if entry.points(domain) and entry.team not in sides]:
        places = listed([f"{class_name(entry.type)} in line {entry.line}" for entry in unsided], 3, ", ")
        notes.append(f"No side is named, so the score leaves out: {places}. Add {' or '.join(sides)} there.")
    if stated:
        last = max(
            reversed(stated),
            key=lambda entry: (0, sum(stated[entry])) if entry.timed or entry is not entries[-1] else (1, 0),
        )
        # A line's score includes all of its events, such as a try's conversion.
        end = entries.index(last) + 1
        found = _tally(
            [*entries[:end], *(one for one in entries[end:] if one.line == last.line)], sides, domain
        )
        if found != stated[last]:
            said = f"{sides[0]} {stated[last][0]}-{stated[last][1]} {sides[1]}"
            remedy = "add or correct the lines that score"
            notes.append(disagreement(f"Line {last.line}", said, "{}-{}".format(*found), remedy))
    return notes
