"""Generated recordings whose frames and beeps say where they came from, and readers for the reels."""

from fractions import Fraction

import av
import numpy as np

NTSC = Fraction(30000, 1001)
BITS = 16
BEEP_SECONDS = 0.05


def numbered_picture(number, size=(160, 96)):
    """RGB: the number as a bar code over the top half; below it, red on the left and blue on the right."""
    width, height = size
    picture = np.zeros((height, width, 3), np.uint8)
    bits = (number >> (np.arange(width) * BITS // width)) & 1
    picture[: height // 2] = (bits * 255)[None, :, None]
    picture[height // 2 :, : width // 2] = (200, 30, 30)
    picture[height // 2 :, width // 2 :] = (30, 30, 200)
    return picture


def number_in(picture):
    """The number that `numbered_picture` drew, from an upright RGB array of any size."""
    height, width = picture.shape[:2]
    bars = picture[height // 4, ((np.arange(BITS) + 0.5) * width / BITS).astype(int), 1]
    return int(((bars > 110) << np.arange(BITS)).sum())


def beeps(times):
    """A short beep at the start of every second."""
    return 0.5 * np.sin(2 * np.pi * 1000 * times) * (times % 1 < BEEP_SECONDS)


def tone(times):
    return 0.5 * np.sin(2 * np.pi * 440 * times)


def make_video(
    path,
    seconds=10,
    rate=25,
    size=(160, 96),
    *,
    draw=numbered_picture,
    sound=beeps,
    gop=25,
    codec="libx264",
    options=None,
    pixel_format="yuv420p",
    audio_codec="aac",
    sample_rate=48000,
    layout="mono",
    start=0,
    times=None,
    prepare=None,
    container_options=None,
):
    """Write a recording and return its path; the suffix picks the container.

    `draw(number, size)` gives each RGB frame and `sound(times)` the samples; either may be None, and
    `sound` may be a list, for several tracks. `times` gives the frames' own times, for a variable rate.
    `start` is the first timestamp, in seconds. `prepare(container)` may set tags before anything is written.
    """
    rate = Fraction(rate)
    time_base = Fraction(1, 90000) if times else 1 / rate
    times = times or [number / rate for number in range(round(seconds * rate))]
    sounds = sound if isinstance(sound, list) else [sound] if sound else []
    channels = av.AudioLayout(layout).nb_channels
    with av.open(f"file:{path}", "w", container_options=container_options or {}) as container:
        if draw:
            x264 = {"preset": "veryfast", "sc_threshold": "0"} if codec == "libx264" else {}
            video = container.add_stream(codec, rate, {"g": str(gop), **x264, **(options or {})})
            encoder = video.codec_context
            encoder.width, encoder.height = size
            encoder.pix_fmt, encoder.thread_count, encoder.time_base = pixel_format, 1, time_base
        tracks = [container.add_stream(audio_codec, sample_rate, layout=layout) for _ in sounds]
        for track in tracks:
            track.codec_context.options = {"aac_coder": "fast"} if audio_codec == "aac" else {}
        if prepare:
            prepare(container)
        upcoming = list(enumerate(times))[::-1] if draw else []
        for second in range(int(np.ceil(seconds))):
            while upcoming and upcoming[-1][1] < second + 1:
                number, time = upcoming.pop()
                frame = av.VideoFrame.from_ndarray(draw(number, size), "rgb24")
                frame = frame.reformat(format=pixel_format, threads=1)
                frame.pts, frame.time_base = round((time + start) / time_base), time_base
                container.mux(video.encode(frame))
            numbers = np.arange(second * sample_rate, round(min(second + 1, seconds) * sample_rate))
            for track, signal in zip(tracks, sounds, strict=True):
                wave = np.tile(signal(numbers / sample_rate).astype(np.float32), (channels, 1))
                frame = av.AudioFrame.from_ndarray(wave, "fltp", layout)
                frame.sample_rate, frame.time_base = sample_rate, Fraction(1, sample_rate)
                frame.pts = round((second + start) * sample_rate)
                container.mux(track.encode(frame))
        for stream in container.streams:
            container.mux(stream.encode(None))
    return path


def read_frames(path):
    """(time, number) of every frame. Any fault in the stream raises."""
    with av.open(f"file:{path}") as container:
        stream = container.streams.video[0]
        stream.codec_context.options = {"err_detect": "explode+bitstream+buffer"}
        found = []
        for frame in container.decode(stream):
            assert not frame.is_corrupt
            found.append((frame.time, number_in(frame.to_ndarray(format="rgb24", threads=1))))
        return found


def frame_numbers(path):
    return [number for _, number in read_frames(path)]


def read_wave(path):
    """(first channel's samples, their rate), played end to end as a player does."""
    with av.open(f"file:{path}") as container:
        frames = list(container.decode(audio=0))
        return np.concatenate([frame.to_ndarray()[0] for frame in frames]), frames[0].sample_rate


def beep_times(wave, rate):
    """When each beep begins."""
    loud = np.flatnonzero(np.abs(wave) > 0.15)
    return (loud[np.diff(loud, prepend=-rate) > 0.02 * rate] / rate).tolist()
