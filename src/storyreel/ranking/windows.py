"""The stretches of time that could show a context group."""

from collections.abc import Iterable, Sequence

from storyreel.core.episode import Episode, Group, Window
from storyreel.core.errors import StoryreelError
from storyreel.core.event import Event
from storyreel.core.ontology import SHORTEST_CLIP, Domain
from storyreel.core.time import Span, merge_spans, total_seconds
from storyreel.core.timeline import Timeline
from storyreel.grouping.links import far_causes

WINDOW_STYLES = ("padded", "until_next")
LONGEST_BUILD_UP = 40.0
GENEROUS = 1.75
# What a further second is worth beside a second of the tight window.
NORMAL_WORTH, GENEROUS_WORTH = 0.8, 0.4


def episodes_of(timeline: Timeline, groups: Sequence[Group], windows: str = "padded") -> list[Episode]:
    """One episode per group, with windows valued by their seconds."""
    if windows not in WINDOW_STYLES:
        raise StoryreelError(f"there are no windows called {windows!r}: choose {' or '.join(WINDOW_STYLES)}")
    if windows == "until_next":
        lasting = _until_next(timeline)
        shown = [tuple(merge_spans(lasting[event] for event in group)) for group in groups]
        return [
            Episode(group, (Window(spans, total_seconds(spans)),))
            for group, spans in zip(groups, shown, strict=True)
        ]
    recalled = far_causes(timeline)
    return [
        Episode(
            group,
            _padded(timeline.domain, [*group, *(far for event in group for far in recalled.get(event, ()))]),
        )
        for group in groups
    ]


def tight_span(domain: Domain, event: Event) -> Span:
    """The least that shows an event: all the time in which it may lie, padded to its shortest clip."""
    before, after = domain.window(event.type)
    missing = max(domain.shortest(event.type) - (event.latest - event.time), 0.0)
    lead = round(2 * missing * before / (before + after)) / 2 if before + after else 0.0
    lead = min(lead, missing)
    return Span(event.period, event.time - lead, event.latest + missing - lead)


def padded_span(domain: Domain, event: Event, scale: float = 1.0) -> Span:
    before, after = domain.window(event.type)
    tight = tight_span(domain, event)
    start = min(tight.start, event.time - before * scale, build_up(event))
    return Span(event.period, start, max(tight.end, event.latest + after * scale))


def build_up(event: Event) -> float:
    """When the move that led to an event began, where the feed says."""
    began = event.number("move_start")
    return event.time if began is None else min(max(began - 1.0, event.time - LONGEST_BUILD_UP), event.time)


def last_resorts(domain: Domain, events: Iterable[Event]) -> list[tuple[Span, ...]]:
    """Must-keep events without their causes: the first tier alone, then with each further tier."""
    tiers = {event: tier for event in events if (tier := domain.need(event))}
    return [
        tuple(merge_spans(tight_span(domain, event) for event, tier in tiers.items() if tier >= least))
        for least in sorted(set(tiers.values()), reverse=True)
    ]


def _padded(domain: Domain, events: Sequence[Event]) -> tuple[Window, ...]:
    tight = tuple(merge_spans(tight_span(domain, event) for event in events))
    normal = tuple(merge_spans(padded_span(domain, event) for event in events))
    generous = tuple(merge_spans(padded_span(domain, event, GENEROUS) for event in events))
    tight_value = total_seconds(tight)
    normal_value = tight_value + NORMAL_WORTH * (total_seconds(normal) - tight_value)
    generous_value = normal_value + GENEROUS_WORTH * (total_seconds(generous) - total_seconds(normal))
    resorts = [
        Window(spans, total_seconds(spans), whole=False)
        for spans in last_resorts(domain, events)
        if spans != tight
    ]
    wholes = {generous: generous_value, normal: normal_value, tight: tight_value}
    return (*resorts, *(Window(spans, value) for spans, value in reversed(wholes.items())))


def _until_next(timeline: Timeline) -> dict[Event, Span]:
    """The thesis's rule: an event lasts until the next one begins."""
    spans = {}
    following: Event | None = None
    later: float | None = None
    for event in reversed(timeline.events):
        if following is None or following.period != event.period:
            later = None
        elif following.time > event.time:
            later = following.time
        end = event.time + SHORTEST_CLIP if later is None else later
        spans[event] = Span(event.period, event.time, max(end, event.latest))
        following = event
    return spans
