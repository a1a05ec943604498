"""A batch touches only its own files, and what is to be served names nobody."""

import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from support.audience import playlists_in, report_rows

from storyreel import StoryreelError, load_plan
from storyreel.batch import Match, executors, run_batch
from storyreel.batch.report import REGISTER_NAME
from storyreel.storage.files import atomic


@pytest.fixture
def run(match, tmp_path, in_threads):
    """Runs a batch for these rows of name and length, and returns each one's file."""

    def batch(*rows, headings="name,length"):
        (tmp_path / "fans.csv").write_text("\n".join([headings, *rows]))
        run_batch(Match(events=match.events), tmp_path / "fans.csv", tmp_path / "out", format="json")
        return [row["file"] for row in report_rows(tmp_path / "out")]

    (tmp_path / "out").mkdir()
    return batch


def test_a_file_that_it_never_wrote_is_not_replaced(run, tmp_path):
    (tmp_path / "out" / "sam.json").write_text("mine")
    assert run("Sam,10") == run("Sam,12") == ["Sam-2.json"]
    assert (tmp_path / "out" / "sam.json").read_text() == "mine"
    (tmp_path / "out" / "report.csv").write_text("mine")
    with pytest.raises(StoryreelError, match="not a batch's report"):
        run("Sam,10")


def test_a_file_that_was_edited_since_is_not_replaced(run, tmp_path):
    assert run("Sam,10") == run("Sam,12") == run("Sam,12") == ["Sam.json"]
    (tmp_path / "out" / "Sam.json").write_text("mine")
    assert run("Sam,12") == run("Sam,14") == ["Sam-2.json"]
    assert (tmp_path / "out" / "Sam.json").read_text() == "mine"


def test_viewers_with_no_names_keep_their_files_when_a_row_goes(run):
    assert run(",10", ",20")[1:] == run(",20")


def test_recordings_of_one_name_keep_their_own_folders(match, tmp_path, in_threads):
    (tmp_path / "fans.csv").write_text("name,length\nAda,10\n")
    days = []
    for day in ("saturday", "sunday"):
        (tmp_path / day).mkdir()
        days.append(Match(events=Path(shutil.copy(match.events, tmp_path / day / "game.csv"))))
    for matches, files in ((days, ["game/Ada.md", "game-2/Ada.md"]), (days[1:], ["game-2/Ada.md"])):
        run_batch(matches, tmp_path / "fans.csv", tmp_path / "out", format="md")
        assert [row["file"] for row in report_rows(tmp_path / "out")] == files


def test_namesakes_keep_their_own_files(run, tmp_path):
    assert run("Sam,10", "Sam,20", "sam,30") == ["Sam.json", "Sam-2.json", "sam-3.json"]
    assert run("sam,31", "Sam,20", "Sam,10") == ["sam-3.json", "Sam-2.json", "Sam.json"]
    assert run("Sam,20") == ["Sam-2.json"]
    assert run("Sam,15") == ["Sam-4.json"]
    assert load_plan(tmp_path / "out" / "Sam.json").length == 10


@pytest.mark.parametrize("column", ["id", "Member ID", "E-mail address"])
def test_an_id_tells_a_newcomer_from_a_namesake_who_has_left(run, tmp_path, column):
    headings = f"name,length,{column}"
    assert run("Sam,10") == run("Sam,12,a@x", headings=headings) == ["Sam.json"]
    assert run("Sam,12,b@x", headings=headings) == ["Sam-2.json"]
    assert run("Sam,20,B@x", "Sam,15,a@x", headings=headings) == ["Sam-2.json", "Sam.json"]
    assert "@x" not in (tmp_path / "out" / REGISTER_NAME).read_text()


def test_a_torn_or_lost_register(run, tmp_path):
    run("Ada,10")
    register = tmp_path / "out" / REGISTER_NAME
    register.write_text(register.read_text() + '["Bo.js')
    assert run("Ada,10", "Bo,10") == run("Ada,10", "Bo,10") == ["Ada.json", "Bo.json"]
    register.unlink()
    assert run("Bo,12", "Ada,10") == ["Bo.json", "Ada.json"]


