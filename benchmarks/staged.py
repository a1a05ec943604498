"""A whole broadcast, staged from real parts: python benchmarks/staged.py [MATCH]

A validation match's commentary is spoken by a synthetic voice over crowd noise and real pictures, under a
drawn scoreboard, with a studio before the match and at half-time. It needs ffmpeg and piper-tts.
"""

import csv
import gzip
import subprocess
import sys
import wave
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from scipy.signal import lfilter, resample_poly
from sources import DATA, SCRATCH, ffmpeg

MATCH = "2015-05-02_Sevilla_v_Real_Madrid"
VOICE = "en/en_US/john/medium/en_US-john-medium.onnx"
RATE, FRAME_RATE = 16000, 5
BUILD_UP, HALF_TIME = 45, 150
SCORE_CHANGES, REPLAY = 5, (18, 40)
"""Seconds after a goal."""
STUDIO = [
    "Welcome to the studio. What a goal that was, a wonderful finish into the corner, and here it is again.",
    "Elsewhere tonight there has been a goal in the other tie, where the home side have scored twice.",
    "He scored the winning goal here last season, and he was shown a yellow card for the celebration.",
]
SWELLS = {"Goal": (5.0, 12), "Shots on target": (2.5, 4), "Shots off target": (2.0, 3), "Penalty": (2.5, 5)}


@dataclass(frozen=True)
class Staged:
    video: Path
    ticker: Path
    """The events, to the minute."""
    teams: list[str]
    kickoff: dict[int, int]
    goals: list[tuple[float, str]]
    """The video time and the team of each."""
    ends: dict[int, int]


def staged(name: str = MATCH) -> Staged:
    """Return the broadcast of a match, which is made the first time."""
    folder = DATA / "soccer-speech" / "validation"
    with (folder / f"{name}.events.csv").open(encoding="utf-8") as file:
        events = list(csv.DictReader(file))
    with gzip.open(folder / f"{name}.speech.csv.gz", "rt", encoding="utf-8") as file:
        speech = list(csv.DictReader(file))
    lasts = [max(2700, *(int(float(e["time"])) + 20 for e in events if e["period"] == half)) for half in "12"]
    kickoff = {1: BUILD_UP, 2: BUILD_UP + lasts[0] + HALF_TIME}
    ends = {half: kickoff[half] + lasts[half - 1] for half in kickoff}
    timed = [(kickoff[int(e["period"])] + float(e["time"]), e["type"], e["team"]) for e in events]
    goals = [(time, team) for time, kind, team in timed if kind == "Goal"]
    teams = name[11:].replace("_", " ").split(" v ")
    match = Staged(SCRATCH / f"{name}.mp4", SCRATCH / f"{name}.csv", teams, kickoff, goals, ends)
    if not match.video.exists():
        SCRATCH.mkdir(parents=True, exist_ok=True)
        lines = [
            (start, row["text"])
            for row in speech
            if (start := kickoff[int(row["period"])] + float(row["start"])) < ends[int(row["period"])]
        ]
        lines += [(5, STUDIO[2]), *((ends[1] + 20 + 30 * n, text) for n, text in enumerate(STUDIO))]
        _write_ticker(match.ticker, events)
        _film(match, _sound(match, sorted(lines), timed))
    return match


