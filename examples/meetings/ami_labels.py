"""AMI's dialogue acts, links and topics, as Dolbear's classes on the sentences that storyreel reads."""

from storyreel.core.speech import Speech
from storyreel.detectors.dialogue.acts import Labelled
from storyreel.feeds.transcripts.sentences import sentences

FILLERS = {"bck", "stl", "fra", "und", "oth", "el.und", "unlab"}
EDGE_ACTS = 3
"""How many acts at each end of a meeting open and close it, beside its greetings and thanks."""


def labelled(acts: list[dict], cues: list[dict]) -> list[Labelled]:
    """`cues` are the acts themselves, or their turns."""
    said = sentences(Speech(cue["start"], cue["end"], cue["speaker"], cue["text"]) for cue in cues)
    said = [sentence for sentence in said if sentence.end > sentence.start]
    classes = _classes(acts)
    members = _members(said, acts)
    last_sentence = {act["id"]: index for index, inside in enumerate(members) for act in inside}
    rows = []
    topic = None
    for index, (sentence, inside) in enumerate(zip(said, members, strict=True)):
        telling = [act for act in inside if classes[act["id"]] != "filler"]
        main = max(telling or inside, key=lambda act: _weight(act, classes[act["id"]]), default=None)
        label = classes[main["id"]] if main else "filler"
        targets = [
            last_sentence.get(link["id"], index) for act in inside for link in act.get("responds_to", ())
        ]
        opens = bool(telling) and len(sentence.text.split()) > 3 and main.get("topic_id", topic) != topic
        if opens:
            opens, topic = topic is not None, main["topic_id"]
        if opens and label not in ("decision", "action", "meeting_opening"):
            label = "agenda_item"
        rows.append(Labelled(sentence, label, max((at for at in targets if at < index), default=None), opens))
    return rows


def _members(said: list[Speech], acts: list[dict]) -> list[list[dict]]:
    by_speaker: dict[str, list[dict]] = {}
    for act in acts:
        by_speaker.setdefault(act["speaker"], []).append(act)
    return [
        [a for a in by_speaker[s.speaker] if a["start"] < s.end - 0.002 and s.start + 0.002 < a["end"]]
        for s in said
    ]


def _weight(act: dict, label: str) -> float:
    """Any act that is more than information names its sentence."""
    return act["end"] - act["start"] + {"information": 0, "decision": 200, "action": 200}.get(label, 100)


def _classes(acts: list[dict]) -> dict[int, str]:
    by_id = {act["id"]: act for act in acts}
    classes = {act["id"]: _class(act, by_id) for act in acts}
    plain = [act for act in acts if classes[act["id"]] in ("information", "proposal")]
    for topic, edge in (("opening", plain[:EDGE_ACTS]), ("closing", plain[-EDGE_ACTS:])):
        for act in plain:
            if act.get("topic") == topic and (act["act"] == "be.pos" or act in edge):
                classes[act["id"]] = f"meeting_{topic}"
    return classes


def _class(act: dict, by_id: dict[int, dict]) -> str:
    sections = act.get("abstract_sections", ())
    links = [link for link in act.get("responds_to", ()) if link["id"] in by_id]
    if act["act"] in FILLERS:
        return "filler"
    if act["act"].startswith("el."):
        return "question"
    if "decisions" in sections or "actions" in sections:
        return "decision" if "decisions" in sections else "action"
    if any(by_id[link["id"]]["act"].startswith("el.") for link in links):
        return "answer"
    if any(link["type"] in ("NEG", "PART") for link in links):
        return "oppose"
    if act["act"] in ("sug", "off"):
        return "proposal"
    if act["act"] == "ass" and any(link["type"] == "POS" for link in links):
        return "support"
    return "information"
