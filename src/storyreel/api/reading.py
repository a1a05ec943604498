"""A feed read under the right domain, with the model that will rank it."""

from dataclasses import replace
from pathlib import Path

from storyreel.core.errors import StoryreelError
from storyreel.core.ontology import Domain
from storyreel.core.timeline import Timeline
from storyreel.domains import bundled_names, load_domain
from storyreel.feeds import read_feed
from storyreel.files import read_toml
from storyreel.model import Model, default_model, load_model

File = str | Path


def read_domain(source: File | Domain) -> Domain:
    """A bundled domain's name, a domain file, or an OWL ontology."""
    if not isinstance(source, Domain) and Path(source).suffix.lower() in (".owl", ".ttl", ".rdf"):
        from storyreel.feeds.owl import read_owl

        return read_owl(Path(source))
    return load_domain(source)


def read_ranked(
    feed: Path,
    method: str | None,
    model: File | None,
    domain: File | Domain | None,
    mapping: File | None,
    lineup: File | None,
    results: File | None,
    squads: File | None,
    grouping: str | None,
    windows: str | None,
) -> tuple[Timeline, Model]:
    fitted = load_model(model) if model else None
    if fitted and method and method != fitted.method:
        raise StoryreelError(
            f"{model}: this model's method is {fitted.method}, not {method}; leave out --method"
        )
    carried = fitted.domain if fitted and fitted.domain.name not in bundled_names() and not mapping else None
    timeline = read_feed(feed, read_domain(domain) if domain else carried, lineup)
    if mapping:
        from storyreel.ranking.mapping import with_mapping

        timeline = replace(
            timeline, domain=with_mapping(timeline.domain, read_toml(Path(mapping)), Path(mapping))
        )
    if results or squads:
        from storyreel.feeds.league import with_background

        timeline = with_background(
            timeline, Path(results) if results else None, Path(squads) if squads else None
        )
    if fitted and not fitted.suits(timeline.domain):
        raise StoryreelError(
            f"{model}: this model is for {fitted.domain.name}, and {feed} is {timeline.domain.name}; "
            "add --mapping FILE, or train a model on this domain"
        )
    return timeline, (fitted or default_model(timeline, method)).adjusted(timeline, grouping, windows)
