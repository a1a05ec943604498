"""Checking the result that a file states against the scores that were found in it."""

from storyreel.core.timeline import Timeline


def disagreement(source: str, stated: str, found: str, remedy: str) -> str:
    """Return the note on a score that `source` states and that the events do not add up to."""
    return f"{source} gives the score as {stated}, but the events that were read make {found}; {remedy}."


def score_notes(timeline: Timeline, stated: tuple[int, int] | None, source: str) -> tuple[str, ...]:
    """Return notes on scores that have no team, and on a total that differs from the `stated` one.

    `source` says where that was stated, such as "The line-up file".
    """
    notes = []
    scores = [event for event in timeline.events if timeline.domain.points(event.type)]
    if timeline.teams and (nobodys := [event for event in scores if event.team not in timeline.teams]):
        notes.append(
            f"The score leaves out {len(nobodys)} of {len(scores)} scoring events, which name no team; "
            f"the first is at {nobodys[0].clock}."
        )
    found = timeline.scores[-1].points
    if stated and len(found) == 2 and found != stated:
        short = all(ours <= theirs for ours, theirs in zip(found, stated, strict=True))
        remedy = "the feed may be only a part of the match" if short else "check them against the recording"
        notes.append(disagreement(source, "{}-{}".format(*stated), "{}-{}".format(*found), remedy))
    return tuple(notes)