def test_only_its_own_scratch_files_are_removed(run, tmp_path):
    out = tmp_path / "out"
    with atomic(out / "Ada.json") as left:
        left.touch()
    (out / "Ada.json").rename(left)
    with atomic(out / "other.mp4") as beside, atomic(out / "deeper" / "Ada.json") as below:
        beside.touch(), below.touch()
        run("Ada,10")
        assert set(out.rglob("*.part")) == {beside, below}


def test_a_folder_of_playlists_is_safe_to_serve(match, tmp_path, in_threads):
    fans, site = tmp_path / "fans.csv", tmp_path / "site"
    fans.write_text("name,length\nAdalberta,10\nBonifacius,10\n")
    for folder in (site, tmp_path / "other"):
        report = run_batch(match, fans, folder, format="hls")
    first = playlists_in(site)
    assert report.path == tmp_path / "other.private" / "report.csv"
    assert (
        len({path.name for folder in (site, tmp_path / "other") for path in playlists_in(folder).values()})
        == 4
    )
    for file in site.rglob("*"):
        content = bytes(file.relative_to(site)) + (file.read_bytes() if file.is_file() else b"")
        assert not any(word in content for word in (b"Adalberta", b"Bonifacius", bytes(tmp_path.parent)))
    fans.write_text("name,length\nBonifacius,12\n")
    run_batch(match, fans, site, format="hls")
    assert playlists_in(site) == {"Bonifacius": first["Bonifacius"]}
    for folder in (site, site / "pages"):
        with pytest.raises(StoryreelError, match="name their viewers"):
            run_batch(match, fans, folder, format="md")
    assert (
        run_batch(match, fans, site / "week", format="hls").path == tmp_path / "site.private/week/report.csv"
    )
    run_batch(match, fans, tmp_path / "www" / "pages", format="md").path.unlink()
    with pytest.raises(StoryreelError, match="names every viewer"):
        run_batch(match, fans, tmp_path / "www", format="hls")


@pytest.mark.parametrize("format", ["json", "md", "html", "csv", "otio", "edl", "fcpxml", "xml"])
def test_no_viewers_file_names_a_folder_of_the_machine(match, tmp_path, in_threads, format):
    (tmp_path / "fans.csv").write_text("name,length\nAda,10\n")
    run_batch(match, tmp_path / "fans.csv", tmp_path / "out", format=format)
    text = (tmp_path / "out" / f"Ada.{format}").read_text()
    assert match.videos[0].parent.name + "/" not in text and tmp_path.parent.name not in text


def test_windows_gets_no_more_workers_than_it_allows(monkeypatch):
    asked = []

    class Pool:
        def __init__(self, workers, *more):
            asked.append(workers)

        def shutdown(self, cancel_futures): ...

    monkeypatch.setattr(executors, "ProcessPoolExecutor", Pool)
    monkeypatch.setattr(executors, "cores", lambda: 128)
    monkeypatch.setattr(sys, "platform", "win32")
    with executors.local(None), executors.local(8):
        assert asked == [61, 8]


STALLED = """
import sys, time
from pathlib import Path
from storyreel.batch.executors import _follow_parent
from storyreel.cli import main
from storyreel.storage.files import write_text

def stall(path, *arguments, **settings):
    path.touch()
    print("writing", file=sys.stderr, flush=True)
    time.sleep(60)

Path.write_text = stall
if sys.argv[1] == "worker":
    _follow_parent()
    write_text(Path("plan.json"), "")
main()
"""


@pytest.mark.parametrize(("process", "name"), [("cut", "SIGTERM"), ("cut", "SIGHUP"), ("worker", "SIGTERM")])
def test_a_signal_to_end_leaves_nothing_half_written(match, tmp_path, process, name):
    command = [sys.executable, "-c", STALLED, process, match.events, "-o", "plan.json"]

    def heed():
        signal.signal(signal.SIGHUP, signal.SIG_DFL)

    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True, preexec_fn=heed) as run:
        assert run.stderr.readline() == "writing\n"
        run.send_signal(getattr(signal, name))
        assert run.wait() != 0 and run.stderr.read() == ""
    assert not list(tmp_path.iterdir())
