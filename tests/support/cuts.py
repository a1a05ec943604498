"""Small recordings with editors' cuts, for examples that are worked by hand."""

from support.matches import edited, match, soccer, write_table

from storyreel.core.event import Event
from storyreel.core.time import Span
from storyreel.core.timeline import Example
from storyreel.ranking.windows import episodes_of


def worked(classes, **fields):
    """An event every 100 s. The editor shows those whose class is written in capitals."""
    kinds = classes.split()
    events = [Event(kind.lower(), 100.0 * at) for at, kind in enumerate(kinds, 1)]
    cut = (Span(1, 100.0 * at - 7, 100.0 * at + 5) for at, kind in enumerate(kinds, 1) if kind.isupper())
    return Example(soccer(events, **fields), tuple(cut))


def priority(ranker, group):
    """Of one group, given as events or as the names of their classes."""
    timeline = worked(group).timeline if isinstance(group, str) else soccer(group)
    return ranker.rank(timeline, episodes_of(timeline, [timeline.events]), 60.0)[0].priority


def classes_of(groups):
    return [" ".join(event.type for event in group) for group in groups]


def write_folder(folder, seeds=range(6), kept=("goal", "corner")):
    """A training folder whose editor shows the `kept` classes."""
    folder.mkdir(parents=True, exist_ok=True)
    for seed in seeds:
        example = edited(match(seed, gap=120), kept, before=7, after=5)
        write_table(example.timeline, folder / f"match {seed}.events.csv")
        rows = "".join(f"{span.period},{span.start},{span.end}\n" for span in example.cut)
        (folder / f"match {seed}.cut.csv").write_text("period,start,end\n" + rows)
    return folder
