"""Damaged files give a sound result or one clear line, and never anything else."""

import gzip
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.tickers import MATCH

from storyreel.core.errors import StoryreelError
from storyreel.cuts.cut_table import read_cut
from storyreel.feeds import read_feed
from storyreel.storage.profile_file import read_profile, read_profiles

SAMPLES = {
    "ticker.txt": MATCH,
    "paragraphs.txt": "88:06 Goal - Ann Lee. Rovers 1-0 Town. Goal by Ann Lee (Rovers) headed from penalty.\n"
    "45:00 (1:10) Shot by Jo Ng (Town) left-footed, save by Kim Hale (Rovers). Jo Ng (Town) booked.\n",
    "events.csv": "period,time,type,team,end,confidence\n1,45+2',Goal,Rovers,,1\n2,1:23.5,Foul,Town,90,0.5\n",
    "notes.txt": "Oak v Elm\n1st half\n1. 12:30 - 12:50 goal Sam (assist Al) 1-0\n"
    "HT 1-0\n3m20s they score\nWon 2-1",
    "blog.txt": "Oak 2-1 Elm\nOak: Lee 12', 90+2' (pen)\n8pm\nGOAL! Oak 1-1 Elm (Cole 55)\n57 min: no goal",
    "sheet.csv": "Oak v Elm\nMin,Sec,Extra,What,Who,Result,Home,Away\n"
    "12,30,,Shot,Al,Goal,1,0\nHT\n50,1,,Save,Bo,,1,0",
    "mangled.csv": "Half;When;What;Side\n1;12:30:00;Goal;Us\n2;01/01/1900 02:05:00;Goal against;Them\n",
    "tags.xml": "<file><ALL_INSTANCES><instance><start>1</start><end>9</end><code>Rovers Goal</code>"
    "<label><text>Shot</text></label></instance></ALL_INSTANCES></file>",
    "cut.csv": "period,start,end\n1,5,9.5\n2,1:00,1:10\n",
    "fan.toml": 'name = "Al"\nlength = "3m"\nplayers = ["Lee"]\nfeedback = [{kept = true}]\n',
    "fans.csv": "name,length,players\nAl,3m,Lee;Cole\n",
}
DEBRIS = [
    "",
    "\n",
    '"',
    ",",
    ";",
    ".",
    "(",
    ")",
    "'",
    "+",
    "-",
    ":",
    " ",
    "nan",
    "9" * 30,
    "²",
    "٣",
    "\ufeff",
    "<",
    "[",
]
EDITS = st.lists(
    st.tuples(st.integers(0, 2000), st.integers(0, 40), st.sampled_from(DEBRIS)), min_size=1, max_size=6
)


def read_any(path):
    if path.name == "cut.csv":
        assert all(span.seconds > 0 for span in read_cut(path).spans)
    elif path.name == "fan.toml":
        assert (read_profile(path).length or 1) > 0
    elif path.name == "fans.csv":
        assert all((entry.load().length or 1) > 0 for entry in read_profiles(path))
    else:
        timeline = read_feed(path)
        events = timeline.events
        assert (events or timeline.speech) and all(
            math.isfinite(event.latest) and event.period >= 1 for event in events
        )


@pytest.mark.parametrize("name", SAMPLES)
@given(edits=EDITS)
def test_damage(tmp_path_factory, name, edits):
    text = SAMPLES[name]
    for place, removed, added in edits:
        place %= len(text) + 1
        text = text[:place] + added + text[place + removed :]
    path = tmp_path_factory.getbasetemp() / name
    path.write_text(text, encoding="utf-8")
    try:
        read_any(path)
    except StoryreelError as error:
        assert name in str(error) and "\n" not in str(error)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("noise.csv", bytes(range(256)), "not text"),
        ("deep.json", b'{"a":' * 100_000, "not valid JSON"),
        ("cut.json.gz", gzip.compress(b"[]" * 999)[:20], "cannot be unpacked"),
        ("bomb.json.gz", gzip.compress(b" " * 2**21), "over the limit"),
        ("book.txt", b"word\n" * 60_000, "limit of 20,000 lines"),
        ("line.txt", b"5' Look! " + b"A 1, (" * 100_000, "no events"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_wrong_and_huge_files(tmp_path, monkeypatch, name, content, cause):
    monkeypatch.setattr("storyreel.feeds.structured.LARGEST_TEXT", 2**20)
    (tmp_path / name).write_bytes(content)
    with pytest.raises(StoryreelError, match=cause):
        read_feed(tmp_path / name)
