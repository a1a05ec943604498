"""The people and teams that a reel is confined to."""

from collections.abc import Sequence

import numpy as np

from storyreel.core.episode import Episode, key_event
from storyreel.core.errors import StoryreelError
from storyreel.core.remedies import option
from storyreel.ranking.touches import Touches
from storyreel.taste.index import EventIndex
from storyreel.taste.weights import Wish


class NotInRecording(StoryreelError):
    """Nobody whom the reel should follow took part."""


class Followed:
    """With no names, everyone is followed."""

    def __init__(self, index: EventIndex, names: Sequence[str]) -> None:
        self._timeline = timeline = index.timeline
        self.people = self._teams = index.none
        self.wishes: list[Wish] = []
        self.notes: list[str] = []
        for name in names:
            if (events := index.of_team(name)).any():
                self._teams = self._teams | events
            elif (events := index.of_player(name)).any():
                self.people = self.people | events
            else:
                self.notes.append(index.not_found(name, [*index.players, *index.teams]))
                continue
            self.wishes.append(Wish(name, events))
        if names and not self.wishes:
            raise NotInRecording(f"{' '.join(self.notes)} Check the name in {option('only')}.")
        self.has_people = bool(self.people.any())
        at = np.flatnonzero(self.people | self._teams) if names else range(len(timeline.events))
        self.events = [timeline.events[index] for index in at]

    def episodes(self, ranked: Sequence[Episode]) -> list[Episode]:
        """Return the episodes that are about a followed team, and one for each event of a followed person."""
        domain = self._timeline.domain

        def is_theirs(episode: Episode) -> bool:
            point = episode.point or key_event(domain, episode.events)
            return any(self._teams[event.index] for event in (point, *filter(domain.need, episode.events)))

        own = (event for event in self.events if self.people[event.index])
        return [*filter(is_theirs, ranked), *Touches(self._timeline, ranked).involvement(own)]
