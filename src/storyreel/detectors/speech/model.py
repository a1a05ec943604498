"""Finding the speech model, and preparing it once."""

import json
import logging
import os
import tempfile
from pathlib import Path

from storyreel.core.errors import ModelUnavailableError, StoryreelError
from storyreel.core.progress import Download, Progress, silent
from storyreel.core.remedies import option
from storyreel.core.speech import DEFAULT_SPEECH_MODEL, SPEECH_MODELS
from storyreel.detectors.speech.conversion import CHECKPOINT_FILES, convert
from storyreel.storage.cache import model_folder
from storyreel.storage.download import download
from storyreel.storage.files import read_json, write_text
from storyreel.storage.fingerprint import fingerprint

CONVERTED_FILES = ("config.json", "tokenizer.json", "model.bin")
_VERSION = 1

log = logging.getLogger(__name__)


def model_name(choice: str | Path | None) -> str:
    """Return what a size or a folder is cached under. Nothing is downloaded."""
    choice = str(choice or DEFAULT_SPEECH_MODEL)
    return choice if choice in SPEECH_MODELS else fingerprint(_weights(Path(choice)))


def prepared_model(choice: str | Path | None, progress: Progress = silent) -> Path:
    """Return the folder of a CTranslate2 model, for a size or for a local folder of either kind.

    Raises `ModelUnavailableError` if a size can be neither found nor downloaded.
    """
    choice = str(choice or DEFAULT_SPEECH_MODEL)
    is_local = choice not in SPEECH_MODELS
    if is_local and _weights(Path(choice)).name == CONVERTED_FILES[-1]:
        return Path(choice)
    folder = model_folder(f"whisper-{model_name(choice)}-{_VERSION}")
    if not _is_whole(folder):
        checkpoint = Path(choice) if is_local else original(choice, progress)
        progress("Preparing the speech model (once)", 0.0)
        _prepare(checkpoint, folder)
    return folder


def original(size: str, progress: Progress = silent) -> Path:
    """Return the folder of OpenAI's checkpoint of this size, which is downloaded the first time."""
    model = Download.of(f"openai/whisper-{size}", SPEECH_MODELS[size], "to hear speech")
    try:
        return download(model, CHECKPOINT_FILES, progress)
    except OSError as error:
        log.info("The download failed: %s", error)
        remedy = f"give a folder with a copy as {option('speech_model')}"
        raise ModelUnavailableError(model.failure(remedy)) from error


def _weights(folder: Path) -> Path:
    for names in (CONVERTED_FILES, CHECKPOINT_FILES):
        if (folder / names[-1]).is_file():
            if missing := [name for name in names if not (folder / name).is_file()]:
                raise StoryreelError(f"{folder}: it has no {missing[0]}; copy the whole model there")
            return folder / names[-1]
    raise StoryreelError(
        f"{folder}: no such speech model; {option('speech_model')} is a folder with "
        f"{CHECKPOINT_FILES[-1]} or {CONVERTED_FILES[-1]}, or one of {', '.join(SPEECH_MODELS)}"
    )


def _prepare(checkpoint: Path, folder: Path) -> None:
    """`sizes.json` comes last, and vouches for the rest. Another process may be doing the same."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".", dir=folder) as scratch:
            convert(checkpoint, Path(scratch))
            sizes = {file.name: file.stat().st_size for file in Path(scratch).iterdir()}
            for name in sizes:
                os.replace(Path(scratch, name), folder / name)
    except OSError as error:
        raise ModelUnavailableError(
            f"the speech model cannot be written to the cache ({error.strerror}); check its free space"
        ) from error
    write_text(folder / "sizes.json", json.dumps(sizes))


def _is_whole(folder: Path) -> bool:
    try:
        sizes = read_json(folder / "sizes.json")
        return all((folder / name).stat().st_size == sizes[name] for name in (*CONVERTED_FILES, *sizes))
    except (StoryreelError, OSError, KeyError, TypeError):
        return False
