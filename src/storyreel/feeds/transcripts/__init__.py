"""Transcripts: captions, the exports of meeting apps, Whisper's outputs, and Dolbear's typed ticker."""

import re
import unicodedata
from pathlib import Path

from storyreel.core import limits
from storyreel.core.errors import StoryreelError
from storyreel.core.ontology import Domain
from storyreel.core.remedies import option
from storyreel.core.speech import Speech, tidied
from storyreel.core.timeline import Timeline
from storyreel.domains import WITH_TRANSCRIPT, load_domain
from storyreel.feeds.fixture import recording_name
from storyreel.feeds.source import FeedFile
from storyreel.feeds.transcripts.captions import has_cues, read_captions
from storyreel.feeds.transcripts.document import DOCUMENT_SUFFIX, read_document
from storyreel.feeds.transcripts.sentences import language_notes, phrases, sentences
from storyreel.feeds.transcripts.speakers import without_stand_ins
from storyreel.feeds.transcripts.table import TABLE_SUFFIXES, find_phrases, read_phrases
from storyreel.feeds.transcripts.ticker import looks_like_ticker, read_ticker
from storyreel.feeds.transcripts.turns import find_turns, is_talk, read_turns
from storyreel.feeds.transcripts.whisper import read_whisper, whisper_segments
from storyreel.storage.files import read_json

SUFFIXES = (".vtt", ".srt", ".sbv", ".lrc", DOCUMENT_SUFFIX)
_HEAD = 500_000
"""Characters that are enough to tell talk from a log."""


def looks_like_transcript(path: Path) -> bool:
    """Return whether the file is a transcript, in any of the formats that are read."""
    suffix = path.suffix.lower()
    if suffix == ".json":
        return whisper_segments(read_json(path)) is not None
    if suffix in (".txt", ".md", ".rtf", ""):
        text = _plain(FeedFile(path).text)
        if has_cues(text) or looks_like_ticker(text):
            return True
        found = find_turns(text[:_HEAD])
        return found is not None and is_talk(found)
    return suffix in SUFFIXES or (suffix in TABLE_SUFFIXES and find_phrases(path) is not None)


def read_transcript(path: Path, domain: Domain | None = None) -> Timeline:
    """Return a timeline of speech, in which detectors find events. A typed ticker has events of its own."""
    domain = domain or load_domain(WITH_TRANSCRIPT)
    text = "" if path.suffix.lower() in (".json", *TABLE_SUFFIXES) else _text(path)
    if not has_cues(text) and looks_like_ticker(text):
        events, notes = read_ticker(text, path)
        return Timeline.of(domain, events, on_video_clock=True, name=path.stem, notes=tuple(notes))
    return read_speech(path, domain)


def read_speech(path: Path, domain: Domain) -> Timeline:
    """Return a timeline with a transcript's speech. It is on the video's clock unless the file has periods.

    A domain that ranks speech gets whole sentences. Any other keeps the phrases, whose times are closer.
    """
    if domain.ranker == "speech":
        speech, notes = read_sentences(path)
        has_periods = False
        notes += language_notes(speech, path.name)
    else:
        cues, notes, has_periods = _read_cues(path)
        speech = _checked(phrases(cues), path)
    name = recording_name(path) if path.suffix.lower() in TABLE_SUFFIXES else path.stem
    return Timeline(
        domain, (), on_video_clock=not has_periods, name=name, notes=tuple(notes), speech=tuple(speech)
    )


def read_sentences(path: Path) -> tuple[list[Speech], list[str]]:
    """Return the sentences with their speakers and times, and notes on what could not be read."""
    cues, notes, has_periods = _read_cues(path)
    if has_periods:
        raise StoryreelError(
            f"{path}: it has periods, as a match does; name its sport with {option('domain')}"
        )
    return _checked([sentence for sentence in sentences(cues) if sentence.end > sentence.start], path), notes


def _read_cues(path: Path) -> tuple[list[Speech], list[str], bool]:
    """The cues, notes on what could not be read, and whether times count from each period's start."""
    notes: list[str] = []
    table = None
    if path.suffix.lower() == ".json":
        segments = whisper_segments(read_json(path))
        if segments is None:
            raise StoryreelError(
                f'{path}: not a Whisper transcript: it needs "segments" with start, end and text'
            )
        cues, notes = read_whisper(segments, path)
    elif path.suffix.lower() in TABLE_SUFFIXES:
        if not (table := find_phrases(path)):
            raise StoryreelError(f"{path}: not a transcript: a table needs the columns start, end and text")
        cues = read_phrases(table)
    else:
        cues, notes = _read_text(_text(path), path)
    return list(map(tidied, cues)), notes, table is not None and "period" in table.columns


def _text(path: Path) -> str:
    text = read_document(path) if path.suffix.lower() == DOCUMENT_SUFFIX else FeedFile(path).text
    # Where no arrows mark the cues, one with its name, its time and an empty line takes four lines.
    limits.CUES.check(max(text.count("-->"), text.count("\n") / 4), path)
    return _plain(text)


def _plain(text: str) -> str:
    """Without a terminal's colours and a word processor's fixed spaces, which would hide a line's time."""
    return re.sub(r"\x1b\[[\d;]*m", "", unicodedata.normalize("NFC", text)).replace("\N{NO-BREAK SPACE}", " ")


def _read_text(text: str, path: Path) -> tuple[list[Speech], list[str]]:
    if has_cues(text):
        return read_captions(text, path)
    if found := find_turns(text):
        return read_turns(found, path)
    return [], []


def _checked(said: list[Speech], path: Path) -> list[Speech]:
    if not said:
        raise StoryreelError(
            f"{path}: no timed speech in it; export the transcript again with its times, best as .vtt or .srt"
        )
    limits.SENTENCES.check(len(said), path)
    return without_stand_ins(said)
