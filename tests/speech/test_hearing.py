"""The speech detector and `transcribe`, with a stand-in for the model."""

import json
import sys
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from support.footage import match
from support.media import make_video
from support.speech import WORD_SECONDS, stand_in, talk, text_at

import storyreel
from storyreel import Options, StoryreelError
from storyreel.cli import main
from storyreel.core.placement import Placement
from storyreel.core.speech import Speech
from storyreel.core.time import Span
from storyreel.detectors import observe
from storyreel.detectors.speech import voice
from storyreel.detectors.speech.detector import SpeechDetector
from storyreel.detectors.speech.words import LONGEST_PHRASE, Word, is_credible, without_loops
from storyreel.feeds.transcripts import read_sentences
from storyreel.timeline.fusion import fuse
from storyreel.video.recording import Recording

TIMES = [time for time in np.arange(0, 400, 0.5) if time % 50 < 40 and time % 10 < 8]


@pytest.fixture
def reader(monkeypatch):
    return stand_in(monkeypatch)


@pytest.fixture(scope="module")
def long_talk(tmp_path_factory):
    return talk(tmp_path_factory.mktemp("speech") / "talk.wav", TIMES, seconds=400)


def listen(path, *ranges, progress=lambda stage, done: None):
    recording = Recording([path])
    spans = [Span(1, *edges) for edges in ranges] or recording.spans
    return list(SpeechDetector(Options(), progress).detect(recording, spans, match()))


def assert_heard(phrases, times, shift=0):
    assert [word for one in phrases for word in one.text.split()] == list(map(text_at, times))
    for name, delay in (("starts", 0), ("ends", WORD_SECONDS)):
        found = np.concatenate([one.samples[name] for one in phrases])
        assert found == pytest.approx(np.array(times) + delay + shift, abs=0.04)


def test_every_word_is_heard_once_at_its_time_in_full_windows(reader, long_talk):
    phrases = listen(long_talk)
    assert_heard(phrases, TIMES)
    assert max(one.span.seconds for one in phrases) <= LONGEST_PHRASE
    assert sum(reader.windows) < 300 and sorted(reader.windows)[1] > 24.9
    assert len({one.id for one in phrases}) == len(phrases)


def test_scattered_spans_cost_only_themselves_and_are_reused(reader, long_talk):
    ranges = [(start + 1.1, start + 6.1) for start in range(0, 400, 50)]
    inside = [time for time in TIMES if any(start <= time + 0.2 < end for start, end in ranges)]
    assert_heard(listen(long_talk, *ranges), inside)
    assert len(reader.windows) <= 3 and sum(reader.windows) < 8 * 7.1
    reader.windows.clear()
    assert_heard(listen(long_talk, (52, 55)), [time for time in TIMES if 52 <= time < 55])
    assert reader.windows == []
    assert_heard(listen(long_talk, (0, 8)), TIMES[:16])
    assert 0 < sum(reader.windows) < 6
    assert_heard(listen(long_talk), TIMES)


def test_an_interrupted_run_resumes(reader, long_talk):
    def stop(stage, done):
        if len(reader.windows) > 12:
            raise KeyboardInterrupt

    times = np.arange(0, 900, 0.5).tolist()
    path = talk(long_talk.with_name("longer.wav"), times, seconds=900)
    with pytest.raises(KeyboardInterrupt):
        listen(path, progress=stop)
    reader.windows.clear()
    assert_heard(listen(path), times)
    assert 100 < sum(reader.windows) < 800


