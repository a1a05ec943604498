"""Examples of what makes a good cut. The promises themselves are in `support.promises`."""

import re
from functools import cache

import pytest
from support.matches import TEAMS, match, soccer

import storyreel
from storyreel import Profile, StoryreelError
from storyreel.core.event import Event
from storyreel.core.time import Span, intersect
from storyreel.model import bundled_model
from storyreel.pipeline.options import Options
from storyreel.pipeline.story import Story

HOME, AWAY = TEAMS


def story_of(timeline, **options):
    return Story(timeline, bundled_model("soccer"), options=Options(**options))


@cache
def seeded_story(seed):
    return story_of(match(seed))


def shown(plan, kind):
    return [event for clip in plan.clips for event in clip.events if event.type == kind]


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


def test_the_length_that_is_advised_allows_for_keeps_and_drops():
    story = story_of(soccer(goals_of(HOME, AWAY, HOME, HOME)))
    marks = {"keep": [Span(1, 1500, 1520)], "drop": [Span(1, 150, 250)]}
    [note] = (note for note in story.plan(length=30, **marks).notes if "Missing" in note)
    enough = re.search(r"A length of (\S+) would hold \d of them", note)[1]
    longer = story.plan(length=enough, **marks)
    assert len(shown(longer, "goal")) == 3 and not any("would hold" in note for note in longer.notes)


def goals_of(*teams):
    return [Event("goal", 200 * number, team=team) for number, team in enumerate(teams, 1)]


def test_the_winning_goal_stays_then_the_viewers_side_then_the_winners():
    story = story_of(soccer(goals_of(HOME, AWAY, HOME, HOME, HOME, AWAY)))

    def scores(profile, length):
        return [goal.score.split()[2] for goal in shown(story.plan(profile, length), "goal")]

    assert scores(Profile(team=AWAY), 8) == ["3-1"]
    assert scores(Profile(team=AWAY), 24) == ["1-1", "3-1", "4-2"]
    assert scores(Profile(), 32) == ["1-0", "2-1", "3-1", "4-1"]


def test_a_shoot_outs_deciding_miss_and_last_kick_stay():
    kinds = ["goal", "penalty", "goal", "goal", "goal"]
    kicks = [Event(kind, 60 * at, 5, team=TEAMS[at % 2]) for at, kind in enumerate(kinds)]
    plan = story_of(soccer(kicks)).plan(length=14)
    assert [event.time for clip in plan.clips for event in clip.events] == [60, 240]


def test_the_default_length_grows_and_a_short_one_is_refused_with_the_length_that_would_do():
    minutes = soccer(goals_of(HOME, AWAY, HOME, HOME, HOME)).to_the_minute()
    story = story_of(soccer([*minutes.events, Event("kick_off", 0), Event("kick_off", 0, 2)]))
    assert (story.plan().length, len(shown(story.plan(), "goal"))) == (300, 5)
    assert not shown(story.plan(length=350), "kick_off")
    with pytest.raises(StoryreelError, match="needs 60 s, so ask for that, or 5:00 for all"):
        story.plan(length=45)


def test_a_reel_is_shorter_rather_than_padded():
    throws = [Event("throw_in", time, team=HOME) for time in range(300, 2000, 50)]
    story = story_of(soccer([*goals_of(HOME), *throws]))
    plan = story.plan(length=600)
    assert plan.seconds < 200
    assert "shorter than asked" in plan.notes[-1]
    assert len(shown(story.plan(Profile(events=("throw_in",)), 600), "throw_in")) == len(throws)


def test_a_card_is_caused_only_by_its_own_players_foul():
    events = [
        Event("foul", 100, team=AWAY, player="Lea Marsh"),
        Event("sending_off", 150, team=AWAY, player="Mia Stone"),
        *goals_of(HOME),
    ]
    assert not any("leads to" in clip.reason for clip in story_of(soccer(events)).plan(length=40).clips)


def test_a_fouled_favourite_is_named_and_the_offender_is_no_favourite():
    foul = Event("foul", 100, team=AWAY, player="Mia Stone", details={"on": "Ana Reyes"})
    [clip] = story_of(soccer([foul])).plan(Profile(players=("Reyes",)), 10).clips
    assert clip.reason == "Foul by Mia Stone (Millbrook United), involving Reyes, a favourite player"


@pytest.mark.parametrize(
    "wishes",
    [
        {"avoid": ("Harbour City goals",)},
        {"avoid": ("goals by Harbour",)},
        {"prefer": ("none of Harbour City's goals",)},
    ],
)
def test_one_sides_goals_can_be_avoided(wishes):
    plan = story_of(soccer(goals_of(HOME, AWAY, HOME))).plan(Profile(**wishes), 120)
    assert [goal.team for goal in shown(plan, "goal")] == [AWAY]
    assert plan.notes[-1] == "Left out, as you asked: 4' Goal by Harbour City; 11' Goal by Harbour City."


def test_only_takes_several_names_and_runs_an_assist_on_to_its_goal():
    events = [
        Event("assist", 190, team=HOME, player="Ana Reyes"),
        Event("goal", 200, team=HOME, player="Ida Berg"),
        Event("pass", 400, team=HOME, player="Ana Reyes"),
        Event("shot", 600, team=HOME, player="Ida Berg"),
        Event("shot", 800, team=AWAY, player="Mia Stone"),
    ]
    plan = story_of(soccer(events), only=["Reyes", "Millbrook"]).plan(length=120)
    assert [event.time for clip in plan.clips for event in clip.events] == [190, 200, 400, 800]
    assert plan.clips[1].seconds <= 7


def test_a_suspected_goal_is_not_counted_or_forced_in():
    shots = [Event("shot", time, team=AWAY, details={"variant": "on_target"}) for time in (700, 900, 1100)]
    plan = story_of(soccer([*goals_of(HOME), Event("goal", 500, team=AWAY, confidence=0.01), *shots])).plan(
        length=25
    )
    assert plan.title == "Harbour City 1-0 Millbrook United"
    assert (len(shown(plan, "goal")), plan.notes) == (1, ())


def test_a_feed_of_nothing_but_routine_shows_it_and_says_so(tmp_path):
    (tmp_path / "quiet.csv").write_text("period,time,type,team\n1,0,kick_off,Rovers\n1,300,throw_in,Albion\n")
    plan = storyreel.cut(events=tmp_path / "quiet.csv", length=30)
    assert plan.clips and "The feed holds only routine events, so those are shown." in plan.notes


def test_a_few_tags_give_a_short_reel_by_default():
    events = [Event("goal", 600, team=HOME), Event("save", 1500, team=AWAY), Event("shot", 2400, team=HOME)]
    clips = story_of(soccer(events)).plan().clips
    assert all(clip.seconds < 25 for clip in clips) and sum(len(clip.events) for clip in clips) == 3
