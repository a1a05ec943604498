"""Invented matches for tests of choosing."""

import random

from storyreel.core.event import Event
from storyreel.core.time import Span
from storyreel.core.timeline import Example, Timeline
from storyreel.domains import load_domain

TEAMS = ("Harbour City", "Millbrook United")
PLAYERS = {
    TEAMS[0]: ("Ana Reyes", "Zoë Okafor", "Ida Berg"),
    TEAMS[1]: ("Mia Stone", "Lea Marsh", "Uma Patel"),
}
ROUTINE = ("throw_in", "foul", "corner", "shot", "shot", "ball_out", "offside", "clearance")


def match(seed=0, goals=3, gap=45):
    chance = random.Random(seed)
    moments = [(period, time) for period in (1, 2) for time in range(40, 2650, gap)]
    special = dict(zip(chance.sample(moments, goals + 1), ["sending_off", *["goal"] * goals], strict=True))
    events = []
    for period, time in moments:
        team = chance.choice(TEAMS)
        kind = special.get((period, time)) or chance.choice(ROUTINE)
        events.append(
            Event(
                kind,
                time + chance.randrange(gap // 2),
                period,
                team=team,
                player=chance.choice(PLAYERS[team]),
            )
        )
    return soccer(events, name=f"match {seed}")


def soccer(events, **fields):
    return Timeline.of(load_domain("soccer"), events, TEAMS, **fields)


def edited(timeline, kept=("goal", "corner"), before=12, after=2):
    cut = (Span(e.period, e.time - before, e.time + after) for e in timeline.events if e.type in kept)
    return Example(timeline, tuple(cut))


def write_table(timeline, path):
    rows = (f"{e.period},{e.time},{e.type},{e.team or ''},{e.player or ''}\n" for e in timeline.events)
    path.write_text("period,time,type,team,player\n" + "".join(rows), encoding="utf-8")
    return path
