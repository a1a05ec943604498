"""Which domain a log's labels or lines belong to."""

import re
from collections.abc import Collection, Sequence

from storyreel.core.event import COMMENTARY
from storyreel.core.names import snake_case
from storyreel.core.ontology import Domain
from storyreel.core.remedies import option
from storyreel.core.wording import listed
from storyreel.domains import bundled_names, load_domain, recognise_domain
from storyreel.feeds.logs.meaning import told
from storyreel.feeds.logs.phrases import Phrase, Vocabulary

_SAMPLE = 150
_MOST_SIGNS = 3


def choose_domain(labels: Collection[str], given: Domain | None) -> tuple[Domain, tuple[str, ...]]:
    """Return the given domain, or else the bundled one that knows most labels, with notes for the user."""
    kinds = _kinds(labels)
    domain = given or recognise_domain(kinds)
    if not given and 2 * len(_unknown(kinds, domain)) > len(kinds):
        domain = Domain("generic")
    return domain, label_notes(kinds, domain, bool(given))


def label_notes(labels: Collection[str], domain: Domain, was_given: bool) -> tuple[str, ...]:
    """Return a note on the labels that the domain does not know, if there are any."""
    if not (unknown := _unknown(_kinds(labels), domain)):
        return ()
    if not was_given and not domain.classes:
        return (
            "No bundled domain knows most of these event types, so none counts as a must-see; "
            f"describe them in a domain file and give it as {option('domain')}.",
        )
    shown = listed([repr(label[:30]) for label in unknown], 5, ", ")
    return (f"Event types that the {domain.name} domain does not know are kept as they are: {shown}.",)


def domain_of_lines(lines: Sequence[str], context: str = "", last_period: int = 1) -> Domain:
    """Return the bundled sport that explains most lines of free text.

    `context` is text that may name the sport, and `last_period` the highest that the log names. One sport's
    terms are another's small talk ("nice try", "what a hit"), so one that lists signs must win by a margin.
    """
    sports = [domain for domain in map(load_domain, bundled_names()) if domain.scoring]

    usual = [Vocabulary(domain) for domain in sports if not domain.signs]

    def is_part(phrase: Phrase, line: str) -> bool:
        """The `hit` of `hit the bar` is no sign of ice hockey."""
        return any(
            one.start <= phrase.start and phrase.end <= one.end and one[:2] != phrase[:2]
            for vocabulary in usual
            for one in vocabulary.find(line)
        )

    def fit(domain: Domain) -> float:
        vocabulary = Vocabulary(domain)
        telling = [line for line in lines[:_SAMPLE] if told(line, vocabulary)]
        is_named = re.search(rf"\b{domain.name.rpartition('_')[2]}\b", context, re.I)
        bonus = 3.0 * bool(is_named) + 1.0 * (last_period == domain.regular_periods > 2)
        if not domain.signs:
            return len(telling) + min(0.3 * len(telling), 1.6) + bonus + 0.1
        signs = {
            (one.kind, one.variant)
            for line in telling
            for one in vocabulary.find(line)
            if (domain.is_a(one.kind, *domain.signs) or f"{one.kind}/{one.variant}" in domain.signs)
            and not line[one.start : one.end].lower().startswith("score")
            and not is_part(one, line)
        }
        return len(telling) + 0.5 * min(len(signs), _MOST_SIGNS) + bonus if signs or bonus else 0.0

    return max(sports, key=fit)


def _kinds(labels: Collection[str]) -> list[str]:
    return sorted({label for label in labels if snake_case(label) != COMMENTARY})


def _unknown(labels: list[str], domain: Domain) -> list[str]:
    return [label for label in labels if not domain.knows(label)]
