"""The sentences of today's ESPN and BBC tickers, which Opta writes from templates."""

import re
from collections.abc import Callable

from storyreel.core.event import COMMENTARY
from storyreel.feeds.ticker.mention import NAME, WHO, Mention, Score, details_in

SHOOT_OUT = 5
_PERIODS = {
    "first half": 1,
    "second half": 2,
    "first half extra time": 3,
    "second half extra time": 4,
    "penalty shootout": SHOOT_OUT,
}
_SCORE = (
    rf"(?P<home>{NAME}) (?P<home_goals>\d\d?)(?: ?\((?P<home_kicks>\d\d?)\))?, "
    rf"(?P<away>{NAME}) (?P<away_goals>\d\d?)(?: ?\((?P<away_kicks>\d\d?)\))?(?:\.|$)"
)
_WHOLE = r"(?<!\bSt)(?<!\b\d)"
"""The next full stop is not that of St. Pauli or 1. FC Köln."""
_NOT_A_HEADLINE = r"(?!.*(?:\d ?[-–:] ?\d|\bown\b(?! half)))(?=.*(?:footed|header|attempt|converts))"
"""Without Opta's score, `Goal! Rovers 1-0 Town (Lee)` would make Lee a team."""
_REASON = r"(?: for (?:an? )?(?P<reason>[^.]+))?"
_SHOT_SLOTS = {
    "taken": re.compile(r"\b(left.footed|right.footed|header)\b"),
    "from": re.compile(
        r"\bfrom (?:the )?(?!a (?:direct )?free kick)(.+?)"
        r"(?= is | misses | to the | following | from a |\.|$)"
    ),
    "place": re.compile(r"\b(?:to|saved in) the ((?:top|bottom|high|centre)\b.*?(?:corner|goal))"),
    "outcome": re.compile(
        r"\b(saved|blocked|too high|high and wide to the \w+"
        r"|misses (?:to )?the [\w ]+?(?= following| from|\.|$)"
        r"|hits the (?:\w+ post|bar))"
    ),
    "following": re.compile(r"\bfollowing an? ([^.]+)|\bfrom a (?:direct )?(free kick)"),
}
_ASSIST = re.compile(
    r"Assisted by (?P<player>.{1,60}?)(?: with an? (?P<type>[a-z ]+?))?(?: following [^.]+)?\.?$"
)
_REVIEWED = re.compile(r" ?Goal (?:awarded|confirmed) following VAR Review\.?", re.IGNORECASE)
_KEEPER = re.compile(rf"\bsaved\b[^.]*? by {WHO}")
_FEET = {"l": "left", "r": "right", "h": "head"}
_ATTEMPTS = {"saved": "on_target", "missed": "off_target", "blocked": "blocked"}

Reader = Callable[[re.Match[str]], list[Mention]]


def read_line(line: str) -> list[Mention]:
    """Return the events that a line mentions, or none if it follows no known template."""
    for pattern, reader in _TEMPLATES:
        if match := pattern.fullmatch(line):
            return reader(match)
    return []


def _mention(kind: str, match: re.Match[str], **details: str) -> Mention:
    """The pattern's named groups give the people, the score and the details."""
    parts = {name: part.strip() for name, part in match.groupdict().items() if part}
    details |= {slot: parts[slot] for slot in ("on", "off", "from", "conceded_by") if slot in parts}
    if "reason" in parts:
        details["reason"] = parts["reason"].lower()
    return Mention(
        kind,
        match[0],
        parts.get("team"),
        parts.get("player"),
        details,
        parts.get("against"),
        Score.found_in(match),
    )


def _plain(kind: str, **details: str) -> Reader:
    return lambda match: [_mention(kind, match, **details)]


def _card(kind: str, slot: str, **details: str) -> Reader:
    return lambda match: [
        _mention(kind, match, **details, **({slot: match["reason"]} if match["reason"] else {}))
    ]


def _strike(kind: str, match: re.Match[str], **details: str) -> Mention:
    """A goal, a shot or a penalty, with how and from where it was struck."""
    how = _REVIEWED.sub("", match["how"])
    strike = _mention(kind, match, **details_in(how, _SHOT_SLOTS), **details)
    if taken := strike.details.get("taken"):
        strike.details |= {"taken": taken.replace(" ", "-"), "foot": _FEET[taken[0]]}
    if assist := _ASSIST.search(how):
        strike.details["assisted_by"] = assist["player"]
    return strike


def _goal(match: re.Match[str]) -> list[Mention]:
    goal = _strike("goal", match)
    if "converts the penalty" in match["how"]:
        goal.details["from"] = "penalty spot"
        kick = Mention("penalty", f"Penalty taken by {goal.player} ({goal.team}).", goal.team, goal.player)
        kick.details = goal.details | {"outcome": "scored"}
        return [kick, goal]
    assist = _ASSIST.search(_REVIEWED.sub("", match["how"]))
    if not assist:
        return [goal]
    goal.text = goal.text.replace(assist[0], "").strip()
    details = {"type": assist["type"] or "pass"}
    return [goal, Mention("assist", assist[0], goal.team, assist["player"], details)]


def _with_save(strike: Mention) -> list[Mention]:
    if strike.details.get("outcome") != "saved":
        return [strike]
    keeper = _KEEPER.search(strike.text)
    name = keeper["player"] if keeper else None
    save = Mention("save", f"Saved by {name or 'the goalkeeper'}.", player=name, against=strike.team)
    return [strike, save]


def _attempt(match: re.Match[str]) -> list[Mention]:
    result = (match["result"] or "").lower()
    shot = _strike("shot", match, variant="woodwork" if "hits the" in match["how"] else _ATTEMPTS[result])
    shot.details.setdefault("outcome", result)
    return _with_save(shot)


