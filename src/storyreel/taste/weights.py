"""A profile as weights on events and episodes (Dolbear 6.5), and the utility of a summary (equation 6.1)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from storyreel.core.episode import Episode
from storyreel.core.event import Event
from storyreel.core.profile import Profile
from storyreel.core.wording import class_name
from storyreel.taste.index import EventIndex, Mask

PLAYER_WEIGHT = 5.0
CLUB_WEIGHT = 2.0
CHANCE_WEIGHT = CLUB_WEIGHT**0.5
"""A side's own chances, which the thesis leaves out."""
CLASS_WEIGHTS = (6.0, 5.0, 4.0, 3.0, 2.0)
SCORING_WEIGHT = 10000.0
WORDS_WEIGHT = 5.0
PLOTLINE_WEIGHT = 10.0
AROUND, MOST_AROUND = 0.75, 12.0
PLAYER_MOMENTS = 3
STEEPNESS = 1.5
"""Editors keep a shot thirty times as often as a foul, so a preference counts for more than in the thesis."""


@dataclass(frozen=True)
class Preference:
    events: Mask
    weight: float
    why: str
    in_utility: bool = True
    """Whether the thesis has this property, so that equation 6.1 counts it."""


@dataclass(frozen=True)
class Wish:
    """Something that the viewer asked for, and which the reel has to show."""

    name: str
    events: Mask
    moments: int = 1
    """How many of its best moments come before any clip grows."""


