import json
import re
from pathlib import Path

import pytest
from support.app import KICKOFF, Opened, running, write_short_match
from support.command import storyreel as command
from support.matches import match, write_table
from support.scenes import scene_video, story_of
from typer.main import get_command

import storyreel
from storyreel import Options, StoryreelError
from storyreel.cli import build_app
from storyreel.domains import load_domain
from storyreel.pipeline.options import SPECS
from storyreel.web.forms import SetUp

EXAMPLES = {
    "kickoff": {1: 5},
    "personalise": "bias",
    "audio_track": 1,
    "effect": ["gain=3"],
    "aspect": "9:16",
    "titles": True,
}


@pytest.fixture
def feed(tmp_path):
    return write_table(match(1), tmp_path / "match.csv")


def test_every_front_takes_every_option():
    commands = get_command(build_app()).commands
    for name in ("cut", "batch"):
        assert {parameter.name for parameter in commands[name].params} >= SPECS.keys()
    assert SetUp.model_fields.keys() == SPECS.keys()


@pytest.mark.parametrize("domain", ["soccer", load_domain("meeting")], ids=["named", "object"])
def test_options_survive_json(domain):
    options = Options(**EXAMPLES | {"kickoff": ["1=2@0:35", "2=90"], "model": "m.json", "domain": domain})
    assert Options.from_data(json.loads(json.dumps(options.to_data()))) == options


@pytest.mark.parametrize(
    "wrong",
    [
        {"audio_track": 0},
        {"personalise": "x"},
        {"effect": "gain=loud"},
        {"effect": "x=1"},
        {"aspect": "tall"},
        {"captions": "no"},
        {"effect": "logo=a.png"},
    ],
)
def test_a_wrong_value_is_refused_at_once(wrong):
    with pytest.raises(StoryreelError):
        Options(**wrong)


@pytest.mark.parametrize("name", [name for name, spec in SPECS.items() if spec.needs in ("feed", "both")])
def test_bare_video_refuses_what_needs_a_feed(name, tmp_path):
    scene_video(tmp_path / "a.mp4", [("a fire", 1)])
    with pytest.raises(StoryreelError, match=f"`{name}` needs a feed"):
        storyreel.analyse(tmp_path / "a.mp4", **{name: EXAMPLES.get(name, "x")})


def test_bare_video_is_cut_in_another_domain_only_if_events_are_found(tmp_path):
    video = scene_video(tmp_path / "a.mp4", [("a fire", 4)])
    assert story_of(video, domain="video").timeline.domain.name == "video"
    with pytest.raises(StoryreelError, match="the soccer domain finds no events in this recording"):
        story_of(video, domain="soccer")


@pytest.mark.parametrize(
    "choice",
    [
        {"kickoff": {1: 0}},
        {"encoder": "x"},
        {"lineup": "x"},
        {"windows": "until_next"},
        {"style": "minutes"},
        {"domain": "video"},
    ],
    ids=lambda choice: min(choice),
)
def test_a_feed_alone_refuses_what_cannot_apply(feed, choice):
    with pytest.raises(StoryreelError, match=f"`{min(choice)}"):
        storyreel.analyse(feed, **choice)


def test_each_front_words_its_own_remedy(feed, tmp_path):
    with pytest.raises(StoryreelError, match="name in `only`"):
        storyreel.cut(feed, only="Nobody")
    assert "name in --only" in command("cut", feed, "--only", "Nobody", ok=False).stderr
    with running(tmp_path) as client:
        assert (
            "name in “Only”"
            in Opened(client, feed.name).send("options", options={"only": "Nobody"}).json()["error"]
        )


def test_no_flag_is_named_below_the_command():
    package = Path(storyreel.__file__).parent
    below = (path for path in package.rglob("*.py") if path.parent.name != "cli")
    assert [path.name for path in below if re.search(r"(?<![\w!-])--[a-z]", path.read_text("utf-8"))] == []


def test_the_web_app_applies_and_keeps_options_and_stays_in_its_folder(tmp_path):
    (folder := tmp_path / "served").mkdir()
    write_short_match(folder)
    (tmp_path / "outside.toml").write_text('name = "x"')
    with running(folder) as client:
        opened = Opened(
            client,
            "match.mp4",
            "match.csv",
            kickoff=KICKOFF,
            only="Ida Berg",
            effect=["gain=-6"],
            captions=True,
        )
        assert [clip["reason"] for clip in opened.cut["clips"]] == ["Goal by Ida Berg (Harbour City)"]
        assert opened.export(".json").json()["effects"] == {"gain": "-6", "captions": "on"}
        for outside in ("../outside.toml", str(tmp_path / "outside.toml")):
            assert opened.send("options", options={"domain": outside}).status_code == 404
            assert opened.send("options", options={"brand": outside}).status_code == 404
    with running(folder) as client:
        again = Opened(client, "match.mp4", "match.csv")
        assert again.spans == opened.spans
        assert Opened(client, "match.mp4", "match.csv", only=None).spans != opened.spans


def test_verbose_logs_the_stages_and_nothing_else_does(feed):
    assert command("cut", feed).stderr == ""
    assert re.search(r"Reading: .* s\n(.*\n)*.*Planning: ", command("cut", feed, "--verbose").stderr)
