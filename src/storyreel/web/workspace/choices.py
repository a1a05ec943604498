"""What a viewer can choose from in one recording, and what keeps and drops have taught, in words."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from storyreel.core.profile import Profile
from storyreel.core.timeline import Timeline
from storyreel.core.wording import class_name
from storyreel.domains import bundled_names, load_domain
from storyreel.pipeline.story import Story
from storyreel.pipeline.valuers.base import Valuation

MOST_CHOICES = 60
NAMED_LIKES, CLEAR_LIKING = 3, 0.15


@dataclass(frozen=True)
class Choices:
    """Values for the profile's fields, the most prominent first."""

    teams: list[str] = field(default_factory=list)
    players: list[str] = field(default_factory=list)
    events: list[str] = field(default_factory=list)
    themes: list[str] = field(default_factory=list)
    """Phrases for `prefer`: a meeting's topics, or what a bare video shows."""
    theme_times: dict[str, float] = field(default_factory=dict)
    """Where a picture of a theme is, in a bare video."""
    plotlines: dict[str, str] = field(default_factory=dict)
    """Each with the branch of classes, for `events`, that it dwells on."""


def choices(story: Story) -> Choices:
    """Return the values that a viewer can choose from in this story."""
    timeline, themes = story.timeline, story.valuer.themes()
    domain = timeline.domain
    episodes = story.valuation(Profile(), story.default_length).candidates.episodes
    worth = dict.fromkeys((event.type for event in timeline.events), 0)
    people: Counter[str] = Counter()
    for episode in episodes:
        value = max((window.value for window in episode.windows), default=0.0)
        for event in episode.events:
            worth[event.type] = max(worth[event.type], round(1000 * value / len(episode.events)))
            people[event.player or ""] += round(1000 * value / len(episode.events))

    def prominence(name: str) -> tuple[int, bool, bool, int, str]:
        dramatic = domain.is_a(name, *domain.plotlines.values())
        return -domain.tier(name), name not in domain.chances, not dramatic, -worth[name], name

    return Choices(
        teams=list(timeline.teams),
        players=_first(name for name, _ in people.most_common()),
        events=_first(sorted(worth, key=prominence)),
        themes=_first(theme.name for theme in themes),
        theme_times={theme.name: theme.time for theme in themes if theme.pictured},
        plotlines=domain.plotlines,
    )


def foreign_moments(liked: Iterable[str], timeline: Timeline) -> list[str]:
    """Return the liked moments that belong to another kind of recording, such as a match's in a meeting."""
    types = {event.type for event in timeline.events}
    unknown = (label for label in liked if label not in types and not timeline.domain.knows(label))
    return [label for label in unknown if any(load_domain(name).knows(label) for name in bundled_names())]


def learned_likes(story: Story, valuation: Valuation, profile: Profile) -> tuple[list[str], list[str]]:
    """Return the traits that the viewer's verdicts have raised most, and those they have lowered most."""
    if not profile.feedback:
        return [], []
    learned = story.feedback_model(valuation.candidates)
    likings = {
        _in_words(trait): liking
        for trait, liking in sorted(
            learned.coefficients(profile.feedback).items(), key=lambda item: abs(item[1])
        )
        if not trait.startswith(("branch:", "score:"))
    }
    ranked = sorted(likings, key=likings.__getitem__)
    return (
        [name for name in ranked[::-1][:NAMED_LIKES] if likings[name] > CLEAR_LIKING],
        [name for name in ranked[:NAMED_LIKES] if likings[name] < -CLEAR_LIKING],
    )


def _in_words(trait: str) -> str:
    kind, _, name = trait.partition(":")
    name = class_name(name).replace("/", " ")
    return name.title() if kind in ("team", "person") else name


def _first(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, names)))[:MOST_CHOICES]
