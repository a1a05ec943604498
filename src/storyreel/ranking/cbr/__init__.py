"""Case-based reasoning (Dolbear, chapter 4): find similar recordings, and cut this one as they were cut."""

from storyreel.ranking.cbr.ranker import CbrRanker

__all__ = ["CbrRanker"]
