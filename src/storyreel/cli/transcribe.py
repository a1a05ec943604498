"""`storyreel transcribe`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from storyreel.cli.run_options import takes_options
from storyreel.cli.terminal import printable, progress_bar
from storyreel.core.errors import StoryreelError
from storyreel.pipeline.options import Options


@takes_options("speech_model", "audio_track")
def transcribe(
    recording: Annotated[Path, Argument(metavar="INPUT", help="A video or sound file.")],
    output: Annotated[
        list[Path] | None,
        Option("-o", "--output", metavar="OUT", help="A file to write: .vtt .srt, or .json with word times."),
    ] = None,
    options: Options = Options(),
) -> None:
    """Write down what is said in a recording."""
    from storyreel.exports.transcript import main_language
    from storyreel.pipeline import transcription

    if not output:
        raise StoryreelError("nothing to write: add -o speech.vtt, or a name in .srt or .json")
    with progress_bar() as progress:
        phrases = transcription.transcribe(recording, output, progress=progress, **options.given)
    words = sum(len(phrase.samples["words"]) for phrase in phrases)
    print(f"Words heard: {words:,}. Language: {main_language(phrases)}." if words else "No speech was heard.")
    for path in output:
        print(f"Wrote {printable(str(path))}")
