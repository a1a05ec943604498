"""A recording's speech as a transcript, without a cut."""

from collections.abc import Sequence
from pathlib import Path

from storyreel.core.errors import StoryreelError
from storyreel.core.observation import Observation
from storyreel.core.progress import Progress, silent
from storyreel.detectors.speech.detector import SpeechDetector
from storyreel.exports.transcript import transcript_writer
from storyreel.pipeline.options import File, Options
from storyreel.storage.files import refuse_to_overwrite, write_text
from storyreel.video.recording import Recording


def transcribe(
    recording: File,
    output: File | Sequence[File] = (),
    *,
    speech_model: File | None = None,
    audio_track: int | None = None,
    progress: Progress = silent,
) -> list[Observation]:
    """Return the phrases that are said in a video or sound file, and write them to each output.

    An output's suffix is .vtt, .srt or .json. A phrase has a `span` in seconds of the file, its `text`, and
    the times of its words in `samples`. `speech_model` is a size of Whisper, or a folder that holds one.
    """
    options = Options(speech_model=speech_model, audio_track=audio_track)
    outputs = [Path(output)] if isinstance(output, str | Path) else list(map(Path, output))
    writers = list(map(transcript_writer, outputs))
    inputs = [recording, *(file for folder in options.files for file in folder.glob("*"))]
    for path in outputs:
        refuse_to_overwrite(path, inputs)
    opened = Recording([Path(recording)], audio_track)
    if not any(source.has_audio for source in opened.sources.values()):
        raise StoryreelError(f"{recording}: it has no sound to transcribe; give a recording with sound")
    phrases = list(SpeechDetector(options, progress).listen(opened, opened.spans))
    for path, writer in zip(outputs, writers, strict=True):
        write_text(path, writer(phrases))
    return phrases
