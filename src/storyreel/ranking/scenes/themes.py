"""What a video is about: k-means clusters of its frames, each named by the nearest everyday phrase."""

import numpy as np

from storyreel.core.arrays import Array
from storyreel.core.theme import Theme
from storyreel.ranking.multiranker.arrays import unit
from storyreel.ranking.scenes.phrases import Vocabulary

MOST_THEMES = 8
ROUNDS = 20


def find_themes(
    embeddings: Array, times: Array, seconds: Array, vocabulary: Vocabulary
) -> tuple[list[Theme], Array]:
    """The themes, the largest first, and the name of each frame's. Clusters with one name are one theme."""
    centres = _k_means(embeddings, min(MOST_THEMES, len(embeddings)))
    names = np.array([vocabulary.nearest(centre) for centre in centres])[
        np.argmax(embeddings @ centres.T, axis=1)
    ]
    themes = []
    for name in np.unique(names).tolist():
        members = embeddings[names == name]
        typical = times[names == name][np.argmax(members @ members.mean(axis=0))]
        themes.append(Theme(name, float(typical), float(seconds[names == name].sum() / seconds.sum())))
    return sorted(themes, key=lambda theme: -theme.share), names


def _k_means(rows: Array, count: int) -> Array:
    """On the sphere. Written out because importing scikit-learn takes longer than a whole second cut."""
    rng = np.random.default_rng(0)
    centres = rows[:1]
    for _ in range(count - 1):
        # Greedy k-means++: of some candidates drawn by distance, the one that brings most rows nearer.
        distances = np.maximum(1 - (rows @ centres.T).max(axis=1).astype(float), 1e-9)
        drawn = rows[rng.choice(len(rows), 16, p=distances / distances.sum())]
        best = np.minimum(1 - drawn @ rows.T, distances).sum(axis=1).argmin()
        centres = np.vstack([centres, drawn[best]])
    for _ in range(ROUNDS):
        nearest = np.argmax(rows @ centres.T, axis=1)
        centres = unit((nearest == np.unique(nearest)[:, None]).astype(rows.dtype) @ rows)
    return centres