@pytest.mark.slow
def test_memory_does_not_grow_with_the_sound(reader, tmp_path, monkeypatch):
    monkeypatch.setenv("STORYREEL_CACHE", str(tmp_path))
    path = talk(tmp_path / "a.wav", np.arange(0, 1800, 0.5), seconds=1800)
    tracemalloc.start()
    listen(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 0.8 * 1800 * voice.RATE * 4


def test_a_cache_that_is_damaged_or_cannot_be_written_does_no_harm(reader, tmp_path, monkeypatch):
    path = talk(tmp_path / "a.wav", [1, 2], seconds=4)
    monkeypatch.setenv("STORYREEL_CACHE", str(tmp_path / "cache"))
    listen(path)
    (chunk,) = (tmp_path / "cache").rglob("*.npz")
    chunk.write_bytes(b"x")
    assert_heard(listen(path), [1, 2])
    monkeypatch.setenv("STORYREEL_CACHE", str(path))
    assert_heard(listen(path), [1, 2])


def test_what_the_model_passes_over_is_tried_again(reader, long_talk, monkeypatch):
    decode = reader.decode

    def stops_early(batch, language, attempt=0):
        return [words if attempt else words[:3] for words in decode(batch, language)]

    monkeypatch.setattr(reader, "decode", stops_early)
    assert_heard(listen(long_talk, (0, 45)), [time for time in TIMES if time < 45])


def test_one_window_does_not_change_the_language(reader, long_talk):
    reader.languages = lambda: {"cy": 0.99} if len(reader.windows) == 6 else {"es": 0.8, "pt": 0.2}
    assert {one.details["language"] for one in listen(long_talk)} == {"es"}


def test_phrases_are_in_match_time_and_reach_the_timeline(reader, tmp_path):
    first, second = talk(tmp_path / "1.wav", [1, 6], seconds=8), talk(tmp_path / "2.wav", [3], seconds=8)
    placements = [Placement(Span(1, 0, 3), str(first), 5), Placement(Span(2, 0, 6), str(second), 2)]
    recording = Recording([first, second]).aligned(placements)
    said = fuse(match(), observe("speech", recording, match(), Options(), lambda stage, done: None)).speech
    assert [(one.period, round(one.start, 1), one.text) for one in said] == [
        (1, 1.0, text_at(6)),
        (2, 1.0, text_at(3)),
    ]


def test_no_model_is_needed_for_known_speech_or_for_no_voice(tmp_path, monkeypatch):
    monkeypatch.setattr("storyreel.detectors.speech.detector.prepared_model", None)
    noise = np.random.default_rng(0).normal
    assert listen(make_video(tmp_path / "mute.mp4", 1, sound=None)) == []
    assert listen(make_video(tmp_path / "noise.mp4", 8, sound=lambda times: noise(0, 0.2, len(times)))) == []
    stand_in(monkeypatch)
    recording = Recording([talk(tmp_path / "a.wav", [1], seconds=3)])
    known = replace(match(), speech=(Speech(0, 1, None, "Hello"),))
    assert list(SpeechDetector(Options()).detect(recording, recording.spans, known)) == []


@pytest.mark.parametrize(("after", "seconds"), [(-20, 2 + voice.LONGEST_SHOUT), (-40, 2 + voice.PADDING)])
def test_a_shout_that_follows_speech_is_kept_and_a_lull_is_not(after, seconds):
    speaking = np.arange(voice.frames(20)) < voice.frames(2)
    ((first, last),) = voice.voiced(1.0 * speaking, np.where(speaking, -20.0, after))
    assert (first, last) == (0, pytest.approx(voice.frames(seconds), abs=1))


@pytest.mark.parametrize(
    ("said", "kept"),
    [
        ("a gol gol gol b", "a gol gol gol b"),
        ("a " + "gol " * 50 + "b", "a gol gol gol b"),
        ("a " + "de la " * 50 + "de", "a de la de la de la"),
        ("a b c d e f " * 2, "a b c d e f " * 2),
        ("x " + "a b c d e f " * 9 + "y", "x a b c d e f y"),
        ("x " + " ".join("abacbcaabcbacabbcacbabccbaacbbacca") + " y", "x a b a c b c a a b c y"),
    ],
)
def test_loops_are_trimmed_and_repetition_is_not(said, kept):
    assert [said.split()[index] for index in without_loops(said.split())] == kept.split()


def test_a_phrase_must_be_probable_and_take_time():
    word = Word(1.0, 1.3, " goal", 0.8, "en")
    doubtful = [word._replace(probability=0.02)], [word._replace(end=1.02)] * 3
    assert is_credible([word]) and not any(map(is_credible, doubtful))


def test_the_command_writes_transcripts_that_can_be_read_back(reader, tmp_path, monkeypatch, capsys):
    path = talk(tmp_path / "a.mkv", [1], [2, 2.5, 7], seconds=9)
    outputs = [tmp_path / name for name in ("a.vtt", "a.SRT", "a.json")]
    flags = [part for output in outputs for part in ("-o", str(output))]
    monkeypatch.setattr(sys, "argv", ["storyreel", "transcribe", str(path), "--audio-track", "2", *flags])
    with pytest.raises(SystemExit, match="0"):
        main()
    assert "Words heard: 3. Language: en." in capsys.readouterr().out
    for output in outputs:
        said, notes = read_sentences(output)
        assert " ".join(one.text for one in said).split() == list(map(text_at, [2, 2.5, 7])) and not notes
        assert (said[0].start, said[-1].end) == pytest.approx((2, 7.4), abs=0.04)
    assert json.loads(outputs[2].read_text())["segments"][0]["words"][1]["start"] == pytest.approx(
        2.5, abs=0.04
    )
    assert_heard(storyreel.transcribe(path), [1])


def test_bad_input_is_refused_before_any_listening(reader, tmp_path):
    path = talk(tmp_path / "a.wav", [1], seconds=2)
    (tmp_path / "link.vtt").symlink_to(path)
    for arguments, settings, message in [
        ((path, tmp_path / "a.txt"), {}, r"ends in \.vtt"),
        ((path, tmp_path / "link.vtt"), {}, "one of the inputs"),
        ((path,), {"audio_track": 2}, "no sound track 2"),
        ((path,), {"speech_model": "huge"}, "huge: no such speech model.*tiny, base"),
        ((make_video(tmp_path / "mute.mp4", 1, sound=None),), {}, "no sound"),
    ]:
        with pytest.raises(StoryreelError, match=message):
            storyreel.transcribe(*arguments, **settings)
    assert reader.windows == []
