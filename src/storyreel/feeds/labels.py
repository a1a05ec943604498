"""Which domain a log's labels belong to."""

from collections.abc import Collection

from storyreel.core.event import COMMENTARY
from storyreel.core.names import snake_case
from storyreel.core.ontology import Domain
from storyreel.core.remedies import option
from storyreel.core.wording import listed
from storyreel.domains import bundled_names, load_domain


def choose_domain(labels: Collection[str], given: Domain | None) -> tuple[Domain, tuple[str, ...]]:
    """Return the given domain, or else the bundled one that knows most labels, with notes for the user."""
    kinds = sorted({label for label in labels if snake_case(label) != COMMENTARY})
    domain = given or min(map(load_domain, bundled_names()), key=lambda one: len(_unknown(kinds, one)))
    unknown = _unknown(kinds, domain)
    if not given and 2 * len(unknown) > len(kinds):
        return Domain("generic"), (
            "No bundled domain knows most of these event types, so none counts as a must-see; "
            f"describe them in a domain file and give it as {option('domain')}.",
        )
    if not unknown:
        return domain, ()
    shown = listed([repr(label[:30]) for label in unknown], 5, ", ")
    return domain, (
        f"Event types that the {domain.name} domain does not know are kept as they are: {shown}.",
    )


def _unknown(labels: list[str], domain: Domain) -> list[str]:
    return [label for label in labels if domain.classify(label)[0] not in domain.classes]
