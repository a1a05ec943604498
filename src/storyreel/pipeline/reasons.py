"""Why a clip of events is in the reel, in words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from storyreel.core.episode import Episode, key_event
from storyreel.core.event import REMARK, Event
from storyreel.core.time import Span
from storyreel.core.timeline import Timeline
from storyreel.core.wording import class_name, describe
from storyreel.grouping.links import with_causes
from storyreel.taste.index import Mask
from storyreel.taste.weights import PLAYER_WEIGHT, Taste

LONGEST_QUOTE = 90
MOST_OTHER_PLAYS = 3


@dataclass(frozen=True)
class Reasons:
    timeline: Timeline
    taste: Taste
    causes: Mapping[Event, Sequence[Event]]
    followed: Mask
    """The events of the people whom the reel is confined to."""

    def of(self, span: Span, episodes: Sequence[Episode]) -> str:
        """Return why a clip is in the reel. `episodes` put it there, the one that matters most first."""
        domain, shown = self.timeline.domain, self.timeline.within(span)
        points = [episode.point or key_event(domain, episode.events) for episode in episodes]
        inside = {event.index for event in shown}
        own = [event for episode in episodes for event in episode.events if event.index in inside]
        if needed := list(filter(domain.need, shown)):
            causes = [cause for event in needed for cause in self.causes.get(event, ()) if cause in needed]
            named = [event for event in needed if event not in causes]
            lesser = [cause for cause in causes if not domain.in_tie_break(cause)]
            besides = f", with the {class_name(lesser[0].type)}" if lesser else ""
            others = self._other_plays(shown, named, points)
            return (
                self._listed(named, others)
                + besides * (not others)
                + self._also_liked(shown, [*named, *others], points)
            )
        if not episodes:
            return describe(key_event(domain, shown)) + ", kept by you" if shown else "Kept by you"
        point = next((point for point in points if point in shown), None)
        if domain.quoted and (
            said := point or max(own or shown, key=lambda one: len(one.text), default=None)
        ):
            return self._quoted(said)
        if not point:
            return self._beside(span, shown, points[0], episodes[0])
        chances = [event for event in own if domain.is_a(event.type, *domain.chances)]
        if episodes[0].point and chances and point not in chances and not self._liking(point):
            point = key_event(domain, chances)
        others = self._other_plays(shown, [point], points)
        return self._listed([point], others) + self._also_liked(shown, [point, *others], points)

    def _other_plays(
        self, shown: Sequence[Event], named: Sequence[Event], points: Sequence[Event]
    ) -> list[Event]:
        """Where plays come thick and fast, one clip may hold several that were each chosen."""
        domain = self.timeline.domain
        if not domain.has_worths:
            return []
        chosen = [event for event in points if event in shown and event not in named]
        return [event for event in chosen if not domain.is_a(event.type, *domain.filler)][:MOST_OTHER_PLAYS]

    def _listed(self, named: Sequence[Event], others: Sequence[Event]) -> str:
        return "; ".join(map(self._with_why, sorted([*named, *others], key=lambda event: event.index)))

    def _beside(self, span: Span, shown: Sequence[Event], point: Event, episode: Episode) -> str:
        """For a clip that does not hold what its episode is about."""
        for effect in (*filter(self.timeline.domain.need, episode.events), point):
            causes = [event for event in with_causes([effect], self.causes) if event in shown]
            if causes and effect not in shown:
                return f"{self._with_why(causes[-1])}, which leads to the {_mention(effect)}"
        if liked := [event for event in shown if self._liking(event) >= PLAYER_WEIGHT]:
            return self._with_why(max(liked, key=self._liking))
        is_after = (span.period, span.start) > (point.period, point.time)
        return f"{'After' if is_after else 'Before'} the {_mention(point)}"

    def _also_liked(self, shown: Sequence[Event], named: Sequence[Event], points: Sequence[Event]) -> str:
        """The event that the viewer likes most in the clip, if the reason does not name it already."""
        people = {event.player for event in named if self._liking(event) >= PLAYER_WEIGHT}
        others = [
            event
            for event in shown
            if event not in named and self._liking(event) >= PLAYER_WEIGHT and event.player not in people
        ]
        domain = self.timeline.domain
        told = {self.taste.why(event) for event in named}
        others = [
            event for event in others if self.followed[event.index] or self.taste.why(event) not in told
        ]
        best = [event for event in others if event in points] or others
        return f"; {self._with_why(key_event(domain, best))}" if best else ""

    def _liking(self, event: Event) -> float:
        return (
            self.taste.weight(event)
            * (PLAYER_WEIGHT if self.followed[event.index] else 1)
            * bool(self.followed[event.index] or self.taste.why(event))
        )

    def _with_why(self, event: Event) -> str:
        remarks = (event.details.get(REMARK), *self.timeline.stakes[event.index].remarks)
        return ", ".join(filter(None, [describe(event), *remarks, self.taste.why(event)]))

    def _quoted(self, event: Event) -> str:
        """A class that is only suspected is left unsaid, since the words speak for themselves."""
        who = ", ".join(filter(None, [event.player, self.taste.why(event)]))
        text = event.text
        quote = (
            f'"{text}"' if len(text) <= LONGEST_QUOTE else f'"{text[:LONGEST_QUOTE].rsplit(" ", 1)[0]}..."'
        )
        return ": ".join(
            filter(None, [who if event.is_suspected else self._with_why(event), quote * bool(text)])
        )


def _mention(event: Event) -> str:
    return f"{'possible ' * event.is_suspected}{class_name(event.type)} at {event.clock}"
