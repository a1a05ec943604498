import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from support.cuts import classes_of, worked
from support.matches import TEAMS, edited, match, soccer

from storyreel.core.errors import StoryreelError
from storyreel.core.event import Event
from storyreel.grouping.given import GivenGrouper
from storyreel.grouping.single import SingleGrouper
from storyreel.ranking.cbr import CbrRanker, coverage
from storyreel.ranking.cbr.adaptation import Query
from storyreel.ranking.cbr.cases import Case, CaseEvent, EventArrays
from storyreel.ranking.cbr.retrieval import cross_category_weights
from storyreel.ranking.windows import episodes_of

SINGLE = SingleGrouper()
CASES = [worked("GOAL foul"), worked("GOAL GOAL goal FOUL foul foul foul foul")]


def fitted(examples=CASES, **settings):
    return CbrRanker(**settings).fit(examples, SINGLE)


def solved(ranker, classes, length):
    timeline = worked(classes).timeline
    ranked = ranker.rank(timeline, episodes_of(timeline, SINGLE.group(timeline)), length)
    return classes_of(episode.events for episode in ranker.solution(ranked))


def query(*groups):
    events = [Event(kind, 0.0, group=at) for at, group in enumerate(groups) for kind in group.split()]
    timeline = soccer(events)
    return Query(timeline, GivenGrouper().group(timeline))


def case(*groups):
    return Case({}, [[CaseEvent(kind, "", "", (0, 0, 0), {}) for kind in group.split()] for group in groups])


def test_equation_4_12_weights_a_class_by_its_chance_of_inclusion():
    assert fitted().weights == approx({"class=goal": 3 / 4, "class=foul": 1 / 6})


def test_equation_4_11_divides_by_the_variance():
    # The cases have 1 and 3 goals (variance 1) and 1 and 5 fouls (variance 4); the query has 3 and 2.
    timeline = worked("goal goal goal foul foul").timeline
    assert fitted().distances(timeline) == approx([3 / 4 * 2 + 1 / 6 * 1 / 4, 1 / 6 * 3 / 4])
    assert fitted(retrieval="unweighted").distances(timeline) == approx([2 + 1 / 4, 3 / 4])


def test_equation_4_4_favours_a_feature_that_optimal_cases_share():
    problems = [{"a=x": 4, "b=x": 2}, {"a=x": 3, "b=x": 2}, {"a=x": 1, "b=x": 2}]
    optimal = np.array([[0, 1, 0], [0, 0, 0], [0, 0, 0]], dtype=bool)
    weights = cross_category_weights([Case(problem, []) for problem in problems], optimal)
    assert weights == approx({"a=x": (3 / 4) ** 2 + (1 / 4) ** 2, "b=x": 0.5})


def test_equation_4_15_by_hand():
    ours = soccer(
        [
            Event("shot", 0.0, team=TEAMS[0], player="Ana", details={"from": "left", "taken": "header"}),
            Event("shot", 100.0, team=TEAMS[0], player="Ida", details={"from": "right"}),
            Event("goal", 200.0, team=TEAMS[1], player="Mia", details={"from": "left"}),
        ]
    )
    theirs = EventArrays.of([[CaseEvent("shot", "Ana", TEAMS[0], (0.0, 0.0, 100.0), {"from": "left"})]])
    # Six features: class, by, start, extra time, duration, from. `taken` is not the case's, so it is ignored.
    differences = np.array([0, (0.5 + 100 / 200 + 1) / 6, (1 + 1 + 200 / 200 + 100 / 100) / 6])
    assert Query(ours, SINGLE.group(ours)).event_similarities(theirs)[0] == approx(1 / (1 + differences))


def test_a_group_s_similarity_is_the_mean_over_the_case_s_events():
    sibling = 1 / (1 + 1 / 4)
    found = query("shot goal", "goal", "save shot", "corner").group_similarities(case("shot goal").arrays)
    # Matching is greedy: in the second group the shot takes the goal as a sibling, and leaves nothing.
    assert found[0] == approx([1, sibling / 2, (1 + sibling) / 2, 0])


def test_a_group_is_used_once_and_a_sibling_stands_in():
    assert list(query("corner", "shot", "goal").adapt(case("goal", "goal", "goal"))) == [2, 1]


GROUPS = st.lists(
    st.lists(st.sampled_from(["goal", "shot", "foul", "booking", "streaker"]), min_size=1, max_size=4),
    min_size=1,
    max_size=4,
)


@given(GROUPS, GROUPS)
def test_matching_all_groups_at_once_is_matching_each_in_turn(theirs, ours):
    lineage = soccer([]).domain.lineage

    def in_turn(wanted, offered):
        left, total = list(offered), 0.0
        for kind in wanted:
            siblings = [
                other for other in left if lineage(kind)[1:] and lineage(other)[1:] == lineage(kind)[1:]
            ]
            if kind in left or siblings:
                total += 1.0 if kind in left else 0.8
                left.remove(kind if kind in left else siblings[0])
        return total / len(wanted)

    found = query(*map(" ".join, ours)).group_similarities(case(*map(" ".join, theirs)).arrays)
    assert found == approx(np.array([[in_turn(wanted, offered) for offered in ours] for wanted in theirs]))


def test_of_k_cases_the_one_nearest_to_the_length_is_used():
    classes = "goal goal goal foul foul"
    assert solved(fitted(k=2), classes, 12) == ["goal"]
    assert solved(fitted(k=2), classes, 36) == ["goal", "goal", "foul"]
    assert solved(fitted(k=1), classes, 12) == ["goal", "goal", "foul"]


def test_retaining_adds_only_new_cases_and_reweighs():
    ranker = CbrRanker.from_data(json.loads(json.dumps(fitted(CASES[:1]).to_data())))
    ranker.retain(CASES, SINGLE)
    assert len(ranker.cases) == 2
    assert ranker.weights == fitted().weights


def test_pruning_keeps_the_case_that_solves_most_others():
    examples = [
        worked(text)
        for text in ("goal CORNER foul", "GOAL corner FOUL", "GOAL corner foul", "goal corner FOUL")
    ]
    table = coverage.adaptation_table(examples, SINGLE, fitted(examples).cases)
    assert table[2] == approx([0, 2 / 3, 1, 0])
    [kept] = fitted(examples, prune_to=1).cases
    assert [event.type for group in kept.solution for event in group] == ["goal", "foul"]


def test_both_regularities_by_hand():
    distances = np.array([[1.0, 1.0, 5.0], [30.0, 20.0, 40.0]])
    f1 = np.array([[0.75, 0.2, 0.8], [0.1, 0.9, 0.5]])
    assert coverage.problem_solution_regularity(distances, f1) == approx((1 / 2 + 1) / 2)
    assert coverage.problem_distribution_regularity(distances) == 0.5


def test_a_model_without_names_holds_no_name_and_no_exact_time():
    ranker = fitted([edited(match(1))], names="drop")
    assert not any(name in json.dumps(ranker.to_data()) for name in (*TEAMS, "Reyes", "Stone"))
    assert {event.times[0] % 900 for group in ranker.cases[0].solution for event in group} == {450}


def test_a_case_in_which_nothing_was_shown_adapts_to_nothing():
    assert solved(fitted([worked("goal foul")]), "goal", 12) == []


@pytest.mark.parametrize("settings", [{"k": 0}, {"k": 2.5}, {"retrieval": "best"}, {"prune_to": -1}])
def test_wrong_settings_are_refused(settings):
    with pytest.raises(StoryreelError, match=next(iter(settings))):
        CbrRanker(**settings)
