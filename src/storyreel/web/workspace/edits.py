"""The changes that a viewer can make to a reel. Each takes their work, and returns its next state."""

import math
from dataclasses import replace
from typing import Any, Literal

from storyreel.core.episode import Episode, key_event
from storyreel.core.errors import StoryreelError
from storyreel.core.ontology import SHORTEST_CLIP
from storyreel.core.profile import Verdict
from storyreel.core.time import Span, intersect, subtract, total_seconds
from storyreel.ranking.windows import tight_span
from storyreel.taste.feedback import verdict
from storyreel.web.workspace.choices import foreign_moments
from storyreel.web.workspace.cuts import Cut
from storyreel.web.workspace.history import new_id
from storyreel.web.workspace.marks import Mark, kept_spans, overlaps
from storyreel.web.workspace.session import Work
from storyreel.web.workspace.state import State

BEFORE_A_MOMENT, AFTER_A_MOMENT = 4.0, 6.0
LASTING = ("events",)
"""The fields of taste that name no team, person or topic, and so suit every recording."""


def set_options(work: Work, changes: dict[str, Any]) -> State:
    """An empty value restores an option's default."""
    options = work.state.options | changes
    return replace(work.state, options={name: value for name, value in options.items() if value})


def set_taste(work: Work, changes: dict[str, Any]) -> State:
    """Only the lasting fields go into the profile. The others stay with this recording."""
    state = work.state
    unseen = foreign_moments(state.profile.events, work.analysis.timeline)
    lasting: dict[str, Any] = {
        name: tuple(dict.fromkeys([*value, *unseen])) for name, value in changes.items() if name in LASTING
    }
    own = {name: "" if value is None else value for name, value in changes.items() if name not in LASTING}
    return replace(state, taste=state.taste | own, profile=replace(state.profile, **lasting))


def remember_taste(work: Work) -> State:
    """Make this recording's taste the viewer's own, for every recording."""
    return replace(work.state, taste={}, profile=work.state.viewer)


def forget(work: Work) -> State:
    """Forget what keeps and drops have taught."""
    return replace(work.state, profile=replace(work.state.profile, feedback=()))


def judge(work: Work, kind: Literal["keep", "drop"], span: Span) -> State:
    """Keep or drop a clip, which also teaches about taste."""
    id, mark = _mark_of(work, span)
    return _with(work, id, replace(mark, kind=kind, verdict=_verdict(work.reel, mark.span, kind == "keep")))


def release(work: Work, id: str) -> State:
    """Let go of a mark."""
    return replace(work.state, marks={key: mark for key, mark in work.state.marks.items() if key != id})


def bring_back(work: Work, id: str) -> State:
    """Let go of a drop. If the reel would still leave that clip out, keep it."""
    cut = work.reel
    if not (mark := cut.marks.get(id)):
        return work.state
    others = {key: other for key, other in cut.marks.items() if key != id}
    shown = [clip.span for clip in Cut.of(cut.story, cut.profile, others, {}).plan.clips]
    if total_seconds(intersect(shown, [mark.span])) >= mark.span.seconds / 2:
        return release(work, id)
    return _with(work, id, replace(mark, kind="keep", span=_room(work, mark.span, id), verdict=None))


def add(work: Work, period: int, time: float, event_id: int | None) -> State:
    """Keep an event, or the seconds around a time. An event known only roughly gets all of its time."""
    timeline = work.reel.story.timeline
    domain, span = timeline.domain, Span(period, time - BEFORE_A_MOMENT, time + AFTER_A_MOMENT)
    if event := timeline.by_id.get(-1 if event_id is None else event_id):
        events, span = [event], tight_span(domain, event)
    else:
        inside = timeline.within(span)
        notable = (e for e in timeline.events if domain.need(e) or domain.is_a(e.type, *domain.chances))
        events = [e for e in notable if e in inside or (e.period == period and e.time <= time <= e.latest)]
    spans = [span, *(tight_span(domain, event) for event in events)]
    start, end = min(each.start for each in spans), max(each.end for each in spans)
    span = _room(work, Span(span.period, start, max(end, start + SHORTEST_CLIP)))
    episode = _episode(work.reel, span)
    reason = episode.reason if episode else ""
    return _with(work, new_id(), Mark("keep", span, reason, verdict=_verdict(work.reel, span, True)))


def trim(work: Work, span: Span, start: float, end: float) -> State:
    """Move a clip's edges, which also keeps it. That says nothing new about taste."""
    id, old = _mark_of(work, span)
    new = _room(work, Span(span.period, start, end), id, near=span)
    # A reason may name an event that has just been cut off.
    timeline = work.reel.story.timeline
    reason = old.reason if set(timeline.within(span)) <= set(timeline.within(new)) else ""
    trimmed = tuple(subtract([old.span, *old.trimmed], [new]))
    return _with(work, id, replace(old, span=new, reason=reason, trimmed=trimmed))


def place_crop(work: Work, span: Span, centre: float | None) -> State:
    """Hold a clip's crop at this centre, which also keeps the clip; or let it follow the subject again."""
    id, mark = _mark_of(work, span)
    return _with(work, id, replace(mark, crop=centre))


def _mark_of(work: Work, span: Span) -> tuple[str, Mark]:
    """The keep of the clip at this span, or a new one."""
    cut = work.reel
    if id := cut.keep_at(span):
        return id, cut.marks[id]
    reason = next((clip.reason for clip in cut.plan.clips if overlaps(clip.span, span)), "")
    return new_id(), Mark("keep", _room(work, span, shortest=0.0), reason)


def _with(work: Work, id: str, mark: Mark) -> State:
    """The reel grows if it must, to hold all that is kept."""
    state, cut = work.state, work.reel
    kept = total_seconds(kept_spans((cut.marks | {id: mark}).values()))
    longer = {"length": math.ceil(kept)} if kept > (cut.plan.length or 0.0) else {}
    timeline = cut.story.timeline
    shown = timeline.within(mark.span)
    mark = replace(mark, about=key_event(timeline.domain, shown).id if shown else None)
    marks = state.marks | {id: work.analysis.footage.tied_mark(mark)}
    return replace(state, marks=marks, taste=state.taste | longer)


def _room(
    work: Work, span: Span, id: str = "", near: Span | None = None, shortest: float = SHORTEST_CLIP - 0.1
) -> Span:
    """The part of a span that was recorded, and that no keep but `id` has already."""
    taken = kept_spans(mark for key, mark in work.reel.marks.items() if key != id)
    free = subtract(intersect([span], work.analysis.chart.periods), taken)
    best = max(free, key=lambda part: (overlaps(part, near or span), part.seconds), default=None)
    if not best or best.seconds < shortest:
        raise StoryreelError(
            f"a clip needs at least {SHORTEST_CLIP:g} seconds of the recording that no kept clip has"
        )
    return best


def _verdict(cut: Cut, span: Span, is_kept: bool) -> Verdict:
    timeline, episode = cut.story.timeline, _episode(cut, span)
    return verdict(timeline.within(span), is_kept, timeline, episode.subject if episode else "")


def _episode(cut: Cut, span: Span) -> Episode | None:
    """The episode with a subject that covers most of this span."""
    story = cut.story
    episodes = story.valuation(cut.profile, cut.plan.length or story.default_length).candidates.episodes

    def covered(episode: Episode) -> float:
        return total_seconds(intersect(episode.windows[-1].spans, [span]))

    return max(filter(covered, (one for one in episodes if one.subject)), key=covered, default=None)
