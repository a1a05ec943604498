"""A meeting's decisions and actions, as the lists that are ticked before its minutes are exported."""

from dataclasses import replace

from storyreel.core.event import Event
from storyreel.core.plan import Clip, Plan
from storyreel.core.timeline import Timeline

OUTCOME, REMARK = "decision", "information"
"""The class of a decision or an action, and the class that one gets when it is unticked."""


def is_ticked(event: Event) -> bool:
    return event.type == OUTCOME and not event.is_suspected


def with_outcomes(plan: Plan, timeline: Timeline) -> Plan:
    """Return a plan whose minutes list just the ticked outcomes, even if its reel has no room for them."""
    if plan.style == Plan.style:
        return plan

    def as_ticked(event: Event) -> Event:
        return replace(event, type=REMARK) if event.type == OUTCOME and not is_ticked(event) else event

    shown = {event.id for clip in plan.clips for event in clip.events}
    clips = [replace(clip, events=tuple(map(as_ticked, clip.events))) for clip in plan.clips]
    for event in filter(is_ticked, timeline.events):
        if event.id not in shown:
            causes = (as_ticked(timeline.by_id[id]) for id in event.causes if id not in shown)
            clips.append(Clip(event.period, event.time, event.latest, events=(*causes, event)))
    return replace(plan, clips=tuple(sorted(clips, key=lambda clip: clip.span)))
