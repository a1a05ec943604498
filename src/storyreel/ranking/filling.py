"""The thesis's rule for filling a summary, which may run over the length. `cut` never uses it."""

from collections.abc import Sequence

from storyreel.core.episode import Episode
from storyreel.core.time import Span, merge_spans, total_seconds


def usual_spans(episode: Episode) -> tuple[Span, ...]:
    """Return the spans of an episode's normal window, which is between the tight and the generous one."""
    whole = [window for window in episode.windows if window.whole]
    return whole[(len(whole) - 1) // 2].spans


def fill(episodes: Sequence[Episode], length: float) -> list[Span]:
    """Return the spans of the highest-priority groups, added until the length is reached (Dolbear 5.3)."""
    spans: list[Span] = []
    for episode in sorted(episodes, key=lambda episode: -episode.priority):
        if total_seconds(spans) >= length:
            break
        spans = merge_spans([*spans, *usual_spans(episode)])
    return spans
