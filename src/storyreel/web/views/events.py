"""A recording's events, each with how sure it is and on what evidence."""

from collections import Counter

from storyreel.core.event import Event
from storyreel.core.timeline import Timeline
from storyreel.core.wording import describe
from storyreel.exports.minutes import context_of
from storyreel.web.views import View
from storyreel.web.workspace.analysis import Analysis
from storyreel.web.workspace.outcomes import OUTCOME, is_ticked

_EVIDENCE = {
    "commentary": "heard in the commentary",
    "scoreboard": "shown by the scoreboard",
    "roars": "the crowd roared",
    "replays": "replayed",
    "dialogue": "recognised from the words",
}


def event_views(analysis: Analysis) -> list[View]:
    """Return every event in order, with those that a person has removed."""
    timeline, found = analysis.timeline, analysis.found.timeline
    removed = [event for event in found.events if event.id not in timeline.by_id]
    events = sorted([*timeline.events, *removed], key=lambda event: (event.period, event.time))
    return [_event(event, analysis) for event in events]


def class_views(timeline: Timeline) -> list[View]:
    """Return the classes that an event can be given: those that matter most first."""
    domain, counts = timeline.domain, Counter(event.type for event in timeline.events)
    parents = {each.parent for each in domain.classes.values()}
    names = [name for name, each in domain.classes.items() if each.parent or name not in parents]
    leading = list(dict.fromkeys([*domain.scoring, *domain.chances, *domain.positive, *domain.negative]))
    ordered = dict.fromkeys([*(name for name in leading if name in domain.classes), *names, *counts])
    return [
        {"name": name, "scores": bool(domain.points(name))} for name in ordered if name != domain.reaction
    ]


def _event(event: Event, analysis: Analysis) -> View:
    timeline, original = analysis.timeline, analysis.found.timeline.by_id.get(event.id)
    domain, is_corrected = timeline.domain, event.id in analysis.corrected.ids
    is_removed = event.id not in timeline.by_id
    view = {
        "id": event.id,
        "period": event.period,
        "start": event.time,
        "end": event.latest,
        "clock": event.clock,
        "type": event.type,
        "label": describe(event),
        "sure": round(event.confidence, 2),
        "evidence": _evidence(event, original, is_corrected and not is_removed),
        "side": timeline.teams.index(event.team) if event.team in timeline.teams[:2] else None,
    }
    is_outcome = domain.ranker == "speech" and OUTCOME in (event.type, original and original.type)
    details = (original.details if original and event.type != OUTCOME else {}) | event.details
    # A long transcript has thousands of events, so what is empty or false is not sent.
    optional = {
        "team": event.team,
        "player": event.player,
        "text": event.text,
        "scores": bool(domain.points(event.type)) and not event.is_suspected,
        "needed": domain.need(event) > 0,
        "corrected": is_corrected,
        "tagged": not original,
        "removed": is_removed,
        "outcome": is_outcome
        and {
            "ticked": is_ticked(event),
            "context": " ".join(one.text for one in context_of(event, timeline.by_id)),
        }
        | {name: details.get(name, "") for name in ("variant", "owner", "due")},
    }
    return view | {name: value for name, value in optional.items() if value}


def _evidence(event: Event, original: Event | None, is_corrected: bool) -> str:
    if not original:
        return "tagged by you"
    sources = [_EVIDENCE.get(name, f"seen by the {name} detector") for name in dict.fromkeys(event.seen_by)]
    if not sources or original.logged:
        sources.insert(0, "in the feed")
    if original.logged and not event.seen_by:
        sources.append("timed by the crowd")
    return ", ".join([*sources, *["checked by you"] * is_corrected])
