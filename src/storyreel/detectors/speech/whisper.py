"""Whisper on CTranslate2: from a window of sound to words with their times."""

import logging
import os
import subprocess
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np

from storyreel.core.arrays import Array
from storyreel.core.errors import StoryreelError
from storyreel.detectors.speech.voice import RATE
from storyreel.detectors.speech.words import Word, without_loops
from storyreel.video.workers import cores

BEAM, MOST_TOKENS = 3, 224
"""Greedy search is little quicker than this beam, and loses whole windows of fast speech."""
PROMPTS = (" ...", "")
"""What is taken to have gone before, at a first and a second attempt: a window may open in mid-sentence."""
LONGEST_REPEAT = (9, 5)
"""Tokens that may come again, at each attempt. The limit leads the decoder out of a loop."""
NO_SPEECH, UNLIKELY = 0.6, -1.0
"""Whisper's own test of silence: its probability, and the mean log probability of the tokens."""
_HOP, _STEPS = 160, 50
"""Samples in a column of the spectrogram, and the encoder's steps in a second."""
_OPENING_MARKS = "\"'“¿¡([{«-"

log = logging.getLogger(__name__)


class Encoded(NamedTuple):
    states: Array
    seconds: float
    languages: dict[str, float]
    """The probability of each."""


class Recogniser(Protocol):
    workers: int
    """How many calls may run at once."""

    def encode(self, sound: Array) -> Encoded: ...

    def decode(self, batch: Sequence[Encoded], language: str, attempt: int = 0) -> list[list[Word]]:
        """Return each window's words, timed from its start."""


class Whisper:
    def __init__(self, folder: Path, device: str | None = None) -> None:
        # Reusing its buffers saves CTranslate2 a third of the encoder's time, which page faults would take.
        os.environ.setdefault("CT2_CPU_ALLOCATOR_CACHE_MB", "256")
        from ctranslate2.models import Whisper
        from faster_whisper.feature_extractor import FeatureExtractor
        from tokenizers import Tokenizer

        device = device or ("cuda" if gpu_works(folder) else "cpu")
        # Two windows on a core each are quicker than one on both. More would need more memory.
        self.workers = min(cores(), 2)
        try:
            self._model = Whisper(
                str(folder),
                device,
                compute_type="int8" if device == "cpu" else "auto",
                inter_threads=self.workers,
                intra_threads=min(cores() // self.workers, 8),
            )
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        except Exception as error:  # tokenizers raises nothing narrower.
            raise StoryreelError(f"{folder}: not a Whisper model, or damaged; copy it again") from error
        self._spectrogram = FeatureExtractor(self._model.n_mels)
        log.info("Whisper runs on the %s", "CPU" if device == "cpu" else "GPU")

    def encode(self, sound: Array) -> Encoded:
        """One window at a time: a batch is no quicker, and its attention takes 72 MB a window."""
        columns = self._spectrogram(np.pad(sound, (0, 30 * RATE - len(sound))), padding=0)
        states = self._model.encode(_view(columns[None]), to_cpu=True)
        found = self._model.detect_language(states)[0] if self._model.is_multilingual else [("en", 1.0)]
        languages = {token.strip("<|>"): probability for token, probability in found}
        return Encoded(np.array(states), len(sound) / RATE, languages)

    def decode(self, batch: Sequence[Encoded], language: str, attempt: int = 0) -> list[list[Word]]:
        from faster_whisper.tokenizer import Tokenizer

        tokenizer = Tokenizer(self._tokenizer, self._model.is_multilingual, "transcribe", language)
        before = [tokenizer.sot_prev, *tokenizer.encode(PROMPTS[attempt])] if PROMPTS[attempt] else []
        results = self._model.generate(
            _view(np.concatenate([one.states for one in batch])),
            [[*before, *tokenizer.sot_sequence, tokenizer.no_timestamps]] * len(batch),
            beam_size=BEAM,
            no_repeat_ngram_size=LONGEST_REPEAT[attempt] + 1,
            max_length=2 * MOST_TOKENS,
            return_scores=True,
            return_no_speech_prob=True,
        )
        heard = []
        for encoded, result in zip(batch, results, strict=True):
            tokens = [token for token in result.sequences_ids[0] if token < tokenizer.eot]
            tokens = [tokens[index] for index in without_loops(tokens)]
            is_silent = result.no_speech_prob > NO_SPEECH and result.scores[0] < UNLIKELY
            heard.append(self._timed(encoded, tokens, tokenizer) if tokens and not is_silent else [])
        return heard

    def _timed(self, encoded: Encoded, tokens: list[int], tokenizer: Any) -> list[Word]:
        """Time each word by where the decoder attends as it writes it."""
        columns = max(round(encoded.seconds * RATE / _HOP), 20)
        found = self._model.align(_view(encoded.states), tokenizer.sot_sequence, [tokens], columns)[0]
        rows, steps = np.array(found.alignments).T
        times = (steps[np.searchsorted(rows, np.arange(len(tokens) + 1))] / _STEPS).tolist()
        probabilities = found.text_token_probs
        words: list[Word] = []
        opening, last = "", 0
        for text, own in zip(*tokenizer.split_to_word_tokens(tokens), strict=True):
            first, last = last, last + len(own)
            text = text.replace("\N{REPLACEMENT CHARACTER}", "")
            if any(map(str.isalnum, text)):
                # The attention gives the pause before a word to that word.
                start = max(times[first], times[last] - 0.4 - 0.1 * len(text))
                probability = float(np.mean(probabilities[first:last]))
                words.append(Word(start, times[last], opening + text, probability, tokenizer.language_code))
                opening = ""
            elif opening or (text.startswith(" ") and text.strip() in _OPENING_MARKS):
                opening += text
            elif words:
                words[-1] = words[-1]._replace(text=words[-1].text + text.rstrip())
        return words


@cache
def gpu_works(folder: Path) -> bool:
    """Try the GPU in another process, since one that lacks a CUDA library may abort rather than raise."""
    from ctranslate2 import get_cuda_device_count

    if not get_cuda_device_count():
        return False
    try:
        trial = [sys.executable, "-P", "-m", __name__, str(folder)]
        subprocess.run(trial, check=True, capture_output=True, timeout=120)
    except (OSError, subprocess.SubprocessError):
        log.info("The GPU cannot run Whisper: it may lack memory, or CUDA's cuBLAS or cuDNN")
        return False
    return True


def _view(array: Array) -> Any:
    from ctranslate2 import StorageView

    return StorageView.from_array(np.ascontiguousarray(array))


if __name__ == "__main__":
    whisper = Whisper(Path(sys.argv[1]), "cuda")
    whisper.decode([whisper.encode(np.zeros(RATE, np.float32))], "en")
