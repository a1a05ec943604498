"""SigLIP on onnxruntime: pictures and phrases become vectors whose dot product says how well they agree."""

import json
import os
from functools import cache, cached_property, lru_cache
from pathlib import Path
from threading import Lock
from typing import Any, Protocol

import numpy as np

from storyreel.core.arrays import Array
from storyreel.core.errors import StoryreelError
from storyreel.core.progress import Progress, silent
from storyreel.ranking.scenes.phrases import TextEncoder
from storyreel.storage.cache import model_folder
from storyreel.storage.fingerprint import fingerprint
from storyreel.video.scenes.checkpoint import DEFAULT_ENCODER, FILES, default_checkpoint, is_prepared, prepare

GRAPH_VERSION = 1
LONGEST_PHRASE = 1000


class Encoder(TextEncoder, Protocol):
    fingerprint: str
    """The SHA-256 of its weights, which models that were trained on it record."""
    size: int
    """The side of the square RGB pictures that it takes."""

    def picture(self, pixels: Array) -> Array: ...


def load_encoder(folder: str | Path | None = None, progress: Progress = silent, fast: bool = True) -> Encoder:
    """Return the encoder in a folder, or else the default. Without `fast` it computes in float32."""
    checkpoint = Path(folder) if folder else None
    if checkpoint and (missing := [name for name in FILES if not (checkpoint / name).is_file()]):
        raise StoryreelError(
            f"{checkpoint}: it has no {missing[0]}; give a folder with a copy of {DEFAULT_ENCODER}"
        )
    name = fingerprint(checkpoint / FILES[-1]) if checkpoint else "default"
    prepared = model_folder(f"{name}-{'int8' if fast else 'float32'}-{GRAPH_VERSION}")
    if not is_prepared(prepared):
        prepare(checkpoint or default_checkpoint(progress), prepared, fast, progress)
    return _opened(prepared)


class Siglip:
    """Each tower loads on first use. A call runs on its caller's thread, and several may run at once."""

    def __init__(self, folder: Path) -> None:
        facts = json.loads((folder / "encoder.json").read_bytes())
        self.fingerprint: str = facts["fingerprint"]
        self.size: int = facts["size"]
        self.scale: float = facts["scale"]
        self.bias: float = facts["bias"]
        self._folder, self._patch = folder, facts["patch"]
        self._sessions: dict[str, Any] = {}
        self._loading = Lock()
        self._phrases = lru_cache(maxsize=4096)(self._embed_phrase)

    def picture(self, pixels: Array) -> Array:
        across = self.size // self._patch
        side = across * self._patch
        patches = pixels[:side, :side].reshape(across, self._patch, across, -1).swapaxes(1, 2)
        return self._run("vision", patches.reshape(across**2, -1).astype(np.float32) / 127.5 - 1)

    def phrase(self, text: str) -> Array:
        return self._phrases(text[:LONGEST_PHRASE].lower())

    def _embed_phrase(self, text: str) -> Array:
        return self._run(
            "text", np.array(self._tokenizer.encode(text.encode(errors="ignore").decode()).ids, np.int64)
        )

    @cached_property
    def _tokenizer(self) -> Any:
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_file(str(self._folder / "tokenizer.json"))
        (length,) = self._session("text").get_inputs()[0].shape
        tokenizer.enable_truncation(length)
        tokenizer.enable_padding(length=length, pad_id=tokenizer.token_to_id("</s>"))
        return tokenizer

    def _run(self, tower: str, values: Array) -> Array:
        return self._session(tower).run(None, {"input": values})[0][0]

    def _session(self, tower: str) -> Any:
        with self._loading:
            if tower not in self._sessions:
                os.environ["ORT_DISABLE_TELEMETRY"] = "1"
                import onnxruntime

                options = onnxruntime.SessionOptions()
                options.intra_op_num_threads = 1
                options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
                # Repacking the weights pays for itself over many pictures, but not over a few phrases.
                options.add_session_config_entry("session.disable_prepacking", str(int(tower == "text")))
                path = self._folder / f"{tower}.onnx"
                self._sessions[tower] = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
            return self._sessions[tower]


_opened = cache(Siglip)