def _write_ticker(path: Path, events: list[dict[str, str]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["time", "type", "team"])
        for event in events:
            minute, first = int(max(float(event["time"]), 0) // 60) + 1, 45 * (int(event["period"]) - 1)
            stamp = f"{first + minute}'" if minute <= 45 else f"{first + 45}+{minute - 45}'"
            if event["type"] not in ("Ball out of play", "Throw-in", "Clearance", "Kick-off"):
                rows.writerow([stamp, event["type"], event["team"]])


def _sound(match: Staged, lines: list[tuple[float, str]], events: list[tuple[float, str, str]]) -> Path:
    from huggingface_hub import hf_hub_download
    from piper import PiperVoice

    path = match.video.with_suffix(".wav")
    if path.exists():
        return path
    voice = PiperVoice.load(*(hf_hub_download("rhasspy/piper-voices", VOICE + end) for end in ("", ".json")))
    level = np.zeros(match.ends[2], np.float32)
    for half, start in match.kickoff.items():
        level[start : match.ends[half]] = 1.0
    for time, kind, _ in events:
        gain, seconds = SWELLS.get(kind, (1.0, 0))
        level[int(time) : int(time) + seconds] = np.maximum(level[int(time) : int(time) + seconds], gain)
    dice = np.random.default_rng(0)
    level *= np.exp(0.6 * lfilter([0.3], [1, -0.9], dice.standard_normal(len(level))) / 2)
    sound = lfilter([0.25], [1, -0.9], dice.standard_normal(len(level) * RATE, np.float32)).astype(np.float32)
    sound *= 0.03 * level.repeat(RATE)
    free = 0
    for start, text in lines:
        first = max(round(start * RATE), free)
        chunks = [chunk.audio_float_array for chunk in voice.synthesize(text)]
        # A voice that has fallen behind the real commentator leaves a line out.
        if chunks and first < (start + 2) * RATE:
            said = resample_poly(np.concatenate(chunks), RATE, voice.config.sample_rate)[: len(sound) - first]
            sound[first : (free := first + len(said))] += 0.5 * said
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((sound.clip(-1, 1) * 32767).astype("<i2").tobytes())
    return path


def _scoreboard(match: Staged, second: int, font: ImageFont.FreeTypeFont) -> bytes:
    strip = Image.new("RGBA", (400, 40))
    half = next((half for half in match.kickoff if match.kickoff[half] <= second < match.ends[half]), None)
    if half and not any(REPLAY[0] <= second - time < REPLAY[1] for time, _ in match.goals):
        scored = [team for time, team in match.goals if time + SCORE_CHANGES <= second]
        home, away = (team.upper()[:3] for team in match.teams)
        minutes, seconds = divmod(second - match.kickoff[half] + 2700 * (half - 1), 60)
        draw = ImageDraw.Draw(strip)
        draw.rectangle((0, 0, 100, 40), "white")
        draw.rectangle((100, 0, 400, 40), (16, 28, 80))
        draw.text((50, 20), f"{minutes:02}:{seconds:02}", "black", font, "mm")
        score = "{} - {}".format(*map(scored.count, match.teams))
        for left, text in ((155, home), (250, score), (345, away)):
            draw.text((left, 20), text, "white", font, "mm")
    return strip.tobytes()


def _film(match: Staged, sound: Path) -> None:
    clips, loop = DATA / "clips", SCRATCH / "staged-loop.mp4"
    names = ["broadcast_wide_26s", "broadcast_close_8s", "broadcast_wide_26s", "foul0_wide", "foul1_wide"]
    # The crop removes each clip's own graphics.
    fit = f"crop=iw*0.62:ih*0.62:iw*0.2:ih*0.16,scale=1280:720,setsar=1,fps={FRAME_RATE}"
    graph = "".join(f"[{n}:v]{fit}[v{n}];" for n in range(5)) + "[v0][v1][v2][v3][v4]concat=5"
    inputs = [part for name in names for part in ("-i", clips / "soccer" / f"{name}.mp4")]
    ffmpeg(*inputs, "-filter_complex", graph, "-an", "-preset", "ultrafast", "-tune", "fastdecode", loop)
    studio = SCRATCH / "staged-studio.mp4"
    ffmpeg("-i", clips / "people" / "interview.mp4", "-vf", f"scale=320:180,fps={FRAME_RATE}", "-an", studio)
    in_studio = f"lt(t,{match.kickoff[1]})+between(t,{match.ends[1]},{match.kickoff[2]})"
    graph = (
        f"[1]scale=1280:720:flags=fast_bilinear[s];[0][s]overlay=enable='{in_studio}'[v];[v][2]overlay=70:40"
    )
    unfinished = match.video.with_name(f"unfinished-{match.video.name}")
    command = [
        *("ffmpeg", "-v", "error", "-y", "-stream_loop", -1, "-i", loop, "-stream_loop", -1, "-i", studio),
        *("-f", "rawvideo", "-pix_fmt", "rgba", "-s", "400x40", "-r", 1, "-i", "-", "-i", sound),
        *("-filter_complex", graph, "-map", "3:a", "-t", match.ends[2], "-preset", "ultrafast", "-crf", 28),
        *("-g", 2 * FRAME_RATE, "-aac_coder", "fast", unfinished),
    ]
    font = ImageFont.load_default(26)
    with subprocess.Popen(list(map(str, command)), stdin=subprocess.PIPE) as encoder:
        for second in range(match.ends[2]):
            encoder.stdin.write(_scoreboard(match, second, font))
    if encoder.returncode:
        sys.exit("ffmpeg failed")
    unfinished.replace(match.video)


if __name__ == "__main__":
    print(staged(*sys.argv[1:2]))
