"""One domain's events under another's classes, so that it can use the other's model (Dolbear 7.1.2)."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from storyreel.core.errors import StoryreelError
from storyreel.core.event import Event
from storyreel.core.ontology import Domain
from storyreel.core.timeline import Timeline


def with_mapping(domain: Domain, data: dict[str, Any], path: Path = Path("the mapping file")) -> Domain:
    """The domain with a mapping file's table in place of its own.

    Its name changes, so that no model of its own is found and the borrowed one is used.
    """
    target, table = data.get("maps_to"), data.get("mapping")
    if not (isinstance(target, str) and isinstance(table, dict) and table):
        raise StoryreelError(
            f'{path}: it needs maps_to = "soccer" and a [mapping] table of class = "class" lines'
        )
    for name, image in table.items():
        if not isinstance(image, str):
            raise StoryreelError(f'{path}: mapping.{name} must name one class, like "goal"')
    return replace(domain, name=f"{domain.name} as {target}", maps_to=target, mapping=table)


def translate(timeline: Timeline, target: Domain) -> Timeline:
    """The same events, ids and times. An unmapped class follows its parent, or keeps its name."""
    images = _images(timeline, target)

    def renamed(event: Event) -> Event:
        lineage = timeline.domain.lineage(event.type)
        kind, variant = next(
            (images[name] for name in lineage if name in images), target.classify(event.type)
        )
        details = {key: value for key, value in event.details.items() if key != "variant"}
        return replace(event, type=kind, details=details | ({"variant": variant} if variant else {}))

    return replace(timeline, domain=target, events=tuple(map(renamed, timeline.events)))


def _images(timeline: Timeline, target: Domain) -> dict[str, tuple[str, str | None]]:
    source = timeline.domain
    images = {}
    for name, label in source.mapping.items():
        own, image = source.classify(name)[0], target.classify(label)
        if source.classes and own not in source.classes and all(e.type != own for e in timeline.events):
            raise StoryreelError(
                f"the mapping names {name!r}, which is not one of: {', '.join(source.classes)}"
            )
        if target.classes and image[0] not in target.classes:
            raise StoryreelError(
                f"the mapping sends {name!r} to {label!r}, which {target.name} lacks; "
                f"choose one of: {', '.join(target.classes)}"
            )
        images[own] = image
    return images
