"""Cricket's logs: lines that are placed by their over, and the totals that they state."""

import re
from collections.abc import Iterable, Sequence

from storyreel.core.innings import ALL_OUT, BATTING, OVER, TOTAL, balls_bowled
from storyreel.core.timeline import Timeline
from storyreel.feeds.final_score import disagreement
from storyreel.feeds.logs.entry import Entry
from storyreel.feeds.logs.periods import direction
from storyreel.feeds.play_by_play.deliveries import BALL

_TOTAL = re.compile(
    r"(?<![\w/.:-])(?:(\d{1,3})(?: ?/ ?|-| for )(10|\d)(?![\w/:-]|\.\d)|(\d{1,3}) (?:all out|a\.?o)\b)"
    r"|\ball out (?:for )?(\d{1,3})\b",
    re.I,
)
_BATS = re.compile(r"(?i)\b(?:innings|bat(?:s|ting)?|reply|chase)\b")


def find_total(text: str) -> tuple[int, int] | None:
    """Return the runs and wickets in a line, written as `87/2`, `87-2`, `87 for 2` or `120 all out`."""
    for match in _TOTAL.finditer(text):
        runs, wickets = int(match[1] or match[3] or match[4]), int(match[2] or ALL_OUT)
        # A bowler's 3/4 has the wickets first.
        if runs > wickets:
            return runs, wickets
    return None


def place_overs(entries: Sequence[Entry], overs: Sequence[str]) -> None:
    """Set each entry's innings and time from its over. An innings begins where the overs start again."""
    overs = [over if "." in over else f"{over}.0" for over in overs]
    balls = [balls_bowled(over) or 0 for over in overs]
    placed = list(zip(entries, overs, balls, strict=True))
    if direction([(1, ball) for ball in balls]) < 0 and len(set(balls)) > 2:
        placed.reverse()
    innings, before = 1, 0
    for entry, over, ball in placed:
        innings, before = innings + (ball < before), ball
        entry.period, entry.time, entry.details[OVER] = innings, BALL * max(ball - 0.5, 0), over


def keep_totals(entries: Iterable[Entry]) -> None:
    """Give each entry the total that its line states, since notes seldom list every run."""
    for entry in entries:
        if total := find_total(entry.text):
            entry.details[TOTAL] = "{}/{}".format(*total)


def name_batting(entries: Iterable[Entry], headings: Sequence[tuple[int, str]], teams: Sequence[str]) -> None:
    """Give each entry the side that the last (line number, text) above it names, as `Rovers innings` does."""
    named = [
        (number, [team for team in teams if team in text]) for number, text in headings if _BATS.search(text)
    ]
    for entry in entries:
        if above := [sides[0] for number, sides in named if number < entry.line and len(sides) == 1]:
            entry.details[BATTING] = above[-1]


def total_notes(timeline: Timeline, untimed: Iterable[tuple[int, str]]) -> list[str]:
    """Return a note if the last (line number, text) that states a total has one that no innings had."""
    stated = [(number, total) for number, text in untimed if (total := find_total(text))]
    reached = {(one.runs, one.wickets) for score in timeline.scores for one in score.innings}
    missed = [(number, total) for number, total in stated if total not in reached]
    if not missed:
        return []
    number, (runs, wickets) = missed[-1]
    remedy = "add the total to each line, as in '7.4 four, 52/1'"
    return [disagreement(f"Line {number}", f"{runs}/{wickets}", timeline.scores[-1].text or "none", remedy)]
