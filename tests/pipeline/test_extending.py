"""The detector, the effect and the sport that the architecture page shows are run as they are written."""

import re
from pathlib import Path

import pytest
from support.media import make_video

import storyreel
from storyreel.detectors import DETECTORS
from storyreel.render.effects import EFFECTS
from storyreel.video.frames import picture
from storyreel.video.probe import probe

PAGE = Path(__file__).parents[2] / "docs" / "architecture.md"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    blocks = re.findall(r"```\w+\n# \S*?(\w+\.\w+)\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)
    for name, text in blocks:
        (tmp_path / name).write_text(text)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(DETECTORS, "whistle", "whistle:WhistleDetector")
    monkeypatch.setitem(EFFECTS, "grey", "grey:Grey")
    return tmp_path


def test_a_sport_with_its_own_points_and_detector_and_an_effect(folder):
    (folder / "log.csv").write_text("time,type,team\n8,try,Reds\n30,drop goal,Blues\n")
    video = make_video(
        folder / "game.mp4", 40, 5, sound=lambda t: 0.9 * ((t > 20) & (t < 21)) * (t * 800 % 2 - 1)
    )
    story = storyreel.analyse(video, folder / "log.csv", domain=folder / "domain.toml", effect="grey=1")
    assert [(event.type, event.time) for event in story.timeline.events] == [
        ("try", 8),
        ("whistle", 20),
        ("drop_goal", 30),
    ]
    plan = story.plan(length=20)
    assert plan.title == "Reds 5-3 Blues"
    pixels = picture(probe(plan.save(folder / "reel.mp4")), 1).astype(int)
    assert abs(pixels[..., 0] - pixels[..., 2]).max() < 8
