"""Multi-ranker (Saquil et al. 2021): one pairwise ranker per preference, and their maximum over any subset."""

from storyreel.ranking.multiranker.episodes import EpisodeMultiRanker
from storyreel.ranking.multiranker.ranker import MultiRanker

__all__ = ["EpisodeMultiRanker", "MultiRanker"]
