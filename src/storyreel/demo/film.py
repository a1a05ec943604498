"""Encode the broadcast as an MP4."""

import math
from pathlib import Path

import av

from storyreel.core.progress import Progress
from storyreel.demo.picture import Camera
from storyreel.demo.script import Broadcast
from storyreel.demo.sound import RATE, Crowd
from storyreel.demo.stadium import HEIGHT, WIDTH
from storyreel.storage.files import atomic


def film(broadcast: Broadcast, path: Path, progress: Progress) -> None:
    """Write the broadcast to `path` as an MP4."""
    camera, crowd, rate = Camera(broadcast), Crowd(broadcast), broadcast.rate
    seconds = math.ceil(broadcast.seconds)
    with atomic(path) as scratch, av.open(str(scratch.absolute()), "w", format="mp4") as container:
        video = container.add_stream("libx264", rate, options={"preset": "ultrafast", "crf": "25"})
        encoder = video.codec_context
        encoder.width, encoder.height, encoder.pix_fmt = WIDTH, HEIGHT, "yuv420p"
        encoder.gop_size, encoder.thread_type = 2 * rate, "FRAME"
        audio = container.add_stream("aac", RATE, options={"aac_coder": "fast"}, layout="mono")
        audio.codec_context.bit_rate = 48_000
        converter = av.video.reformatter.VideoReformatter()
        for second in range(seconds):
            progress("Filming a fictional match", second / seconds)
            for number in range(second * rate, (second + 1) * rate):
                pixels = camera.picture(number / rate).tobytes()
                frame = av.VideoFrame.from_bytes(pixels, WIDTH, HEIGHT, "rgba")
                frame.pts = number
                container.mux(video.encode(converter.reformat(frame, format="yuv420p", threads=1)))
            sound = av.AudioFrame.from_ndarray(crowd.second(second)[None], format="fltp", layout="mono")
            sound.sample_rate, sound.pts = RATE, second * RATE
            container.mux(audio.encode(sound))
        container.mux(video.encode(None))
        container.mux(audio.encode(None))
    progress("Filming a fictional match", 1.0)
