"""Getting a SigLIP checkpoint, and preparing it once for onnxruntime."""

import json
import math
import os
import zlib
from pathlib import Path
from typing import Any

from storyreel.core.errors import StoryreelError
from storyreel.core.progress import Progress
from storyreel.files import atomic, read_json, write_text
from storyreel.sealed import read_sealed, write_sealed
from storyreel.video.scenes.cache import fingerprint

DEFAULT_ENCODER = "google/siglip-base-patch16-224"
FILES = ("config.json", "tokenizer.json", "model.safetensors")


def download(progress: Progress) -> Path:
    """The default checkpoint's folder in the Hugging Face cache. Only missing files are fetched."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from tqdm import tqdm

    stage = f"Downloading {DEFAULT_ENCODER} (813 MB, once)"

    class Reporter(tqdm):  # type: ignore[misc]
        def __init__(self, *args: Any, total: int | None = None, initial: int = 0, **settings: Any) -> None:
            super().__init__(total=total, initial=initial, disable=True)

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            progress(stage, min(self.n / (self.total or math.inf), 1.0))

    for name in FILES:
        found = try_to_load_from_cache(DEFAULT_ENCODER, name)
        if not isinstance(found, str):
            progress(stage, 0.0)
            try:
                found = hf_hub_download(DEFAULT_ENCODER, name, tqdm_class=Reporter)
            except OSError as error:
                raise StoryreelError(
                    f"cannot download {DEFAULT_ENCODER} (813 MB, once, to look at pictures): go online and "
                    f"free the space, or put {', '.join(FILES)} in a folder and pass --encoder FOLDER"
                ) from error
    return Path(str(found)).parent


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
    facts = {
        "fingerprint": fingerprint(source),
        "size": config["vision_config"].get("image_size", 224),
        "patch": config["vision_config"].get("patch_size", 16),
        "scale": math.exp(scale),
        "bias": bias,
    }
    write_sealed(folder / "encoder.json", {**facts, "parts": _signatures(folder)})
    progress("Preparing the encoder (once)", 1.0)


def is_prepared(folder: Path) -> bool:
    try:
        return read_sealed(folder / "encoder.json").get("parts") == _signatures(folder)
    except (StoryreelError, OSError):
        return False


def _signatures(folder: Path) -> dict[str, int]:
    """The weights go by their size, since reading them all would slow every cut."""
    small = {
        name: zlib.crc32((folder / name).read_bytes())
        for name in ("tokenizer.json", "vision.onnx", "text.onnx")
    }
    return small | {name: (folder / name).stat().st_size for name in ("vision.weights", "text.weights")}
