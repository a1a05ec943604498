"""One training recording as other feeds would have logged it, so that one model serves them all."""

import random
from bisect import bisect_left, bisect_right
from dataclasses import replace

from storyreel.core.timeline import Timeline
from storyreel.ranking.editor.arrays import Classes, axis, kind_of
from storyreel.ranking.editor.wording import LAG


def views(timeline: Timeline, classes: Classes, chance: random.Random) -> list[Timeline]:
    """The timeline itself; a bare log; one timed to the minute; and a ticker. Events keep their indices."""
    bare = replace(timeline, commentary=(), importance={})
    ticker = _thinned(_with_own_words(timeline, classes), chance)
    return [
        timeline,
        _thinned(bare, chance) if chance.random() < 0.5 else bare,
        (timeline if chance.random() < 0.5 else bare).to_the_minute(),
        ticker.to_the_minute() if chance.random() < 0.7 else ticker,
    ]


def _thinned(timeline: Timeline, chance: random.Random) -> Timeline:
    """Feeds differ in which routine classes they log."""
    domain = timeline.domain
    present = sorted({event.type for event in timeline.events})
    logged = {
        name
        for name in present
        if domain.tier(name) or domain.is_a(name, *domain.chances) or chance.random() < 0.4
    }
    return replace(
        timeline, events=tuple(event for event in timeline.events if event.type in logged) or timeline.events
    )


def _with_own_words(timeline: Timeline, classes: Classes) -> Timeline:
    """Each line of commentary becomes the text of the likeliest event before it."""
    events = list(timeline.events)
    at = [axis(event.period, event.time) for event in events]
    for line in timeline.commentary:
        typed = axis(line.period, line.time)
        if before := range(bisect_left(at, typed - LAG), bisect_right(at, typed)):
            about = max(reversed(before), key=lambda index: classes.rates[kind_of(events[index])])
            events[about] = replace(events[about], text=events[about].text or line.text)
    return replace(timeline, events=tuple(events), commentary=(), importance={})
