"""Sportec's events and match information, as the German leagues publish them."""

from datetime import datetime, timedelta
from typing import Any
from xml.etree.ElementTree import Element, tostring

from storyreel.feeds.providers.action import Action, Match
from storyreel.feeds.providers.loading import File, translated
from storyreel.feeds.providers.translate import Translator

_ON_THE_WAY_OFF = timedelta(minutes=2)
"""What happens later than this after the whistle belongs to the start of the next period."""
_DUELS = {"dribbledAround": ("dribble", "complete"), "ballClaimed": ("tackle", "won")}


def load(events: File, lineup: File) -> Match:
    """Return the match in the two files."""
    from kloppy import sportec

    root = events.xml()
    root[:] = _in_order([row for row in root.iterfind("Event") if row.find("Delete") is None])
    # kloppy hands on a row's attributes, but not the names of its elements.
    for cross in root.iter("Cross"):
        cross.set("Cross", "true")
    for duel in root.iter("TacklingGame"):
        if duel.get("Winner") and duel.get("WinnerTeam"):
            duel.attrib |= {"Team": duel.attrib["WinnerTeam"], "Player": duel.attrib["Winner"]}
    dataset = sportec.load_event(tostring(root), lineup.checked())
    return translated(dataset, _correct, Translator(dataset, {}))


def _in_order(rows: list[Element]) -> list[Element]:
    """Sort the rows by time. Late entries stand at the end of the file, and kloppy gives periods by place."""

    def time(row: Element) -> datetime:
        return datetime.fromisoformat(row.attrib["EventTime"])

    def starts_period(row: Element) -> bool:
        return row.find("KickOff[@GameSection]") is not None

    ordered: list[Element] = []
    interval: list[Element] = []
    whistle = None
    for row in sorted(rows, key=lambda row: (time(row), not starts_period(row))):
        if starts_period(row):
            for waiting in interval:
                waiting.set("EventTime", row.attrib["EventTime"])
            ordered += [row, *interval]
            interval, whistle = [], None
        elif whistle and time(row) > whistle + _ON_THE_WAY_OFF:
            interval.append(row)
        else:
            ordered.append(row)
            whistle = time(row) if row.find("FinalWhistle") is not None else whistle
    return ordered + interval


def _correct(action: Action, raw: Any, translator: Translator) -> None:
    def named(key: str) -> str:
        return translator.players.get(raw.get(key), "")

    if action.type in ("shot", "goal") and "own_goal" not in action.details:
        action.expected_goals = float(raw["xG"]) if "xG" in raw else None
        action.details["assisted_by"] = named("Assist" if action.type == "goal" else "AssistShotAtGoal")
        action.details["saved_by"] = named("GoalKeeper") if action.details.get("outcome") == "saved" else ""
    elif action.type == "foul" and raw.get("FoulType") == "handBall":
        action.type = "handball"
    elif action.type == "foul":
        action.details["on"] = named("Fouled")
    elif "Cross" in raw:
        action.type = "cross" if action.type == "pass" else action.type
        action.details["type"] = "cross"
    elif raw.get("WinnerResult") in _DUELS and raw.get("Type") == "ground":
        action.type, action.details["outcome"] = _DUELS[raw["WinnerResult"]]
