"""The paragraphs of the tickers in Dolbear (2004): sentences of clauses, one event or outcome each."""

import re

from storyreel.core.event import COMMENTARY
from storyreel.feeds.ticker.mention import NAME, WHO, Mention, Score, details_in

_SENTENCE_END = re.compile(r"(?<=[.!])(?<!\b[A-Z]\.)(?<!\bSt\.)(?<!\bJr\.) (?=[^\W\da-z]|\d+ sec)")
_SCORE = re.compile(rf"(?P<home>{NAME}) (?P<home_goals>\d\d?) ?[-–] ?(?P<away_goals>\d\d?) (?P<away>{NAME})")
_GOAL_HEADING = re.compile(r"goal ?[-–:] ?(?P<player>[^()\d]{1,60}?)(?: \(.+\))?", re.IGNORECASE)
_HEADING = re.compile(r"sent off|sending off|booking|substitution|penalty|goal|\d+ sec", re.IGNORECASE)
_DONE_BY = re.compile(rf"(?P<action>.{{1,90}}?) by {WHO}(?P<rest>.*)")
_DONE_TO = re.compile(
    rf"{WHO} (?:is |was )?"
    r"(?P<action>booked|cautioned|dismissed|sent off|(?:caught |flagged )?offside)(?P<rest>.*)"
)
_SUBSTITUTIONS = [
    re.compile(pattern + r"(?: \((?P<reason>injury|tactical)\))?", re.IGNORECASE)
    for pattern in (
        rf"(?P<team>{NAME}) substitution: (?P<off>{NAME}) replaced by (?P<player>{NAME})",
        rf"(?:substitution: )?(?P<off>{NAME})(?: \({NAME}\))? (?:is )?replaced by {WHO}",
        rf"(?:substitution: )?(?P<off>{NAME}) \((?P<team>{NAME})\) (?:is )?replaced by (?P<player>{NAME})",
        rf"(?:substitution: )?{WHO} (?:replaces|(?:comes )?on for) (?P<off>{NAME})"
        rf"(?: \((?!injury|tactical){NAME}\))?",
    )
]
# The first that fits wins, so "goal kick" stands before "goal".
_CLASSES = {
    kind: re.compile(pattern, re.IGNORECASE)
    for kind, pattern in {
        "assist": r"^assist",
        "save": r"^saved?\b|^\((?:caught|parried|punched|tipped|blocked|feet)",
        "goal_kick": r"^goal.kick",
        "disallowed_goal": r"disallowed|ruled out",
        "goal": r"^(?:own |headed |penalty )?goal\b",
        "throw_in": r"\bthrow.in",
        "free_kick": r"\bfree.kick",
        "corner": r"\bcorner\b",
        "foul": r"^foul",
        "handball": r"^hand.?ball",
        "penalty": r"^penalty",
        "shot": r"^shot|^volley",
        "header": r"^header",
        "cross": r"^cross",
        "block": r"^block",
        "clearance": r"^clear",
        "backpass": r"^back.?pass",
        "pass": r"^pass",
        "offside": r"offside$",
        "booking": r"^booked|^cautioned",
        "sending_off": r"^dismissed|^sent off",
    }.items()
}
_SLOTS = {
    "from": re.compile(r"\bfrom (.+?)(?= taken\b| to \w| \((?:top|bottom|low|high)|$)"),
    "taken": re.compile(r"\b((?:(?:short|long) )?(?:left|right).footed|(?<=taken )(?:short|long)|headed)\b"),
    "to": re.compile(r"\bto (short|far post|near post|centre)\b"),
    "type": re.compile(
        r"^((?:out|in)swinging|attacking|defending)\b|^(?:saved? |assist )?\(([^()]+)\)", re.I
    ),
    "place": re.compile(r"\(([^()]+) of goal\)"),
    "foot": re.compile(r"\b(left|right).footed|\b([Hh]ead)e[dr]\b"),
}
_ON = re.compile(rf"^ on ({NAME}) \(")
_FOR = re.compile(r"\bfor (?:an? )?(.+)|\((.+)\)")
_RESULTS = {
    "woodwork": re.compile(r"woodwork|hits? (?:the )?(?:\w+ )?(?:post|bar|crossbar)"),
    "off_target": re.compile(r"over the bar|missed|wide"),
}


