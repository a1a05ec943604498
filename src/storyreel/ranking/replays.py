"""A goal's replay, as one more way to show its episode, or as time to leave out where there is none."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from storyreel.core.episode import Episode, Window
from storyreel.core.observation import REPLAY, Observation
from storyreel.core.ontology import Domain
from storyreel.core.time import Span, merge_spans, total_seconds

REPLAY_WORTH = 0.4
"""What a second of a replay is worth, beside a second of the episode's fullest window."""
LONGEST_WAIT = 60.0
"""Seconds from a goal to the start of its replay."""
LONGEST_AFTERMATH = 20.0
"""Seconds after an event that one camera has anything of it to show."""
_LIVE = 0.8
"""Seconds of live play outside each wipe. Any less would look like a flash."""


def as_one_camera(episode: Episode) -> Episode:
    """Return the episode without the windows that reach to where a broadcast would have a replay."""
    period, last = max(((event.period, event.latest) for event in episode.events), default=(0, 0.0))

    def is_live(window: Window) -> bool:
        own = (span for span in window.spans if span.period == period)
        return all(start <= last and end <= last + LONGEST_AFTERMATH for _, start, end in own)

    return replace(episode, windows=tuple(filter(is_live, episode.windows)) or episode.windows)


def with_replays(
    episodes: Sequence[Episode], observations: Iterable[Observation], domain: Domain
) -> list[Episode]:
    """Return the episodes, with a further window that adds the replay whole wherever a score has one.

    A replay belongs to the last score before it, and a score takes only its first.
    """
    replays = sorted(one.span for one in observations if one.kind == REPLAY and one.confidence >= 0.5)
    scores = [
        (event, row)
        for row, episode in enumerate(episodes)
        for event in episode.events
        if domain.points(event.type) and episode.windows
    ]
    extended, replayed = list(episodes), set()
    for replay in replays:
        earlier = [
            (event, row)
            for event, row in scores
            if event.period == replay.period and event.time <= replay.start <= event.latest + LONGEST_WAIT
        ]
        if not earlier:
            continue
        event, row = max(earlier, key=lambda pair: pair[0].time)
        if event not in replayed:
            replayed.add(event)
            shown = Span(replay.period, replay.start - _LIVE, replay.end + _LIVE)
            fullest = extended[row].windows[-1]
            spans = tuple(merge_spans([*fullest.spans, shown], domain.join_gap))
            if (added := total_seconds(spans) - fullest.seconds) > 0:
                value = fullest.value * (1 + REPLAY_WORTH * added / max(fullest.seconds, 1.0))
                extended[row] = replace(extended[row], windows=(*extended[row].windows, Window(spans, value)))
    return extended
