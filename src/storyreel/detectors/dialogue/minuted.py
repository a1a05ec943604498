"""A training meeting in which the outcomes and the changes of topic are known."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from storyreel.core.arrays import Floats
from storyreel.core.speech import Speech


class Minuted(NamedTuple):
    said: Sequence[Speech]
    statements: Mapping[int, str]
    """The sentences that state a `decision` or an `action`, open a `topic`, or are some `other` talk."""
    shares: Floats
    """How much of the published outcomes each sentence holds. A whole outcome counts 1."""
    outcome_times: Sequence[float]
    corpus: str
    fold: int
    """Meetings of one series share a fold, since they share their speakers and their jargon."""
    is_complete: bool = True
    """Whether every sentence was read for `statements`, so that any other is known to state nothing."""
    weight: float = 1.0
