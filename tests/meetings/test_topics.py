"""Asking a meeting for a topic or a speaker."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.command import storyreel as run
from support.meetings import SCRIPT, write_meeting

import storyreel
from storyreel import Profile

SUBJECTS = {
    "roof": ["leaking roof", "slates", "gutters", "scaffolding", "roofer"],
    "money": ["bank balance", "invoices", "overdraft", "subscriptions", "accountant"],
    "tour": ["coach hire", "hotel rooms", "ferry tickets", "passports", "itinerary"],
}


@pytest.fixture(scope="module")
def long_meeting(tmp_path_factory):
    """Three long discussions, and then two decisions about other things."""
    draw, script = random.Random(1), []
    for things in SUBJECTS.values():
        for _ in range(40):
            one, other = draw.sample(things, 2)
            script.append((draw.choice(["Ana", "Ben", "Dev"]), f"The {one} and the {other} gave us trouble."))
    return write_meeting(tmp_path_factory.mktemp("meeting") / "long.vtt", script + SCRIPT[2:])


@pytest.fixture(scope="module")
def story(long_meeting):
    return storyreel.analyse(events=long_meeting)


def is_about(clip, subject):
    return all(any(thing in event.text for thing in SUBJECTS[subject]) for event in clip.events)


@given(
    st.sampled_from([("ferry", "tour"), ("the overdraft", "money"), ("gutter", "roof")]), st.integers(20, 90)
)
def test_a_topic_comes_in_one_piece_ahead_of_other_decisions(story, asked, length):
    phrase, subject = asked
    plan = story.plan(Profile(prefer=(phrase,)), length, outlook=False)
    longest = max(plan.clips, key=lambda clip: clip.seconds)
    assert longest.seconds > length - 6 and longest.reason.startswith(f'About "{phrase}"')
    assert sum(any(thing in e.text for thing in SUBJECTS[subject]) for e in longest.events) >= 0.7 * len(
        longest.events
    )


def test_two_topics_share_the_time_and_a_longer_reel_has_the_decisions_too(story):
    plan = story.plan(Profile(prefer=("passports", "slates")), 60)
    assert [is_about(clip, name) for clip, name in zip(plan.clips, ("roof", "tour"), strict=False)] == [
        True
    ] * 2
    texts = [
        event.text for clip in story.plan(Profile(prefer=("slates",)), 240).clips for event in clip.events
    ]
    assert SCRIPT[11][1] in texts and SCRIPT[20][1] in texts


def test_without_the_encoder_words_still_find_it_and_the_rest_is_said(story):
    plan = story.plan(Profile(prefer=("overdraft worries", "astronomy")), 40)
    assert is_about(max(plan.clips, key=lambda clip: clip.seconds), "money")
    assert 'Nothing in the feed matches "astronomy".' in plan.notes
    assert any("by their words alone" in note for note in plan.notes)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("phrase", "subject"), [("accommodation and transport", "tour"), ("finances", "money")]
)
def test_a_topic_is_found_by_its_meaning(long_meeting, phrase, subject):
    plan = storyreel.cut(events=long_meeting, prefer=phrase, length=60)
    assert is_about(max(plan.clips, key=lambda clip: clip.seconds), subject)


def test_only_takes_a_speaker(tmp_path):
    plan = storyreel.cut(events=write_meeting(tmp_path / "a.vtt"), only="Dev", length=25)
    spoken = [event for clip in plan.clips for event in clip.events]
    assert sum(e.latest - e.time for e in spoken if e.player == "Dev Patel") > 0.7 * plan.seconds
    assert any("booking form" in event.text for event in spoken)


def test_themes_lists_the_topics(tmp_path):
    listed = run("themes", write_meeting(tmp_path / "a.vtt")).stdout
    assert "0:10  Autumn concert" in listed and "Piano tuning budget" in listed
