import numpy as np
import pytest
from support.media import make_video, read_wave, tone
from support.reels import plan_of

from storyreel import StoryreelError
from storyreel.render.levels import loudness
from storyreel.video.probe import probe
from storyreel.video.sound import read_sound
from storyreel.video.workers import Reader


def decibels(path, start, end, hertz=440):
    wave, rate = read_wave(path)
    part = wave[round(start * rate) : round(end * rate)]
    return 20 * np.log10(2 * abs(np.mean(part * np.exp(2j * np.pi * hertz * np.arange(len(part)) / rate))))


def sine(hertz, level):
    return lambda times: level * np.sin(2 * np.pi * hertz * times)


def test_loudness_agrees_with_the_standard_s_reference_tone(tmp_path):
    source = probe(
        make_video(tmp_path / "a.wav", 2, draw=None, sound=sine(997, 0.1), audio_codec="pcm_s16le")
    )
    with Reader() as reader:
        assert loudness(reader, source, source.track(), [(0, 2)], 1) == pytest.approx(-23.01, abs=0.15)


def test_sources_are_brought_to_one_loudness_only_if_they_differ(tmp_path):
    loud, like, quiet = (make_video(tmp_path / f"{n}.mp4", 2, sound=sine(440, n)) for n in (0.6, 0.55, 0.03))
    reel = plan_of((loud, 0, 2), (quiet, 0, 2)).save(tmp_path / "reel.mp4")
    assert decibels(reel, 0.5, 1.5) == pytest.approx(decibels(reel, 2.5, 3.5), abs=1)
    reel = plan_of((loud, 0, 2), (like, 0, 2)).save(tmp_path / "reel.mp4")
    alone = plan_of((loud, 0, 2)).save(tmp_path / "alone.mp4")
    assert decibels(reel, 0.5, 1.5) == pytest.approx(decibels(alone, 0.5, 1.5), abs=0.2)


def test_music_repeats_and_runs_across_joins_of_a_silent_video_and_fades_out(tmp_path):
    video = make_video(tmp_path / "a.mp4", 8, sound=None)
    music = make_video(tmp_path / "m.wav", 3, draw=None, sound=tone, audio_codec="pcm_s16le")
    reel = plan_of((video, 0.2, 1.52), (video, 2, 8), effects={"music": str(music)}).save(
        tmp_path / "reel.mp4"
    )
    wave, rate = read_wave(reel)
    assert np.abs(np.diff(wave[rate : 2 * rate], 2)).max() < 0.002
    assert decibels(reel, 1, 2) == pytest.approx(decibels(reel, 4, 5), abs=0.2)
    assert decibels(reel, 7.1, 7.3) < decibels(reel, 1, 2) - 15
    with pytest.raises(StoryreelError, match="it has no sound"):
        plan_of((video, 0, 1), effects={"music": str(video)}).save(tmp_path / "reel.mp4")
    with pytest.raises(StoryreelError, match="one of the inputs"):
        plan_of((video, 0, 1), effects={"music": str(reel)}).save(reel)


@pytest.mark.slow
def test_music_ducks_under_real_speech(data, tmp_path):
    hush = make_video(tmp_path / "hush.wav", 5, draw=None, sound=lambda t: 0 * t, audio_codec="pcm_s16le")
    music = make_video(tmp_path / "m.wav", 20, draw=None, sound=sine(9000, 0.5), audio_codec="pcm_s16le")
    talk = data / "speech" / "commentary_es.opus"
    reel = plan_of((hush, 0, 5), (talk, 30, 40), effects={"music": str(music)}).save(tmp_path / "reel.m4a")
    assert decibels(reel, 1, 4, 9000) - decibels(reel, 7, 11, 9000) == pytest.approx(14, abs=2)


@pytest.mark.parametrize("codec", ["aac", "libopus"])
def test_a_stretch_of_sound_is_the_same_whatever_was_read_before(tmp_path, codec):
    def noise(times):
        return np.random.default_rng(0).normal(0, 0.1, len(times))

    def sparing(container):  # With few bits, an encoder has the decoder make up the noise.
        encoder = container.streams.audio[0].codec_context
        encoder.bit_rate, encoder.options = 32000, {}

    source = probe(make_video(tmp_path / "a.mkv", 3, sound=noise, audio_codec=codec, prepare=sparing))
    with Reader() as reader:
        first, _, again = (
            read_sound(reader.container(source), source, source.track(), at, at + 48000, 48000, 1)[0]
            for at in (0, 60000, 0)
        )
    assert np.array_equal(first, again)
