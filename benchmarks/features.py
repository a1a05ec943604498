"""Every feature through the API, the command and the web app, on a small input and on a large or awkward one.

The API is timed in a process that has already made one cut, so that its figure leaves out imports. The web
app's is from the request that opens a recording to its first plan, or to the exported file.
"""

import csv
import os
import shutil
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from fastapi.testclient import TestClient
from peers import STORYREEL, run
from sources import DATA, SCRATCH, footage, variant

import storyreel
from storyreel.evaluation.cuts import Conditions, score_all
from storyreel.model import bundled_model, fit_model
from storyreel.training import read_examples
from storyreel.web.app import create_app

CUTS = DATA / "soccer-cuts"
MATCHES = sorted((CUTS / "validation").glob("*.events.csv"))


def timed(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def row(
    name: str,
    api: Callable[[], object] | None,
    command: list[object],
    web: Callable[[], object] | None = None,
):
    cells = ["" if work is None else f"{timed(work):.2f}" for work in (api, web)]
    done = run(*STORYREEL, *command)
    print(f"| {name} | {cells[0]} | {done.seconds:.2f} | {cells[1]} |", flush=True)


def through_web(files: list[Path], suffix: str | None, seconds: float | None) -> None:
    with TestClient(create_app(files[0].parent), base_url="http://127.0.0.1") as client:

        def send(path: str, **body: object) -> dict:
            response = client.post(path, json=body)
            while response.status_code == 202:
                time.sleep(0.01)
                response = client.get(f"/api/jobs/{response.json()['job']}")
            return response.raise_for_status().json()

        project = f"/api/projects/{send('/api/projects', files=[file.name for file in files])['id']}"
        work = send(f"{project}/open")
        if seconds:
            work = send(f"{project}/taste", viewer=work["viewer"], revision=work["revision"], length=seconds)
        if suffix:
            send(f"{project}/export", viewer=work["viewer"], revision=work["revision"], suffix=suffix)


def cut_row(name: str, *files: Path, suffix: str = ".json", seconds: float = 180) -> None:
    *video, feed = files
    output = feed.with_name(f"out{suffix}")
    row(
        name,
        lambda: storyreel.cut(video, feed, seconds).save(output),
        ["cut", *video, *(["--events"] if video else []), feed, "--length", seconds, "-o", output],
        partial(through_web, list(files), suffix if video else None, seconds),
    )


def bare_row(name: str, video: Path, seconds: float) -> None:
    """Each interface gets a copy that no cache knows, by a few bytes at its end."""
    api, command, web = (video.with_stem(f"{video.stem}-{interface}") for interface in range(3))
    for copy in (api, command, web):
        copy.write_bytes(video.read_bytes() + b"\0\0\0\x18free" + os.urandom(16))
    row(
        name,
        lambda: storyreel.cut(api, length=seconds),
        ["cut", command, "--length", seconds, "-o", video.with_suffix(".json")],
        partial(through_web, [web], None, seconds),
    )


def log(path: Path, hours: float) -> Path:
    """Real matches end to end, on one clock."""
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["time", "type", "text"])
        for number, match in enumerate(MATCHES):
            for event in csv.DictReader(match.open(encoding="utf-8")):
                at = 6000 * number + 3000 * (int(event["period"]) - 1) + max(float(event["time"]), 0)
                if at < hours * 3600:
                    writer.writerow([f"{at:.1f}", event["type"], event["text"]])
    return path


def training_folder(folder: Path, matches: int) -> Path:
    folder.mkdir()
    feeds = sorted((CUTS / "train").glob("*.events.csv"))
    for number in range(matches):
        feed = feeds[number % len(feeds)]
        for part in ("events", "cut"):
            shutil.copy(feed.with_name(feed.name.replace("events", part)), folder / f"{number}.{part}.csv")
    return folder


def main(folder: Path) -> None:
    def here(source: Path) -> Path:
        if source.is_relative_to(SCRATCH):
            os.link(source, folder / source.name)
            return folder / source.name
        return Path(shutil.copy(source, folder))

    storyreel.cut(MATCHES[0]).save(folder / "warm.html")
    through_web([here(MATCHES[0])], None, None)
    print("| Feature and input | API, s | Command, s | Web, s |\n|---|---|---|---|")
    row("`--help`", None, ["--help"])
    row("`demo`", None, ["demo"])
    cut_row("Plan: a ticker", here(min((DATA / "tickers" / "espn").iterdir())), seconds=300)
    cut_row("Plan: a match's event table", here(MATCHES[1]))
    cut_row("Plan: a ten-hour log", log(folder / "ten-hours.csv", 10), seconds=1800)
    here(DATA / "providers" / "statsbomb" / "statsbomb_lineup.json.gz")
    cut_row("Plan: a StatsBomb match", here(DATA / "providers" / "statsbomb" / "statsbomb_event.json.gz"))
    cut_row(
        "Plan: a real Zoom call", here(min((DATA / "meetings" / "transcripts").glob("zoom*"))), seconds=300
    )

    bare_row("Plan: a bare video of 26 s", here(DATA / "clips" / "soccer" / "broadcast_wide_26s.mp4"), 8)
    bare_row("Plan: a bare broadcast of 10 minutes", here(footage(600)), 60)

    match, events = here(footage(6000)), log(folder / "match.csv", 6000 / 3600)
    for suffix in (".mp4", ".html", ".fcpxml"):
        cut_row(f"3 minutes as `{suffix}`: 100 minutes of 720p", match, events, suffix=suffix)
    short = log(folder / "short.csv", 1 / 6)
    for name in ("1080p", "4K", "10 s GOPs", "HEVC"):
        cut_row(f"30 s as `.mp4`: 10 minutes, {name}", here(variant(name)), short, suffix=".mp4", seconds=30)

    validation = CUTS / "validation"
    row(
        "Evaluate: 51 matches",
        lambda: score_all(
            [(bundled_model("soccer"), one) for one in read_examples(validation)], Conditions()
        ),
        ["evaluate", validation],
    )
    for matches in (114, 2000):
        examples = training_folder(folder / f"cuts-{matches}", matches)
        for method in ("markov", "editor"):
            api = partial(lambda *given: fit_model(read_examples(given[0]), given[1]), examples, method)
            command = ["train", examples, "--method", method, "-o", folder / "model.json"]
            row(f"Train `{method}`: {matches:,} matches", api if matches < 1000 else None, command)


if __name__ == "__main__":
    SCRATCH.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=SCRATCH) as scratch:
        os.chdir(scratch)
        main(Path(scratch))
