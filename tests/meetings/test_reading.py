import io
import json
import textwrap
import unicodedata
from pathlib import Path

import pytest
import webvtt
from hypothesis import given
from hypothesis import strategies as st
from support.meetings import clock, spoken, vtt

from storyreel.core.errors import StoryreelError
from storyreel.core.speech import Speech
from storyreel.feeds.transcripts import looks_like_transcript, read_sentences
from storyreel.feeds.transcripts.captions import read_captions
from storyreel.feeds.transcripts.sentences import LONGEST_SENTENCE, sentences
from storyreel.pipeline.evidence import read_timeline


def unpadded(seconds):
    whole, milliseconds = divmod(round(seconds * 1000), 1000)
    return f"{whole // 3600}:{whole // 60 % 60}:{whole % 60}.{milliseconds}"


SAID = spoken()
SRT = "\n".join(
    f"{n}\n{clock(s.start, ',')} --> {clock(s.end, ',')}\n{s.speaker}: {s.text}\n"
    for n, s in enumerate(SAID, 1)
)
FORMS = {
    "teams.vtt": vtt(SAID),
    "zoom.vtt": vtt(SAID, "{}: {}"),
    "mac.vtt": unicodedata.normalize("NFD", vtt(SAID, "{}: {}")).replace("Dev ", "Dev\xa0"),
    "renamed.txt": vtt(SAID),
    "unclosed.VTT": vtt(SAID, "<v.loud {}><i>{}"),
    "plain.srt": SRT,
    "whisperx.srt": "\n".join(
        f"{n}\n{clock(s.start, ',')} --> {clock(s.end, ',')}\n[{s.speaker}]: {s.text}\n"
        for n, s in enumerate(SAID)
    ),
    "meet.sbv": "\n".join(
        f"{clock(s.start)[1:]},{clock(s.end)[1:]}\n({s.speaker})\n{s.text}\n" for s in SAID
    ),
    "teams-old.txt": "".join(f"{clock(s.start)} --> {clock(s.end)}\n{s.speaker}\n{s.text}\n" for s in SAID),
    "unpadded.vtt": "WEBVTT\n\n"
    + "".join(f"{unpadded(s.start)} --> {unpadded(s.end)}\n<v {s.speaker}>{s.text}\n\n" for s in SAID),
    "double-spaced.srt": SRT.replace("\n", "\n\n"),
    "unspaced.srt": SRT.replace("\n\n", "\n"),
    "noted.vtt": vtt(SAID).replace("\n\n", "\n\nNOTE checked\nby Ana\n\n"),
    "printed.txt": "whisper_init: loading model\n\n"
    + "".join(f"[{clock(s.start)} --> {clock(s.end)}]   {s.speaker}: {s.text}\n" for s in SAID)
    + "\nwhisper_print_timings: total time = 3 ms\n",
    "coloured.txt": "".join(
        f"\x1b[1m[{clock(s.start)}\xa0--> {clock(s.end)}] {s.speaker}: {s.text}\x1b[0m\n" for s in SAID
    ),
    "faster.txt": "".join(f"[{s.start:.3f}s -> {s.end:.3f}s] {s.speaker}: {s.text}\n" for s in SAID),
    "whisper.tsv": "start\tend\ttext\tspeaker\n"
    + "".join(f"{round(s.start * 1000)}\t{round(s.end * 1000)}\t{s.text}\t{s.speaker}\n" for s in SAID),
    "chunks.json": json.dumps(
        {"chunks": [{"timestamp": [s.start, s.end], "text": s.text, "speaker": s.speaker} for s in SAID]}
    ),
    "service.json": json.dumps(
        {"segments": [{"type": "transcript.text.segment", **s._asdict()} for s in SAID]}
    ),
    "whisper.json": json.dumps({"segments": [s._asdict() for s in SAID]}),
    "cpp.json": json.dumps(
        {
            "transcription": [
                {
                    "offsets": {"from": round(s.start * 1000), "to": round(s.end * 1000)},
                    "text": s.text,
                    "speaker": s.speaker,
                }
                for s in SAID
            ]
        }
    ),
}
TICKER = """AgendaItem 01:00 “Bees”.

Proposal Ana 01:00 20 “Buy a hive. Information is scarce”. Oppose Ben 01:20 10.
Support Dev 01:30 15 "Yes, the

clover can feed two". Decision NemCon 101:45 5 “Buy a hive” Ana “Ask the farmer” Ben Dev.

Question Ben 102:00 5 “When?”. Answer Ana 102:05 5 “In May”.

MeetingClosing Ana 103:00.
"""


