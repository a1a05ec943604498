"""Getting a SigLIP checkpoint, and preparing it once for onnxruntime."""

import hashlib
import json
import math
import zlib
from pathlib import Path

from storyreel.core.errors import ModelUnavailableError, StoryreelError
from storyreel.core.progress import Download, Progress
from storyreel.core.remedies import option
from storyreel.storage.download import download
from storyreel.storage.files import atomic, read_json, write_text
from storyreel.storage.model_file import read_model_file, write_model_file

DEFAULT_ENCODER = "google/siglip-base-patch16-224"
FILES = ("config.json", "tokenizer.json", "model.safetensors")


def default_checkpoint(progress: Progress) -> Path:
    """Return the folder of the default checkpoint, which is downloaded the first time."""
    model = Download.of(DEFAULT_ENCODER, 813, "to look at pictures")
    try:
        return download(model, FILES, progress)
    except OSError as error:
        remedy = f"put {', '.join(FILES)} in a folder and give it as {option('encoder')}"
        raise ModelUnavailableError(model.failure(remedy)) from error


def prepare(checkpoint: Path, folder: Path, fast: bool, progress: Progress) -> None:
    """Write the graphs. `encoder.json` comes last, and vouches for the rest."""
    from safetensors import SafetensorError, safe_open

    from storyreel.video.scenes.graph import Tower

    config, source = read_json(checkpoint / "config.json"), checkpoint / "model.safetensors"
    try:
        for done, name in enumerate(("vision", "text")):
            progress("Preparing the encoder (once)", done / 2)
            with atomic(folder / f"{name}.weights") as scratch, scratch.open("wb") as weights:
                tower = Tower(source, name, config[f"{name}_config"], weights, fast)
                graph = tower.pictures() if name == "vision" else tower.words()
            with atomic(folder / f"{name}.onnx") as scratch:
                scratch.write_bytes(graph)
        with safe_open(source, "np") as tensors:
            scale, bias = (tensors.get_tensor(f"logit_{name}").item() for name in ("scale", "bias"))
    except StoryreelError:
        raise
    except (SafetensorError, KeyError, TypeError, ValueError, AttributeError) as error:
        raise StoryreelError(
            f"{checkpoint}: not a SigLIP checkpoint, or damaged; give a copy of {DEFAULT_ENCODER}"
        ) from error
    write_text(folder / "tokenizer.json", json.dumps(read_json(checkpoint / "tokenizer.json")))
    with source.open("rb") as file:
        checksum = hashlib.file_digest(file, "sha256").hexdigest()
    facts = {
        "fingerprint": checksum,
        "size": config["vision_config"].get("image_size", 224),
        "patch": config["vision_config"].get("patch_size", 16),
        "scale": math.exp(scale),
        "bias": bias,
    }
    write_model_file(folder / "encoder.json", {**facts, "parts": _signatures(folder)})
    progress("Preparing the encoder (once)", 1.0)


def is_prepared(folder: Path) -> bool:
    try:
        return read_model_file(folder / "encoder.json").get("parts") == _signatures(folder)
    except (StoryreelError, OSError):
        return False


def _signatures(folder: Path) -> dict[str, int]:
    """The weights go by their size, since reading them all would slow every cut."""
    small = {
        name: zlib.crc32((folder / name).read_bytes())
        for name in ("tokenizer.json", "vision.onnx", "text.onnx")
    }
    return small | {name: (folder / name).stat().st_size for name in ("vision.weights", "text.weights")}
