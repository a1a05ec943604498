"""A recording that has been read and ranked, and the road from there to one viewer's plan."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from storyreel.api.clips import place
from storyreel.core.arrays import Floats
from storyreel.core.episode import Episode
from storyreel.core.errors import StoryreelError
from storyreel.core.ontology import SHORTEST_CLIP, Domain
from storyreel.core.plan import Clip, Plan
from storyreel.core.profile import Profile
from storyreel.core.time import (
    Span,
    format_seconds,
    intersect,
    merge_spans,
    parse_length,
    total_seconds,
)
from storyreel.selection import Menu, Selection

if TYPE_CHECKING:
    from storyreel.api.footage import Footage

OUTLOOK = 60.0


@dataclass(frozen=True)
class Offer:
    """What there is to choose from, as one viewer values it."""

    menu: Menu
    weights: Floats
    """One per episode of the menu."""
    favour: Floats | None = None
    """One per event of the timeline."""
    notes: list[str] = field(default_factory=list)


class Story(ABC):
    """All that is the same for every viewer. `plan` takes milliseconds, however often it is called."""

    footage: "Footage | None"
    blank: Plan
    """What every plan of this story has in common."""
    default_length: float
    must_keep: Domain | None = None
    stretches = True
    snaps = True

    def plan(
        self,
        profile: Profile | None = None,
        length: float | str | None = None,
        *,
        keep: Sequence[Span] = (),
        drop: Sequence[Span] = (),
        snap: bool = True,
        settle: bool = True,
        outlook: bool = True,
    ) -> Plan:
        """One viewer's reel.

        Spans in `keep` are in it as they are, and no second of `drop` is. `snap` moves edges to shot
        changes and pauses, which decodes around them; without `settle` they are not even put on frames, and
        the video is not opened. `outlook` works out what one more minute would add.
        """
        profile = profile or Profile()
        seconds = self.length_for(profile, length)
        offer = self.offer(profile, seconds)
        menu, kept = offer.menu, merge_spans(keep)
        if total_seconds(kept) > seconds + 1e-6:
            raise StoryreelError(
                "the clips that you kept are longer than the reel: make it longer, or let one go"
            )
        if kept or drop:
            menu = menu.without((*kept, *drop))

        def choose(seconds: float, stretch: bool) -> Selection:
            chosen = menu.choose(
                max(seconds - total_seconds(kept), 0.0), offer.weights, offer.favour, stretch
            )
            return Selection(merge_spans([*chosen.spans, *kept]), chosen.chosen)

        selection = choose(seconds, self.stretches)
        if not selection.spans:
            raise StoryreelError(_nothing_fits(menu.episodes, offer.weights, seconds))
        clips = self._clips(selection, offer, profile)
        notes = [*self.blank.notes, *offer.notes]
        if self.footage:
            clips = place(clips, self.footage.placements)
            if settle:
                clips = self.footage.settle(clips, seconds, snap and self.snaps and not kept)
        if seconds > offer.menu.bounds.seconds and self.stretches:
            whole = format_seconds(offer.menu.bounds.seconds)
            notes.append(f"There is only {whole} of the {format_seconds(seconds)} asked: this is all of it.")
        plan = replace(
            self.blank, clips=tuple(clips), viewer=profile.name, length=seconds, notes=tuple(notes)
        )
        if outlook:
            longer = self._clips(choose(seconds + OUTLOOK, False), offer, profile)
            plan = replace(plan, one_more_minute=self._outlook(plan, longer, profile))
        return self._appraise(plan, profile)

    def length_for(self, profile: Profile, length: float | str | None) -> float:
        return parse_length(length) if length is not None else profile.length or self.default_length

    @abstractmethod
    def offer(self, profile: Profile, length: float) -> Offer: ...

    @abstractmethod
    def _clips(self, selection: Selection, offer: Offer, profile: Profile) -> list[Clip]:
        """The selected spans, with their events and reasons."""

    def _appraise(self, plan: Plan, profile: Profile) -> Plan:
        return plan

    def _outlook(self, plan: Plan, longer: Sequence[Clip], profile: Profile) -> str:
        shown = [clip.span for clip in plan.clips]
        added = [clip.reason for clip in longer if not intersect([clip.span], shown)]
        if not added:
            return (
                "longer views of the same moments"
                if sum(clip.seconds for clip in longer) > plan.seconds + 1
                else "nothing new"
            )
        return "; ".join(added[:3]) + (f"; and {len(added) - 3} more" if len(added) > 3 else "")


def _nothing_fits(episodes: Sequence[Episode], weights: Floats, length: float) -> str:
    wanted = [episode for episode, weight in zip(episodes, weights, strict=True) if weight > 0]
    shortest = min((window.seconds for episode in wanted for window in episode.windows), default=0.0)
    if (needed := max(shortest, SHORTEST_CLIP)) > length:
        return f"nothing fits in {length:g} s: the shortest clip needs {needed:g} s, so ask for a longer reel"
    return "nothing to select: all is avoided, dropped or outside the video; check --avoid and --kickoff"
