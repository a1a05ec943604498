"""Logs of what happened, one module per format. `read_feed` tells them apart."""

from pathlib import Path

from storyreel.core.errors import StoryreelError
from storyreel.core.ontology import Domain
from storyreel.core.remedies import option
from storyreel.core.timeline import Timeline
from storyreel.domains import load_domain
from storyreel.feeds.event_table import find_event_table, read_event_table
from storyreel.feeds.structured import is_structured, read_unpacked

_FEED_SUFFIXES = (".csv", ".tsv", ".xlsx", ".txt", ".md", ".json", ".xml", ".gz", ".vtt", ".srt", ".sbv")


def is_feed(path: str | Path) -> bool:
    """Return whether the file's name marks it as a feed, and not as a video."""
    return Path(path).suffix.lower() in _FEED_SUFFIXES


def read_feed(
    path: str | Path, domain: str | Path | Domain | None = None, lineup: str | Path | None = None
) -> Timeline:
    """Return the timeline in an event table, a ticker, a provider's feed or a transcript.

    `domain` replaces the one that the feed suggests. `lineup` is a provider's line-up file.
    """
    path = Path(path)
    timeline = _read(path, load_domain(domain) if domain else None, Path(lineup) if lineup else None)
    if not (timeline.events or timeline.speech):
        raise StoryreelError(f"{path}: no events in it; give a feed in which something happens")
    return timeline


def _read(path: Path, domain: Domain | None, lineup: Path | None) -> Timeline:
    """Read the feed, importing each format's reader only when it is tried."""
    text = read_unpacked(path)
    structured = is_structured(text)
    if structured:
        from storyreel.feeds import providers

        if recognised := providers.pairs.recognise(path, text):
            return providers.read_provider(recognised, text, domain, lineup)
    if lineup:
        raise StoryreelError(f"{path}: only a provider's feed takes {option('lineup')}; leave it out")
    if structured:
        from storyreel.feeds import sportscode

        if sportscode.is_sportscode(text):
            return sportscode.read_sportscode(path, text, domain)
    elif table := find_event_table(path, text):
        return read_event_table(table, domain)
    from storyreel.feeds import transcripts

    if transcripts.looks_like_transcript(path):
        return transcripts.read_transcript(path, domain)
    if structured:
        raise StoryreelError(
            f"{path}: not a known feed; give one from StatsBomb, Opta, Stats Perform, Wyscout, Sportec "
            "or Sportscode, a Whisper transcript, or a CSV with the columns time and type"
        )
    from storyreel.feeds.ticker import read_ticker

    return read_ticker(path, text, domain)
