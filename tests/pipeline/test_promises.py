"""The promises of `support.promises`, on generated matches and meetings, and then on every real feed."""

import random
from collections import Counter
from dataclasses import replace
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.matches import PLAYERS, TEAMS, match, soccer
from support.meetings import write_meeting
from support.promises import check

import storyreel
from storyreel import Options, Profile, StoryreelError
from storyreel.core.event import Event
from storyreel.model import bundled_model, default_model
from storyreel.pipeline.story import Story

PEOPLE = [name for names in PLAYERS.values() for name in names]
LENGTHS = (20, 45, 90, 180, 300, 1200, None)


def some(values, most=2):
    return st.lists(st.sampled_from(values), max_size=most, unique=True).map(tuple)


@cache
def generated(seed, to_the_minute, only):
    """With assists, kick-offs, a suspected goal and, if it is drawn, a shoot-out."""
    dice, plain = random.Random(seed), match(seed, goals=seed % 6, gap=70)
    goals = [event for event in plain.events if event.type == "goal"]
    more = [
        replace(
            goal, type="assist", time=goal.time - dice.uniform(2, 12), player=dice.choice(PLAYERS[goal.team])
        )
        for goal in goals
    ]
    more += [Event("goal", 1234, team=TEAMS[1], confidence=dice.choice([0.01, 0.4]))]
    if len(set(plain.tally().values())) == 1:
        more += [
            Event("penalty" if kick == 3 else "goal", 60 * kick, 5, team=TEAMS[kick % 2]) for kick in range(6)
        ]
    timeline = soccer([*plain.events, *more])
    rows = timeline.to_the_minute().events if to_the_minute else timeline.events
    timeline = soccer([*rows, Event("kick_off", 0), Event("kick_off", 0, 2)])
    return Story(timeline, bundled_model("soccer"), options=Options(only=only))


@settings(max_examples=200)
@given(
    st.builds(
        generated, st.integers(0, 5), st.booleans(), st.sampled_from([(), (), TEAMS[:1], tuple(PEOPLE[2:4])])
    ),
    st.builds(
        Profile,
        team=st.sampled_from([None, *TEAMS]),
        players=some(PEOPLE),
        events=some(["goal", "foul", "shot", "throw_in", "save"]),
        prefer=some(["corners", "Millbrook shots", "Ida Berg"], 1),
        avoid=some(["goals", "Harbour City goals", "shots", "fouls", "assists"], 1),
    ),
    st.none() | st.floats(5, 1200),
)
def test_a_match(story, profile, length):
    check(story, profile, length)


@pytest.fixture(scope="module")
def meeting(tmp_path_factory):
    return storyreel.analyse(write_meeting(tmp_path_factory.mktemp("meeting") / "a.vtt", repeats=2))


@given(
    st.builds(
        Profile, players=some(["Dev", "Chloé"]), prefer=some(["ramp", "piano"]), avoid=some(["tuner", "rent"])
    ),
    st.none() | st.floats(5, 400),
)
def test_a_meeting(meeting, profile, length):
    check(meeting, profile, length)


def real_stories(data, pattern):
    for feed in sorted(data.glob(pattern)):
        try:
            yield storyreel.analyse(feed)
        except StoryreelError as error:  # Reading is tested elsewhere.
            print(error)


def requests(timeline):
    """Names for `only`, each with the profiles to try."""
    people = [
        name for name, _ in Counter(event.player for event in timeline.events if event.player).most_common()
    ]
    words = Counter(word for event in timeline.events for word in event.text.split() if len(word) > 6)
    phrases = [word for word, _ in words.most_common(4)][2:] + [
        f"{team} goals" for team in timeline.teams[:1]
    ]
    profiles = [Profile(), *(Profile(team=team) for team in timeline.teams[:2])]
    profiles += [Profile(players=(name,)) for name in (*people[:1], *people[-1:])]
    profiles += [Profile(prefer=(phrase,)) for phrase in phrases[:1]]
    profiles += [Profile(avoid=(phrase,)) for phrase in phrases[1:]]
    return [((), profiles), *((names, [Profile()]) for names in (people[:2], timeline.teams[:1]) if names)]


@pytest.mark.slow
@pytest.mark.parametrize(
    "pattern", ["tickers/espn/*", "tickers/bbc/*", "tickers/*.txt", "providers/*/*", "meetings/transcripts/*"]
)
def test_every_real_feed(data, pattern):
    stories = {(story.timeline.name, story.template.title): story for story in real_stories(data, pattern)}
    assert stories
    for whole in stories.values():
        for only, profiles in requests(whole.timeline):
            story = (
                Story(whole.timeline, default_model(whole.timeline), options=Options(only=only))
                if only
                else whole
            )
            for profile in profiles:
                for length in LENGTHS:
                    check(story, profile, length)


@pytest.mark.slow
def test_a_fan_of_anyone_who_had_a_shot_sees_it_and_every_goal(data):
    fans = 0
    for story in real_stories(data, "providers/*/*"):
        events, domain = story.timeline.events, story.timeline.domain
        goals = {event for event in events if event.type == "goal" and not domain.in_tie_break(event)}
        for player in sorted({event.player for event in events if event.type == "shot" and event.player}):
            for length in (90, 180):
                plan = story.plan(Profile(players=(player,)), length, outlook=False)
                shown = {event for clip in plan.clips for event in clip.events}
                assert any((event.type, event.player) == ("shot", player) for event in shown), (
                    player,
                    length,
                )
                assert shown >= goals
            fans += 1
    assert fans > 100


@pytest.mark.slow
def test_fans_of_different_players_get_different_reels(data):
    story = storyreel.analyse(data / "providers/wyscout/2499943.json.gz")
    players = Counter(event.player for event in story.timeline.events if event.player).most_common(20)
    reels = {
        tuple(clip.span for clip in story.plan(Profile(players=(name,)), 90).clips) for name, _ in players
    }
    assert len(reels) == 20
