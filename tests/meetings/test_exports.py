"""Transcripts whose turns have a start and no end, as meeting apps export them."""

import zipfile

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from storyreel.core.errors import StoryreelError
from storyreel.feeds import read_feed
from storyreel.feeds.transcripts import looks_like_transcript

TURNS = [
    (3, "Ana Lane", "Shall we buy a second hive?"),
    (7, "Ben Ode", "Yes, if we can meet the farmer at 10:30"),
    (12, "Zoë Müller", "He told me this: the field is free."),
    (75, "Ana Lane", "Good, that is decided."),
]


def written(form, zero=0):
    def times(at):
        hours, minutes, seconds = at // 3600 % 24, at // 60 % 60, at % 60
        return {"ms": f"{minutes}:{seconds:02}", "hms": f"{hours:02}:{minutes:02}:{seconds:02}"}

    return "".join(form.format(name=name, text=text, **times(zero + at)) for at, name, text in TURNS)


TEAMS = (
    "Bees-20200104_100000-Meeting Recording\n4 January 2020, 10:00\n1m 20s\nAna Lane started transcription\n"
    + written("\n{name}   {ms}\n{text}\n")
    + "Ana Lane stopped transcription\n"
)
FORMS = {
    "teams": TEAMS,
    "otter": "Bees\nSat, Jan 04, 2020 10:00AM • 1:20\nSPEAKERS\nAna Lane, Ben Ode\n\n"
    + written("{name}  {ms}  \n{text}\n\n")
    + "Transcribed by https://otter.ai\n",
    "one space": written("{name} {hms}\n{text}\n"),
    "brackets": written("{name} ({ms}):\n{text}\n\n"),
    "inline": written("{name} [{hms}]: {text}\n"),
    "time first": written("[{hms}] {name}: {text}\n"),
    "name above": written("{name}\n{hms}\n{text}\n"),
    "name below": written("{hms}\n{name}\n{text}\n"),
    "markdown": written("### {hms}\n\n**{name}:** {text}\n\n"),
}
MEET = """Bees - Transcript
Attendees
Ana Lane, ben ode
Transcript
This editable transcript was computer generated and might contain errors.
Ana Lane: Shall we buy
a second hive?
ben ode: Yes, I agree.
00:05:00
Ana Lane: Good, that is decided.
Meeting ended after 00:06:10
"""


def heard(timeline):
    return [(one.start, one.speaker, one.text) for one in timeline.speech]


def saved(folder, text, name="call.txt"):
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


@pytest.mark.parametrize("form", FORMS)
def test_every_layout_gives_the_same_turns(tmp_path, form):
    timeline = read_feed(saved(tmp_path, FORMS[form]))
    assert (heard(timeline), timeline.notes) == (TURNS, ())
    assert timeline.speech[0].end == 7
    assert 14 < timeline.speech[2].end < 17, "a turn does not last through the silence after it"


@pytest.mark.parametrize("zero", [10 * 3600, 24 * 3600 - 10])
def test_zoom_times_of_day_count_from_the_first_words(tmp_path, zero):
    timeline = read_feed(saved(tmp_path, written("[{name}] {hms}\n{text}\n\n", zero)))
    assert heard(timeline) == [(at - 3, name, text) for at, name, text in TURNS]
    assert "times of day" in timeline.notes[0]


def test_meet_spreads_its_turns_between_its_times_and_says_so(tmp_path):
    timeline = read_feed(saved(tmp_path, MEET))
    first, second, third = heard(timeline)
    assert (first, third) == ((0, "Ana Lane", TURNS[0][2]), (300, "Ana Lane", TURNS[3][2]))
    assert 0 < second[0] < 300 and second[1:] == ("ben ode", "Yes, I agree.")
    assert "estimates" in timeline.notes[0]


@pytest.mark.parametrize("form", ["0:{:02}\n{}\n", "[00:{:02}.00] {}\n"])
def test_close_lines_without_names_are_talk(tmp_path, form):
    text = "".join(form.format(3 * n, f"This is what we heard in week {n}.") for n in range(5))
    assert [one.start for one in read_feed(saved(tmp_path, text)).speech] == [0, 3, 6, 9, 12]


@pytest.mark.parametrize(
    "text",
    [
        "0:00 Intro\n1:12 Kick off\n12:34 Goal Rovers 1-0\n20:05 Great stop by Kim\n",
        "12:30 Rovers: goal by Sam\n14:00 Albion: corner\n20:00 Rovers: shot, just wide\n",
        "Goal 12:30\nWhat a hit from Sam\n\nCorner 14:00\nCleared\n",
        "12:30\nGoal: Sam\n14:00\nFoul: Kim\n",
        "80:00\nThe game drifts on.\n40:00\nIt is raining now.\n10:00\nA quiet start.\n",
        "Goal Sam 12:30\nCorner 14:00\n",
        "0:00 Welcome\n4:10 The budget for next year\n19:00 Questions\n",
    ],
)
def test_a_log_or_a_list_of_chapters_is_not_talk(tmp_path, text):
    assert not looks_like_transcript(saved(tmp_path, text))


@given(
    st.sampled_from([*FORMS.values(), MEET]),
    st.integers(0, 300),
    st.integers(0, 30),
    st.text("0:9 \n[]A", max_size=6),
)
def test_damage_gives_turns_or_a_message(tmp_path_factory, text, at, lost, junk):
    path = saved(tmp_path_factory.getbasetemp(), text[:at] + junk + text[at + lost :])
    try:
        speech = read_feed(path).speech
    except StoryreelError as error:
        assert path.name in str(error)
    else:
        assert all(0 <= one.start < one.end for one in speech)


def document(folder, paragraphs=(), rows=()):
    made = docx.Document()
    for paragraph in paragraphs:
        made.add_paragraph(paragraph)
    for row in rows:
        for cell, text in zip(made.add_table(1, len(row)).rows[0].cells, row, strict=True):
            cell.text = text
    made.save(folder / "call.docx")
    return folder / "call.docx"


def test_a_word_document_is_read_from_paragraphs_or_a_table(tmp_path):
    assert heard(read_feed(document(tmp_path, TEAMS.split("\n\n")))) == TURNS
    rows = [line.split("|") for line in written("{ms}|{name}|{text}\n").splitlines()]
    assert heard(read_feed(document(tmp_path, rows=rows))) == TURNS


def test_a_document_that_cannot_be_used_names_the_cause(tmp_path):
    with pytest.raises(StoryreelError, match="no timed speech"):
        read_feed(path := document(tmp_path, ["Ana: hello"]))
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/filler.xml", bytes(65 * 2**20))
    with pytest.raises(StoryreelError, match="limit of 64 MB once unpacked"):
        read_feed(path)
    with pytest.raises(StoryreelError, match="not a Word document"):
        read_feed(saved(tmp_path, "plain text", "call.docx"))