def _failed_penalty(match: re.Match[str]) -> list[Mention]:
    result = match["result"].lower()
    kick = _strike("penalty", match, variant=result)
    kick.details.setdefault("outcome", result)
    return _with_save(kick)


def _penalty_conceded(match: re.Match[str]) -> list[Mention]:
    kind = "handball" if re.search("hand ?ball", match["how"]) else "foul"
    return [_mention(kind, match, resulting_in="penalty")]


def _review(match: re.Match[str]) -> list[Mention]:
    review = _mention("var", match, outcome=match["outcome"].lower())
    subject = match["subject"].strip(" .:")
    dashed = (
        rf"(?P<home>{NAME}) (?P<home_goals>\d\d?)-(?P<away_goals>\d\d?) (?P<away>{NAME})(?: \((?P<by>.+)\))?"
    )
    if stated := re.fullmatch(dashed, subject):
        review.score, review.player = Score.found_in(stated), stated["by"]
    elif who := re.fullmatch(WHO, subject):
        review.player, review.team = who["player"] or None, who["team"]
    elif "penalty" in review.details["outcome"]:
        review.team = subject or None
    return [review]


def _period(match: re.Match[str]) -> list[Mention]:
    period, begins = _PERIODS[match["period"].lower().replace("-", "")], match["verb"].lower() == "begins"
    mention = _mention("kick_off" if begins else "period_end", match)
    mention.opens, mention.closes = (period, None) if begins else (None, period)
    return [mention]


_TEMPLATES: list[tuple[re.Pattern[str], Reader]] = [
    (re.compile(pattern + r"\.?", re.IGNORECASE), reader)
    for pattern, reader in [
        (rf"Foul by {WHO}", _plain("foul")),
        (rf"Corner, (?P<team>{NAME})(?:\. Conceded by (?P<conceded_by>{NAME}))?", _plain("corner")),
        (rf"Attempt (?P<result>saved|missed|blocked)[.!] {WHO}(?P<how>.*)", _attempt),
        (
            rf"Substitution, (?P<team>.{{1,60}}?){_WHOLE}\. (?P<player>{NAME}) replaces (?P<off>{NAME})"
            r"(?: because of an? (?P<reason>[^.]+))?",
            _plain("substitution"),
        ),
        (rf"Goal! ?(?:{_SCORE} |{_NOT_A_HEADLINE}){WHO}(?P<how>.*)", _goal),
        (rf"Goal! ?{_SCORE}.*", _plain("goal")),
        (
            rf"(?:Goal! ?)?Own Goal by (?P<player>[^(),]{{1,60}}), (?P<against>{NAME}){_WHOLE}"
            rf"(?:\. {_SCORE}.*)?",
            _plain("goal", own_goal="yes"),
        ),
        (rf"GOAL OVERTURNED BY VAR: (?:{WHO} scores )?.*", _plain("disallowed_goal")),
        (
            r"VAR Decision: (?P<outcome>(?:No )?(?:Goal|Penalty|Red Card|Card \w+)\b|[^.]*)(?P<subject>.*)",
            _review,
        ),
        (
            rf"Offside, (?P<team>{NAME}){_WHOLE}\. (?:{NAME} tries a [a-z ]+, but )?"
            rf"(?:(?P<player>{NAME}) )?is caught offside",
            _plain("offside"),
        ),
        (rf"Hand ?ball by {WHO}", _plain("handball")),
        (rf"(?P<reason>Dangerous play|Foul throw|Obstruction) by {WHO}", _plain("foul")),
        (rf"Penalty conceded by {WHO}(?P<how>.*)", _penalty_conceded),
        (
            rf"Penalty (?P<result>saved|missed)[.!] (?:Still {_SCORE} )?(?:Bad penalty by )?{WHO}(?P<how>.*)",
            _failed_penalty,
        ),
        (
            rf"Penalty,? (?P<against>{NAME}){_WHOLE}\. (?P<on>{NAME}) draws a foul in the penalty area",
            _plain("foul", resulting_in="penalty"),
        ),
        (
            rf"Second yellow card to {WHO}{_REASON}",
            _card("sending_off", "dismissed_for", variant="second_booking"),
        ),
        (
            r"(?P<period>(?:First|Second) Half(?: Extra Time)?|Penalty Shoot-?out) (?P<verb>begins|ends)"
            rf"(?:,? {_SCORE})?",
            _period,
        ),
        (rf"Match ends(?:, {_SCORE})?", _plain(COMMENTARY)),
        (rf"Delay in match(?: because of an (?P<reason>injury))? ?{WHO}", _plain("delay")),
        (rf"Delay in match {WHO} because of an (?P<reason>injury)", _plain("delay")),
        (r"Delay in match(?: (?:for|because of) an? (?P<reason>[^.]+))?", _plain("delay")),
        (r"(?:Delay over\.|Lineups are announced|Fourth official has announced) .*", _plain(COMMENTARY)),
        (rf"{WHO} wins a free kick(?: (?:in|on) the (?P<from>[^.]+))?", _plain("free_kick")),
        (rf"{WHO} is shown the yellow card{_REASON}", _card("booking", "booked_for")),
        (rf"{WHO} is shown the red card{_REASON}", _card("sending_off", "dismissed_for")),
        (rf"(?P<result>){WHO}(?P<how> hits the (?:bar|(?:\w+ )?post)\b.*)", _attempt),
        (rf"{WHO} has gone down, but the referee deems it (?P<reason>simulation)", _plain("foul")),
        (
            rf"(?P<player>{NAME})(?: \({NAME}\))? went off injured after (?P<team>{NAME}) had used all subs",
            _plain("delay", reason="injury"),
        ),
    ]
]
