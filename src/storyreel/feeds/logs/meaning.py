"""Which of a line's phrases tell what happened: `nearly a goal` and `shot on goal` are no goals."""

import re
from collections.abc import Sequence

from storyreel.feeds.logs.phrases import Phrase, Vocabulary
from storyreel.feeds.logs.score_lines import OTHER_MATCH
from storyreel.feeds.logs.terms import FAILURE_WORDS, RULING_WORDS, any_of

LONGEST_NOTE = 12
"""Words; a longer line is prose, in which a class's name is often only mentioned."""

_UNREAL = re.compile(
    r"(?:\b(?:not|no(?! mistake| chance|\.? ?\d)|never|nearly|almost|without|if|"
    r"unless|should|could|would|might|"
    r"must|needs?|wants?|appeals?|claims?|shouts?|calls for|lucky|avoids?|escapes?|risks?|close to|"
    r"(?:look|search|push|hop)\w* for|in search of|prevent\w*|den(?:y|ies|ied)|since|despite|yet to|possible|"
    r"(?:tries|trying|attempts?|fails?|failed|aims?|chance|opportunity|unable) to)|n['’]t)"
    r"(?: [\w'’-]+){0,4} $",
    re.I,
)
_ELSEWHERE = re.compile(rf"\b(?:{OTHER_MATCH})\b[^.!]*$", re.I)
_UNREAL_AFTER = re.compile(
    rf" (?:shouts?|appeals?|claims?|drills?|practice)\b|(?: (?!like|as\b)\w+){{0,3}} (?:{OTHER_MATCH})\b",
    re.I,
)
_PREVENTED = re.compile(
    r"\b(?:(?:stop|keep|prevent)\w* [^.!]*\w+ing|instead of|[cw]ould have|fail\w* to)\b[^.!]*$", re.I
)
_MENTIONED = re.compile(
    r"\b(?:at|on|of|towards?|across|in|into|from|to|near|behind|before|after|for|over|past|by|saves?|saved|stops?)"
    r"(?: (?:the|a|an|his|her|their|our|that|own|open|empty|certain|first|second))* $|"
    r"\b(?:that|open|empty) $",
    re.I,
)
_NEAR = re.compile(
    r"\b(?:at|on|to|of|near|under|towards|before|after) (?:the|their|our) $|\b(?:going for|from an?) $", re.I
)
_EXCLAIMED = re.compile(r"(?:^|[.!:] |\b(?:what|it['’]s) an? )\W*(?:\w+ )?$", re.I)
_AFTER_HEADLINE = re.compile(r" ?[!:(–-]| (?:for |by )?[A-Z~]")
_RULED_OUT = re.compile(
    rf"\b(?:{any_of(RULING_WORDS)}|disallows?|ruled out|rules it out|chalked off|"
    r"cancell?ed(?! out)|not given|"
    r"(?:n['’]t|not) (?:count|stand)|no goal|flag (?:is|was|goes|went) up|"
    r"but\b[^.!]*\b(?:offside|flag\w*))\b",
    re.I,
)
_OFFSIDE = re.compile(r"(?:[,(:–-]|\bwas|\bgiven|goal) ?offside\b(?!\?)", re.I)
_FAILED = rf"{any_of(FAILURE_WORDS)}|misses|no good|off target|short|held up"
_FAILED_BESIDE = re.compile(rf"\b(?:{_FAILED})\b", re.I)
_THWARTED = re.compile(
    r"\b(?:but|however|save[sd]?|denie[sd]|block\w*|wide|clear\w*|keeps? it out|stop the|miss\w*)\b", re.I
)
_OUTCOME = re.compile(rf"\b(?:{_FAILED}|on target|scored|made|pen|penalty|og|own goal)\b", re.I)
_COUNT_BEFORE = re.compile(r"(?<![\w#/-])(?:([1-3])(?:/| of | for )[1-3]|([23]|two|three|both)) $", re.I)
_COUNT_AFTER = re.compile(r" \(?(?:[x×] ?([23])|([1-3])(?:/| of | for )[1-3])\b", re.I)
MISSED = "missed_"
"""Put before a scoring class that failed, where the domain has no class for that."""


