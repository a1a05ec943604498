"""A cold `storyreel cut` of varied 720p video, against ffmpeg at 0.5 fps into SigLIP under transformers.

    python benchmarks/bare_video.py [--quick] [--memory]

Needs ffmpeg, torch and transformers. The footage is joined from the real clips of the data folder: each
shot is a random stretch of one, cropped and perhaps mirrored, and x264 picks the keyframes.
`--quick` takes one minute instead of ten, to check that the script runs: short videos are looked at in full.
`--memory` adds a cut of the footage repeated for two hours.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import peers
import sources
from sources import DATA

SCRATCH = sources.SCRATCH / "bare"
MODEL = "google/siglip-base-patch16-224"
CLIPS = {
    "soccer/broadcast_wide_26s.mp4": 25.0,
    "soccer/broadcast_close_8s.mp4": 8.0,
    "soccer/foul0_close.mp4": 5.0,
    "soccer/foul1_wide.mp4": 5.0,
    "formats/big_buck_bunny_0_30.webm": 29.0,
    "formats/bikes.mp4": 9.5,
    "formats/chaplin.mp4": 9.5,
    "formats/hdr10-av1.mp4": 4.0,
}
QUERIES = [
    "a football match",
    "a cartoon rabbit",
    "a bicycle",
    "a man in a hat",
    "a city street",
    "trees and grass",
    "people talking",
    "a dog",
]
FFMPEG = ["ffmpeg", "-v", "error", "-y"]


def footage(seconds: int, seed: int = 0) -> Path:
    path = SCRATCH / f"varied-{seconds}-{seed}.mp4"
    if path.exists():
        return path
    chance = random.Random(seed)
    raw = ["-f", "rawvideo", "-pix_fmt", "yuv420p", "-s", "1280x720", "-r", "25"]
    sound = ["-f", "lavfi", "-i", "anoisesrc=c=pink:a=0.1:seed=1", "-t", str(seconds)]
    partial = path.with_suffix(".part.mp4")
    # The colours are tagged, as a camera's are, so that both sides decode the same ones.
    codec = ["-c:v", "libx264", "-preset", "veryfast", "-colorspace", "smpte170m"]
    encode = [*FFMPEG, *raw, "-i", "-", *sound, *codec, str(partial)]
    with subprocess.Popen(encode, stdin=subprocess.PIPE) as encoder:
        left = seconds * 25
        while left:
            (name,) = chance.choices(list(CLIPS), [length**0.5 for length in CLIPS.values()])
            length = chance.uniform(4.0, min(CLIPS[name], 20.0))
            zoom, x, y = chance.uniform(0.7, 1.0), chance.random(), chance.random()
            crop = f"crop=iw*{zoom}:ih*{zoom}:(iw-ow)*{x}:(ih-oh)*{y}" + chance.choice(["", ",hflip"])
            frames = min(left, int(length * 25))
            start = ["-ss", str(chance.uniform(0, CLIPS[name] - length)), "-i", str(DATA / "clips" / name)]
            shot = [*FFMPEG, *start, "-vf", f"{crop},tpad=stop=25:stop_mode=clone"]
            subprocess.run([*shot, *raw, "-frames:v", str(frames), "-"], stdout=encoder.stdin, check=True)
            left -= frames
    return partial.rename(path)


def reference(video: Path, output: Path) -> None:
    """What a user would write. It saves each frame's embedding and each query's."""
    import torch
    from transformers import AutoModel, PreTrainedTokenizerFast

    model = AutoModel.from_pretrained(MODEL).eval()
    tokenizer = PreTrainedTokenizerFast.from_pretrained(MODEL)
    decode = [
        *FFMPEG,
        "-i",
        str(video),
        "-vf",
        "fps=0.5,scale=224:224",
        "-f",
        "rawvideo",
        "-pix_fmt",
        "rgb24",
    ]
    frames = np.frombuffer(subprocess.check_output([*decode, "-"]), np.uint8).reshape(-1, 224, 224, 3)
    with torch.inference_mode():
        pixels = torch.tensor(frames).permute(0, 3, 1, 2)
        pictures = [model.vision_model(batch / 127.5 - 1).pooler_output for batch in pixels.split(8)]
        tokens = tokenizer(QUERIES, padding="max_length", max_length=64, return_tensors="pt").input_ids
        words = model.text_model(tokens).pooler_output
    unit = torch.nn.functional.normalize
    np.savez(output, pictures=unit(torch.cat(pictures)).numpy(), words=unit(words).numpy())


def run(*arguments: object) -> tuple[float, float]:
    """Wall seconds and peak megabytes of a Python process."""
    done = peers.run(sys.executable, *arguments)
    return done.seconds, done.megabytes


def cut(video: Path, length: str, prefer: str, avoid: str) -> tuple[float, float]:
    words = ["--prefer", prefer, "--avoid", avoid]
    return run("-m", "storyreel", "cut", video, "--length", length, *words, "-o", SCRATCH / "plan.json")


def compare(video: Path, theirs: Path) -> None:
    """Spearman's correlation, at the reference's frames, between its similarities and ours."""
    from scipy.stats import spearmanr

    from storyreel import analyse
    from storyreel.detectors.shots.samples import sample_video
    from storyreel.video.probe import probe
    from storyreel.video.scenes.encoder import load_encoder

    scenes, stored = analyse(video).valuer.ranker, np.load(theirs)
    times = 2.0 * np.arange(len(stored["pictures"])) + 0.99  # ffmpeg takes the last frame before 1 s, 3 s...
    found = {
        query: spearmanr(scenes.similarity(query, times), stored["pictures"] @ words).statistic
        for query, words in zip(QUERIES, stored["words"], strict=True)
    }
    print(
        f"frames embedded: {sample_video(probe(video), load_encoder()).embedded.sum()}, against {len(times)}"
    )
    print(f"rank correlation: mean {np.mean(list(found.values())):.3f}")
    print("  " + "; ".join(f"{query} {value:.2f}" for query, value in found.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("--memory", action="store_true")
    parser.add_argument("--reference", nargs=2, type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.reference:
        return reference(*options.reference)
    from huggingface_hub import snapshot_download

    snapshot_download(MODEL)
    SCRATCH.mkdir(parents=True, exist_ok=True)
    seconds = 60 if options.quick else 600
    video = footage(seconds)
    with tempfile.TemporaryDirectory(dir=SCRATCH) as cache:
        os.environ["STORYREEL_CACHE"] = cache
        build = run("-c", "from storyreel.video.scenes.encoder import load_encoder; load_encoder()")
        theirs = run(__file__, "--reference", video, video.with_suffix(".npz"))
        cold = cut(video, f"{seconds // 10}s", "a football match", "people talking")
        second = cut(video, f"{seconds // 12}s", "a bicycle", "a cartoon")
        print(f"{seconds} s of 720p")
        print(f"reference: {theirs[0]:.1f} s, {theirs[1]:.0f} MB")
        print(f"preparing the encoder, once: {build[0]:.1f} s, {build[1]:.0f} MB")
        print(
            f"cold cut: {cold[0]:.1f} s, {cold[1]:.0f} MB, {theirs[0] / cold[0]:.1f}x the reference's speed"
        )
        print(f"second cut: {second[0]:.2f} s, {second[1]:.0f} MB, {second[0] / cold[0]:.3f} of the first")
        if options.memory:
            long = Path(cache) / "two-hours.mp4"
            repeated = ["-stream_loop", str(7200 // seconds - 1), "-i", str(video), "-c", "copy"]
            subprocess.run([*FFMPEG, *repeated, str(long)], check=True)
            hours = cut(long, "3m", "a football match", "people talking")
            print(f"cold cut of two hours: {hours[0]:.0f} s, {hours[1]:.0f} MB")
        return compare(video, video.with_suffix(".npz"))


if __name__ == "__main__":
    main()
