"""A fitted way from a timeline to valued episodes, and the file that stores it."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache
from importlib import import_module
from inspect import signature
from pathlib import Path
from typing import Any

from storyreel import domains
from storyreel.core.episode import Episode
from storyreel.core.errors import StoryreelError
from storyreel.core.ontology import Domain
from storyreel.core.timeline import Example, Timeline
from storyreel.files import validated
from storyreel.grouping.base import Grouper
from storyreel.ranking.base import Ranker
from storyreel.ranking.chain import Chain
from storyreel.ranking.windows import episodes_of
from storyreel.sealed import read_sealed, write_sealed

DEFAULT_METHOD = "editor"

# Classes are named, not imported, so that a cut loads only the method that it uses.
RANKERS = {
    "editor": "ranking.editor:Editor",
    "markov": "ranking.markov:MarkovRanker",
    "cbr": "ranking.cbr:CbrRanker",
    "kmeans": "ranking.kmeans:KMeansRanker",
    "multiranker": "ranking.multiranker:EpisodeMultiRanker",
    "rarity": "ranking.rarity:RarityRanker",
}
SPOKEN_RANKERS = RANKERS | {"editor": "ranking.spoken:SpokenEditor"}
GROUPERS = {
    "causes": "grouping.causes:CauseGrouper",
    "given": "grouping.given:GivenGrouper",
    "single": "grouping.single:SingleGrouper",
    "markov": "grouping.markov:MarkovGrouper",
    "markov-best": "grouping.markov:BestMarkovGrouper",
    "hmm": "grouping.hmm:HmmGrouper",
    "hmm-best": "grouping.hmm:BestHmmGrouper",
    "threads": "grouping.threads:ThreadGrouper",
}


@dataclass(frozen=True)
class Model:
    method: str
    domain: Domain
    grouper: Grouper
    ranker: Ranker
    windows: str
    chain: Chain

    def episodes(self, timeline: Timeline, length: float) -> list[Episode]:
        if timeline.domain.name == self.domain.name:
            return self.ranker.rank(
                timeline, episodes_of(timeline, self.grouper.group(timeline), self.windows), length
            )
        # A borrowed model lends only its priorities: a domain knows its own causes and windows best.
        seen = self.in_own_classes(timeline)
        chosen = type(self.grouper) is not grouper_class(None, self.domain)
        groups = (
            self.grouper.group(seen) if chosen else grouper_class(None, timeline.domain)().group(timeline)
        )
        own = episodes_of(
            timeline,
            [tuple(timeline.events[event.id or 0] for event in group) for group in groups],
            self.windows,
        )
        lent = [
            replace(episode, events=tuple(seen.events[event.id or 0] for event in episode.events))
            for episode in own
        ]
        ranked = self.ranker.rank(seen, lent, length)
        return [episode.scaled(other.priority) for episode, other in zip(own, ranked, strict=True)]

    def suits(self, domain: Domain) -> bool:
        """Whether it was fitted on that domain, or on the one that it maps to."""
        return self.domain.name in (domain.name, domain.maps_to)

    def ranking_length(self, length: float) -> float:
        """A length that ranks as this one does, so that viewers with similar lengths share one ranking."""
        if hasattr(self.ranker, "usual_length"):
            return self.ranker.usual_length(length)
        return length if self.ranker.uses_length else 0.0

    def in_own_classes(self, timeline: Timeline) -> Timeline:
        """The timeline as this model's domain would name its events."""
        if timeline.domain.name == self.domain.name:
            return timeline
        from storyreel.ranking.mapping import translate

        return translate(timeline, self.domain)

    def adjusted(self, timeline: Timeline, grouping: str | None, windows: str | None) -> "Model":
        """With other groups or windows than its own. A new grouper learns from this recording alone."""
        grouper = self.grouper
        if grouping not in (None, grouper.name):
            grouper = grouper_class(grouping, self.domain)().fit([Example(self.in_own_classes(timeline), ())])
        return replace(self, grouper=grouper, windows=windows or self.windows)

    def save(self, path: str | Path) -> None:
        bundled = self.domain.name in domains.bundled_names() and self.domain == domains.load_domain(
            self.domain.name
        )
        data = {
            "method": self.method,
            "domain": self.domain.name if bundled else asdict(self.domain),
            "windows": self.windows,
            "grouping": self.grouper.name,
            "grouper": self.grouper.to_data(),
            "ranker": self.ranker.to_data(),
            "chain": self.chain.pairs,
        }
        write_sealed(Path(path), data)


