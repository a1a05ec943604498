"""What makes a good cut, for the default method under any profile."""

from functools import cache
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.matches import PLAYERS, TEAMS, match, soccer

from storyreel import Profile, StoryreelError
from storyreel.core.event import Event
from storyreel.core.time import Span, intersect
from storyreel.model import bundled_model
from storyreel.pipeline.options import Options
from storyreel.pipeline.story import Story

HOME, AWAY = TEAMS
profiles = st.builds(
    Profile,
    team=st.sampled_from([None, *TEAMS]),
    players=st.lists(st.sampled_from([*PLAYERS[HOME], *PLAYERS[AWAY]]), max_size=2).map(tuple),
    events=st.lists(st.sampled_from(["goal", "foul", "shot", "corner", "throw_in"]), max_size=3).map(tuple),
    avoid=st.sampled_from([(), ("goal",), ("shot",)]),
)


def story_of(timeline, **angle):
    return Story(timeline, bundled_model("soccer"), options=Options(**angle))


@cache
def seeded_story(seed):
    return story_of(match(seed))


def shown(plan, kind):
    return [event for clip in plan.clips for event in clip.events if event.type == kind]


@given(st.integers(0, 3), profiles, st.floats(30, 900))
def test_the_rules_hold(seed, profile, length):
    plan = seeded_story(seed).plan(profile, length)

    assert 0.98 * length <= plan.seconds <= length + 1e-6
    assert len(shown(plan, "goal")) == 3
    assert len(shown(plan, "sending_off")) == 1
    assert all(clip.seconds >= 3 and clip.reason for clip in plan.clips)
    assert all(clip.seconds >= 8 for clip in plan.clips if any(event.type == "goal" for event in clip.events))
    assert all((one.period, one.end + 2) < (other.period, other.start) for one, other in pairwise(plan.clips))


def test_the_same_input_gives_the_same_plan():
    assert story_of(match(5)).plan(length=100) == story_of(match(5)).plan(length=100)


def test_clips_shrink_before_a_goal_is_dropped_and_goals_come_before_a_sending_off():
    plan = seeded_story(0).plan(length=24)
    assert [clip.seconds for clip in plan.clips] == [8, 8, 8]
    assert len(shown(plan, "goal")) == 3
    assert "Sending off" in plan.notes[-1]


@pytest.mark.parametrize("scorer", ["Ana Reyes", "Mia Stone"])
def test_when_goals_must_go_the_favourite_stays(scorer):
    goals = [
        Event("goal", 100, team=HOME, player="Ana Reyes"),
        Event("goal", 900, team=AWAY, player="Mia Stone"),
    ]
    plan = story_of(soccer(goals)).plan(Profile(players=(scorer,)), 12)
    assert [goal.player for goal in shown(plan, "goal")] == [scorer]
    assert plan.clips[0].reason.endswith("a favourite player")
    assert plan.notes[-1].startswith("Missing from this reel")


def test_a_shoot_out_does_not_push_out_the_goals_of_the_match():
    kicks = [Event("goal", 60 * kick, 5, team=HOME, player="Ida Berg") for kick in range(1, 6)]
    plan = story_of(soccer([Event("goal", 100, team=AWAY), *kicks])).plan(Profile(players=("Ida Berg",)), 9)
    assert [goal.period for goal in shown(plan, "goal")] == [1]


def test_a_cause_comes_with_its_effect():
    events = [
        Event("booking", 200, team=AWAY, player="Mia Stone"),
        Event("foul", 1000, team=AWAY, player="Lea Marsh"),
        Event("penalty", 1080, team=HOME),
        Event("goal", 1081, team=HOME),
        Event("sending_off", 500, 2, team=AWAY, player="Mia Stone", details={"variant": "second_booking"}),
        *(
            Event("shot", time, 2, team=HOME, details={"variant": "on_target"})
            for time in range(700, 2000, 100)
        ),
    ]
    plan = story_of(soccer(events)).plan(Profile(events=("shot",)), 30)
    assert [len(shown(plan, kind)) for kind in ("booking", "foul", "penalty", "goal", "sending_off")] == [
        1
    ] * 5
    assert "leads to the sending off" in plan.clips[0].reason


def test_a_goal_starts_where_the_move_began():
    goal = Event("goal", 500, team=HOME, details={"move_start": "478"})
    plan = story_of(soccer([goal, *(Event("shot", time, team=AWAY) for time in range(700, 2000, 100))])).plan(
        length=40
    )
    assert plan.clips[0].start <= 478


def test_an_event_known_to_the_minute_is_covered_whole():
    story = story_of(match(1).to_the_minute())
    plan = story.plan(length="5m")
    assert len(shown(plan, "goal")) == 3
    assert all(
        clip.start <= event.time and event.time + 60 <= clip.end
        for clip in plan.clips
        for event in clip.events
    )
    with pytest.raises(StoryreelError, match="shortest clip needs 60 s"):
        story.plan(length=45)


def test_a_length_beyond_the_recording_gives_all_of_it_and_says_so():
    plan = seeded_story(0).plan(length="3h")
    assert plan.seconds == pytest.approx(5400, abs=60)
    assert "this is all of it" in plan.notes[-1]


def test_only_one_player():
    plan = story_of(match(2), only="Okafor").plan(length=90)
    assert all(any(event.player == "Zoë Okafor" for event in clip.events) for clip in plan.clips)
    with pytest.raises(StoryreelError, match="near names: Zoë Okafor"):
        story_of(match(2), only="Zoe Okafur")


def test_a_favourite_class_is_shown_though_editors_seldom_keep_it():
    assert len(shown(seeded_story(3).plan(Profile(events=("foul",)), 120), "foul")) >= 3


def test_a_plotline_shifts_the_reel():
    neutral, angry = (
        story_of(match(3), plotline=plotline).plan(length=120) for plotline in (None, "controversy")
    )
    assert len(shown(angry, "foul")) > len(shown(neutral, "foul"))


def test_kept_and_dropped_spans_are_obeyed():
    story = seeded_story(0)
    dropped, kept = story.plan(length=60).clips[0].span, Span(2, 2670, 2680)
    spans = [clip.span for clip in story.plan(length=60, keep=[kept], drop=[dropped]).clips]
    assert intersect(spans, [kept, dropped]) == [kept]
    assert sum(span.seconds for span in spans) == pytest.approx(59.5, abs=0.5)
