"""Gradient descent on the spotter's network. The gradients are written out, so that it needs no PyTorch."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from storyreel.detectors.commentary.network import REACHES, Matrix, Network, means_around, with_neighbours

RATE, EMBEDDING_RATE = 0.003, 0.008
DECAY, EMBEDDING_DECAY = 0.1, 0.35
DROPOUT, NUDGE = 0.15, 0.1
WARM_UP = 50
FLOOR = 2.0
"""On the scale of a term's steps, as a multiple of the mean scale."""


class Batch(NamedTuple):
    """Each has a row for each second."""

    terms: csr_array
    targets: Matrix
    weights: Matrix


def untrained(terms: int, depth: int, width: int, rates: Matrix, dice: np.random.Generator) -> Network:
    """Return a network that gives each output its usual rate, whatever is said."""

    def drawn(rows: int, columns: int, spread: float) -> Matrix:
        return spread * dice.standard_normal((rows, columns), np.float32)

    layers = [drawn(3 * width, width, 0.5 / (3 * width) ** 0.5) for _ in REACHES]
    weights = [drawn(depth, width, depth**-0.5), *layers, drawn(width, len(rates), 0.01)]
    biases = [*(np.zeros(width, np.float32) for _ in weights[1:]), np.log(rates / (1 - rates))]
    return Network(drawn(terms, depth, 0.01), weights, biases)


def gradient(network: Network, batch: Batch, kept: Matrix, nudge: float = 0.0) -> Network:
    """Return the gradient of the weighted cross-entropy. `kept` scales the summed embeddings, for dropout.

    Each second is first moved by up to `nudge` in the direction that hurts most (Miyato et al. 2017), so that
    the network cannot rest on many weak, accidental words.
    """
    summed = batch.terms @ network.embeddings
    if nudge:
        slope = _backwards(network, summed, batch, kept, False)[0]
        sizes = np.linalg.norm(slope, axis=1, keepdims=True)
        summed += nudge * slope / (sizes + sizes.mean() + 1e-12)
    slope, weights, biases = _backwards(network, summed, batch, kept, True)
    return Network(batch.terms.T @ slope, weights, biases)


def _backwards(
    network: Network, summed: Matrix, batch: Batch, kept: Matrix, with_layers: bool
) -> tuple[Matrix, list[Matrix], list[Matrix]]:
    """The slopes by the summed embeddings, the weights and the biases."""
    squashed = np.tanh(summed)
    state = (squashed * kept) @ network.weights[0] + network.biases[0]
    layers = []
    for reach, weight, bias in zip(REACHES, network.weights[1:], network.biases[1:], strict=False):
        rows = with_neighbours(state, reach)
        added = rows @ weight + bias
        state += np.maximum(added, 0, out=added)
        layers.append((reach, weight, rows, added > 0))

    error = (expit(state @ network.weights[-1] + network.biases[-1]) - batch.targets) * batch.weights
    weights, biases = [state.T @ error], [error.sum(axis=0)]
    error, width = error @ network.weights[-1].T, state.shape[1]
    for reach, weight, rows, active in reversed(layers):
        inner = error * active
        if with_layers:
            weights.append(rows.T @ inner)
            biases.append(inner.sum(axis=0))
        spread = inner @ weight.T
        error += spread[:, width:-width]
        error += means_around(spread[:, :width], reach)[1]
        error += means_around(spread[:, -width:], reach)[0]
    weights.append((squashed * kept).T @ error)
    biases.append(error.sum(axis=0))
    error = (error @ network.weights[0].T) * kept * (1 - squashed**2)
    return error, weights[::-1], biases[::-1]


def descend(network: Network, batches: Iterable[Batch], steps: int, dice: np.random.Generator) -> None:
    """Change the network in place by AdamW, at a rate that falls to zero over so many steps."""
    dense = [*network.weights, *network.biases]
    means, squares = ([np.zeros_like(array) for array in dense] for _ in range(2))
    term_squares = np.zeros(len(network.embeddings), np.float32)
    for step, batch in enumerate(batches, 1):
        shape = (len(batch.targets), network.embeddings.shape[1])
        kept = (dice.random(shape, np.float32) >= DROPOUT).astype(np.float32) / np.float32(1 - DROPOUT)
        found = gradient(network, batch, kept, NUDGE)
        pace = min(step / WARM_UP, 1.0) * (1 - (step - 1) / steps)
        for array, slope, mean, square in zip(
            dense, found.weights + found.biases, means, squares, strict=True
        ):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            array *= 1 - pace * RATE * DECAY * (array.ndim > 1)
            array -= pace * RATE * mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
        # A term's steps share one scale, with a floor, lest a rare term learn its few uses by heart.
        slope = found.embeddings
        term_squares += 0.002 * (np.einsum("ij,ij->i", slope, slope) / slope.shape[1] - term_squares)
        scale = np.sqrt(term_squares / (1 - 0.998**step))
        slope *= (pace * EMBEDDING_RATE / (scale + FLOOR * scale.mean() + 1e-8))[:, None]
        network.embeddings *= 1 - pace * EMBEDDING_RATE * EMBEDDING_DECAY
        network.embeddings -= slope
