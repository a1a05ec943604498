"""Sportscode XML, which most tagging tools export: coded stretches of one video, with labels."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from storyreel.core.ontology import Domain
from storyreel.core.timeline import Timeline
from storyreel.core.wording import listed
from storyreel.domains import bundled_names, load_domain, recognise_domain
from storyreel.feeds.final_score import score_notes
from storyreel.feeds.fixture import date_in, home_and_away, recording_name, result_in
from storyreel.feeds.labels import choose_domain
from storyreel.feeds.logs.entry import is_own
from storyreel.feeds.sportscode.events import events_of, once_each
from storyreel.feeds.sportscode.instances import Instance, read_instances
from storyreel.feeds.sportscode.sides import with_names
from storyreel.feeds.sportscode.wording import Wording

_MOST_PHRASES = 2000


def is_sportscode(text: str) -> bool:
    """Return whether the text is Sportscode XML."""
    return "<ALL_INSTANCES" in text


def read_sportscode(path: Path, text: str, domain: Domain | None = None) -> Timeline:
    """Return the timeline of a Sportscode file's text. Without `domain`, one is chosen from its codes."""
    instances = read_instances(text, path)
    domain, notes = (domain, ()) if domain else _chosen_domain(instances)
    wording = Wording(domain)
    events, sides = events_of(with_names(instances, wording), wording)
    name = recording_name(path)
    result = result_in(name)
    teams = home_and_away(" v ".join(result.teams) if result else name, sides, domain.names)
    timeline = Timeline.of(
        domain,
        once_each(events, domain),
        teams or sides,
        on_video_clock=True,
        name=name,
        played_on=date_in(name),
    )
    notes = notes or choose_domain({event.type for event in events}, domain)[1]
    stated = result.points if result and teams else None
    return replace(
        timeline,
        notes=(*notes, *_doubts(timeline, wording), *score_notes(timeline, stated, "The file's name")),
    )


def _chosen_domain(instances: Sequence[Instance]) -> tuple[Domain, tuple[str, ...]]:
    """The domain that knows most of the codes. However many are tactical, a sport is known by its scores."""
    written = Counter(text for one in instances for text in (one.code, *(text for _, text in one.labels)))
    phrases = [text for text, _ in written.most_common() if any(map(str.isalpha, text))][:_MOST_PHRASES]
    # A name beside the class, as in "Goal Rovers", is not known yet, so any class in a phrase counts.
    wordings = [Wording(domain) for domain in map(load_domain, bundled_names()) if domain.scoring]
    found = {
        wording.domain.name: {phrase: named for phrase in phrases if (named := wording.mentioned(phrase))}
        for wording in wordings
    }
    labels = {one.label for by_phrase in found.values() for named in by_phrase.values() for one in named}
    domain = recognise_domain(labels)
    known = found.get(domain.name, {})
    kinds = {one.kind for named in known.values() for one in named}
    understood = sum(one.code in known or any(text in known for _, text in one.labels) for one in instances)
    if any(map(domain.points, kinds)) or len(kinds) > 2 or understood * 2 > len(instances):
        return domain, ()
    return choose_domain({one.code for one in instances if one.code}, None)


def _doubts(timeline: Timeline, wording: Wording) -> Iterator[str]:
    """Notes on what may be wrong with the score."""
    unknown = Counter(event.type for event in timeline.events if event.type not in timeline.domain.classes)
    if near := [f"{kind[:40]!r} ({count})" for kind, count in unknown.items() if _is_near(kind, wording)]:
        yield f"These codes are not counted in the score: {listed(near, 5, ', ')}. Rename any that should be."
    if own := [event.clock for event in timeline.events if is_own(event) and event.team]:
        yield f"An own goal counts against the team that it is tagged with: {listed(own, 5, ', ')}."


def _is_near(kind: str, wording: Wording) -> bool:
    return any(map(wording.scores, wording.mentioned(kind)))
