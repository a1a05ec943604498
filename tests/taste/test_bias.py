import pytest
from pytest import approx
from support.cuts import priority, worked

from storyreel.core.errors import StoryreelError
from storyreel.core.profile import Profile
from storyreel.domains import load_domain
from storyreel.grouping.single import SingleGrouper
from storyreel.model import bundled_model
from storyreel.ranking.markov import MarkovRanker
from storyreel.taste.bias import TrainingCut, biased_set

SOCCER = load_domain("soccer")
CUTS = [
    TrainingCut(["Man City", "Leeds"] if at == 0 else ["Hull", "Leeds"], {"foul": at, "shot": 30 - at})
    for at in range(30)
]


def test_a_plotline_takes_the_ten_cuts_that_lean_most_its_way():
    assert biased_set(CUTS, SOCCER, plotline="controversy") == list(range(20, 30))
    assert biased_set(CUTS, SOCCER, plotline="skill") == list(range(10))


def test_a_profile_adds_its_club_s_matches_only_when_the_club_plays():
    fan = Profile(team="Manchester City", events=("Fouls",))
    assert biased_set(CUTS, SOCCER, fan, teams=("Hull", "Manchester United")) == list(range(20, 30))
    assert biased_set(CUTS, SOCCER, fan, teams=("Hull", "Man City")) == [0, *range(20, 30)]


def test_with_nothing_to_lean_on_every_cut_is_used():
    assert biased_set(CUTS, SOCCER, Profile(events=("corner",))) == list(range(30))


def test_an_unknown_plotline_names_the_known_ones():
    with pytest.raises(StoryreelError, match="controversy, skill"):
        biased_set(CUTS, SOCCER, plotline="romance")


def test_bias_changes_what_is_included_and_not_what_occurs():
    examples = [worked("FOUL FOUL shot foul"), worked("foul SHOT SHOT shot")]
    ranker = MarkovRanker().fit(examples, SingleGrouper())
    # Two of the biased set's four events are shown fouls, and four of all eight events are fouls.
    assert priority(ranker.biased(SOCCER, plotline="controversy"), "foul") == approx(
        (2 / 4) / (4 / 8), rel=1e-3
    )
    assert priority(ranker, "foul") == approx((2 / 8) / (4 / 8), rel=1e-3)


def test_the_bundled_model_can_be_biased():
    ranker = bundled_model("soccer", "markov").ranker
    assert priority(ranker.biased(SOCCER, plotline="controversy"), "foul") > 2 * priority(ranker, "foul")


def test_a_short_cut_with_no_controversy_does_not_lean_towards_it():
    cuts = [TrainingCut([], {"shot": 2}), TrainingCut([], {"shot": 12, "foul": 4})]
    assert biased_set(cuts, SOCCER, plotline="controversy") == [1]