def told(text: str, vocabulary: Vocabulary) -> list[Phrase]:
    """Return the phrases of what the line says happened, with the main one first."""
    domain, is_prose = vocabulary.domain, len(text.split()) > LONGEST_NOTE
    phrases = [
        real for phrase in vocabulary.find(text) if (real := _as_meant(phrase, text, vocabulary, is_prose))
    ]
    phrases = _without_bare_conceded(phrases, text)
    if not phrases:
        return [] if is_prose else _by_number(text, vocabulary)
    main = max(phrases, key=lambda phrase: _weight(phrase, vocabulary))
    if domain.points(main.kind):
        main = _if_it_stood(main, text, vocabulary, is_prose)
    if not is_prose:
        main = _with_outcome(main, text, vocabulary)
    others = {
        other.kind: other
        for other in phrases
        if other.start != main.start and _goes_with(main, other, text, vocabulary)
    }
    repeats = [main] * (1 if is_prose else _count(main, text, vocabulary))
    return [*repeats, *(_with_outcome(other, text, vocabulary) for other in others.values())]


def with_outcomes(
    label: str, named: tuple[str, str | None] | None, outcomes: Sequence[str], vocabulary: Vocabulary
) -> tuple[str, str | None] | None:
    """Return the class and variant of a row whose type is `label`, given its outcome and detail cells.

    `named` is what the label means alone.
    """
    domain = vocabulary.domain
    for outcome in outcomes:
        joined = vocabulary.label(f"{label} {outcome}") or vocabulary.label(f"{outcome} {label}")
        own = vocabulary.label(outcome) or next(
            ((one.kind, one.variant) for one in told(outcome, vocabulary)), None
        )
        if joined:
            named = joined
        elif not named:
            named = own
        elif domain.points(named[0]):
            if domain.disallowed and (_RULED_OUT.search(outcome) or outcome.lower() == "offside"):
                named = domain.disallowed, None
            elif own and domain.points(own[0]):
                named = own if own[1] else named
            elif _FAILED_BESIDE.search(outcome) or outcome.lower() in ("no", "false"):
                named = own if own and own[1] else _missed(named[0], vocabulary)
        elif own and (domain.points(own[0]) or domain.tier(own[0]) or own[0] in domain.announced):
            # An assist or a save may have the outcome "goal" too, beside the row of the goal itself.
            if _may_become(named[0], own[0], vocabulary):
                named = own
        elif own and own[0] == named[0]:
            named = own[0], own[1] or named[1]
    return named


def _by_number(text: str, vocabulary: Vocabulary) -> list[Phrase]:
    """Return the score that a line gives only by its points, as `Khan 4` and `Lee hits a 3` do."""
    number = re.search(r"(?<![#\w:/.-])(?<!o\. )(?<!o )\d(?=!*$|,| [A-Z(])", text)
    named = number and vocabulary.label(f"{number[0]} {vocabulary.domain.points_name}")
    return [Phrase(*number.span(), *named, sure=False)] if number and named else []


def _count(phrase: Phrase, text: str, vocabulary: Vocabulary) -> int:
    """Return how many scores of the least worth a phrase stands for: `2 free throws`, `1/2 FT`, `FT x2`."""
    if vocabulary.plain_score or vocabulary.domain.points(phrase.kind) != 1:
        return 1
    before, after = _COUNT_BEFORE.search(text, 0, phrase.start), _COUNT_AFTER.match(text, phrase.end)
    written = before[1] or before[2] if before else after[1] or after[2] if after else "1"
    return int({"both": "2", "two": "2", "three": "3"}.get(written.lower(), written))


def _may_become(kind: str, outcome: str, vocabulary: Vocabulary) -> bool:
    domain = vocabulary.domain
    if not domain.points(outcome):
        return domain.tier(outcome) >= domain.tier(kind)
    return not domain.is_a(kind, *domain.positive) or bool(domain.tier(kind))


def _as_meant(phrase: Phrase, text: str, vocabulary: Vocabulary, is_prose: bool) -> Phrase | None:
    """Return the phrase, perhaps as less sure, or None if it tells of nothing that happened."""
    domain, before = vocabulary.domain, text[max(phrase.start - 80, 0) : phrase.start]
    written = text[phrase.start : phrase.end]
    if _UNREAL.search(before) and (is_prose or _UNREAL.search(" ".join(before.split(" ")[-5:]))):
        return None
    if _ELSEWHERE.search(text, 0, phrase.start) or _UNREAL_AFTER.match(text, phrase.end):
        return None
    if is_prose and phrase.is_label and " " not in written and not written.isupper():
        # In prose, a short alias such as "red" or "post" is mostly an ordinary word.
        is_name = phrase.kind.replace("_", "") == re.sub(r"\W", "", written.lower())
        if not is_name and not text.startswith("!", phrase.end) and phrase.kind not in domain.chances:
            return None
    if not domain.points(phrase.kind):
        return phrase
    if phrase.is_label:
        # Where scores differ in worth, their names are no places: "Lee for three", "driven for four".
        if (_MENTIONED if vocabulary.plain_score else _NEAR).search(before):
            return None
        is_headline = _EXCLAIMED.search(before) and _AFTER_HEADLINE.match(text, phrase.end)
        if is_prose and not phrase.variant and vocabulary.plain_score and not is_headline:
            return None
    elif not phrase.sure and (_THWARTED.search(text, phrase.end) or _PREVENTED.search(text[: phrase.start])):
        return phrase if _RULED_OUT.search(text) else None
    return phrase._replace(sure=False) if is_prose and written.lower() == "scored" else phrase


