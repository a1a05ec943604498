"""What is said in a recording, as WebVTT, SRT or Whisper's JSON."""

import html
import json
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from storyreel.core.errors import StoryreelError
from storyreel.core.observation import Observation

Writer = Callable[[Sequence[Observation]], str]


def transcript_writer(path: Path) -> Writer:
    """Return the function from phrases to this file's text."""
    writers: dict[str, Writer] = {".vtt": _vtt, ".srt": _srt, ".json": _json}
    if path.suffix.lower() not in writers:
        raise StoryreelError(f"{path}: a transcript's name ends in {', '.join(writers)}")
    return writers[path.suffix.lower()]


def main_language(phrases: Sequence[Observation]) -> str | None:
    """Return the code of the language that most of the phrases are in."""
    counts = Counter(phrase.details["language"] for phrase in phrases)
    return counts.most_common(1)[0][0] if counts else None


def _vtt(phrases: Sequence[Observation]) -> str:
    cues = (f"\n{_timing(one, '.')}\n{html.escape(one.text, quote=False)}\n" for one in phrases)
    return "WEBVTT\n" + "".join(cues)


def _srt(phrases: Sequence[Observation]) -> str:
    return "".join(f"{number}\n{_timing(one, ',')}\n{one.text}\n\n" for number, one in enumerate(phrases, 1))


def _timing(phrase: Observation, point: str) -> str:
    def stamp(time: float) -> str:
        seconds, milliseconds = divmod(round(time * 1000), 1000)
        return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{point}{milliseconds:03}"

    return f"{stamp(phrase.span.start)} --> {stamp(phrase.span.end)}"


def _json(phrases: Sequence[Observation]) -> str:
    segments = [
        {
            "id": number,
            "start": round(one.span.start, 3),
            "end": round(one.span.end, 3),
            "text": one.text,
            "words": [
                {"word": word, "start": round(start, 3), "end": round(end, 3), "probability": round(sure, 3)}
                for word, start, end, sure in zip(
                    *(one.samples[name] for name in ("words", "starts", "ends", "probabilities")), strict=True
                )
            ],
        }
        for number, one in enumerate(phrases)
    ]
    text = " ".join(one.text for one in phrases)
    data = {"language": main_language(phrases), "text": text, "segments": segments}
    return json.dumps(data, ensure_ascii=False) + "\n"
