"""Tying each decision and action to what it rests on, and finding the last word on a matter."""

from collections.abc import Sequence
from dataclasses import replace

from storyreel.core.english import tokens
from storyreel.core.event import Event
from storyreel.core.time import format_seconds
from storyreel.detectors.dialogue.assignments import assignment
from storyreel.ranking.spoken.references import antecedents, continuation, is_bare
from storyreel.ranking.spoken.signals import Utterances

LONGEST_DEBATE, LEAD_UP, JUST_SAID = 300.0, 120.0, 45.0
MOST_SENTENCES_BACK, MOST_DECISIONS_AHEAD = 150, 50
SAME_MATTER, IF_REVERSED = 0.5, 0.2
"""The share of all their subject words that two decisions must both have, and if the later one turns back."""
_REVERSING = frozenset(
    ["actually", "instead", "scratch", "reverse", "revert", "reconsider", "revisit", "rather"]
)
_NEGATING = frozenset(["not", "won't", "don't", "no", "never"])
_CAUSAL = frozenset(["because", "cause", "since", "reason", "otherwise"])


def with_outcomes_linked(events: Sequence[Event]) -> list[Event]:
    """Return the sentences, with each outcome's proposal, reason or antecedent among its `causes`.

    An action gets its `owner` and `due` date. A decision that a later one replaces becomes a proposal, with
    the time at which it was `reopened`. Ids are places in the list.
    """
    talk, linked = Utterances(events), list(events)
    speakers = {event.player for event in events if event.player}
    outcomes = [event for event in events if event.type == "decision"]
    for event in outcomes:
        details = event.details
        if details.get("variant") == "action":
            whole = " ".join(events[at].text for at in (event.id, *continuation(talk, event.id)))
            causes, details = [], details | assignment(whole, event.player, speakers)
        else:
            causes = [*_proposal(talk, event), *_reason(talk, event)]
        if is_bare(event.text):
            causes += antecedents(talk, event.id)
        linked[event.id] = replace(event, causes=tuple(sorted(set(causes))), details=details)
    decisions = [linked[event.id] for event in outcomes if "variant" not in event.details]
    for place, earlier in enumerate(decisions):
        ahead = decisions[place + 1 : place + 1 + MOST_DECISIONS_AHEAD]
        if later := [one for one in ahead if _replaces(talk, one, earlier)]:
            was_a_proposal = earlier.is_suspected or (
                earlier.id in later[-1].causes and is_bare(later[-1].text)
            )
            details = earlier.details | (
                {} if was_a_proposal else {"reopened": format_seconds(later[-1].time)}
            )
            linked[earlier.id] = replace(earlier, type="proposal", details=details)
    return linked


def _before(talk: Utterances, event: Event, seconds: float) -> list[Event]:
    earlier = talk.events[max(event.id - MOST_SENTENCES_BACK, 0) : event.id]
    topic = event.details["topic"]
    return [one for one in earlier if event.time - one.latest <= seconds and one.details["topic"] == topic]


def _proposal(talk: Utterances, decision: Event) -> list[int]:
    """The topic's proposal that shares most words with a decision, or else one just made."""
    words = talk.subjects[decision.id]
    best, most = [], 2.0
    for event in _before(talk, decision, LONGEST_DEBATE):
        is_fresh = decision.time - event.latest <= JUST_SAID
        worth = len(words & talk.subjects[event.id]) + is_fresh * (1 + (len(words) < 2))
        if event.type == "proposal" and len(talk.subjects[event.id]) > 0 and worth >= most:
            best, most = [event.id], worth
    return best


def _reason(talk: Utterances, decision: Event) -> list[int]:
    """The sentence before it that argues about the same things, unless it gives its own reason."""

    def argues(event: Event) -> bool:
        return not _CAUSAL.isdisjoint(tokens(event.text))

    def shared(event: Event) -> int:
        return len(talk.subjects[decision.id] & talk.subjects[event.id])

    reasons = [event for event in _before(talk, decision, LEAD_UP) if argues(event) and shared(event) >= 2]
    return [max(reversed(reasons), key=shared).id] if reasons and not argues(decision) else []


def _replaces(talk: Utterances, later: Event, earlier: Event) -> bool:
    """A guess replaces nothing. Two that name no subject need only come in one debate."""
    if later.is_suspected:
        return False
    first, second = (_matter(talk, event) for event in (earlier, later))
    if is_bare(earlier.text) and is_bare(later.text):
        is_one_debate = later.details["topic"] == earlier.details["topic"]
        return is_one_debate and later.time - earlier.time <= LONGEST_DEBATE and bool(first & second)
    then, now = (set(tokens(event.text)) for event in (earlier, later))
    turns_back = (
        now & _REVERSING or "after all" in later.text or bool(then & _NEGATING) != bool(now & _NEGATING)
    )
    least = (IF_REVERSED if turns_back else SAME_MATTER) * len(first | second)
    return len(first & second) >= max(least, 2)


def _matter(talk: Utterances, decision: Event) -> frozenset[str]:
    rows = (decision.id, *decision.causes) if is_bare(decision.text) else (decision.id,)
    figures = (word for at in rows for word in tokens(talk.events[at].text) if word.isdigit())
    return frozenset(figures).union(*(talk.subjects[at] for at in rows))
