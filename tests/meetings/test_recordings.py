"""A meeting from its recording alone."""

import json
import subprocess

import av
import pytest
from support.command import storyreel as run

import storyreel
from storyreel.core.english import tokens
from storyreel.detectors.speech import detector


def made(path, *arguments):
    subprocess.run(["ffmpeg", "-v", "error", *map(str, arguments), path], check=True)
    return path


@pytest.fixture(scope="module")
def talk(data):
    return data / "speech" / "ami_four_speakers.flac"


@pytest.fixture(scope="module")
def call(talk, tmp_path_factory):
    picture = ("-f", "lavfi", "-i", "smptebars=size=160x90:rate=5")
    return made(tmp_path_factory.mktemp("call") / "call.mp4", *picture, "-i", talk, "-shortest")


@pytest.mark.slow
@pytest.mark.parametrize("source", ["anoisesrc=duration=40:seed=1", "sine=duration=40"])
def test_noise_gives_no_words(source, tmp_path):
    noise = made(tmp_path / "noise.wav", "-f", "lavfi", "-i", source)
    [line] = run("cut", noise, "-o", tmp_path / "a.md", ok=False).stderr.splitlines()
    assert "no speech was heard" in line and not (tmp_path / "a.md").exists()


@pytest.mark.slow
def test_sound_alone_is_summarised_in_its_own_words(talk):
    plan = storyreel.cut(talk)
    events = [event for clip in plan.clips for event in clip.events]
    said = set(tokens(json.dumps(json.loads(talk.with_suffix(".json").read_text()))))
    words = [word for event in events for word in tokens(event.text)]
    assert plan.style == "debate" and 20 < plan.seconds < 50
    assert len(words) > 40 and sum(word in said for word in words) > 0.85 * len(words)
    assert not any(event.player for event in events)


@pytest.mark.slow
def test_a_call_is_seen_to_be_talk_and_gets_its_words_as_subtitles(call, tmp_path):
    assert "mostly talk" in run("cut", call, "--length", 30, "-o", tmp_path / "a.mp4").stdout
    with av.open(tmp_path / "a.mp4") as reel:
        shown = b" ".join(bytes(packet) for packet in reel.demux(reel.streams.subtitles[0]))
    assert b"plastic" in shown


@pytest.mark.slow
def test_narrated_pictures_are_not_talk(talk, data, tmp_path):
    film = data / "clips" / "formats" / "big_buck_bunny_0_30.webm"
    inputs = ("-i", film, "-i", talk, "-map", "0:v", "-map", "1:a", "-s", "160x90", "-r", 5, "-t", 31)
    assert storyreel.cut(made(tmp_path / "film.mp4", *inputs), length=10).style == "highlights"


@pytest.mark.slow
def test_offline_a_call_is_cut_by_its_pictures_and_sound_alone_names_the_cause(
    call, talk, monkeypatch, tmp_path
):
    def offline(*arguments):
        raise storyreel.core.errors.ModelUnavailableError("cannot download the model")

    monkeypatch.setenv("STORYREEL_CACHE", str(tmp_path))
    monkeypatch.setattr(detector, "prepared_model", offline)
    plan = storyreel.cut(call, length=10)
    assert plan.style == "highlights" and "cannot download the model" in " ".join(plan.notes)
    with pytest.raises(storyreel.StoryreelError, match="cannot download the model"):
        storyreel.cut(talk)
