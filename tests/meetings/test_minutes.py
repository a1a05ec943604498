"""Outcomes, and the page that is sent on. No sentence here is among the training sentences."""

import pytest
from support.meetings import SCRIPT, write_meeting

import storyreel
from storyreel import Profile
from storyreel.core.english import tokens
from storyreel.core.time import Span
from storyreel.detectors.dialogue import bundled_recogniser
from storyreel.detectors.dialogue.assignments import assignment
from storyreel.detectors.dialogue.wording import wording
from storyreel.exports.meeting_notes import markdown
from storyreel.pipeline.evidence import read_timeline
from storyreel.ranking.spoken.references import points_back


@pytest.fixture(scope="module")
def meeting(tmp_path_factory):
    return write_meeting(tmp_path_factory.mktemp("meeting") / "choir.vtt")


def minutes(path, **more):
    return markdown(storyreel.cut(events=path, style="minutes", **more))


def section(text, heading):
    return text.split(f"## {heading}\n")[1].split("\n## ")[0]


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("So we've decided to close the shop on Mondays.", "decision"),
        ("Right, let's just go with the taller shelves.", "decision"),
        ("Fine, we are going to stick with the old hymn books.", "decision"),
        ("That motion is carried, nine votes to one.", "decision"),
        ("Priya will have the figures ready by next Tuesday.", "action"),
        ("Could you send the lease to the landlord?", "action"),
        ("I'll phone the organist tomorrow.", "action"),
        ("If we decided to close, what then.", None),
        ("Have we decided on the hymns?", None),
        ("We haven't decided anything about the robes.", None),
        ("I'll just share my screen now.", None),
        ("The robes were cleaned in April.", None),
    ],
)
def test_an_outcome_is_told_from_talk_about_one(tmp_path, text, kind):
    script = [*SCRIPT[:7], ("Ana Ruiz", text), *SCRIPT[15:20]]
    event = read_timeline(write_meeting(tmp_path / "a.vtt", script)).events[7]
    assert (event.details.get("variant", "decision") if event.type == "decision" else None) == kind


def test_the_models_cannot_see_jargon():
    vocabulary = bundled_recogniser().outcomes.vocabulary
    assert vocabulary.isdisjoint(tokens("devnet EIP mempool Ethereum validator blob gas fork teletext LCD"))
    assert wording("Let's ship the devnet", vocabulary) == wording("Let's ship the oboe", vocabulary)


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("I'll send it by Friday.", {"owner": "Ana Ruiz", "due": "by Friday"}),
        (
            "Ben will book the hall before the 3rd of May.",
            {"owner": "Ben Okafor", "due": "before the 3rd of May"},
        ),
        ("Zoë, could you ask them next week?", {"owner": "Zoë", "due": "next week"}),
        (
            "We met on Monday, and I can finish by the end of June.",
            {"owner": "Ana Ruiz", "due": "by the end of June"},
        ),
        ("Tickets will go out tomorrow.", {"due": "tomorrow"}),
        ("It may need a look.", {}),
    ],
)
def test_an_owner_and_a_date_are_given_only_where_said(text, terms):
    assert assignment(text, "Ana Ruiz", ["Ana Ruiz", "Ben Okafor"]) == terms


@pytest.mark.parametrize(
    ("text", "does"),
    [
        ("That would double the rent.", True),
        ("Let's postpone it until spring.", True),
        ("It seems the roof leaks.", False),
        ("I think that we need a ramp.", False),
        ("The chapel has seats, but it has no ramp.", False),
        ("We meet this week about the piano.", False),
    ],
)
def test_a_sentence_that_points_back(text, does):
    assert points_back(text) == does


def test_minutes_open_with_decisions_then_actions_then_topics(meeting):
    text = minutes(meeting)
    assert [line for line in text.splitlines() if line.startswith("## ")][:2] == [
        "## Decisions",
        "## Actions",
    ]
    decisions = section(text, "Decisions")
    assert "**Decision**, Ana Ruiz: Okay, let's go with the chapel" in decisions
    assert "  - 0:39 Chloé Marchand proposes: I think we should move" in decisions
    assert "hire the village tuner" in decisions
    assert "by Friday. **Owner:** Dev Patel. **Due:** by Friday." in section(text, "Actions")
    assert "How many seats" not in text and "hear me" not in text


def test_the_last_word_on_a_matter_is_its_outcome(tmp_path):
    again = [
        ("Ben Okafor", "The warden has just written that the chapel roof is being mended all autumn."),
        ("Ana Ruiz", "In that case we have decided not to use the chapel for the autumn concert after all."),
    ]
    text = minutes(write_meeting(tmp_path / "a.vtt", [*SCRIPT[:-1], *again, SCRIPT[-1]]))
    marked = [line for line in text.splitlines() if "**Decision**" in line]
    assert len(marked) == 2 and "village tuner" in marked[0] and "not to use the chapel" in marked[1]
    assert "  - 1:02 Revisited at 2:" in section(text, "Decisions")


def test_a_bare_action_brings_what_it_is_about_and_a_broken_one_its_date(tmp_path):
    more = [
        ("Ana Ruiz", "The insurance certificate for the choir trailer has expired."),
        ("Ben Okafor", "I will look into it."),
        ("Chloé Marchand", "I'll email the rehearsal timetable to the tenors by…"),
        ("Chloé Marchand", "Thursday."),
    ]
    actions = section(minutes(write_meeting(tmp_path / "a.vtt", SCRIPT[:-1] + more)), "Actions")
    assert "(Ana Ruiz: The insurance certificate for the choir trailer has expired.) I will look" in actions
    assert "by… Thursday. **Owner:** Chloé Marchand. **Due:** Thursday." in actions


@pytest.mark.parametrize("suffix", [".md", ".html"])
def test_a_page_to_send_on_says_nothing_of_its_sender(meeting, tmp_path, suffix):
    profile = Profile(name="Priya", players=("Dev", "Nobody"), prefer=("piano",), avoid=("rent",))
    page = (
        storyreel.cut(events=meeting, profile=profile, length=50).save(tmp_path / f"page{suffix}").read_text()
    )
    assert "village" in page
    for word in ("Priya", "Nobody", "tility", "oherence", "favourite", " --", "asked", 'About "', "rent"):
        assert word not in page.split("</style>")[-1]


def test_kept_clips_and_lifted_people_and_topics_change_the_minutes(meeting):
    story = storyreel.analyse(events=meeting, style="minutes")
    plain = markdown(story.plan())
    question = story.timeline.events[5]
    changed = {
        "How many seats": story.plan(length=120, keep=[Span(1, question.time, question.end)]),
        "raised its evening rent": story.plan(Profile(players=("Ben",))),
        "charges double for travel": story.plan(Profile(prefer=("piano",))),
    }
    for words, plan in changed.items():
        text = markdown(plan)
        assert words in text and words not in plain
        assert text.count("**Decision**") == 2 and "**Action**" in text


def test_with_no_names_none_is_invented(tmp_path):
    path = write_meeting(tmp_path / "a.vtt")
    path.write_text(
        "\n".join(
            line.partition(">")[2].removesuffix("</v>") if line.startswith("<v") else line
            for line in path.read_text().splitlines()
        )
    )
    text = minutes(path)
    assert "**Decision**: Okay, let's go with the chapel" in text and "Owner" not in text
