import pytest
from support.matches import TEAMS, soccer

from storyreel import Profile
from storyreel.core.episode import Episode
from storyreel.core.event import Event
from storyreel.ranking.chain import Chain
from storyreel.taste.index import EventIndex
from storyreel.taste.weights import EpisodeEvents, Taste

HOME, AWAY = TEAMS
CHANCE = 2**0.5
MATCH = soccer(
    [
        Event("shot", 10, team=HOME, player="Zoë Okafor", text="A curling volley"),
        Event("goal", 11, team=HOME, player="Zoë Okafor"),
        Event("foul", 50, team=AWAY, player="Mia Stone"),
        Event("foul", 90, team=HOME, player="Ida Berg"),
        Event("goal", 130, team=AWAY, player="Mia Stone"),
    ]
)
FAN = Profile(team="Harbour", players=("zoe okafor",), events=("goal", "foul"))


def taste(profile):
    return Taste(EventIndex(MATCH), profile)


def test_weights_multiply_and_the_other_sides_fouls_please():
    assert taste(FAN).event_weights.tolist() == [5 * CHANCE, 5 * 2 * 6, 2 * 5, 5, 6]


def test_the_thesis_multiplies_over_a_group_and_weighs_a_favourite_goal_by_10000():
    members = EpisodeEvents(
        [Episode(MATCH.events[:2], (), point=MATCH.events[1]), Episode(MATCH.events[4:], ())]
    )
    assert taste(FAN).episode_weights(members, published=True) == pytest.approx([5 * 10 * 10000, 10000])
    assert taste(FAN).episode_weights(members, published=False) == pytest.approx(
        [(60 * (5 * CHANCE) ** 0.75) ** 1.5, 6**1.5]
    )


def test_utility_is_equation_6_1():
    # Two events of the player, a goal and a foul for the club, two goals, two fouls.
    assert taste(FAN).utility(MATCH.events) == 2 * 5 + 2 * 2 + 2 * 6 + 2 * 5


def test_coherence_is_equation_6_2():
    chain = Chain({"shot": {"goal": 1, "foul": 3}, "goal": {"foul": 1, "shot": 1}, "foul": {"shot": 1}})
    assert chain.coherence(MATCH.events[:3], MATCH.domain) == pytest.approx((1 / 4 * 1 / 2) ** (1 / 3))


def test_a_second_team_that_meets_the_first_is_an_opponent():
    assert taste(Profile(team=HOME, other_teams=(AWAY,))).event_weights.tolist() == [CHANCE, 2, 2, 1, 1]
    assert taste(Profile(team="Elsewhere", other_teams=(AWAY,))).event_weights.tolist() == [1, 1, 1, 2, 2]


def test_a_substitution_is_no_controversy():
    index = EventIndex(soccer([Event("foul", 10), Event("substitution", 90), Event("shot", 200)]))
    assert Taste(index, Profile(), "controversy").event_weights.tolist() == [10, 1, 1]


def test_no_profile_is_neutral():
    assert set(taste(Profile()).event_weights) == {1}


def test_words_find_classes_and_text():
    assert taste(Profile(prefer=("volleys",), avoid=("fouls",))).event_weights.tolist() == [5, 1, 0, 0, 1]


def test_a_favourite_who_is_not_found_is_reported_with_near_names():
    assert taste(Profile(players=("Mia Stoen",))).notes == [
        '"Mia Stoen" is not in this recording; near names: Mia Stone.'
    ]
