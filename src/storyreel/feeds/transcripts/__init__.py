"""Transcripts of meetings: WebVTT, SRT, SBV, Whisper JSON, and Dolbear's typed ticker."""

from pathlib import Path

from storyreel.core.english import is_english
from storyreel.core.errors import StoryreelError
from storyreel.core.ontology import Domain
from storyreel.core.speech import Speech, tidied
from storyreel.core.timeline import Timeline
from storyreel.domains import load_domain
from storyreel.feeds.transcripts.captions import caption_format, read_captions
from storyreel.feeds.transcripts.ticker import looks_like_ticker, read_ticker
from storyreel.feeds.transcripts.whisper import read_whisper, whisper_segments
from storyreel.storage.files import read_json, read_text

SUFFIXES = (".vtt", ".srt", ".sbv")
MOST_SENTENCES = 200_000


def looks_like_transcript(path: Path) -> bool:
    """Return whether the file is a transcript, in any of the formats that are read."""
    suffix = path.suffix.lower()
    if suffix == ".json":
        return whisper_segments(read_json(path)) is not None
    if suffix in (".txt", ""):
        text = read_text(path)
        return caption_format(text) is not None or looks_like_ticker(text)
    return suffix in SUFFIXES


def read_transcript(path: Path, domain: Domain | None = None) -> Timeline:
    """Return a timeline of speech, in which detectors find events. A typed ticker has events of its own."""
    domain = domain or load_domain("meeting")
    text = "" if path.suffix.lower() == ".json" else read_text(path)
    if not caption_format(text) and looks_like_ticker(text):
        events, notes = read_ticker(text, path)
        return Timeline.of(domain, events, on_video_clock=True, name=path.stem, notes=tuple(notes))
    speech, notes = read_sentences(path)
    if not is_english(sentence.text for sentence in speech):
        notes.append(
            f"{path.name} does not read as English: sentences are chosen by length, timing and "
            "recurring words, and decisions are not recognised"
        )
    return Timeline(domain, (), on_video_clock=True, name=path.stem, notes=tuple(notes), speech=tuple(speech))


def read_sentences(path: Path) -> tuple[list[Speech], list[str]]:
    """Return the sentences with their speakers and times, and notes on what could not be read."""
    from storyreel.feeds.transcripts.sentences import sentences

    if path.suffix.lower() == ".json":
        segments = whisper_segments(read_json(path))
        if segments is None:
            raise StoryreelError(
                f'{path}: not a Whisper transcript: it needs "segments" with start, end and text'
            )
        cues, notes = read_whisper(segments, path), list[str]()
    else:
        cues, notes = read_captions(read_text(path), path)
    said = [sentence for sentence in sentences(map(tidied, cues)) if sentence.end > sentence.start]
    if not said:
        raise StoryreelError(f"{path}: no timed speech in this transcript; export it again, with times")
    if len(said) > MOST_SENTENCES:
        raise StoryreelError(f"{path}: over the limit of {MOST_SENTENCES:,} sentences; split it")
    return said, notes
