"""The AMI Meeting Corpus as one dialogue act a line (JSON Lines, gzipped), and as a user's plain WebVTT."""

import gzip
import html
import json
from pathlib import Path

from storyreel.core.time import Span, merge_spans


def read_acts(path: Path) -> list[dict]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [act for act in map(json.loads, lines) if act["text"].strip()]


def meetings(folder: Path) -> dict[str, list[dict]]:
    return {path.name.split(".")[0]: read_acts(path) for path in sorted(folder.glob("*.jsonl.gz"))}


def extract(acts: list[dict]) -> list[Span]:
    """The annotators' cut."""
    return merge_spans(Span(1, act["start"], act["end"]) for act in acts if act["in_summary"])


def turns(acts: list[dict]) -> list[dict]:
    """Runs of acts by one speaker as single cues, the way some services write them."""
    merged: list[dict] = []
    for act in acts:
        last = merged[-1] if merged else None
        if last and last["speaker"] == act["speaker"] and act["start"] - last["end"] < 1:
            last.update(end=max(last["end"], act["end"]), text=f"{last['text']} {act['text']}")
        else:
            merged.append(dict(act))
    return merged


def webvtt(cues: list[dict]) -> str:
    """Words, times and speakers, and no label."""
    blocks = [
        f"{_clock(cue['start'])} --> {_clock(cue['end'])}\n"
        f"<v {cue['speaker']}>{html.escape(cue['text'], quote=False)}</v>\n"
        for cue in cues
    ]
    return "\n".join(["WEBVTT\n", *blocks])


def _clock(seconds: float) -> str:
    minutes, thousandths = divmod(round(seconds * 1000), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{thousandths / 1000:06.3f}"
