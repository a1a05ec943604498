"""The ranker that users call: it checks their arrays, finds the preferences and trains the heads."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, fields
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from storyreel.core.arrays import Array
from storyreel.core.errors import StoryreelError
from storyreel.ranking.multiranker.arrays import pack, unpack
from storyreel.ranking.multiranker.gated import GatedHeads
from storyreel.ranking.multiranker.loss import draw_pairs
from storyreel.ranking.multiranker.paper import LinearHeads

CLUSTERED_SEGMENTS = 5000
MOST_PREFERENCES = 256


@dataclass(eq=False)
class MultiRanker:
    """Scores a video's segments: for everyone, for one preference, or for any set of preferences.

    `recipe="paper"` is the published recipe, and with `clusters=1` its standard ranker.
    """

    clusters: int = 4
    """How many preferences k-means finds when no labels are given."""
    balance: float = 0.5
    """Lambda: the share of the global loss."""
    pairs: int = 2000
    """Drawn from each video."""
    recipe: Literal["gated", "paper"] = "gated"
    batch: int = 128
    epochs: int = 1
    """Batches and epochs belong to the paper's recipe."""
    appearance: bool = True
    """False keeps only the context signals, for one head that takes the features of any encoder."""
    seed: int = 0

    def __post_init__(self) -> None:
        counts = (self.clusters, self.pairs, self.batch, self.epochs)
        if min(counts) < 1 or not 0 <= self.balance <= 1 or self.recipe not in ("gated", "paper"):
            raise StoryreelError(
                f'{self}: counts start at 1, balance lies from 0 to 1, and the recipe is "gated" or "paper"'
            )
        self.preferences: list[Any] = []
        """What each head stands for, once fitted: a label, or the number of a cluster."""
        self._heads: GatedHeads | LinearHeads | None = None
        self._width = 0

    def fit(
        self,
        features: Iterable[ArrayLike],
        importance: Iterable[ArrayLike],
        preferences: Iterable[ArrayLike] | None = None,
    ) -> Self:
        """Each argument has one array per video, with a row, number or label for each segment in order."""
        videos = [_matrix(video) for video in features]
        if len({video.shape[1] for video in videos}) != 1:
            raise StoryreelError("features: give one or more videos, all with the same number of columns")
        worth = _per_segment("importance", [_numbers("importance", video) for video in importance], videos)
        # A segment outside a preference counts as zero (equation 3), which must be the bottom of the scale.
        lowest = min(video.min(initial=0) for video in worth)
        worth = [video - lowest for video in worth]
        useful = [index for index, video in enumerate(worth) if len(np.unique(video)) > 1]
        if not useful:
            raise StoryreelError(
                "importance: no video has one segment above another, so there is no order to learn"
            )
        if preferences is None:
            preferences = cluster_labels(videos, videos, self.clusters if self.appearance else 1, self.seed)
        elif not self.appearance:
            raise StoryreelError("preferences are told apart by appearance: leave one of the two out")
        named = _per_segment("preferences", [np.asarray(video) for video in preferences], videos)
        videos, worth, named = ([each[index] for index in useful] for each in (videos, worth, named))
        names = np.unique(np.concatenate(named))
        if len(names) > MOST_PREFERENCES:
            raise StoryreelError(
                f"preferences: over the limit of {MOST_PREFERENCES} different labels; merge some"
            )
        labels = [np.searchsorted(names, video) for video in named]
        rng = np.random.default_rng(self.seed)
        if self.recipe == "paper":
            pairs = draw_pairs(worth, labels, len(names), self.pairs, rng)
            self._heads = LinearHeads.fit(
                np.vstack(videos), pairs, self.balance, self.batch, self.epochs, rng
            )
        else:
            self._heads = GatedHeads.fit(
                videos, worth, labels, len(names), self.balance, self.pairs, self.appearance, rng
            )
        self.preferences, self._width = names.tolist(), videos[0].shape[1]
        return self

    def score(self, features: ArrayLike, preferences: Hashable | Iterable[Hashable] = None) -> Array:
        """One score per row of one video: the maximum over the given preferences, or over all of them."""
        scores = self.head_scores(features)
        several = isinstance(preferences, Iterable) and not isinstance(preferences, str | bytes)
        wanted = [] if preferences is None else list(preferences) if several else [preferences]  # type: ignore[arg-type]
        if unknown := [name for name in wanted if name not in self.preferences]:
            raise StoryreelError(f"no preference {unknown[0]!r}: choose among {self.preferences}")
        return scores[:, [self.preferences.index(name) for name in wanted or self.preferences]].max(axis=1)

    def head_scores(self, features: ArrayLike) -> Array:
        """Segments x preferences."""
        video = _matrix(features)
        if self._heads is None:
            raise StoryreelError("this MultiRanker has learned nothing yet: call fit first")
        if self.appearance and video.shape[1] != self._width:
            raise StoryreelError(
                f"features: {video.shape[1]} columns, but it was fitted on {self._width}; use one encoder"
            )
        return self._heads.scores(video) if len(video) else np.zeros((0, len(self.preferences)))

    def to_data(self) -> dict[str, Any]:
        return {
            "settings": {setting.name: getattr(self, setting.name) for setting in fields(self)},
            "preferences": self.preferences,
            "width": self._width,
            "heads": {name: pack(array) for name, array in vars(self._heads).items() if array is not None},
        }

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        ranker = cls(**data["settings"])
        ranker.preferences, ranker._width = list(data["preferences"]), data["width"]
        kind = LinearHeads if ranker.recipe == "paper" else GatedHeads
        ranker._heads = kind(**{name: unpack(array) for name, array in data["heads"].items()})
        return ranker


def cluster_labels(training: Sequence[Array], videos: Sequence[Array], count: int, seed: int) -> list[Array]:
    """The k-means cluster of each segment of `videos`, with the clusters found in `training` alone."""
    from sklearn.cluster import KMeans

    rows = np.vstack(training)
    sample = rows[np.random.default_rng(seed).permutation(len(rows))[:CLUSTERED_SEGMENTS]]
    distinct = len({row.tobytes() for row in sample})
    kmeans = KMeans(min(count, distinct), n_init=3, random_state=seed).fit(sample)
    return [kmeans.predict(video) if len(video) else np.zeros(0, int) for video in videos]


def _numbers(name: str, values: ArrayLike) -> Array:
    try:
        numbers = np.asarray(values, float)
    except (TypeError, ValueError):
        raise StoryreelError(f"{name}: each video needs one regular array of numbers") from None
    if not np.isfinite(numbers).all():
        raise StoryreelError(f"{name}: some values are NaN or infinite; replace them")
    return numbers


def _matrix(features: ArrayLike) -> Array:
    video = _numbers("features", features).astype(np.float32)
    if video.ndim != 2 or not video.shape[1]:
        raise StoryreelError(f"features: a video needs a row for each segment, not the shape {video.shape}")
    return video


def _per_segment(name: str, arrays: list[Array], videos: Sequence[Array]) -> list[Array]:
    if len(arrays) != len(videos):
        raise StoryreelError(f"{name}: {len(arrays)} arrays for {len(videos)} videos; give one for each")
    for number, (array, video) in enumerate(zip(arrays, videos, strict=True)):
        if array.shape != (len(video),):
            raise StoryreelError(
                f"{name}[{number}]: shape {array.shape} for {len(video)} segments; give one value for each"
            )
    return arrays
