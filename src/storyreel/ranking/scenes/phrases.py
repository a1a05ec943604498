"""A preference in words as a head: a score from 0 to 1 for each frame, comparable between phrases."""

from typing import NamedTuple, Protocol

import numpy as np

from storyreel.core.arrays import Array
from storyreel.ranking.multiranker.arrays import sigmoid

FAIR_CAPTION = -8.0
"""SigLIP's log-odds for a short phrase that is true of a picture but says little of it."""
RIVALS = 8
FOUND = 0.5
SURE = 2.5
ABSTRACT, CONCRETE = 0.82, 0.88
"""Cosines with the nearest everyday phrase. Words that picture nothing agree a little with any odd frame, so
the further they are from every such phrase, the surer a match has to be."""
WARY = 1.5
"""How much less evidence finds what is avoided: to show it is worse than to lose a scene that is like it."""
NEAR_BEST = 3.0
NOT_FOUND_STRENGTH = 0.5


class TextEncoder(Protocol):
    scale: float
    bias: float
    """From a dot product to the log-odds that a phrase is a picture's caption."""

    def phrase(self, text: str) -> Array: ...


class Vocabulary(NamedTuple):
    """Everyday phrases, which name themes."""

    names: list[str]
    embeddings: Array

    def nearest(self, embedding: Array) -> str:
        return self.names[int(np.argmax(self.embeddings @ embedding))]


class Head(NamedTuple):
    scores: Array
    found: bool
    leaning: Array
    """How far each frame stands from the video's usual one towards its best match, from 0 to 1."""


class WordHeads:
    def __init__(self, embeddings: Array, shown: Array, encoder: TextEncoder, vocabulary: Vocabulary) -> None:
        self._embeddings, self._shown, self._encoder = embeddings, shown, encoder
        # Some pictures agree with any phrase. So a phrase must beat all but a few of the everyday ones.
        rival = np.sort(self._log_odds(vocabulary.embeddings.T), axis=1)[:, -RIVALS]
        self._everyday = vocabulary.embeddings
        self._bar = (rival + FAIR_CAPTION) / 2

    def head(self, phrase: str, avoided: bool = False) -> Head:
        """It rises with matching at all, with matching nearly as well as the video's best frame, and, so that
        the rest keep an order, with standing above the video's usual frame.
        """
        embedding = self._encoder.phrase(phrase)
        evidence = self._log_odds(embedding) - self._bar
        best = float(evidence[self._shown].max())
        near_best = max(best - NEAR_BEST, -1.0)
        usual = float(np.quantile(evidence[self._shown], 0.25))
        above = ((evidence - usual) / max(best - usual, NEAR_BEST)).clip(0, 1)
        scores = (
            0.4 * sigmoid(evidence - min(near_best, SURE)) + 0.3 * sigmoid(evidence - near_best) + 0.3 * above
        )
        found = best + WARY * avoided >= np.interp(
            (self._everyday @ embedding).max(), (ABSTRACT, CONCRETE), (SURE, FOUND)
        )
        return Head(scores if found else NOT_FOUND_STRENGTH * scores, bool(found), above)

    def _log_odds(self, phrases: Array) -> Array:
        return self._encoder.scale * (self._embeddings @ phrases) + self._encoder.bias
