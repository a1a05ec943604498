"""Seeing that a recording with no feed is a match or a talk, and saying how much could be learned from it."""

from storyreel.core.observation import SCORE, TOTAL_SHOWN
from storyreel.core.ontology import Domain
from storyreel.core.progress import Progress
from storyreel.core.remedies import option
from storyreel.core.timeline import Timeline
from storyreel.domains import WITH_TRANSCRIPT, WITHOUT_FEED, bundled_names, load_domain
from storyreel.video.recording import Recording

SHORTEST_TALK = 30.0
SHORTEST_MATCH = 15 * 60.0
"""A shorter video of a sport is more likely to be highlights, or training."""
MOSTLY, PARTLY, GLIMPSED = 0.6, 0.25, 0.1
"""Shares of a recording that show a playing surface: enough alone, with a scoreboard, and with its own."""


def recognised_domain(recording: Recording, progress: Progress) -> Domain | None:
    """Return the bundled domain of which this is a match, or that of meetings if it is mostly talk."""
    return _sport(recording, progress) or (load_domain(WITH_TRANSCRIPT) if _is_talk(recording) else None)


def _is_talk(recording: Recording) -> bool:
    if len(recording.sources) != 1:
        return False
    [source] = recording.sources.values()
    if not (source.has_video and source.has_audio and source.duration >= SHORTEST_TALK):
        return not source.has_video
    from storyreel.detectors.surface import surface_share
    from storyreel.detectors.talk import is_talk

    surfaces = {domain.surface for domain in map(load_domain, bundled_names()) if domain.surface}
    is_sport = any(surface_share(source, hues) >= PARTLY for hues in surfaces)
    return not is_sport and is_talk(source, recording.audio_track)


def _sport(recording: Recording, progress: Progress) -> Domain | None:
    if recording.seconds < SHORTEST_MATCH or not recording.is_in_long_parts:
        return None
    from storyreel.detectors.scoreboard.sport import shows_sport
    from storyreel.detectors.scoreboard.survey import shows_match
    from storyreel.detectors.surface import surface_share

    longest = max(recording.sources.values(), key=lambda source: source.duration)
    # Several sports are played on grass, so those that a scoreboard can tell apart are tried first.
    for domain in sorted(map(load_domain, bundled_names()), key=lambda domain: not domain.usual_scores):
        share = surface_share(longest, domain.surface) if domain.surface else 0.0
        if domain.usual_scores:
            if share >= GLIMPSED and shows_sport(longest, domain, progress):
                return domain
        elif share >= MOSTLY or (share >= PARTLY and shows_match(longest, progress)):
            return domain
    return None


def recognition_note(domain: Domain, has_events: bool) -> str:
    if domain.ranker == "speech":
        if not has_events:
            return "This is mostly talk, but no words were heard, so it is cut by its pictures."
        otherwise = f"To cut it by its pictures, add {option('domain', WITHOUT_FEED)}."
        return f"This is mostly talk, and is cut by what is said. {otherwise}"
    looks = f"This looks like a {domain.name} {domain.noun}"
    if has_events:
        return f"{looks}, and is cut as one. To cut it as any video, add {option('domain', WITHOUT_FEED)}."
    return (
        f"{looks}, but its sound and pictures told of no event, so it is cut as any video. "
        f"A list of times, given as {option('events')}, would do much better."
    )


def evidence_notes(timeline: Timeline) -> list[str]:
    """Return what a viewer should know of a contest whose events all came from its recording."""
    domain = timeline.domain
    was_shown = any(one.kind in (SCORE, TOTAL_SHOWN) for one in timeline.observations)
    if timeline.has_feed or not domain.scoring or was_shown:
        return []
    if any(event.type != domain.reaction and not event.is_suspected for event in timeline.events):
        return ["No scoreboard was read, so the score is not known, and the events are as they were heard."]
    return [
        "Little is known: no scoreboard was read and no commentary told of an event, so the clips are "
        f"where the crowd was loudest. A list of times, given as {option('events')}, would do much better."
    ] * any(event.type == domain.reaction for event in timeline.events)
