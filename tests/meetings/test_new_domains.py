import random
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from support.command import storyreel as command

import storyreel
from storyreel.core.errors import StoryreelError
from storyreel.core.event import Event
from storyreel.core.ontology import Domain, EventClass
from storyreel.core.timeline import Timeline
from storyreel.domains import load_domain
from storyreel.ranking.chain import Chain
from storyreel.ranking.likeness import Likeness
from storyreel.ranking.mapping import translate, with_mapping

EXAMPLES = Path(__file__).parents[2] / "examples"
HOCKEY = EXAMPLES / "ice_hockey" / "ice_hockey.toml"
SOCCER = load_domain("soccer")


def table(path, kinds):
    path.write_text("time,type\n" + "".join(f"{30 + 40 * n},{kind}\n" for n, kind in enumerate(kinds)))
    return path


def types(plan):
    return [event.type for clip in plan.clips for event in clip.events]


def timeline(domain, *kinds):
    return Timeline.of(domain, [Event(kind, 10.0 * n) for n, kind in enumerate(kinds)])


def test_table_7_1_maps_all_ten_classes():
    meeting = load_domain("meeting")
    source = timeline(meeting, *meeting.mapping)
    seen = translate(source, SOCCER)
    assert [event.type for event in seen.events] == (
        ["goal", "goal", "stoppage", "foul", "booking", "goal", "shot", "assist", "save", "block"]
    )
    assert [(e.id, e.time) for e in seen.events] == [(e.id, e.time) for e in source.events]


def test_an_unmapped_class_follows_its_parent_or_keeps_its_name():
    classes = {"throw": EventClass(), "lob": EventClass(parent="throw"), "corner": EventClass()}
    domain = with_mapping(
        Domain("polo", classes), {"maps_to": "soccer", "mapping": {"Throw": "Shots on target"}}
    )
    lob, corner = translate(timeline(domain, "lob", "corner"), SOCCER).events
    assert (lob.type, lob.details, corner.type) == ("shot", {"variant": "on_target"}, "corner")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"mapping": {"decision": "goal"}}, "needs maps_to"),
        ({"maps_to": "soccer", "mapping": {"decision": 3}}, "mapping.decision"),
        ({"maps_to": "soccer", "mapping": {"decision": "gaol"}}, "'gaol', which soccer lacks"),
        ({"maps_to": "soccer", "mapping": {"decison": "goal"}}, "names 'decison'"),
    ],
)
def test_a_wrong_mapping_is_named(data, message):
    with pytest.raises(StoryreelError, match=message):
        translate(timeline(with_mapping(load_domain("meeting"), data), "decision"), SOCCER)


def test_a_renamed_chain_is_mapped_back():
    dice = random.Random(0)
    pairs = {a: {b: dice.randint(0, 30) ** 2 + 1 for b in "abcdef"} for a in "abcdef"}
    renamed = {a.upper(): {b.upper(): count for b, count in row.items()} for a, row in pairs.items()}
    proposal = Likeness(Chain(renamed), Chain(pairs)).propose({})
    assert proposal.mapping == {name.upper(): name for name in pairs}
    assert proposal.likeness > 0.99


def test_a_proposed_mapping_is_a_mapping_file(tmp_path):
    log = table(tmp_path / "log.csv", ["faceoff", "hit", "shot-on-goal", "stoppage", "faceoff", "goal"] * 3)
    command("propose-mapping", log, "--domain", HOCKEY, "-o", tmp_path / "map.toml")
    mapping = tomllib.loads((tmp_path / "map.toml").read_text())["mapping"]
    assert [name for name, image in mapping.items() if image == "goal"] == ["goal"]
    plan = storyreel.cut(events=log, length=40, domain=HOCKEY, mapping=tmp_path / "map.toml")
    assert types(plan) == ["goal"] * 3


def test_unknown_types_give_the_rare_ones_first_and_a_hint(tmp_path):
    kinds = [
        "race start",
        *["lap"] * 12,
        "crash",
        *["lap", "pit stop"] * 6,
        "overtake",
        "lap",
        "overtake",
        "race end",
    ]
    plan = storyreel.cut(events=table(tmp_path / "race.csv", kinds), length=36)
    assert types(plan) == ["crash", "overtake", "overtake"]
    assert "`domain`" in " ".join(plan.notes)


@pytest.mark.parametrize(("game", "goals"), [("2024021015", 4), ("2024030413", 7)])
@pytest.mark.parametrize("length", [90, 180])
def test_hockey_gives_every_goal_with_its_lead_up(data, tmp_path, game, goals, length):
    script = EXAMPLES / "ice_hockey" / "nhl_to_events.py"
    subprocess.run(
        [sys.executable, script, data / "ice-hockey" / f"{game}.json.gz", tmp_path / "e.csv"], check=True
    )
    plan = storyreel.cut(events=tmp_path / "e.csv", length=length, domain=HOCKEY)
    lead_ups = [e.time - clip.start for clip in plan.clips for e in clip.events if e.type == "goal"]
    assert len(lead_ups) == goals and min(lead_ups) >= 8


def test_groups_leave_no_reply_without_its_cause_in_the_thesis_experiment(data):
    ticker = data / "meetings" / "transcripts" / "board-meeting.txt"
    script = EXAMPLES / "board_meeting" / "experiment.py"
    printed = subprocess.run(
        [sys.executable, script, ticker], capture_output=True, text=True, check=True
    ).stdout
    orphans = {
        cells[1].strip(): cells[4].strip() for cells in (line.split("|") for line in printed.splitlines())
    }
    assert orphans["25 min, groups: here"] == orphans["10 min, groups: here"] == "0"
    assert int(orphans["10 min, single events: here"]) > 0


def test_a_newer_mapping_is_refused_by_name(tmp_path):
    (tmp_path / "mapping.toml").write_text("version = 2")
    (tmp_path / "log.csv").write_text("time,type\n5,goal\n")
    with pytest.raises(StoryreelError, match="version 2 is newer"):
        storyreel.cut(tmp_path / "log.csv", mapping=tmp_path / "mapping.toml")
