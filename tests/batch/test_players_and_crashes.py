import json
import signal
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest
from support.audience import files_in, playlists_in, write_fans, write_match
from support.browser import play
from support.command import storyreel
from support.reels import frames_asked

from storyreel import load_plan
from storyreel.batch import run_batch

pytestmark = pytest.mark.slow

VIEWERS = 60


@pytest.fixture(scope="module")
def undisturbed(match, tmp_path_factory):
    """The arguments of a run, and the files that it makes when it is left alone."""
    folder = tmp_path_factory.mktemp("audience")
    fans = write_fans(folder / "fans.csv", VIEWERS)
    arguments = ["batch", match.videos[0], "--events", match.events, "--profiles", fans]
    storyreel(*arguments, "-o", folder / "out")
    return arguments, files_in(folder / "out")


@pytest.fixture
def start():
    """Starts Python modules, and ends those processes after the test."""
    with ExitStack() as stack:

        def started(*arguments):
            process = stack.enter_context(subprocess.Popen([sys.executable, "-m", *map(str, arguments)]))
            stack.callback(process.kill)
            return process

        yield started


def wait_for(condition):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_a_playlist_plays_through_with_hls_js(tmp_path):
    match = write_match(tmp_path, seconds=70, rate=25, gop=50, size=(320, 192))
    (tmp_path / "fans.csv").write_text("name,length,events\nAda,21,foul\n")
    for kind in ("hls", "json"):
        run_batch(match, tmp_path / "fans.csv", tmp_path / kind, format=kind)
    clips = load_plan(tmp_path / "json" / "Ada.json").clips
    wanted = frames_asked([(clip.video_start, clip.video_end) for clip in clips])
    seen = play(playlists_in(tmp_path / "hls")["Ada"], [1.02, 19.02])
    assert len(clips) > 1 and seen.duration == pytest.approx(len(wanted) / 25, abs=0.2)
    assert all(abs(wanted.index(number) / 25 - time) < 0.25 for time, number in seen.played)
    assert [wanted.index(number) for number in seen.sought] == pytest.approx([25, 475], abs=5)


def test_a_run_that_is_killed_resumes(undisturbed, start, tmp_path):
    arguments, expected = undisturbed
    run = start("storyreel", *arguments, "-o", tmp_path)
    wait_for(lambda: len(list(tmp_path.glob("*.mp4"))) >= 3)
    run.send_signal(signal.SIGKILL)
    run.wait()
    survivors = files_in(tmp_path)
    assert len(survivors) < VIEWERS and all(data == expected[name] for name, data in survivors.items())
    assert " 0 unchanged" not in storyreel(*arguments, "-o", tmp_path).stdout
    assert files_in(tmp_path) == expected and not list(tmp_path.rglob("*.part"))


def test_a_cluster_that_loses_a_worker_gives_the_same_files(undisturbed, start, tmp_path):
    distributed = pytest.importorskip("distributed")
    arguments, expected = undisturbed
    contact, out = tmp_path / "scheduler.json", tmp_path / "out"
    private = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
    start("dask", "scheduler", *private, "--port", 0, "--scheduler-file", contact)
    wait_for(lambda: contact.exists() and contact.read_text().endswith("}"))
    address = json.loads(contact.read_text())["address"]
    workers = [start("dask", "worker", address, *private, "--nthreads", 1, "--no-nanny") for _ in range(2)]
    with distributed.Client(address) as client:
        client.wait_for_workers(2, timeout=120)
    run = start("storyreel", *arguments, "-o", out, "--scheduler", address)
    wait_for(lambda: any(out.glob("*.mp4")) or run.poll() is not None)
    workers[0].kill()
    assert len(files_in(out)) < VIEWERS
    assert run.wait(180) == 0
    assert files_in(out) == expected
