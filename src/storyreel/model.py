"""A fitted way from a timeline to valued episodes, and the file that stores it."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache
from inspect import signature
from pathlib import Path
from typing import Any

from storyreel import domains
from storyreel.core.episode import Episode
from storyreel.core.errors import StoryreelError
from storyreel.core.ontology import Domain
from storyreel.core.registry import load_part
from storyreel.core.remedies import option
from storyreel.core.timeline import Example, Timeline
from storyreel.grouping.base import Grouper
from storyreel.ranking.base import HasLengthBands, Ranker
from storyreel.ranking.chain import Chain
from storyreel.ranking.windows import episodes_of
from storyreel.storage.domain_file import domain_from_data
from storyreel.storage.model_file import read_model_file, write_model_file

DEFAULT_METHOD = "editor"

RANKERS = {
    "editor": "storyreel.ranking.editor:Editor",
    "markov": "storyreel.ranking.markov:MarkovRanker",
    "cbr": "storyreel.ranking.cbr:CbrRanker",
    "kmeans": "storyreel.ranking.kmeans:KMeansRanker",
    "multiranker": "storyreel.ranking.multiranker:EpisodeMultiRanker",
    "rarity": "storyreel.ranking.rarity:RarityRanker",
    "stakes": "storyreel.ranking.stakes:StakesRanker",
}
UNTRAINED = ("rarity", "stakes")
"""Methods that learn nothing, and so need no stored model."""
RANKERS_FOR = {"speech": {"editor": "storyreel.ranking.spoken:SpokenEditor"}}
"""Methods that have another class for what a domain ranks."""
GROUPERS = {
    "causes": "storyreel.grouping.causes:CauseGrouper",
    "plays": "storyreel.grouping.plays:PlayGrouper",
    "given": "storyreel.grouping.given:GivenGrouper",
    "single": "storyreel.grouping.single:SingleGrouper",
    "markov": "storyreel.grouping.markov:MarkovGrouper",
    "markov-best": "storyreel.grouping.markov:BestMarkovGrouper",
    "hmm": "storyreel.grouping.hmm:HmmGrouper",
    "hmm-best": "storyreel.grouping.hmm:BestHmmGrouper",
    "threads": "storyreel.grouping.threads:ThreadGrouper",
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
        """Return the timeline's context groups, each with windows valued for a reel of this length."""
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
            [tuple(timeline.events[event.index] for event in group) for group in groups],
            self.windows,
        )
        lent = [
            replace(episode, events=tuple(seen.events[event.index] for event in episode.events))
            for episode in own
        ]
        ranked = self.ranker.rank(seen, lent, length)
        return [episode.scaled(other.priority) for episode, other in zip(own, ranked, strict=True)]

    def suits(self, domain: Domain) -> bool:
        """Whether it was fitted on that domain, or on the one that it maps to."""
        return self.domain.name in (domain.name, domain.maps_to)

    def ranking_length(self, length: float) -> float:
        """A length that ranks as this one does, so that viewers with similar lengths share one ranking."""
        if isinstance(self.ranker, HasLengthBands):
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
        data = {
            "method": self.method,
            "domain": self.domain.name if domains.is_bundled(self.domain) else asdict(self.domain),
            "windows": self.windows,
            "grouping": self.grouper.name,
            "grouper": self.grouper.to_data(),
            "ranker": self.ranker.to_data(),
            "chain": self.chain.pairs,
        }
        write_model_file(Path(path), data)


def ranker_class(method: str, domain: Domain) -> Any:
    return load_part(RANKERS | RANKERS_FOR.get(domain.ranker, {}), method, "method")


def grouper_class(grouping: str | None, domain: Domain) -> Any:
    return load_part(GROUPERS, grouping or domain.grouping, "grouping")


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
    """Return the model of events in a file."""
    return model_from_data(read_model_file(Path(source)), Path(source))


def model_from_data(data: dict[str, Any], path: Path) -> Model:
    if "grouping" not in data:
        raise StoryreelError(
            f"{path}: this model is for bare video; leave out {option('events')}, or train one on feeds"
        )
    stored = data["domain"]
    domain = domains.load_domain(stored) if isinstance(stored, str) else domain_from_data(stored, path)
    grouper = grouper_class(data["grouping"], domain).from_data(data["grouper"])
    ranker = ranker_class(data["method"], domain).from_data(data["ranker"])
    return Model(data["method"], domain, grouper, ranker, data["windows"], Chain(data["chain"]))


def bundled_model(domain: Domain | str, method: str = DEFAULT_METHOD) -> Model:
    return _bundled(domain if isinstance(domain, str) else domain.name, method)


def default_model(timeline: Timeline, method: str | None = None) -> Model:
    """The model of the timeline's domain or of the one that it maps to.

    Failing both, plays are ranked by the worths that the domain gives them, or else rare classes come first.
    """
    domain = timeline.domain
    ranker_class(method or DEFAULT_METHOD, domain)
    lender = domain.name if _stored(domain.name, method or DEFAULT_METHOD) else domain.maps_to or domain.name
    if method in (None, DEFAULT_METHOD) and not (domain.maps_to or _stored(lender, DEFAULT_METHOD)):
        method = "stakes" if domain.has_worths else "rarity"
    if method in UNTRAINED:
        return fit_model([Example(timeline, ())], method)
    return bundled_model(lender, method or DEFAULT_METHOD)


@cache
def _bundled(domain: str, method: str) -> Model:
    stored = _stored(domain, method)
    if not stored:
        raise StoryreelError(
            f"no {method} model is bundled for {domain}: train one with {option('method', method)}, "
            f"and give it as {option('model')}"
        )
    return load_model(stored[0])


def _stored(domain: str, method: str) -> list[Path]:
    return (
        sorted((domains.FOLDER / domain).glob(f"{method}.json*")) if domain in domains.bundled_names() else []
    )