@pytest.fixture
def saved(tmp_path):
    def save(name, text, encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save


@pytest.mark.parametrize("name", FORMS)
def test_every_format_gives_the_same_sentences(saved, name):
    path = saved(name, FORMS[name])
    assert looks_like_transcript(path)
    assert read_sentences(path) == (SAID, [])


@pytest.mark.parametrize("name", ["teams.vtt", "plain.srt", "meet.sbv"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them(saved, name, encoding):
    assert read_sentences(saved(name, "\r\n" + FORMS[name].replace("\n", " \r\n"), encoding))[0] == SAID


def test_a_colon_in_speech_names_no_speaker(saved):
    lines = ["Here is the plan: we wait.", "It may rain.", "Remember: bring coats.", "That is all."]
    said = [Speech(5 * n, 5 * n + 3, None, line) for n, line in enumerate(lines)]
    assert read_sentences(saved("a.vtt", vtt(said, "{1}")))[0] == said


def test_a_name_holds_until_the_next(saved):
    lines = ["Ana: One.", "Two.", "Three.", "Ben: Four.", "Five.", "Six.", "Ana: Seven.", "Eight."]
    said = [Speech(5 * n, 5 * n + 3, None, line) for n, line in enumerate(lines)]
    speakers = [sentence.speaker for sentence in read_sentences(saved("a.vtt", vtt(said, "{1}")))[0]]
    assert speakers == ["Ana"] * 3 + ["Ben"] * 3 + ["Ana"] * 2


def test_two_voices_in_a_cue_and_escaped_text(saved):
    text = "WEBVTT\n\n00:01.000 --> 00:03.000\n<v R&amp;D>A &lt;b&gt; c.</v>\n<v Ben>Is 1<2 ?</v>\n"
    assert read_sentences(saved("a.vtt", text))[0] == [
        Speech(1, 2, "R&D", "A <b> c."),
        Speech(2, 3, "Ben", "Is 1<2 ?"),
    ]


def test_scrolling_captions_are_read_once(saved):
    lines = ["Bees fly.", "Bees fly.\nCows graze.", "Cows graze.\nOwls hunt.", "Owls hunt.\nFish swim."]
    said = [Speech(2 * n, 2 * n + 2, None, line) for n, line in enumerate(lines)]
    texts = [sentence.text for sentence in read_sentences(saved("a.vtt", vtt(said, "{1}")))[0]]
    assert texts == ["Bees fly.", "Cows graze.", "Owls hunt.", "Fish swim."]


def test_youtube_keeps_each_line_at_its_own_time_and_drops_the_marks(saved):
    lines = ["bees fly far", "&gt;&gt; cows do not", "they graze &gt;&gt; owls hunt"]
    text, above = "WEBVTT\nKind: captions\n\n", " "
    for n, line in enumerate(lines):
        end = clock(3 * n + 2.99)
        text += f"{clock(3 * n)} --> {end} align:start\n{above}\n{line}\n\n"
        text += f"{end} --> {clock(3 * n + 3)}\n{line}\n \n\n"
        above = line
    said, notes = read_sentences(saved("a.vtt", text))
    assert [(round(s.start), s.speaker, s.text) for s in said] == [
        (0, None, "bees fly far"),
        (3, None, "cows do not they graze"),
        (7, None, "owls hunt"),
    ]
    assert not notes


def test_milliseconds_without_their_zeros(saved):
    text = "WEBVTT\n\n0:0:1.50 --> 0:0:1.400\nNo.\n"
    assert read_sentences(saved("a.vtt", text))[0] == [Speech(1.05, 1.4, None, "No.")]


def test_text_below_an_empty_line_is_kept_or_reported(saved):
    text = "WEBVTT\n\n0:01.000 --> 0:02.000\n\nOne.\n\n0:03.000 --> 0:04.000\n0:05.000 --> 0:06.000\nTwo.\n"
    assert read_sentences(saved("a.vtt", text)) == (
        [Speech(1, 2, None, "One."), Speech(5, 6, None, "Two.")],
        [],
    )
    assert "such as 'Three.'" in read_sentences(saved("a.vtt", f"{text}\nThree.\n"))[1][0]


@given(st.lists(st.tuples(st.integers(0, 10**7), st.text("ab 1é.\n", max_size=12)), min_size=1, max_size=9))
def test_valid_captions_are_read_as_another_parser_reads_them(rows):
    lines = [
        (at / 1000, [line.strip() for line in f"{n}x{text}".split("\n")]) for n, (at, text) in enumerate(rows)
    ]
    text = vtt([Speech(at, at + 2, None, "\n".join(filter(None, said))) for at, said in lines], "{1}")
    theirs = [(cue.start, cue.text) for cue in webvtt.from_buffer(io.StringIO(text))]
    assert [(clock(cue.start), cue.text) for cue in read_captions(text, Path("a.vtt"))[0]] == theirs


def test_one_backward_or_open_segment_keeps_its_words(saved):
    rows = [(0, 4, "Shall we?"), (4, 3.9, "Yes."), (5, 9, "In May."), (None, None, "Hm."), (9, None, "Good.")]
    text = json.dumps({"chunks": [{"timestamp": [start, end], "text": text} for start, end, text in rows]})
    said, notes = read_sentences(saved("a.json", text))
    assert [(s.start, s.text) for s in said] == [(0, "Shall we?"), (4, "Yes."), (5, "In May."), (9, "Good.")]
    assert [note.rpartition(" ")[2] for note in notes] == ["4", "2"]


def test_a_table_in_milliseconds_may_be_long_and_quote_badly(saved):
    text = 'start\tend\ttext\n3600000\t3602500\t"Go," she said.\n'
    assert read_sentences(saved("a.tsv", text))[0] == [Speech(3600, 3602.5, None, '"Go," she said.')]
    assert read_sentences(saved("a.csv", "start,end,text\n4000,4003,Go now.\n"))[0][0].start == 4000


def test_a_cue_with_a_broken_time_is_reported(saved):
    text = vtt(SAID).replace(clock(SAID[3].end), "soon").replace(clock(SAID[5].end), clock(1))
    said, notes = read_sentences(saved("a.vtt", text))
    assert len(said) == len(SAID) - 2
    assert notes == [f"a.vtt: 2 of {len(SAID)} cues have a broken time and were left out"]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.vtt", "WEBVTT\n", "no timed speech"),
        ("a.vtt", "Ana: hello\nBen: hello", "no timed speech"),
        ("a.srt", "Ana: hello\nBen: hello", "best as .vtt"),
        ("a.json", '{"segments": [{"start": 5, "end": 2, "text": "x"}]}', "segment 1 runs from 5"),
        ("a.json", '{"segments": [{"start": "soon", "end": 2, "text": "x"}]}', "start"),
    ],
)
def test_bad_files_name_the_cause(saved, name, text, message):
    with pytest.raises(StoryreelError, match=message):
        read_timeline(saved(name, text))


def test_timed_words_place_a_sentence_exactly(saved):
    words = [("Go.", 0, 1), ("Take", 6, 7), ("12", None, None), ("eggs.", 8, 9)]
    timed = [{"word": w} | ({} if a is None else {"start": a, "end": b}) for w, a, b in words]
    text = json.dumps({"segments": [{"start": 0, "end": 9, "text": " Go. Take 12 eggs.", "words": timed}]})
    assert read_sentences(saved("a.json", text))[0] == [
        Speech(0, 1, None, "Go."),
        Speech(6, 9, None, "Take 12 eggs."),
    ]


def test_cues_broken_by_width_become_sentences():
    script = [said.text for said in SAID]
    lines = textwrap.wrap(" ".join(script), 42, break_on_hyphens=False)
    cues = [Speech(3 * n, 3 * n + 3, "Ana", line) for n, line in enumerate(lines)]
    assert [sentence.text for sentence in sentences(cues)] == script


def test_cues_that_are_clauses_keep_their_edges():
    lines = [
        "We tried the new oven on Monday,",
        "and it burnt every one of the loaves",
        "so we sent it back.",
    ]
    cues = [Speech(3 * n, 3 * n + 3, "Ana", line) for n, line in enumerate(lines * 8)]
    assert sentences(cues) == cues


@given(
    st.lists(
        st.tuples(
            st.integers(0, 200),
            st.integers(0, 20),
            st.sampled_from([None, "A", "B"]),
            st.text("abAB .,?…", max_size=60),
        ),
        unique_by=lambda cue: cue[0],
        max_size=25,
    )
)
def test_sentences_keep_every_word_in_bounds(rows):
    cues = [Speech(start, start + seconds, speaker, text) for start, seconds, speaker, text in rows]
    said = sentences(cues)
    assert sorted(w for s in said for w in s.text.split()) == sorted(w for c in cues for w in c.text.split())
    assert [s.start for s in said] == sorted(s.start for s in said)
    assert all(0 <= s.end - s.start <= LONGEST_SENTENCE + 20 for s in said)


@given(
    st.sampled_from([*FORMS.items(), ("a.txt", TICKER)]),
    st.integers(0, 900),
    st.integers(0, 30),
    st.text(max_size=8),
)
def test_damage_gives_a_timeline_or_a_message(tmp_path_factory, form, at, lost, junk):
    path = tmp_path_factory.getbasetemp() / form[0]
    path.write_text(form[1][:at] + junk + form[1][at + lost :], encoding="utf-8")
    try:
        events = read_timeline(path).events
    except StoryreelError as error:
        assert path.name in str(error)
    else:
        assert all(cause < event.id for event in events for cause in event.causes)


def test_the_typed_ticker(saved):
    events = read_timeline(saved("board.txt", TICKER)).events
    assert [(e.type, e.player, e.time, e.end, e.group, e.causes) for e in events] == [
        ("agenda_item", None, 60, None, 0, ()),
        ("proposal", "Ana", 60, 80, 1, ()),
        ("oppose", "Ben", 80, 90, 1, (1,)),
        ("support", "Dev", 90, 105, 1, (1,)),
        ("decision", "NemCon", 6105, 6110, 1, (1,)),
        ("question", "Ben", 6120, 6125, 2, ()),
        ("answer", "Ana", 6125, 6130, 2, (5,)),
        ("meeting_closing", "Ana", 6180, None, 3, ()),
    ]
    assert events[3].text == "Yes, the clover can feed two"
    assert events[4].text == "Buy a hive (Ana); Ask the farmer (Ben Dev)"
    assert events[4].details == {"topic": "Bees", "variant": "action"}


def test_a_match_is_no_transcript(saved):
    assert not looks_like_transcript(
        saved("a.txt", "9' Goal! Riverside 1, Hilltop 0.\n12' Corner, Hilltop.\n")
    )
    assert not looks_like_transcript(saved("a.json", '[{"type": "pass", "start": 1, "text": "x"}]'))


def test_the_real_transcripts(data):
    folder = data / "meetings" / "transcripts"
    timelines = {path.name: read_timeline(path) for path in folder.iterdir()}
    assert all(t.on_video_clock and t.domain.name == "meeting" and not t.notes for t in timelines.values())
    assert len(timelines["board-meeting.txt"].events) == 148
    assert {event.player for event in timelines["teams.vtt"].events} == {"Speaker A", "Speaker B", None}
    assert all(event.player for name, t in timelines.items() if "zoom" in name for event in t.events)


def test_a_marked_change_of_speaker_reaches_the_summariser(tmp_path):
    from storyreel.feeds import read_feed
    from storyreel.ranking.spoken.signals import Utterances

    path = tmp_path / "call.vtt"
    path.write_text("WEBVTT\n\n00:01.000 --> 00:07.000\n>> We ship in May. It is ready. >> It is not.\n")
    said = read_feed(path).speech
    assert [one.speaker for one in said] == [None] * 3
    assert list(Utterances.of(said).turns) == [0, 0, 1]