def _without_bare_conceded(phrases: list[Phrase], text: str) -> list[Phrase]:
    """Drop `conceded` where it is a corner or a penalty that is conceded, and not a goal."""

    def has_object(phrase: Phrase) -> bool:
        return any(
            re.fullmatch(r"\W*(?:an? |the |another )?(?:\w+y )?", text[one.end : two.start])
            for other in phrases
            if other is not phrase
            for one, two in [sorted((phrase, other))]
        )

    return [
        one
        for one in phrases
        if not (text[one.start : one.end].lower().startswith("conced") and has_object(one))
    ]


def _weight(phrase: Phrase, vocabulary: Vocabulary) -> tuple[object, ...]:
    domain, kind = vocabulary.domain, phrase.kind
    scores = domain.points(kind)
    return (
        kind == domain.disallowed,
        scores,
        domain.tier(kind),
        kind in domain.announced,
        domain.is_a(kind, *domain.chances),
        not domain.is_a(kind, *domain.filler) or kind in domain.routine,
        bool(phrase.variant),
        len(domain.lineage(kind)) if scores else 0,
        phrase.sure,
        -phrase.start,
    )


def _if_it_stood(score: Phrase, text: str, vocabulary: Vocabulary, is_prose: bool) -> Phrase:
    if _RULED_OUT.search(text) or (not is_prose and _OFFSIDE.search(text)):
        return score._replace(kind=vocabulary.domain.disallowed or f"disallowed_{score.kind}", variant=None)
    return score


def _with_outcome(phrase: Phrase, text: str, vocabulary: Vocabulary) -> Phrase:
    """Refine a phrase by a word of outcome that stands apart from it, as in `shot by Sam, wide`."""
    written = text[phrase.start : phrase.end] if phrase.is_label else phrase.kind
    scores = vocabulary.domain.points(phrase.kind)
    if phrase.variant or phrase.kind == vocabulary.domain.disallowed:
        return phrase
    for outcome in _OUTCOME.finditer(text):
        if phrase.start <= outcome.start() < phrase.end:
            continue
        between = text[min(phrase.end, outcome.end()) : max(phrase.start, outcome.start())]
        # A word that stands by another class's phrase is about that one: "try, conversion missed".
        beside = text[max(outcome.start() - 20, phrase.end) : outcome.start()] + between
        if scores and vocabulary.find(beside):
            continue
        for label in (written, phrase.kind):
            if named := vocabulary.label(f"{label} {outcome[0]}") or vocabulary.label(
                f"{outcome[0]} {label}"
            ):
                return phrase._replace(kind=named[0], variant=named[1])
        fails = _FAILED_BESIDE.fullmatch(outcome[0]) and outcome[0].lower() not in ("short", "wide")
        if scores and fails and not vocabulary.plain_score and len(between.split()) <= 4:
            kind, variant = _missed(phrase.kind, vocabulary)
            # What cannot be missed, as a try cannot, stands: the word is about something else.
            if kind in vocabulary.domain.classes:
                return phrase._replace(kind=kind, variant=variant)
    return phrase


def _missed(kind: str, vocabulary: Vocabulary) -> tuple[str, str | None]:
    return vocabulary.label(f"missed {kind}") or vocabulary.label("miss") or (MISSED + kind, None)


def _goes_with(main: Phrase, other: Phrase, text: str, vocabulary: Vocabulary) -> bool:
    """Return whether a second phrase is an event too: a try's conversion, or a goal's assist."""
    domain = vocabulary.domain
    if other.kind == main.kind or not domain.points(main.kind) or not other.sure:
        return False
    if domain.points(other.kind):
        between = text[min(main.end, other.end) : max(main.start, other.start)]
        are_akin = domain.is_a(main.kind, other.kind) or domain.is_a(other.kind, main.kind)
        return not are_akin and not domain.dismissals and bool(re.search(r"[,;.+&(]| and |^ $", between))
    causes = domain.classes[main.kind].caused_by
    return other.kind in causes and other.kind in domain.positive and not domain.tier(other.kind)
