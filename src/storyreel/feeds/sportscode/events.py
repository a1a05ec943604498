"""From instances to events: one for each thing that happened, however many rows it is tagged in."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from storyreel.core.event import Event
from storyreel.core.names import snake_case, words
from storyreel.core.ontology import Domain
from storyreel.feeds.logs.entry import US, is_own
from storyreel.feeds.sportscode.instances import Instance
from storyreel.feeds.sportscode.sides import OPPONENTS, side_word
from storyreel.feeds.sportscode.wording import AGAINST, FAILED, OURS, Meaning, Wording

_PLACES = frozenset({"zone", "area", "location", "position", "pos", "third", "end", "direction", "colour"})
_RESULTS = frozenset({"outcome", "result"})
_TOGETHER = 1.0
_LOOK_BACK = 60


def events_of(instances: Sequence[Instance], wording: Wording) -> tuple[list[Event], list[str]]:
    """Return the events that the instances stand for, with their teams and players, and the teams."""
    domain = wording.domain
    teams = list(dict.fromkeys(one.team for one in instances if one.team))
    relative = any(side_word(one) == OPPONENTS for one in instances)
    named = [team for team in teams if not set(words(team)) <= AGAINST | OURS]
    # With "for" and "against", whatever does not say belongs to the side that did the tagging.
    sides = [*(named or [US]), OPPONENTS][:2] if relative else teams
    squads = {one.player: one.team for one in instances if one.player and one.team}
    events = []
    for instance in instances:
        for event in _events(instance, wording):
            team = instance.team or squads.get(event.player or "")
            if relative:
                team = team if team in named else sides[0] if len(named) < 2 else None
            against = side_word(instance) == OPPONENTS and not _concedes_by_doing(event, instance, domain)
            if team in sides and against != is_own(event):
                team = next((side for side in [*sides, OPPONENTS] if side != team), None)
            events.append(replace(event, team=team))
    return events, list(dict.fromkeys([*sides, *(event.team for event in events if event.team)]))


def _concedes_by_doing(event: Event, instance: Instance, domain: Domain) -> bool:
    """A corner conceded is the other side's corner, but a foul conceded is one's own foul."""
    return "conceded" in words(instance.code) and domain.is_a(event.type, *domain.negative)


def _events(instance: Instance, wording: Wording) -> Iterator[Event]:
    labels = [(group, text) for group, text in instance.labels if _PLACES.isdisjoint(group.split("_"))]
    coded, player = wording.meanings(instance.code), instance.player
    labelled = [(group, one) for group, text in labels for one in wording.meanings(text)]
    if not coded and labelled and instance.code and _RESULTS.isdisjoint(labelled[0][0].split("_")):
        # A row for each player, with what they did in the labels.
        player = player or (None if instance.code.split()[-1].islower() else instance.code)
    texts = [text for _, text in labels]
    meanings = _resolved([*coded, *(one for _, one in labelled)], [instance.code, *texts], wording)
    shown = [text for _, text in instance.labels if text != instance.code and any(map(str.isalpha, text))]
    text = instance.note or ": ".join(filter(None, (instance.code, ", ".join(shown))))
    plain = Event("", instance.start, end=instance.end, player=player, text=text)
    details = dict(reversed(instance.labels))
    for kind, variant, _, failed in meanings:
        said = {"variant": variant or "", "outcome": "incomplete" if failed else ""}
        yield replace(plain, type=kind, details=details | {slot: one for slot, one in said.items() if one})
    if not meanings:
        kind = snake_case(instance.code) or snake_case(shown[0] if shown else "") or "clip"
        missed = wording.exact(kind) is not None
        yield replace(plain, type=f"{kind}_missed" if missed else kind, details=details)


def _resolved(meanings: list[Meaning], phrases: list[str], wording: Wording) -> list[Meaning]:
    """The instance's own class, as its labels qualify it, and then any that they say it led to."""
    if not meanings:
        return []
    domain, (main, *others) = wording.domain, meanings
    outcomes = [*phrases[1:], *(one.label for one in others), *words(phrases[0])[-1:]]
    pairs = (wording.exact(f"{main.label} {outcome}") for outcome in outcomes)
    paired = next(filter(None, pairs), None)
    if not paired and wording.scores(main) and any(snake_case(outcome) in FAILED for outcome in outcomes):
        return [one for one in others if not wording.scores(one)][:1]
    # A label may say more exactly what the code says, as "Own goal" and "Woodwork" do.
    finer = (
        one for one in others if domain.is_a(one.kind, main.kind) and (one.variant or one.kind != main.kind)
    )
    main = paired or next(finer, main)
    effects = [one for one in others if main.kind in domain.classes[one.kind].caused_by]
    is_chance = domain.is_a(main.kind, *domain.chances) and not wording.scores(main)
    score = next(filter(wording.scores, others if is_chance else effects), None)
    if score and main.kind != domain.disallowed:
        return [wording.exact(f"{main.label} {score.label}") or score]
    return [
        main,
        *(one for one in effects if domain.tier(one.kind) or domain.is_a(one.kind, *domain.announced)),
    ]


def once_each(events: Sequence[Event], domain: Domain) -> list[Event]:
    """Return the events in order, with those joined that tag one thing, as a team's row and a player's do."""
    kept: list[tuple[Event, set[str]]] = []
    for event in sorted(events, key=lambda event: event.time):
        recent = range(len(kept) - 1, max(len(kept) - _LOOK_BACK, 0) - 1, -1)
        at = next((at for at in recent if _is_same(*kept[at], event, domain)), None)
        if at is None:
            kept.append((event, {event.text}))
            continue
        earlier, texts = kept[at]
        # The shorter stretch is the closer to the moment.
        close, other = sorted(
            (earlier, event), key=lambda one: (one.latest - one.time, "variant" not in one.details)
        )
        joined = replace(
            close,
            team=close.team or other.team,
            player=close.player or other.player,
            details=other.details | close.details,
        )
        kept[at] = joined, texts | {event.text}
    return [event for event, _ in kept]


def _is_same(earlier: Event, texts: set[str], event: Event, domain: Domain) -> bool:
    if earlier.type != event.type or len({earlier.team, event.team} - {None}) > 1:
        return False
    one_player = len({earlier.player, event.player} - {None}) <= 1
    together, overlaps = event.time - earlier.time <= _TOGETHER, event.time < earlier.latest
    points, tier = domain.points(event.type), domain.tier(event.type)
    if points and tier:
        # Where every score must be shown, scores are too rare for two to overlap.
        return together or overlaps
    # Two overlapping instances of one row are two events, such as a pair of free throws.
    other_row = event.text not in texts or earlier.player != event.player
    return one_player and (together or (bool(points or tier) and overlaps and other_row))
