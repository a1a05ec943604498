"""When the opening card, the running score and the result are up."""

import math
import re
from itertools import pairwise
from pathlib import Path

from storyreel.core.plan import Clip, Plan
from storyreel.render.graphics.kinds import Card, Graphic, Scoreline, Timed

OPENING, CLOSING, _SHORTEST_CLOSING = 2.5, 3.0, 1.0
_SCORE_LAG, _SEEN_FOR = 1.0, 2.0
"""Seconds after an event at which the score changes, and for which the new score should then be seen."""
_SCORE = re.compile(r"(.+) (\d+-\d+) (.+?)(?: \(([^()]+ \d+-\d+)\))?")
_FIGURES = re.compile(r"(?<= )\d{1,3} ?[-–] ?\d{1,3}(?= |$)")


def titles(plan: Plan, with_cards: bool, heading: str = "") -> list[list[Timed]]:
    """Return each clip's titles, in seconds from its start. Cards lie over the footage, and add no time."""
    scores, known = [], ""
    for clip in plan.clips:
        scores.append(_scores(clip, clip.score or known))
        known = scores[-1][-1][1]
    result = _scoreline(plan.title) if known else None
    starts, ends = [-math.inf] * len(scores), [math.inf] * len(scores)
    shown: list[list[Timed]] = [[] for _ in scores]
    if with_cards:
        starts[0] = min(OPENING, plan.clips[0].seconds, plan.seconds / 3)
        shown[0].append(Timed(-math.inf, starts[0], _opening(plan, result, heading)))
    if with_cards and result:
        seconds, last_change = plan.clips[-1].seconds, scores[-1][-1][0]
        begins = min(max(seconds - min(CLOSING, plan.seconds / 3), last_change), seconds - _SHORTEST_CLOSING)
        ends[-1] = max(begins, starts[-1])
        closing = Card("Result", (result.home, result.away), tuple(result.figures.split("-")), result.note)
        shown[-1].append(Timed(ends[-1], math.inf, closing))
    for its, changes, start, end in zip(shown, scores, starts, ends, strict=True):
        for (since, score), (until, _) in pairwise([*changes, (math.inf, "")]):
            if (line := _scoreline(score)) and max(since, start) < min(until, end):
                its.append(Timed(max(since, start), min(until, end), line))
    return shown


def _scores(clip: Clip, opening: str) -> list[tuple[float, str]]:
    changes = [(-math.inf, opening)]
    for event in clip.events:
        if event.score and event.score != changes[-1][1]:
            time = max(event.time, min(event.time + event.precision + _SCORE_LAG, clip.end - _SEEN_FOR))
            changes.append((max(time - clip.start, changes[-1][0]), event.score))
    return changes


def _scoreline(text: str) -> Scoreline | None:
    found = _SCORE.fullmatch(text)
    return Scoreline(*found.groups("")) if found else None


def _opening(plan: Plan, result: Scoreline | None, heading: str) -> Graphic:
    if result:
        return Card(heading or "Highlights", (result.home, result.away))
    if heading:
        return Card("", (heading,))
    # A cut table is titled by its own file, which is seldom named for an audience.
    is_table = not plan.method and plan.title in (Path(file).stem for file in plan.sources)
    title = "" if is_table else plan.title.replace("_", " ")
    if plan.style == "highlights":  # It may be the name of a file, which often gives the result.
        title = _FIGURES.sub("", title)
    return Card("Highlights", (title,)) if title.strip() else Card("", ("Highlights",))