class Taste:
    """One viewer's preferences among one timeline's events."""

    def __init__(self, index: EventIndex, profile: Profile, plotline: str | None = None) -> None:
        self._index = index
        self.notes: list[str] = []
        self.unmatched: set[str] = set()
        """Phrases of `prefer` and `avoid` that nothing in the feed answers to."""
        self.wishes: list[Wish] = []
        self._first_class = index.of_class(profile.events[0]) if profile.events else index.none
        self._own_chances = index.none
        self.preferences = [
            *self._players(profile),
            *self._clubs(profile),
            *self._classes(profile),
            *self._phrases(profile.prefer, WORDS_WEIGHT),
            *self._phrases(profile.avoid, 0.0),
        ]
        if plotline:
            branch = index.of_class(index.domain.plotlines[plotline]) & ~index.of_class(*index.domain.routine)
            self.preferences.append(
                Preference(branch, PLOTLINE_WEIGHT, f"part of the {plotline}", in_utility=False)
            )
            self._wish(f"the {plotline}", branch)
        self.event_weights = np.ones(len(index.none))
        for preference in self.preferences:
            self.event_weights[preference.events] *= preference.weight

    def weight(self, event: Event) -> float:
        return float(self.event_weights[event.index])

    def episode_weights(self, members: "EpisodeEvents", published: bool) -> NDArray[np.float64]:
        """The thesis multiplies the weights of a group's events. That favours long groups, so the default
        method takes the weight of the event that the group is about, and damps those around it."""
        weights = (self._published_weights() if published else self.event_weights)[members.indices]
        if not len(weights):
            return np.ones(0)
        wanted = np.sign(np.minimum.reduceat(weights, members.starts))
        if published:
            logs = np.add.reduceat(np.log(np.maximum(weights, 1.0)), members.starts)
            return wanted * np.exp(np.minimum(logs, 60.0))
        if self._index.domain.weighting == "duration":
            # A favourite's "yeah" must not lift somebody else's whole speech.
            spoken = np.add.reduceat(members.seconds, members.starts)
            return wanted * np.add.reduceat(weights * members.seconds, members.starts) / spoken
        logs = np.log(np.maximum(weights, 1.0))
        central = np.add.reduceat(logs * members.is_point, members.starts)
        around = np.minimum(
            AROUND * np.add.reduceat(logs * ~members.is_point, members.starts), np.log(MOST_AROUND)
        )
        # Somebody whose first love is fouls gets some, however far down an editor would put them.
        keenness = np.interp(central, np.log([CLUB_WEIGHT, CLASS_WEIGHTS[0]]), [0.0, 1.0])
        return wanted * np.exp(STEEPNESS * (central + around)) * members.underrating**keenness

    def _published_weights(self) -> NDArray[np.float64]:
        weights = self.event_weights.copy()
        weights[self._own_chances] /= CHANCE_WEIGHT
        weights[self._first_class & self._index.scoring] *= SCORING_WEIGHT / CLASS_WEIGHTS[0]
        return weights

    def utility(self, events: Iterable[Event]) -> float:
        shown = [event.index for event in events]
        return float(
            sum(
                preference.weight * preference.events[shown].sum()
                for preference in self.preferences
                if preference.in_utility
            )
        )

    def why(self, event: Event) -> str:
        """Return why the viewer likes an event, or nothing."""
        return next(
            (one.why for one in self.preferences if one.weight and one.why and one.events[event.index]), ""
        )

    def _players(self, profile: Profile) -> list[Preference]:
        index = self._index
        who, as_second = index.domain.person, []
        own = involved = mentioned = index.none
        for name in profile.players:
            acts, named = index.of_player(name), index.mentioning(name)
            if not (acts.any() or named.any()):
                self.notes.append(index.not_found(name, index.players))
            self._wish(name, index.by_player(name), acts, named, moments=PLAYER_MOMENTS)
            as_second.append((acts & ~involved, f"involving {name}, a favourite {who}"))
            own, involved, mentioned = own | index.by_player(name), involved | acts, mentioned | named
        return [
            Preference(own, PLAYER_WEIGHT, f"a favourite {who}"),
            *(Preference(events & ~own, PLAYER_WEIGHT, why) for events, why in as_second),
            Preference(mentioned & ~involved, PLAYER_WEIGHT, f"naming a favourite {who}", in_utility=False),
        ]

    def _wish(self, name: str, *choices: Mask, moments: int = 1) -> None:
        """Ask for the first of these sets of events that is not empty."""
        if (events := next((events for events in choices if events.any()), None)) is not None:
            self.wishes.append(Wish(name, events, moments))

    def _clubs(self, profile: Profile) -> list[Preference]:
        """Good things for the viewer's side, and Schadenfreude at bad things for the other."""
        index = self._index
        wanted = [name for name in (profile.team, *profile.other_teams) if name]
        playing = [name for name in wanted if index.of_team(name).any()]
        if profile.team and profile.team not in playing:
            self.notes.append(index.not_found(profile.team, index.teams))
        if not playing:
            return []
        # A second team that meets the first is an opponent like any other.
        ours = index.of_team(playing[0])
        theirs = index.with_team & ~ours
        good, bad = index.of_class(*index.domain.positive), index.of_class(*index.domain.negative)
        rest = index.of_class(*index.domain.chances) if index.domain.positive else ~index.none
        self._own_chances = ours & rest & ~good
        self._wish(playing[0], ours & (good | rest))
        routine = index.of_class(*index.domain.routine)
        return [
            Preference(ours & good, CLUB_WEIGHT, "for your team"),
            Preference(theirs & bad & ~routine, CLUB_WEIGHT, "bad news for the other side"),
            Preference(theirs & bad & routine, CLUB_WEIGHT, ""),
            Preference(self._own_chances, CHANCE_WEIGHT, "for your team", in_utility=False),
        ]

    def _classes(self, profile: Profile) -> list[Preference]:
        index = self._index
        preferences = []
        for rank, label in enumerate(profile.events):
            if not index.knows_class(label):
                self.notes.append(index.not_found(label, [*index.domain.classes, *index.types]))
            elif not index.of_class(label).any():
                self.notes.append(f'There is no "{class_name(label)}" in this recording.')
            self._wish(class_name(label), index.of_class(label))
            weight = CLASS_WEIGHTS[min(rank, len(CLASS_WEIGHTS) - 1)]
            preferences.append(Preference(index.of_class(label), weight, "a favourite kind of moment"))
        return preferences

    def _phrases(self, phrases: Sequence[str], weight: float) -> list[Preference]:
        found = {phrase: self._index.about(phrase) for phrase in phrases}
        for phrase, events in found.items():
            if weight:
                self._wish(phrase, events)
        self.unmatched |= {phrase for phrase, events in found.items() if not events.any()}
        return [
            Preference(events, weight, f'about "{phrase}"', in_utility=False)
            for phrase, events in found.items()
        ]


class EpisodeEvents:
    """The event indices of every episode, end to end, so that a viewer's weights take one array operation."""

    def __init__(self, episodes: Sequence[Episode]) -> None:
        self.indices = np.array(
            [event.index for episode in episodes for event in episode.events], dtype=np.intp
        )
        self.starts = np.cumsum([0, *(len(episode.events) for episode in episodes)])[:-1]
        self.seconds = np.array(
            [event.latest - event.time + 0.1 for episode in episodes for event in episode.events]
        )
        self.is_point = np.array(
            [
                event is (episode.point or episode.events[0])
                for episode in episodes
                for event in episode.events
            ],
            dtype=bool,
        )
        worths = np.array([episode.worth for episode in episodes] or [0.0]) + 1e-9
        self.underrating = np.maximum(np.sort(worths)[int(0.9 * len(worths))] / worths, 1.0) ** 0.7
        """How far the ranker put each episode below its best ones, damped."""

    def all_of(self, events: Mask) -> Mask:
        """Return, for each episode, whether all its events are among these."""
        return np.logical_and.reduceat(events[self.indices], self.starts) if len(self.starts) else events[:0]
