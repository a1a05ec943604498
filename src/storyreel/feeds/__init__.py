"""Logs of what happened, one module per format. `read_feed` tells them apart."""

from dataclasses import replace
from pathlib import Path
from pkgutil import resolve_name
from typing import NamedTuple

from storyreel.core import limits
from storyreel.core.errors import StoryreelError
from storyreel.core.ontology import Domain
from storyreel.core.remedies import option
from storyreel.core.timeline import Timeline
from storyreel.domains import load_domain
from storyreel.feeds.source import FeedFile
from storyreel.storage.spreadsheet import SPREADSHEET_SUFFIXES


class _Format(NamedTuple):
    """One kind of feed.

    `reader` names a function, as ".module:function" under this package, and is imported when it is tried. It
    takes a `FeedFile` and returns its timeline, or None if the file is of another format. A format with
    `suffixes` is tried on those files only.
    """

    reader: str
    suffixes: tuple[str, ...] = ()
    takes_lineup: bool = False


UNREAD_SUFFIXES = (".pdf", ".doc", ".odt", ".pages", ".numbers", ".ppt", ".pptx")
# Tried in this order. A binary format stands first, with its suffixes, because the others ask for text.
_FORMATS = (
    _Format(":_document", UNREAD_SUFFIXES),
    _Format(":_workbook", SPREADSHEET_SUFFIXES),
    _Format(":_word_notes", (".docx",)),
    _Format(":_transcript", (".docx", ".lrc")),
    _Format(".play_by_play:read_play_by_play", (".yaml", ".yml")),
    _Format(".play_by_play:read_play_by_play"),
    _Format(":_provider", takes_lineup=True),
    _Format(":_sportscode"),
    _Format(".soccernet:read_soccernet"),
    _Format(".providers:read_metrica"),
    _Format(".play_by_play.scorebook:read_scorebook"),
    _Format(":_event_table"),
    _Format(":_transcript"),
    _Format(":_ticker"),
    _Format(":_any_table"),
    _Format(":_notes"),
)
_TEXT_SUFFIXES = (
    ".csv",
    ".tsv",
    ".txt",
    ".md",
    ".rtf",
    ".json",
    ".xml",
    ".gz",
    ".vtt",
    ".srt",
    ".sbv",
)
_FEED_SUFFIXES = {*_TEXT_SUFFIXES, *(suffix for form in _FORMATS for suffix in form.suffixes)}


def is_feed(path: str | Path) -> bool:
    """Return whether the file's name marks it as a feed, and not as a video."""
    return Path(path).suffix.lower() in _FEED_SUFFIXES


def is_document(path: Path) -> bool:
    """Return whether the file is a word processor's or the like, and so may be a report and no feed."""
    return path.suffix.lower() in (*UNREAD_SUFFIXES, ".rtf", ".docx", ".md")


def read_feed(
    path: str | Path, domain: str | Path | Domain | None = None, lineup: str | Path | None = None
) -> Timeline:
    """Return the timeline in an event table, a ticker, a provider's feed or a transcript.

    `domain` replaces the one that the feed suggests. `lineup` is a provider's line-up file.
    """
    path = Path(path)
    file = FeedFile(path, load_domain(domain) if domain else None, Path(lineup) if lineup else None)
    timeline = _read(file)
    limits.EVENTS.check(len(timeline.events), path)
    if not (timeline.events or timeline.speech):
        raise StoryreelError(f"{path}: no events in it; give a feed in which something happens")
    return replace(timeline, notes=(*file.notes, *timeline.notes))


def _read(file: FeedFile) -> Timeline:
    for form in _FORMATS:
        if form.suffixes and file.path.suffix.lower() not in form.suffixes:
            continue
        if (timeline := resolve_name(f"storyreel.feeds{form.reader}")(file)) is None:
            continue
        if file.lineup and not form.takes_lineup:
            raise StoryreelError(
                f"{file.path}: only a provider's feed takes {option('lineup')}; leave it out"
            )
        return timeline
    from storyreel.feeds.refusals import refusal

    raise refusal(file)


def _document(file: FeedFile) -> None:
    raise StoryreelError(
        f"{file.path}: this kind of document is not read; save its text as .txt, or its table as CSV"
    )


def _workbook(file: FeedFile) -> Timeline:
    from storyreel.feeds.event_table import read_workbook

    return read_workbook(file.path, file.domain)


def _word_notes(file: FeedFile) -> Timeline | None:
    from storyreel.feeds.notes import is_plainly_notes, read_notes
    from storyreel.feeds.transcripts.captions import has_cues
    from storyreel.feeds.transcripts.document import read_document
    from storyreel.feeds.transcripts.turns import find_turns, is_talk

    text = read_document(file.path)
    is_transcript = has_cues(text) or ((turns := find_turns(text)) and is_talk(turns))
    return None if is_transcript and not is_plainly_notes(text) else read_notes(file.path, text, file.domain)


def _provider(file: FeedFile) -> Timeline | None:
    if not file.structured:
        return None
    from storyreel.feeds import providers

    recognised = providers.pairs.recognise(file.path, file.text)
    return providers.read_provider(recognised, file.text, file.domain, file.lineup) if recognised else None


def _sportscode(file: FeedFile) -> Timeline | None:
    from storyreel.feeds.sportscode import is_sportscode, read_sportscode

    known = file.structured and is_sportscode(file.text)
    return read_sportscode(file.path, file.text, file.domain) if known else None


def _transcript(file: FeedFile) -> Timeline | None:
    from storyreel.feeds.transcripts import looks_like_transcript, read_transcript

    if not looks_like_transcript(file.path):
        return None
    if file.path.suffix.lower() in (".txt", ".md"):
        from storyreel.feeds.notes import is_plainly_notes

        # "Goal by Sam at 12:30" has the shape of a speaker and a time.
        if is_plainly_notes(file.text):
            return None
    return read_transcript(file.path, file.domain)


def _event_table(file: FeedFile) -> Timeline | None:
    from storyreel.feeds.event_table import find_event_table, read_event_table

    table = None if file.structured else find_event_table(file.path, file.text)
    return read_event_table(table, file.domain) if table else None


def _ticker(file: FeedFile) -> Timeline | None:
    from storyreel.feeds.ticker import read_ticker

    return None if file.structured else read_ticker(file.path, file.text, file.domain)


def _any_table(file: FeedFile) -> Timeline | None:
    from storyreel.feeds.event_table import read_any_table

    return None if file.structured else read_any_table(file.path, file.text, file.domain)


def _notes(file: FeedFile) -> Timeline | None:
    from storyreel.feeds.notes import read_notes

    return None if file.structured else read_notes(file.path, file.text, file.domain)
