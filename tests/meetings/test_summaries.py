from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.meetings import SCRIPT, spoken, write_meeting

import storyreel
from storyreel.core.event import Event
from storyreel.core.plan import Clip, Plan
from storyreel.core.profile import Profile
from storyreel.core.timeline import Timeline
from storyreel.domains import load_domain
from storyreel.exports.meeting_notes import markdown
from storyreel.model import bundled_model, fit_model, load_model
from storyreel.pipeline.evidence import read_timeline
from storyreel.pipeline.options import Options
from storyreel.pipeline.story import Story
from storyreel.ranking.spoken.phrasing import terms
from storyreel.training import read_examples


@pytest.fixture(scope="module")
def meeting(tmp_path_factory):
    return write_meeting(tmp_path_factory.mktemp("meeting") / "choir.vtt")


def said(plan):
    return " ".join(event.text for clip in plan.clips for event in clip.events)


def test_classes_links_and_topics_are_recognised(meeting):
    events = read_timeline(meeting).events
    kinds = {2: "agenda_item", 5: "question", 6: "answer", 7: "proposal", 8: "oppose", 11: "decision"}
    assert {index: events[index].type for index in kinds} == kinds
    assert (events[6].causes, events[8].causes, events[11].causes) == ((5,), (7,), (7,))
    assert (events[12].details["variant"], events[14].details["variant"]) == ("action", "filler")
    headings = [events[index].details["topic"] for index in (0, 4, 17)]
    assert headings == ["Opening", "Autumn concert", "Piano tuning budget"]


def test_the_phrasing_model_cannot_see_the_subject():
    assert terms("We should, um, use rubber buttons.") == terms("We should use quarterly invoices.")


def test_a_short_debate_has_the_decisions_and_no_housekeeping(meeting):
    plan = storyreel.cut(events=meeting, length=45)
    assert plan.style == "debate" and 0.98 * 45 <= plan.seconds <= 45
    assert "go with the chapel" in said(plan) and "hire the village tuner" in said(plan)
    assert "no ramp" in said(plan)
    assert "hear me" not in said(plan) and "my screen" not in said(plan)
    assert plan == storyreel.cut(events=meeting, length=45)


def test_a_preferred_topic_and_person_are_lifted(tmp_path):
    story = Story(
        read_timeline(write_meeting(tmp_path / "a.vtt", SCRIPT[:11] + SCRIPT[15:20])),
        bundled_model("meeting"),
    )

    def share(profile, words):
        return sum(word in said(story.plan(profile, 20)) for word in words)

    assert share(Profile(prefer=("piano",)), ["tuner"]) > share(Profile(avoid=("piano",)), ["tuner"])
    assert share(Profile(players=("Ben",)), ["rent", "ramp"]) > share(Profile(players=("Dev",)), ["rent"])


@st.composite
def debates(draw):
    events, now = [], 0.0
    for index in range(draw(st.integers(1, 25))):
        kind = draw(
            st.sampled_from(
                ["information", "question", "answer", "proposal", "support", "oppose", "decision"]
            )
        )
        replies = index and kind in ("answer", "support", "oppose", "decision")
        causes = (draw(st.integers(max(index - 4, 0), index - 1)),) if replies else ()
        seconds = draw(st.floats(0.3, 12))
        events.append(
            Event(kind, now, end=now + seconds, player=f"P{index % 3}", text="Words", id=index, causes=causes)
        )
        now += seconds + draw(st.floats(4.5, 8))
    return Timeline.of(load_domain("meeting"), events, on_video_clock=True)


@given(debates())
def test_no_window_shows_half_an_exchange(timeline):
    for episode in bundled_model("meeting").episodes(timeline, 60):
        before = set()
        for window in episode.windows:
            shown = {event for span in window.spans for event in timeline.within(span)}
            ids = {event.id for event in shown}
            supported = {cause for event in shown if event.type == "support" for cause in event.causes}
            assert before <= shown and all(ids >= set(event.causes) for event in shown)
            assert all(
                e in shown for e in timeline.events if e.type == "oppose" and supported & set(e.causes)
            )
            before = shown
        assert before == set(episode.events)


def test_notes_keep_text_as_text_and_drop_stray_agreement():
    events = (
        Event("proposal", 1, end=5, player="*Ana*", text="Use <b> & [x](y)", id=4, details={"topic": "# a"}),
        Event("support", 2, end=3, player="Ben", text="Agreed", id=5, causes=(1,), details={"topic": "# a"}),
    )
    assert markdown(Plan((Clip(1, 1, 5, events=events),), title="T", style="debate")) == (
        "# T\n\n## 0:01 \\# a\n\n- 0:01 \\*Ana\\* proposes: Use \\<b\\> \\& \\[x\\](y)\n"
    )


@pytest.mark.parametrize(
    "script", [[("Ana", "Hi.")], [("Ana", "…")], [(None, "회의를 시작합니다. 예산을 봅시다.")] * 30]
)
@pytest.mark.parametrize("style", ["debate", "minutes"])
def test_scant_and_foreign_transcripts_give_a_summary(tmp_path, script, style):
    timeline = read_timeline(write_meeting(tmp_path / "a.vtt", script))
    plan = Story(timeline, bundled_model("meeting"), options=Options(style=style)).plan(length=30)
    assert markdown(plan).count("\n- ") >= 1
    assert any("not read as English" in note for note in plan.notes) == (len(script) > 1)


def test_the_editor_learns_a_folder_of_transcripts(tmp_path):
    for name in "abc":
        write_meeting(tmp_path / f"{name}.vtt", repeats=4)
        rows = [f"{s.start},{s.end}\n" for s in spoken(repeats=4) if "piano" in s.text]
        (tmp_path / f"{name}.cut.csv").write_text("start,end\n" + "".join(rows))
    examples = read_examples(tmp_path)
    fit_model(examples, rounds=60).save(tmp_path / "model.json")
    plain = [replace(event, confidence=0.3) for event in examples[0].timeline.events]
    plan = Story(
        replace(examples[0].timeline, events=tuple(plain)), load_model(tmp_path / "model.json")
    ).plan(length=60)
    texts = [event.text for clip in plan.clips for event in clip.events]
    assert sum("piano" in text for text in texts) > 0.7 * len(texts)


def test_the_board_meeting_shows_no_one_sided_debate(data):
    timeline = read_timeline(data / "meetings" / "transcripts" / "board-meeting.txt")
    for length in (300, 600, 1500, 3000):
        plan = Story(timeline, bundled_model("meeting")).plan(length=length)
        shown = {event for clip in plan.clips for event in clip.events}
        supported = {cause for event in shown if event.type == "support" for cause in event.causes}
        assert all(e in shown for e in timeline.events if e.type == "oppose" and supported & set(e.causes))
        assert sum(event.type == "decision" for event in shown) >= 5


def test_a_talkative_favourite_does_not_crowd_out_the_decisions(meeting):
    plan = storyreel.cut(events=meeting, length=42, profile=Profile(players=("Dev",)))
    assert "go with the chapel" in said(plan) and "hire the village tuner" in said(plan)


def test_decisions_that_do_not_fit_are_named(meeting):
    assert "Decisions left out: 1, at 1:0" in " ".join(storyreel.cut(events=meeting, length=7).notes)
