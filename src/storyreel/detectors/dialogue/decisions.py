"""Decisions and actions said in so many words. Training meetings hold too few to learn these from."""

import re
from collections.abc import Sequence

from storyreel.core.english import subject_words, tokens
from storyreel.core.event import Event

LONGEST_DEBATE = 300.0
JUST_SAID = 45.0
MOST_SENTENCES_BACK = 150

_SOFT = r"(?: (?:just|now|then|also|all|definitely|probably|actually|basically|finally|maybe|already)){0,3}"
_WE_WILL = rf"(?:let's|let us|we'll|we will|we shall|we(?:'re| are){_SOFT} (?:going to|gonna)){_SOFT}"
_I_WILL = rf"(?:i'll|i will|i'm{_SOFT} (?:going to|gonna)|i am going to){_SOFT}"
_SETTLE = (
    r"go (?:with|for)|go ahead with|stick (?:with|to)|drop|reject|accept|adopt|approve|postpone|defer|cancel"
    r"|target|aim (?:for|to)|remove|include|exclude|ship|launch|switch to|delay|scrap|settle on|get rid of"
    r"|push (?:\S+ ){1,8}(?:out|back|to next)|(?:move forward|proceed) with|keep (?:it|that|this|the)"
    r"|leave (?:it|that|this) (?:out|as)|(?:not|no longer) (?:do|use|have|include)|do (?:that|it) then"
    r"|make (?:it|that|this) (?:the|a|our)"
)
_WORK = (
    r"send|write|draft|prepare|follow up|set up|open (?:a|an|up)|close (?:this|the|that)|update|create|file"
    r"|reach out|look into|investigate|review|circulate|schedule|book|email|contact|ping|merge|publish|fix"
    r"|organi[sz]e|arrange|implement|take care of|work on|chase|talk to|(?:have|take) a look|deploy|submit"
    r"|make an? (?!point|comment|decision)\w+|be (?:setting up|sending|writing|preparing)|order"
)
_DEADLINE = (
    r"(?:(?:by|before|on) (?:next |this )?(?:mon|tues|wednes|thurs|fri|satur|sun)day"
    r"|(?:by|before) (?:tomorrow|(?:the )?end of|(?:the )?next (?:week|meeting|call)))"
)
_DECIDES = re.compile(
    rf"\b(?:we(?:'ve| have|'re| are)?{_SOFT} (?:decided|agreed|settled on|concluded|chosen|approved|voted)"
    rf"|{_WE_WILL} (?:{_SETTLE})"
    rf"|we(?:'re| are){_SOFT} (?:going (?:with|for)|sticking|leaning|dropping|rejecting)"
    r"|(?:the|our) (?:\w+ )?(?:decision|conclusion|consensus|outcomes?|verdict)"
    r" (?:here |today |then )?(?:is|was|were)"
    rf"|(?:that's|it's|(?:that|this|it|motion|proposal|minutes|budget) (?:is|was|are|has been)){_SOFT}"
    r" (?:decided|agreed|settled|approved|rejected|adopted|carried)"
    r"|motion (?:carries|passes|fails)|we have (?:\w+ )?(?:consensus|agreement))\b"
)
_ASSIGNS = re.compile(
    r"\b(?:action (?:item|point)s? (?:is|are|for|on)"
    rf"|(?:{_I_WILL}|we'll|we will|you'll|you will|please) (?:{_WORK})"
    rf"|(?:will|i'll|you'll|we'll|please|needs? to)(?: \S+){{1,12}} {_DEADLINE}"
    rf"|should{_SOFT} (?:have|take) a look|you(?:'ll| will|'re gonna|'re going to) be working on)\b"
)
_REQUESTS = re.compile(rf"\b(?:can|could|would) you(?: please)? (?:{_WORK})\b")
_NOT_YET = re.compile(
    r"\b(?:if|whether|unless|until|once|before|when|not|nothing|haven't|hasn't|don't|never|suppose)"
    r"(?: \S+){0,2} $|\b(?:should|have) $"
)


def announced(text: str) -> str | None:
    """`decision` or `action`, if the sentence says that it is one."""
    said = " ".join(tokens(text))
    if len(subject_words(text)) > 1 and _REQUESTS.search(said):
        return "action"
    if text.endswith("?"):
        return None
    for label, pattern in (("decision", _DECIDES), ("action", _ASSIGNS)):
        if any(not _NOT_YET.search(said[: found.start()][-60:]) for found in pattern.finditer(said)):
            return label
    return None


def proposal_behind(decision: Event, topic: str, earlier: Sequence[Event]) -> list[int]:
    """The id of the topic's proposal that shares most words with a decision, or else of one just made."""
    words = set(subject_words(decision.text))
    best, most = [], 0.0
    for event in earlier[-MOST_SENTENCES_BACK:]:
        waited = decision.time - event.latest
        if event.type == "proposal" and waited <= LONGEST_DEBATE and event.details["topic"] == topic:
            shared = len(words.intersection(subject_words(event.text)))
            worth = shared + (waited <= JUST_SAID) + (waited <= JUST_SAID and len(words) < 2)
            if worth >= max(most, 2):
                best, most = [event.id], worth
    return best
