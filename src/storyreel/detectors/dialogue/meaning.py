"""The meaning of English text as vectors, by a small sentence encoder that is downloaded once."""

import logging
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from storyreel.core.arrays import Floats
from storyreel.core.errors import ModelUnavailableError
from storyreel.core.progress import Download, Progress
from storyreel.storage.cache import Cache
from storyreel.storage.download import download

REPOSITORY, MEGABYTES = "Xenova/all-MiniLM-L6-v2", 23
WEIGHTS, TOKENIZER = "onnx/model_quantized.onnx", "tokenizer.json"
MOST_TOKENS = 256
CHUNK = 256

log = logging.getLogger(__name__)


class SentenceEncoder:
    def __init__(self, progress: Progress) -> None:
        self._progress = progress

    def encode(self, texts: Sequence[str]) -> Floats:
        """Return a vector of unit length for each text. Raises `ModelUnavailableError` if it cannot."""
        chunks = []
        for first in range(0, len(texts), CHUNK):
            chunk = texts[first : first + CHUNK]
            cache = Cache("meaning", REPOSITORY, *chunk)
            if not (stored := cache.get("all")):
                vectors = [self._vector(text, (first + at) / len(texts)) for at, text in enumerate(chunk)]
                cache.put("all", stored := {"vectors": np.array(vectors)})
            chunks.append(stored["vectors"])
        return np.concatenate(chunks)

    def _vector(self, text: str, done: float) -> Floats:
        """One text at a time needs no padding, and the quantised model then gives it one answer."""
        tokenizer, session = self._model
        self._progress("Searching by meaning", done)
        ids = np.array([tokenizer.encode(text).ids])
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean = session.run(None, inputs)[0][0].mean(axis=0)
        return mean / np.linalg.norm(mean)

    @cached_property
    def _model(self) -> tuple[Any, Any]:
        from onnxruntime import InferenceSession
        from tokenizers import Tokenizer

        model = Download.of(REPOSITORY, MEGABYTES, "to search words by their meaning")
        try:
            folder = download(model, [WEIGHTS, TOKENIZER], self._progress)
        except OSError as error:
            log.info("The download failed: %s", error)
            raise ModelUnavailableError(model.failure()) from error
        tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        tokenizer.no_padding()
        tokenizer.enable_truncation(MOST_TOKENS)
        return tokenizer, InferenceSession(str(folder / WEIGHTS), providers=["CPUExecutionProvider"])