def read_paragraph(paragraph: str) -> tuple[list[Mention], list[str]]:
    """Return the events that a paragraph mentions, and its sentences that were not understood."""
    mentions: list[Mention] = []
    unknown = []
    score = scorer = None
    for sentence in _SENTENCE_END.split(paragraph):
        bare = sentence.rstrip(".!")
        if told := _read_sentence(bare):
            mentions += told
        elif heading := _GOAL_HEADING.fullmatch(bare):
            scorer = heading
        elif stated := _SCORE.fullmatch(bare):
            score = Score.found_in(stated)
        elif not _HEADING.fullmatch(bare):
            unknown.append(sentence)
    goals = [mention for mention in mentions if mention.type == "goal"]
    if scorer and not goals:
        goals = [_headline_goal(scorer, mentions)]
        mentions += goals
    if goals:
        goals[-1].score = score
    elif score and not mentions:
        # Alone, "A 1-0 B" is too like any other remark to be trusted with the teams' names.
        return [Mention(COMMENTARY, paragraph)], []
    return mentions, unknown


def _headline_goal(heading: re.Match[str], mentions: list[Mention]) -> Mention:
    """Return the goal that only a heading names, as when the sentence describes a penalty or a free kick."""
    team = next((mention.team for mention in mentions if mention.player == heading["player"]), None)
    return Mention("goal", f"{heading[0]}.", team, heading["player"])


def _read_sentence(sentence: str) -> list[Mention]:
    for pattern in _SUBSTITUTIONS:
        if match := pattern.fullmatch(sentence):
            details = {slot: match[slot] for slot in ("off", "reason") if match[slot]}
            return [Mention("substitution", f"{sentence}.", match["team"], match["player"], details)]
    mentions: list[Mention] = []
    for clause in sentence.split(", "):
        if mention := _read_clause(clause):
            if mentions:
                _set_outcome(mentions[-1], mention.type)
            mentions.append(mention)
        elif mentions:
            _conclude(mentions[-1], clause)
        else:
            return []
    return [event for mention in mentions for event in _with_penalty(mention)]


def _read_clause(clause: str) -> Mention | None:
    match = _DONE_TO.fullmatch(clause) or _DONE_BY.fullmatch(clause)
    kind = match and next((kind for kind, words in _CLASSES.items() if words.search(match["action"])), None)
    if not match or not kind:
        return None
    action, rest = match["action"], match["rest"]
    details = details_in(rest, _SLOTS) | details_in(action, _SLOTS)
    details = {slot: value.lower() for slot, value in details.items()}
    text = f"Save {clause}." if clause.startswith("(") else f"{clause[0].upper()}{clause[1:]}."
    mention = Mention(kind, text, match["team"], match["player"] or None, details)
    if victim := _ON.search(rest):
        details["on"] = victim[1]
    if kind in ("booking", "sending_off") and (offence := _FOR.search(rest)):
        reason = offence[1] or offence[2]
        mention.details = {"reason": reason, "booked_for" if kind == "booking" else "dismissed_for": reason}
        if kind == "sending_off" and reason.startswith("second"):
            mention.details["variant"] = "second_booking"
    if kind == "free_kick" and (form := re.match("(?:in)?direct", action.lower())):
        details["variant"] = form[0]
    if action.lower().startswith("own goal"):
        mention.team, mention.against = None, match["team"]
        details["own_goal"] = "yes"
    return mention


def _set_outcome(attempt: Mention, reply: str) -> None:
    """Set an attempt's outcome from a save or a block in the same sentence."""
    if attempt.type in ("shot", "header") and reply in ("save", "block"):
        variant, outcome = ("on_target", "saved") if reply == "save" else ("blocked", "blocked")
        attempt.details |= {"variant": variant, "outcome": outcome}
    elif attempt.type == "penalty" and reply == "save":
        attempt.details |= {"variant": "saved", "outcome": "saved"}


def _conclude(mention: Mention, clause: str) -> None:
    result = clause.removeprefix("resulting in ")
    mention.text = f"{mention.text[:-1]}, {clause}."
    mention.details |= {"resulting_in": result, "outcome": result}
    variant = next((variant for variant, words in _RESULTS.items() if words.search(result)), None)
    if variant and mention.type in ("shot", "header", "penalty"):
        mention.details["variant"] = "missed" if mention.type == "penalty" else variant


def _with_penalty(mention: Mention) -> list[Mention]:
    """Return both a penalty and a goal for a scored penalty, whichever the sentence calls it."""
    taker = f"{mention.player} ({mention.team})"
    if mention.type == "goal" and re.search(
        r"\bpenalty\b(?! area| box)|\(pen\)", mention.text, re.IGNORECASE
    ):
        details = mention.details | {"outcome": "scored"}
        return [
            Mention("penalty", f"Penalty taken by {taker}.", mention.team, mention.player, details),
            mention,
        ]
    if mention.type in ("penalty", "free_kick") and re.search(
        r"(?:\bscored|, (?:resulting in )?goal)\.$", mention.text
    ):
        return [
            mention,
            Mention("goal", f"Goal by {taker}.", mention.team, mention.player, dict(mention.details)),
        ]
    return [mention]
