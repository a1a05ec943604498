"""Multi-ranker (Saquil et al. 2021): a pairwise ranker per preference, and their maximum over a subset."""

from storyreel.ranking.multiranker.episodes import EpisodeMultiRanker
from storyreel.ranking.multiranker.ranker import MultiRanker

__all__ = ["EpisodeMultiRanker", "MultiRanker"]