def ranker_class(method: str, domain: Domain) -> Any:
    return _named(SPOKEN_RANKERS if domain.spoken else RANKERS, method, "method")


def grouper_class(grouping: str | None, domain: Domain) -> Any:
    return _named(GROUPERS, grouping or ("threads" if domain.spoken else "causes"), "grouping")


def fit_model(
    examples: Sequence[Example],
    method: str = DEFAULT_METHOD,
    grouping: str | Grouper | None = None,
    windows: str = "padded",
    **settings: Any,
) -> Model:
    """`grouping` is a name, or a grouper that holds its own settings. `settings` are the ranker's."""
    domain = examples[0].timeline.domain
    kind = ranker_class(method, domain)
    if unknown := settings.keys() - (known := signature(kind).parameters.keys()):
        raise StoryreelError(f"{method} has no setting {min(unknown)!r}; it has {', '.join(known) or 'none'}")
    grouper = grouper_class(grouping, domain)() if grouping is None or isinstance(grouping, str) else grouping
    grouper = grouper.fit(examples)
    chain = Chain().fit(example.timeline.events for example in examples)
    return Model(method, domain, grouper, kind(**settings).fit(examples, grouper), windows, chain)


def load_model(source: str | Path) -> Model:
    path = Path(source)
    data = read_sealed(path)
    if "grouping" not in data:
        raise StoryreelError(
            f"{path}: this model is for bare video; leave out --events, or train one on feeds"
        )
    stored = data["domain"]
    domain = domains.load_domain(stored) if isinstance(stored, str) else validated(Domain, stored, path)
    grouper = grouper_class(data["grouping"], domain).from_data(data["grouper"])
    ranker = ranker_class(data["method"], domain).from_data(data["ranker"])
    return Model(data["method"], domain, grouper, ranker, data["windows"], Chain(data["chain"]))


def bundled_model(domain: Domain | str, method: str = DEFAULT_METHOD) -> Model:
    return _bundled(domain if isinstance(domain, str) else domain.name, method)


def default_model(timeline: Timeline, method: str | None = None) -> Model:
    """The model of the timeline's domain or of the one that it maps to; failing both, rare classes first."""
    domain = timeline.domain
    ranker_class(method or DEFAULT_METHOD, domain)
    lender = domain.name if _stored(domain.name, method or DEFAULT_METHOD) else domain.maps_to or domain.name
    unmodelled = not domain.maps_to and lender not in domains.bundled_names()
    if method == "rarity" or (method in (None, DEFAULT_METHOD) and unmodelled):
        return fit_model([Example(timeline, ())], "rarity")
    return bundled_model(lender, method or DEFAULT_METHOD)


@cache
def _bundled(domain: str, method: str) -> Model:
    stored = _stored(domain, method)
    if not stored:
        raise StoryreelError(
            f"no {method} model is bundled for {domain}: make one with "
            f"storyreel train FOLDER --method {method} -o MODEL, and pass it as --model"
        )
    return load_model(stored[0])


def _stored(domain: str, method: str) -> list[Path]:
    return (
        sorted((domains.FOLDER / domain).glob(f"{method}.json*")) if domain in domains.bundled_names() else []
    )


def _named(table: dict[str, str], name: str, kind: str) -> Any:
    if name not in table:
        raise StoryreelError(f"there is no {kind} called {name!r}: choose one of {', '.join(table)}")
    module, attribute = table[name].split(":")
    return getattr(import_module(f"storyreel.{module}"), attribute)
