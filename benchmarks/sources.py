"""Long recordings for the benchmarks, made once from the short real clips and kept outside the repository."""

import os
import subprocess
import tempfile
from pathlib import Path

DATA = Path(os.environ.get("STORYREEL_DATA", Path(__file__).resolve().parents[2] / "shared" / "data"))
SCRATCH = Path(os.environ.get("STORYREEL_BENCH", Path(tempfile.gettempdir()) / "storyreel-bench"))

# 32 s is a whole number of 2 s GOPs and of AAC frames, so the loop repeats with no gap.
LOOP_SECONDS = 32


def footage(seconds: int = 600) -> Path:
    """Real broadcast soccer: 720p H.264 at 30 fps with B-frames and 2 s GOPs, and stereo AAC."""
    loop = _loop()
    return _once(f"footage-{seconds}s.mp4", "-stream_loop", "-1", "-i", loop, "-t", seconds, "-c", "copy")


def variant(name: str) -> Path:
    """Ten minutes of the same footage, harder to cut in one way. Its GOPs last 2 s unless it says not."""
    x264 = ("-c:v", "libx264", "-preset", "superfast", "-sc_threshold", 0)
    x265 = ("-c:v", "libx265", "-preset", "superfast", "-crf", 22, "-tag:v", "hvc1", "-x265-params")
    settings = {
        "1080p": ("-s", "1920x1080", *x264, "-g", 60),
        "4K": ("-s", "3840x2160", *x264, "-crf", 26, "-g", 60),
        "10 s GOPs": (*x264, "-g", 300),
        "HEVC": (*x265, "keyint=60:scenecut=0:log-level=error"),  # They are open, as an iPhone's are.
        "VP9": ("-c:v", "libvpx-vp9", "-deadline", "realtime", "-cpu-used", 6, "-b:v", "2M", "-g", 60),
        "AV1": ("-c:v", "libsvtav1", "-preset", 11, "-crf", 32, "-g", 60),
    }[name]
    stem = name.replace(" ", "-")
    loop = _once(f"{stem}-loop.mp4", "-i", _loop(), "-t", 10, *settings, "-an")
    inputs = ("-stream_loop", "-1", "-i", loop, "-i", footage(600), "-map", "0:v", "-map", "1:a")
    return _once(f"{stem}.mp4", *inputs, "-t", 600, "-c", "copy")


def mixed_scenes() -> Path:
    """Football, bicycles, a cartoon and Chaplin, one after another."""
    names = ["soccer/broadcast_wide_26s.mp4", "formats/bikes.mp4", "formats/big_buck_bunny_0_30.webm"]
    names.append("formats/chaplin.mp4")
    inputs = [part for name in names for part in ("-i", DATA / "clips" / name)]
    fitted = "".join(f"[{n}:v]fps=25,scale=640:360,setsar=1[v{n}];" for n in range(len(names)))
    graph = f"{fitted}[v0][v1][v2][v3]concat={len(names)}"
    return _once("mixed-scenes.mp4", *inputs, "-filter_complex", graph, "-an", "-preset", "veryfast")


def ffmpeg(*arguments: object) -> None:
    subprocess.run(["ffmpeg", "-v", "error", "-nostdin", "-y", *map(str, arguments)], check=True)


def _loop() -> Path:
    names = ["broadcast_wide_26s.mp4", "broadcast_close_8s.mp4", "broadcast_wide_26s.mp4"]
    inputs = [part for name in names for part in ("-i", DATA / "clips" / "soccer" / name)]
    fitted = "".join(f"[{n}:v]scale=1280:720,setsar=1[v{n}];" for n in range(len(names)))
    joined = "".join(f"[v{n}][{n}:a]" for n in range(len(names)))
    graph = f"{fitted}{joined}concat=n={len(names)}:v=1:a=1[all][a];[all]fps=30[v]"
    return _once(
        "footage-loop.mp4",
        *(*inputs, "-filter_complex", graph, "-map", "[v]", "-map", "[a]", "-t", LOOP_SECONDS),
        *("-c:v", "libx264", "-preset", "fast", "-crf", 21, "-g", 60, "-sc_threshold", 0),
        *("-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "bt709"),
        *("-c:a", "aac", "-ar", 48000, "-b:a", "128k"),
    )


def _once(name: str, *arguments: object) -> Path:
    path = SCRATCH / name
    if not path.exists():
        SCRATCH.mkdir(parents=True, exist_ok=True)
        unfinished = SCRATCH / f"{os.getpid()}-{name}"
        ffmpeg(*arguments, unfinished)
        unfinished.replace(path)
    return path
