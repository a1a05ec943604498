"""Who is to carry out an action and by when, where the sentence says so."""

import re
from collections.abc import Collection

from storyreel.core.english import GENERAL, tokens

_DAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"
_MONTH = r"(?:january|february|march|april|(?-i:May)|june|july|august|september|october|november|december)"
_UNIT = r"(?:day|week|weekend|month|quarter|year|term|sprint|meeting|call)"
_ORDINAL = (
    r"(?:\d\d?(?:st|nd|rd|th)|(?:(?:twenty|thirty)[ -])?(?:first|second|third|(?:four|fif|six|seven|eigh|nin"
    r"|ten|eleven|twelf|\w{3,5}teen|twentie|thirtie)th))"
)
_DATE = re.compile(
    r"\b(?:(?:by|before|on|until|for|in|within),? )?(?:(?:early|late|later) )?(?:"
    rf"(?:the )?(?:end|start|middle) of,? (?:the |this |next )?(?:{_UNIT}|{_MONTH}|{_DAY}|today|tomorrow)"
    rf"|(?:(?:this|next) (?:week,? )?)?{_DAY}(?: (?:morning|afternoon|evening|next week))?"
    rf"|(?:the )?(?:{_ORDINAL}|\d\d?)(?: of)? {_MONTH}|{_MONTH}(?: (?:the )?(?:{_ORDINAL}|\d\d?\b))?"
    rf"|(?<=by )the {_ORDINAL}|(?:the )?next {_UNIT}|this (?:afternoon|evening|week|weekend|month)"
    r"|(?:the )?(?:next|coming) (?:few |couple of |two )?(?:days|weeks)"
    r"|(?<=in )(?:a|one|two|three|four|\d+) (?:day|week|month)s?"
    r"|after (?:the|this) (?:call|meeting)|tomorrow(?: morning)?|tonight|today)\b",
    re.IGNORECASE,
)
_AHEAD = r"(?:['’]ll| will| can| shall|(?:['’]m|['’]s| am| is| are)(?: \w+)? (?:going to|gonna))"
_OFFERS = re.compile(rf"\b(?:I{_AHEAD}|[Ll]et me|(?:on|for|with) me)\b")
_NAME = r"[^\W\d_][\w'’-]{1,30}"
_GIVEN_TO = (
    re.compile(rf"\b({_NAME}(?: and {_NAME})?)(?:{_AHEAD}| has agreed to| volunteered| owns| takes)\b"),
    re.compile(rf"\b({_NAME}),? (?:(?:can|could|would|will) you|please|you['’](?:ll|re))\b"),
    re.compile(rf"\b[Aa]ction (?:item |point )?(?:is )?(?:for|on) ({_NAME})"),
)


def assignment(text: str, speaker: str | None, speakers: Collection[str]) -> dict[str, str]:
    """Return the `owner` and the `due` date of an action, each only if it was said."""
    offer = _OFFERS.search(text)
    # What comes before "but I'll" tells of the past.
    dates = [
        found[0]
        for found in _DATE.finditer(text, max(text.rfind("but", 0, offer.start()), 0) if offer else 0)
    ]
    due = next(
        (date for date in dates if date.lower().startswith(("by", "before"))), dates[-1] if dates else None
    )
    owner = speaker if offer else _named(text, speakers)
    return {key: value for key, value in (("owner", owner), ("due", due)) if value}


def _named(text: str, speakers: Collection[str]) -> str | None:
    """A capital alone makes no name, unless its bearer is spoken to or nobody's name is known."""
    for found in (found for pattern in _GIVEN_TO for found in pattern.finditer(text)):
        names = found[1].split(" and ")
        if any(name.lower() in GENERAL or not name.istitle() or _DATE.match(name) for name in names):
            continue
        full = [[one for one in speakers if tokens(one)[:1] == tokens(name)] for name in names]
        if all(full) or not speakers or "you" in found[0] or "ction" in found[0]:
            return " and ".join(
                one[0] if len(one) == 1 else name for name, one in zip(names, full, strict=True)
            )
    return None
