"""Training folders: recordings, each beside the cut that an editor made of it."""

from pathlib import Path

from storyreel.core.coverage import inside_cut
from storyreel.core.errors import StoryreelError
from storyreel.core.ontology import Domain
from storyreel.core.progress import Progress, silent
from storyreel.core.remedies import option
from storyreel.core.timeline import Example
from storyreel.cuts.cut_table import read_cut
from storyreel.feeds import is_document, is_feed
from storyreel.feeds.fixture import recording_name
from storyreel.feeds.league import read_background
from storyreel.pipeline.evidence import read_timeline

_CUT_ENDINGS = (".cut.csv", ".cut.edl", ".cut.otio", ".edl", ".otio")
EVENTS_ENDING = ".events.csv"
_SPEECH_ENDINGS = (".speech.csv.gz", ".speech.csv", ".speech.json", ".vtt", ".srt", ".sbv", ".json")
_LAYOUT = "put each NAME.events.csv, or any other feed, beside its NAME.cut.csv, NAME.edl or NAME.otio"


def read_examples(
    folder: str | Path,
    domain: str | Path | Domain | None = None,
    results: str | Path | None = None,
    squads: str | Path | None = None,
    progress: Progress = silent,
) -> list[Example]:
    """Return each feed in the folder and below it with its cut, in order of name.

    `domain` replaces the one that the feeds suggest. `results` and `squads` are CSV files of background.
    """
    pairs = training_pairs(Path(folder))
    background = read_background(results, squads)
    examples: list[Example] = []
    for done, (feed, cut) in enumerate(pairs):
        progress("Reading", done / len(pairs))
        timeline, table = read_timeline(feed, domain), read_cut(cut, may_assume=True)
        if table.on_video_clock and not timeline.on_video_clock and timeline.events[-1].period > 1:
            raise StoryreelError(
                f"{cut}: its times are video times, but {feed.name} counts from each period's start; "
                "give both a period column, or give both in video time"
            )
        if timeline.on_video_clock and any(span.period > 1 for span in table.spans):
            raise StoryreelError(
                f"{cut}: it has periods, but {feed.name} has none; give both a period column"
            )
        if examples and timeline.domain.name != examples[0].timeline.domain.name:
            raise StoryreelError(
                f"{feed}: this reads as {timeline.domain.name}, but {pairs[0][0].name} as "
                f"{examples[0].timeline.domain.name}; "
                f"keep one kind in a folder, or name it with {option('domain')}"
            )
        examples.append(Example(background.applied_to(timeline), table.spans))
    if not any(any(inside_cut(example.timeline.events, example.cut)) for example in examples):
        raise StoryreelError(f"{folder}: no event lies inside any cut; check that both use the same clock")
    if (results or squads) and not any(example.timeline.importance for example in examples):
        raise StoryreelError(f"{folder}: {(examples[0].timeline.notes or ['no names match'])[-1]}")
    return examples


def training_pairs(folder: Path) -> list[tuple[Path, Path]]:
    """Return the path of each feed with that of its cut. Other files are left alone."""
    feeds, cuts = _scan(folder)
    if not cuts:
        raise StoryreelError(f"{folder}: no cuts in it; {_LAYOUT}")
    for name, paths in feeds.items():
        if name not in cuts and (marked := [path for path in paths if _is_marked(path)]):
            raise StoryreelError(f"{marked[0]}: it has no cut; add {name.name}.cut.csv, or move it away")
    return [(_feed_for(cut, feeds.get(name, [])), cut) for name, cut in cuts.items()]


def speech_pairs(folder: Path) -> list[tuple[Path, Path]]:
    """Return the path of each NAME.events.csv that has a transcript beside it, with that transcript's."""
    pairs = []
    for events in sorted(folder.rglob(f"[!.]*{EVENTS_ENDING}")):
        beside = (
            events.with_name(events.name.removesuffix(EVENTS_ENDING) + ending) for ending in _SPEECH_ENDINGS
        )
        if speech := next(filter(Path.is_file, beside), None):
            pairs.append((events, speech))
    return pairs


def cuts_in(folder: Path) -> dict[str, Path]:
    """Return the path of each cut in the folder and below it, by NAME."""
    return {name.name: path for name, path in _scan(folder)[1].items()}


def holds_feeds(folder: Path) -> bool:
    feeds, cuts = _scan(folder)
    return not feeds.keys().isdisjoint(cuts)


def _scan(folder: Path) -> tuple[dict[Path, list[Path]], dict[Path, Path]]:
    """The feeds and the cuts, by NAME."""
    if not folder.is_dir():
        raise StoryreelError(f"{folder}: no such folder; {_LAYOUT}")
    feeds: dict[Path, list[Path]] = {}
    cuts: dict[Path, Path] = {}
    for path in sorted(folder.rglob("*")):
        if not path.is_file() or any(part.startswith(".") for part in path.relative_to(folder).parts):
            continue
        if ending := next((ending for ending in _CUT_ENDINGS if path.name.lower().endswith(ending)), None):
            cuts.setdefault(path.with_name(path.name[: -len(ending)]), path)
        elif is_feed(path):
            feeds.setdefault(path.with_name(recording_name(path)), []).append(path)
    return feeds, cuts


def _is_marked(feed: Path) -> bool:
    return ".events." in feed.name.lower()


def _feed_for(cut: Path, feeds: list[Path]) -> Path:
    marked = [feed for feed in feeds if _is_marked(feed)] or feeds
    candidates = [feed for feed in marked if not is_document(feed)] or marked
    if not candidates:
        raise StoryreelError(f"{cut}: it has no feed; {_LAYOUT}")
    if len(candidates) > 1:
        raise StoryreelError(
            f"{cut}: both {candidates[0].name} and {candidates[1].name} could be its feed; "
            "name the right one NAME.events with its own suffix"
        )
    return candidates[0]
