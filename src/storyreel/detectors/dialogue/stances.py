"""Opposition and support said in so many words. People who design a product together seldom say no,
so a fitted model misses most of it, and a missed objection makes a debate look one-sided.
"""

import re
from collections.abc import Sequence

from storyreel.core.english import tokens
from storyreel.core.event import Event

LONGEST_WAIT = 60.0
MOST_SENTENCES_BACK = 20

_HEDGE = r"(?: (?:really|strongly|personally|totally|completely|fully|also|just|still|definitely|would)){0,2}"
_OPPOSES = re.compile(
    rf"\b(?:i|we){_HEDGE} (?:disagree|object|oppose|(?:don't|do not|can't|cannot) (?:agree|support)|push back"
    r"|(?:don't|do not) (?:like (?:that|this|it|the idea)|think (?:so|we should|that's an? (?:good|great)))"
    r"|wouldn't (?:want to|do that)|lean against|vote no)\b"
    rf"|\b(?:i'm|i am|we're|we are|i'd be){_HEDGE} (?:against|opposed|not (?:in favou?r|convinced|a fan))\b"
    r"|\b(?:i'd rather not|(?:that's|it's) (?:a bad|not a good) idea|that (?:won't|wouldn't) work"
    r"|my (?:\w+ )?(?:concern|worry|objection) (?:\w+ ){0,2}is)\b"
)
_SUPPORTS = re.compile(
    rf"\b(?:(?:i|we){_HEDGE} (?:agree|support|second that)"
    rf"|(?:i'm|i am|we're|we are){_HEDGE} (?:in favou?r|all for))\b"
)


def stance(event: Event, earlier: Sequence[Event]) -> tuple[str, int] | None:
    """`oppose` or `support`, and the id of someone else's latest proposal, if the sentence takes a side."""
    said = " ".join(tokens(event.text))
    label = "oppose" if _OPPOSES.search(said) else "support" if _SUPPORTS.search(said) else None
    if not label or event.text.endswith("?"):
        return None
    for other in reversed(earlier[-MOST_SENTENCES_BACK:]):
        by_another = other.player is None or other.player != event.player
        if other.type == "proposal" and by_another and event.time - other.latest <= LONGEST_WAIT:
            return label, other.id
    return None
