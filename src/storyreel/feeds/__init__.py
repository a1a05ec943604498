"""Logs of what happened, one module per format. `read_feed` tells them apart."""

from pathlib import Path

from storyreel.core.errors import StoryreelError
from storyreel.core.ontology import Domain
from storyreel.core.timeline import Timeline
from storyreel.domains import load_domain
from storyreel.feeds.event_table import find_event_table, read_event_table
from storyreel.files import read_text

_TABLE_SUFFIXES = frozenset({".csv", ".tsv"})
_FEED_SUFFIXES = _TABLE_SUFFIXES | {
    ".txt",
    ".text",
    ".log",
    ".md",
    ".json",
    ".jsonl",
    ".xml",
    ".gz",
    ".vtt",
    ".srt",
}


def is_feed(path: str | Path) -> bool:
    """Whether its name marks the file as a feed, and not as a video."""
    return Path(path).suffix.lower() in _FEED_SUFFIXES


def read_feed(
    path: str | Path, domain: str | Path | Domain | None = None, lineup: str | Path | None = None
) -> Timeline:
    """Read an event table, a ticker, a provider's feed or a transcript."""
    path = Path(path)
    timeline = _read(path, load_domain(domain) if domain else None, Path(lineup) if lineup else None)
    if not timeline.events:
        raise StoryreelError(f"{path}: no events in it; give a feed in which something happens")
    return timeline


def _read(path: Path, domain: Domain | None, lineup: Path | None) -> Timeline:
    if path.suffix.lower() not in _TABLE_SUFFIXES:
        from storyreel.feeds.transcripts import looks_like_transcript, read_transcript

        if looks_like_transcript(path):
            return read_transcript(path)
    text = read_text(path)
    if table := find_event_table(path, text):
        return read_event_table(table, domain)
    from storyreel.feeds.ticker import read_ticker

    return read_ticker(path, text, domain)
