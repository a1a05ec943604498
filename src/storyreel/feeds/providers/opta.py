"""Opta's F24 and F7, and their successors, Stats Perform's MA3 and MA1."""

from dataclasses import replace
from typing import Any

from storyreel.feeds.fixture import date_in
from storyreel.feeds.providers.action import Action, Match
from storyreel.feeds.providers.loading import File, translated
from storyreel.feeds.providers.translate import Translator, set_result
from storyreel.feeds.structured import parse_json

# Event types, and then qualifiers.
_FOUL, _POST, _GOAL, _DELETED_AFTER_REVIEW = 4, 14, 16, 84
_DISALLOWED, _HANDBALL, _TYPE_BEFORE_REVIEW = 8, 10, 436


def load_opta(events: File, lineup: File) -> Match:
    """Return the match in an F24 file and an F7 file."""
    from kloppy import opta

    root = lineup.xml()
    known_as = {
        player.get("uID", "").removeprefix("p"): player.findtext("PersonName/Known", "")
        for player in root.iter("Player")
    }
    dataset = opta.load(lineup.checked(), events.checked())
    match = translated(dataset, _correct, Translator(dataset, known_as))
    day = root.findtext(".//MatchInfo/Date", "")
    return replace(match, played_on=match.played_on or date_in(f"{day[:4]}-{day[4:6]}-{day[6:8]}"))


def load_stats_perform(events: File, lineup: File) -> Match:
    """Return the match in an MA3 file and an MA1 file, each of them JSON or XML."""
    from kloppy import statsperform

    dataset = statsperform.load_event(lineup.checked(), events.checked())
    if lineup.is_xml:
        root = lineup.xml()
        players = [player.attrib for player in root.iterfind(".//{*}player")]
        total, info = (root.find(f".//{{*}}{path}") for path in ("scores/{*}total", "matchInfo"))
        score = None if total is None else (int(total.attrib["home"]), int(total.attrib["away"]))
        day = "" if info is None else info.get("date", "")
    else:
        teams = parse_json(lineup.text, lineup.path)["liveData"]["lineUp"]
        players, score, day = [player for team in teams for player in team["player"]], None, ""
    known_as = {player.get("playerId", ""): player.get("knownName", "") for player in players}
    match = translated(dataset, _correct, Translator(dataset, known_as))
    return replace(match, score=match.score or score, played_on=match.played_on or date_in(day))


def _correct(action: Action, raw: Any, translator: Translator) -> None:
    ruled_out = raw.type_id == _GOAL and _DISALLOWED in raw.qualifiers
    reviewed = raw.type_id == _DELETED_AFTER_REVIEW and raw.qualifiers.get(_TYPE_BEFORE_REVIEW) == str(_GOAL)
    if ruled_out or reviewed:
        action.type, action.details = "disallowed_goal", {"reason": "review"} if reviewed else {}
    elif raw.type_id == _POST:
        set_result(action, "POST")
    elif action.type == "foul" and _HANDBALL in raw.qualifiers:
        action.type = "handball"
    elif raw.type_id == _FOUL and not action.type:
        action.type = "fouled"
