"""A short invented match on a numbered video, and fans of it."""

import csv
import itertools

from support.media import make_video

from storyreel.batch import Match

PLAYERS = ("Ana Reyes", "Ida Berg", "Mia Stone", "Lea Marsh")
KINDS = ("foul", "shot", "corner", "offside", "booking")


def write_match(folder, name="match", teams=("Harbour", "Millbrook"), players=PLAYERS, seconds=120, **how):
    """Events every 13 s; the first team's first player scores at 34 s."""
    rows = [
        (time + 0.3, KINDS[number % 5], teams[number % 4 // 2], players[number % 4])
        for number, time in enumerate(range(8, seconds - 5, 13))
    ]
    rows[2] = (34.3, "goal", teams[0], players[0])
    events = _write(folder / f"{name}.csv", ("time", "type", "team", "player"), rows)
    how = {"rate": 10, "gop": 20, "size": (96, 64), **how}
    return Match([make_video(folder / f"{name}.mp4", seconds, **how)], events)


def write_fans(path, count):
    tastes = itertools.cycle(itertools.product((24, 31), PLAYERS, KINDS))
    rows = [(f"fan{number}", *taste) for number, taste in zip(range(count), tastes, strict=False)]
    return _write(path, ("name", "length", "players", "events"), rows)


def files_in(folder):
    """The bytes of every reel, playlist and segment, by name."""
    wanted = (path for path in folder.rglob("*") if path.suffix in (".mp4", ".m3u8", ".ts"))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in wanted}


def playlists_in(folder):
    """Each viewer's playlist in an HLS folder, by name."""
    return {
        row["viewer"]: folder / row["file"] for row in report_rows(folder.with_name(f"{folder.name}.private"))
    }


def listed_in(playlist):
    """The files that a playlist leads to, apart from its captions."""
    return [playlist.parent / line for line in playlist.read_text().splitlines() if line[0] != "#"]


def report_rows(folder):
    with (folder / "report.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def _write(path, headings, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([headings, *rows])
    return path
