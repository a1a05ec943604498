"""Every `sh` block of the guides runs as it is written, on generated files of the names that it uses."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support.benchmarks import write_benchmark
from support.cuts import write_folder
from support.media import make_video
from support.meetings import write_meeting
from support.reference import PAGE, reference
from support.scenes import COLOURS, scene_video

from storyreel.demo import write_match
from storyreel.demo.script import Broadcast

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
EVENTS = (
    "time,type,team,player\n12,corner,Harbour City,Ida Berg\n15,goal,Harbour City,Ana Reyes\n"
    "40,foul,Millbrook United,Mia Stone\n70,shot,Harbour City,Ana Reyes\n"
    "100,goal,Millbrook United,Mia Stone\n"
)


def commands(page):
    blocks = re.findall(r"^```sh\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)
    return [line for block in blocks for line in block.splitlines() if line.startswith("storyreel")]


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual")
    for name in ("profiles", "my-videos", "our-meetings"):
        (folder / name).mkdir()
    match = write_match(folder, broadcast=Broadcast(rate=5))
    match.video.rename(folder / "match.mp4")
    match.feed.rename(folder / "match.txt")
    (folder / "events.csv").write_text(EVENTS)
    for path in (folder / "fan.toml", folder / "profiles" / "sam.toml"):
        path.write_text('name = "Sam"\nlength = "30s"\nteam = "Harbour City"\n')
    (folder / "fans.csv").write_text("name,length,team\nAda,20s,Harbour City\nBo,30s,Millbrook United\n")
    for name in ("week.csv", "season.csv"):
        (folder / name).write_text(
            "name,video,events\nderby,match.mp4,events.csv\ncup,match.mp4,events.csv\n"
        )
    write_folder(folder / "cuts", range(3))
    write_meeting(folder / "meeting.vtt")
    make_video(folder / "meeting.mp4", seconds=150, rate=5)
    for name in ("first", "second"):
        write_meeting(folder / "our-meetings" / f"{name}.vtt", repeats=2)
        (folder / "our-meetings" / f"{name}.cut.csv").write_text("start,end\n15,30\n55,70\n")
    scene_video(folder / "holiday.mp4", [(scene, 6) for scene in COLOURS])
    shutil.copy(folder / "holiday.mp4", folder / "my-videos" / "lake.mp4")
    (folder / "my-videos" / "lake.cut.csv").write_text("start,end\n6,12\n")
    write_benchmark(folder / "tvsum.h5", videos=5)
    return folder


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda page: page.stem)
def test_the_commands_of_a_page_run(page, files, tmp_path):
    shutil.copytree(files, tmp_path, dirs_exist_ok=True)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for command in commands(page):
        done = subprocess.run(
            command,
            shell=True,
            cwd=tmp_path,
            env={**os.environ, "PATH": path},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"
        for output in re.findall(r"-o (\S+)", command):
            assert (tmp_path / output).exists(), command


@pytest.mark.parametrize("page", PAGES, ids=lambda page: f"{page.parent.name}/{page.stem}")
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_command_reference_is_current():
    assert PAGE.read_text(encoding="utf-8") == reference(), "run python tests/support/reference.py"
