"""Dolbear's tables 7.2 and 7.3: python examples/board_meeting/experiment.py board-meeting.txt [--list]

Soccer's Markov ranking summarises the meeting through table 7.1, by single events and by context groups.
"""

import argparse
from dataclasses import replace
from pathlib import Path

from storyreel.core.episode import Episode, Window
from storyreel.core.event import Event
from storyreel.core.time import Span
from storyreel.core.timeline import Timeline
from storyreel.evaluation.report import markdown_table
from storyreel.grouping.given import GivenGrouper
from storyreel.grouping.single import SingleGrouper
from storyreel.model import Model, bundled_model
from storyreel.pipeline.evidence import read_timeline

# The events that the thesis ticks, by initial and start. Where appendix C differs, its time.
TICKED = {
    ("single", 25): "M0:00 M1:00 A3:05 S5:30 D5:50 D14:40 D15:00 A15:10 D26:45 S30:25 S30:40 D32:30 A36:50 "
    "S42:40 D43:30 A44:20 S51:15 S53:15 D54:15 D56:50 S65:30 S73:35 S75:20 S75:30 S76:00 S77:15 S84:40 "
    "S86:45 S89:20 S93:45 S94:05 A97:40",
    ("given", 25): "M0:00 M1:00 A3:05 I3:05 P5:15 S5:30 D5:50 I5:55 I7:00 I7:40 I9:10 I10:10 P14:20 D14:40 "
    "P14:50 D15:00 A15:10 I24:15 P26:35 D26:45 I26:50 A36:50 Q38:30 Q38:45 A39:00 Q41:55 P42:25 S42:40 "
    "D43:30 A44:20 I44:20 I46:00 I50:45 A57:45 A63:45 P65:00 S65:30 D66:00 Q69:00 A69:40 A79:10 I79:10 "
    "A80:50 P80:50 D81:35 A81:45 A89:50 A97:40 M98:05",
    (
        "single",
        10,
    ): "S5:30 S30:25 S30:40 S42:40 S51:15 S53:15 S65:30 S73:35 S75:20 S75:30 S76:00 S77:15 A97:40",
    ("given", 10): "M0:00 M1:00 A3:05 I10:10 P14:20 D14:40 P14:50 D15:00 A15:10 A36:50 A44:20 A57:45 A63:45 "
    "P65:00 S65:30 D66:00 A69:40 A79:10 A80:50 P80:50 D81:35 A81:45 A89:50 A97:40",
}


def summary(timeline: Timeline, model: Model, grouping: str, minutes: int) -> list[Event]:
    """Groups in order of priority until the length is reached. An agenda item takes no time."""
    seen = model.in_own_classes(timeline)
    groups = {"single": SingleGrouper, "given": GivenGrouper}[grouping]().group(seen)
    episodes = [
        Episode(group, (Window(tuple(Span(1, e.time, e.latest) for e in group), 1.0),)) for group in groups
    ]
    chosen, seconds = [], 0.0
    for episode in sorted(model.ranker.rank(seen, episodes, minutes * 60), key=lambda e: -e.priority):
        if seconds >= minutes * 60:
            break
        chosen += [timeline.events[event.id] for event in episode.events]
        seconds += episode.windows[0].seconds
    return sorted(chosen, key=lambda event: event.id)


def tag(event: Event) -> str:
    return f"{event.type[0].upper()}{int(event.time // 60)}:{int(event.time % 60):02}"


def faults(timeline: Timeline, shown: list[Event]) -> list[str]:
    """Decisions shown, replies without their cause, and support without the opposition that it met."""
    ids = {event.id for event in shown}
    silenced = {
        cause for e in timeline.events if e.type == "oppose" and e.id not in ids for cause in e.causes
    }
    return [
        str(sum(event.type == "decision" for event in shown)),
        str(sum(not ids >= set(event.causes) for event in shown)),
        str(sum(event.type == "support" and bool(silenced & set(event.causes)) for event in shown)),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ticker", type=Path)
    parser.add_argument("--list", action="store_true", help="print each summary too")
    arguments = parser.parse_args()
    timeline, model = read_timeline(arguments.ticker), bundled_model("soccer", "markov")
    swap = timeline.domain.mapping | {"proposal": "goal", "decision": "shot"}
    swapped = replace(timeline, domain=replace(timeline.domain, mapping=swap))
    rows = []
    for (grouping, minutes), ticks in TICKED.items():
        theirs = [event for event in timeline.events if tag(event) in ticks.split()]
        ours = summary(timeline, model, grouping, minutes)
        name = f"{minutes} min, {'groups' if grouping == 'given' else 'single events'}"
        agreement = 2 * len(set(ours) & set(theirs)) / (len(ours) + len(theirs))
        changed = len(set(summary(swapped, model, grouping, minutes)) - set(ours))
        rows.append([f"{name}: thesis", str(len(theirs)), *faults(timeline, theirs), "", ""])
        rows.append(
            [f"{name}: here", str(len(ours)), *faults(timeline, ours), f"{agreement:.2f}", str(changed)]
        )
        if arguments.list:
            print(name, *(f"  {e.clock} {e.type} {e.player or ''} {e.text}" for e in ours), sep="\n")
    headings = ["Summary", "Events", "Decisions", "Without their cause", "One-sided support"]
    print(markdown_table([*headings, "Event F1 against the thesis", "New after the swap"], rows))


if __name__ == "__main__":
    main()
