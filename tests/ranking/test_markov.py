import json
from dataclasses import replace

import pytest
from pytest import approx
from support.cuts import priority, worked
from support.matches import TEAMS, soccer

from storyreel.core.errors import StoryreelError
from storyreel.core.event import Event
from storyreel.core.time import Span
from storyreel.core.timeline import Example
from storyreel.grouping.single import SingleGrouper
from storyreel.ranking.event_features import FEATURES, features_of
from storyreel.ranking.inclusion import Inclusion
from storyreel.ranking.markov import MarkovRanker

# Two of three shots are shown, both goals, and no foul. A goal follows two of the shots,
# but the editor shows those two together only once; the other pair in the cut is made by an edit.
MATCH = worked("SHOT GOAL foul SHOT foul shot GOAL foul")


def fitted(*examples, **settings):
    return MarkovRanker(**settings).fit(examples or [MATCH], SingleGrouper())


def near(value):
    return approx(value, rel=1e-5)


def test_a_single_event_has_its_class_s_chance_of_inclusion():
    assert [priority(fitted(), kind) for kind in ("goal", "shot", "foul")] == near(
        [2.001 / 2, 2.001 / 3, 0.001 / 3]
    )


def test_equation_5_10_counts_pairs_that_were_neighbours_in_the_match():
    expected = 2.001 / 3 * (1 / 2 + 0.001) / (2 / 3 + 0.001)
    assert priority(fitted(pairs="adjacent"), "shot goal") == near(expected)


def test_equation_5_11_counts_pairs_that_an_edit_makes():
    assert priority(fitted(pairs="edited"), "shot goal") == near(
        2.001 / 3 * (2 / 2 + 0.001) / (2 / 3 + 0.001)
    )


def test_a_pair_never_shown_has_the_prior_and_the_last_event_leads_nowhere():
    assert priority(fitted(), "foul shot") == near(0.001 / 3 * 0.001 / (2 / 2 + 0.001))


def test_a_class_with_no_statistics_borrows_from_its_nearest_relative():
    ranker = fitted()
    assert priority(ranker, "save") == near(priority(ranker, "shot"))
    assert priority(ranker, "handball") == near(priority(ranker, "foul"))
    assert priority(ranker, "streaker") == approx(4 / 8, rel=1e-3)


def test_borrowed_classes_do_not_sink_a_goal():
    assert priority(fitted(), "handball cross block goal assist") == near(priority(fitted(), "goal"))


def test_confidence_lowers_the_priority():
    doubtful = [Event("shot", 1.0, confidence=0.5), Event("goal", 2.0, confidence=0.8)]
    assert priority(fitted(), doubtful) == near(0.4 * priority(fitted(), "shot goal"))
    assert priority(fitted(), [Event("goal", 1.0, confidence=0.0)]) > 0


def test_a_very_long_group_keeps_a_priority():
    assert priority(fitted(), "foul shot " * 400) > 0


def shots(*variants):
    return [Event("shot", 100.0 * at, details={"variant": variant}) for at, variant in enumerate(variants, 1)]


ON_TARGET_SHOWN = Example(soccer(shots("on_target", "off_target")), (Span(1, 90, 110),))


def test_variants_only_break_ties():
    on, off = (priority(fitted(ON_TARGET_SHOWN), shots(variant)) for variant in ("on_target", "off_target"))
    assert on > off == near(on)


@pytest.mark.parametrize("features", ["type", "all", "weighted"])
def test_features_tell_events_of_one_class_apart(features):
    ranker = fitted(ON_TARGET_SHOWN, features=features)
    on, off = (priority(ranker, shots(variant)) for variant in ("on_target", "off_target"))
    assert on > 1.2 * off


def test_the_sixteen_features_of_an_event():
    details = {"on": "Ida Berg", "from": "left wing", "variant": "late"}
    events = [
        Event("foul", 2790.0, 2, team=TEAMS[0], player="Ana", details=details),
        Event("booking", 2810.0, 2),
    ]
    row = features_of(soccer(events, importance={TEAMS[0]: 0.9, "Ida Berg": 0.3}))[0]
    assert len(row) == 16
    assert {name: value for name, value in zip(FEATURES, row, strict=True) if value} == {
        "class": "foul",
        "by": "unrated",
        "duration": "2",
        "start_time": "6",
        "extra_time": "1",
        "team": "3",
        "from": "left_wing",
        "type": "late",
        "on": "1",
    }


def test_relevance_is_the_f1_of_the_likeliest_states():
    # Four were shown. The likeliest four are both goals and two shots, each right one time in three.
    chain = Inclusion({"goal": 2, "shot": 6, "foul": 9}, {"goal": 2, "shot": 2})
    assert chain.relevance() == approx((2 + 2 / 3) / 4)


def test_a_fit_knows_nothing_of_examples_that_earlier_fits_saw():
    other = worked("FOUL FOUL goal")
    fitted(MATCH, other)
    assert fitted(MATCH).to_data() == fitted(replace(MATCH)).to_data()
    assert fitted(MATCH, pairs="adjacent").cuts != fitted(MATCH).cuts


def test_the_model_holds_counts_and_no_player_or_time():
    example = Example(soccer([Event("goal", 1234.5, player="Ana Reyes")]), (Span(1, 1230, 1240),))
    stored = json.dumps(fitted(example, features="all").to_data())
    assert "Reyes" not in stored and "123" not in stored


def test_a_wrong_setting_names_the_choices():
    with pytest.raises(StoryreelError, match="adjacent, edited"):
        MarkovRanker(pairs="all")
