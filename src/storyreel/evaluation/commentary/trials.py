"""One match as its users would give it: as a transcript alone, and with a ticker of minutes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from storyreel.core.coverage import shows
from storyreel.core.errors import StoryreelError
from storyreel.core.event import Event
from storyreel.core.time import Span, merge_spans, total_seconds
from storyreel.core.timeline import Timeline
from storyreel.detectors.commentary.hearing import hear
from storyreel.detectors.commentary.language import language_of
from storyreel.detectors.commentary.spotter import Spotter
from storyreel.detectors.commentary.spotting import TOLERANCE
from storyreel.detectors.commentary.terms import timed_words
from storyreel.evaluation.measures import overlap_f1
from storyreel.model import default_model
from storyreel.pipeline.story import Story
from storyreel.timeline.fusion import fuse
from storyreel.training.spotter.checks import studio_talk
from storyreel.training.spotter.matches import SpokenMatch
from storyreel.training.spotter.mishearing import misheard

BREAK = 900.0


@dataclass(frozen=True)
class Settings:
    errors: float = 0.0
    """The share of words that are misheard, by simulation."""
    ticker: str = ""
    """The classes that the ticker logs, joined by +. By default, all but the domain's filler."""
    around: float = 0.0
    """With this, the ticker has speech only this close to the minutes of its chances and must-keeps."""
    studio: bool = False
    """Whether the transcript's breaks are filled with talk of the match's scores."""


class Trial(NamedTuple):
    language: str
    counts: Counter[str]
    """Sums that are pooled over matches, under a class and what is counted: `goal true`."""
    confidences: list[tuple[str, float, bool]]
    """Each spotted event's class and confidence, and whether it was true."""


def try_match(match: SpokenMatch, spotter: Spotter, settings: Settings) -> Trial:
    """Return how well the spotter does on this match, alone and with a ticker."""
    truth = match.timeline
    language = language_of(word.text for word in timed_words(truth.speech))
    if settings.errors:
        truth = replace(truth, speech=tuple(misheard(truth.speech, settings.errors, len(truth.events))))
    trial = Trial(language, Counter(matches=1, cuts=int(bool(match.cut))), [])
    try_alone(truth, match.cut, spotter, settings, trial)
    try_with_ticker(truth, match.cut, spotter, settings, trial)
    return trial


def try_alone(
    truth: Timeline, cut: Sequence[Span], spotter: Spotter, settings: Settings, trial: Trial
) -> None:
    """Add to the trial what is found in one transcript of all the periods, with breaks between them."""
    zeros: dict[int, float] = {}
    speech, now = [], 0.0
    for period in sorted({one.period for some in (truth.speech, truth.events, cut) for one in some}):
        talk = (
            [said for said in studio_talk(truth) if said.end < BREAK - 60]
            if settings.studio and zeros
            else []
        )
        speech += [said._replace(start=said.start + now + 30, end=said.end + now + 30) for said in talk]
        zeros[period] = zero = now + BREAK
        own = [said for said in truth.speech if said.period == period]
        speech += [said._replace(start=said.start + zero, end=said.end + zero, period=1) for said in own]
        now = zero + max(
            [0.0, *(said.end for said in own), *(e.time for e in truth.events if e.period == period)]
        )
    known = Timeline(truth.domain, (), on_video_clock=True, speech=tuple(speech))
    heard = fuse(known, list(hear(known, spotter)))
    true = [replace(event, time=event.time + zeros[event.period], period=1) for event in truth.events]
    trial.counts.update(f"{event.type} true" for event in true)
    unfound = list(true)
    for event in sorted(heard.events, key=lambda event: -event.confidence):
        near = [
            one for one in unfound if one.type == event.type and abs(one.middle - event.middle) <= TOLERANCE
        ]
        if near:
            unfound.remove(near[0])
        trial.confidences.append((event.type, event.confidence, bool(near)))
    laid = [Span(1, span.start + zeros[span.period], span.end + zeros[span.period]) for span in cut]
    _cut(heard, true, laid, "alone", trial)


def try_with_ticker(
    truth: Timeline, cut: Sequence[Span], spotter: Spotter, settings: Settings, trial: Trial
) -> None:
    """Add to the trial how well the events are placed, given their minutes."""
    domain = truth.domain
    logged = [
        event
        for event in truth.events
        if (
            event.type in settings.ticker.split("+")
            if settings.ticker
            else not domain.is_a(event.type, *domain.filler)
        )
    ]
    if not logged:
        return
    ticker = truth.with_events(logged).to_the_minute()
    if settings.around:
        listened = merge_spans(
            Span(event.period, event.time - settings.around, event.latest + settings.around)
            for event in ticker.events
            if domain.need(event) or domain.is_a(event.type, *domain.chances)
        )
        speech = (
            s for p, start, end in listened for s in truth.speech if s.period == p and start <= s.start < end
        )
        ticker = replace(ticker, speech=tuple(speech))
    placed = fuse(ticker, list(hear(ticker, spotter)))
    for event in logged:
        error = abs(placed.by_id[event.id].middle - event.middle)
        trial.counts.update({f"{event.type} logged": 1, f"{event.type} placed": int(error <= TOLERANCE)})
    _cut(placed, truth.events, cut, "ticker", trial)


def _cut(seen: Timeline, true: Sequence[Event], theirs: Sequence[Span], name: str, trial: Trial) -> None:
    if not theirs:
        return
    try:
        story = Story(seen, default_model(seen)) if seen.events else None
        ours = (
            [clip.span for clip in story.plan(length=total_seconds(theirs), outlook=False).clips]
            if story
            else []
        )
    except StoryreelError:  # Nothing fits in the length, which scores as an empty cut.
        ours = []
    scores = [event for event in true if seen.domain.points(event.type)]
    counts: dict[str, Any] = {"overlap": overlap_f1(ours, theirs), "scores": len(scores)}
    counts["shown"] = sum(shows(ours, event) for event in scores)
    trial.counts.update({f"{name} {what}": count for what, count in counts.items()})
