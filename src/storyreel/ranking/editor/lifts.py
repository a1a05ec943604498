"""Evidence that the training data did not hold, as factors on an event's odds of being kept."""

import numpy as np

from storyreel.core.arrays import Floats
from storyreel.core.event import Event
from storyreel.core.ontology import Domain
from storyreel.ranking.editor.arrays import Classes, EventArrays, kind_of
from storyreel.ranking.editor.interest import UNHEARD, interest_at

USUAL_THREAT = 0.08
LOUDEST_LIFT = 6.0
USUAL_INTEREST, INTEREST_POWER = 0.2, 1.0


def lifted(keep: Floats, log: EventArrays, classes: Classes) -> Floats:
    factors = np.array([_factor(event, log.timeline.domain, classes) for event in log.events])
    interest = interest_at(log.timeline, log.at)
    factors *= np.where(interest == UNHEARD, 1.0, (interest.clip(0.01) / USUAL_INTEREST) ** INTEREST_POWER)
    confidence = np.array([event.confidence for event in log.events])
    return confidence * keep * factors / (1 + keep * (factors - 1))


def _factor(event: Event, domain: Domain, classes: Classes) -> float:
    factor = 1.0
    if kind_of(event) not in classes.rates:
        factor *= domain.lifts.get(kind_of(event), 1.0)
    if (threat := event.number("threat")) is not None and domain.is_a(event.type, *domain.chances):
        factor *= min(max(threat / USUAL_THREAT, 0.25), 6.0)
    if (crowd := event.number("crowd")) is not None:
        factor *= LOUDEST_LIFT ** min(max(crowd, 0.0), 1.0)
    return factor
