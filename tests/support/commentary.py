"""Generated commentary: idle play, with a call and some talk for each event."""

from random import Random

from storyreel.core.speech import Speech
from storyreel.core.time import format_seconds

NAMES = ("Novak", "Okafor", "Berg", "Moreau", "Tanaka", "Duarte", "Keane", "Lindqvist")
IDLE = (
    "{0}, inside to {1}.",
    "Back with {0} again.",
    "They are happy to keep the ball in midfield.",
    "{0} switches it to the left.",
    "Patient stuff from the visitors.",
    "That runs out for a throw.",
    "{0} finds {1} near the halfway line.",
)
CALLS = {
    "goal": (
        (-5, "Into the box for {0}."),
        (-2, "{0} shoots, and scores!"),
        (1, "What a goal from {0}!"),
        (4, "They take the lead, it's 1-0."),
        (9, "{0} with his tenth goal of the season."),
        (14, "A superb finish into the bottom corner of the net."),
        (19, "The goalkeeper had no chance, and {0} celebrates."),
    ),
    "shot": (
        (-4, "Here is a chance for {0}."),
        (-1, "{0} with the shot!"),
        (1, "Just wide of the post!"),
        (5, "What an effort, he should have hit the target."),
    ),
    "booking": (
        (-4, "That is a late challenge by {0}."),
        (0, "And it's a yellow card."),
        (3, "{0} is booked."),
    ),
}


def commentary(events, seconds, seed=0, period=1):
    """`events` are (class, time, player)."""
    dice = Random(seed)
    called = [
        Speech(time + after, time + after + 2.5, None, line.format(player), period)
        for kind, time, player in events
        for after, line in CALLS[kind]
    ]
    idle = [
        Speech(time, time + 2.5, None, dice.choice(IDLE).format(*dice.sample(NAMES, 2)), period)
        for time in range(0, seconds, 4)
        if all(abs(time - said.start) > 4 for said in called)
    ]
    return sorted([*called, *idle], key=lambda said: said.start)


def write_vtt(path, speech):
    def stamp(time):
        return f"{format_seconds(int(time) + 36000)[1:].zfill(8)}.{round(time % 1 * 1000):03}"

    cues = (f"{stamp(said.start)} --> {stamp(said.end)}\n{said.text}\n" for said in speech)
    path.write_text("WEBVTT\n\n" + "\n".join(cues))
    return path


def write_spoken_match(folder, seed):
    """NAME.events.csv, NAME.speech.csv and NAME.cut.csv."""
    dice = Random(seed)
    kinds = dice.sample(["goal", "goal", "shot", "shot", "shot", "booking"], 6)
    events = [
        (kind, 100 * row + dice.randrange(30, 80), dice.choice(NAMES)) for row, kind in enumerate(kinds)
    ]
    tables = {
        "events": ["period,time,type", *(f"1,{time},{kind}" for kind, time, _ in events)],
        "speech": [
            "period,start,end,text",
            *(f'1,{s.start},{s.end},"{s.text}"' for s in commentary(events, 640, seed)),
        ],
        "cut": [
            "period,start,end",
            *(f"1,{time - 8},{time + 6}" for kind, time, _ in events if kind != "booking"),
        ],
    }
    for name, rows in tables.items():
        (folder / f"match{seed}.{name}.csv").write_text("\n".join(rows))
