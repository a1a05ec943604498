"""The thesis's ways of grouping."""

from itertools import combinations, pairwise
from math import exp, prod

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from support.cuts import classes_of, worked
from support.matches import soccer

from storyreel.core.errors import StoryreelError
from storyreel.core.event import Event
from storyreel.core.timeline import Example
from storyreel.grouping.given import GivenGrouper
from storyreel.grouping.hmm import END, BestHmmGrouper, HmmGrouper, baum_welch
from storyreel.grouping.markov import BestMarkovGrouper, MarkovGrouper
from storyreel.grouping.segments import best_sizes

# Half the events are fouls. A free kick follows 3 of 4 fouls, and a foul follows every free kick.
FOULS = worked("foul free_kick foul free_kick foul free_kick foul booking")


def paragraphs(*groups):
    events = [Event(kind, 10.0 * at, group=at) for at, group in enumerate(groups) for kind in group.split()]
    return Example(soccer(events), ())


def test_given_groups_are_the_feed_s_and_nothing_more():
    events = [
        Event("foul", 1.0, group=7),
        Event("shot", 2.0),
        Event("goal", 2.0),
        Event("penalty", 90.0, group=7),
    ]
    assert classes_of(GivenGrouper().group(soccer(events))) == ["foul penalty", "shot", "goal"]


def test_equations_5_2_to_5_7_by_hand():
    scores = MarkovGrouper().fit([FOULS]).scores(["foul", "free_kick", "foul"])
    to_kick, to_foul = (3 / 4 + 0.001) / 1.003, (3 / 3 + 0.001) / 1.003
    assert np.exp(scores[0]) == approx([0.5, 0.5 * to_kick, 0.5 * to_kick * to_foul])


def test_a_group_ends_before_its_probability_falls_below_the_threshold():
    timeline = worked("foul free_kick foul booking").timeline
    found = {at: classes_of(MarkovGrouper(at).fit([FOULS]).group(timeline)) for at in (0.05, 0.2, 0.9)}
    assert found[0.05] == ["foul free_kick foul booking"]
    assert found[0.2] == ["foul free_kick foul", "booking"]
    assert found[0.9] == ["foul", "free_kick", "foul", "booking"]


def test_the_best_segmentation_is_not_the_greedy_one():
    # Corner-foul (0.2) passes the threshold and all three (0.13) do not, so greed strands the booking:
    # 0.2 x 0.2. The corner alone and then foul-booking is likelier: 0.3 x 0.2.
    training = worked("corner goal corner foul booking corner foul booking foul shot")
    timeline = worked("corner foul booking").timeline
    greedy, best = (kind(0.15).fit([training]).group(timeline) for kind in (MarkovGrouper, BestMarkovGrouper))
    assert classes_of(greedy) == ["corner foul", "booking"]
    assert classes_of(best) == ["corner", "foul booking"]


@given(st.lists(st.lists(st.integers(-9, 0), min_size=1, max_size=3), min_size=1, max_size=7))
def test_dynamic_programming_finds_the_best_of_all_segmentations(rows):
    scores = [row[: len(rows) - start] for start, row in enumerate(rows)]

    def totals(start):
        if start == len(scores):
            return [0]
        return [score + rest for size, score in enumerate(scores[start], 1) for rest in totals(start + size)]

    edges = np.cumsum([0, *best_sizes(scores)])
    assert edges[-1] == len(scores)
    assert sum(scores[start][end - start - 1] for start, end in pairwise(edges)) == max(totals(0))


def test_one_round_of_baum_welch_by_hand():
    # Three groups "a" and one "a b". From the first state, three go to the end and one to an event state.
    symbols = np.array([[0, *[2] * 8], [0, 1, *[2] * 7]])
    transitions, emissions = baum_welch(symbols, np.array([3.0, 1.0]), end_symbol=2, rounds=1)
    # The "b" is shared among states 2 to 8 by their first chances of ending: 1/7, 1/6, ... 1.
    shares = 1 / np.arange(7, 0, -1)
    assert transitions[0] == approx([0, *(shares / shares.sum() / 4), 3 / 4])
    assert emissions[[0, 1, END]].tolist() == [[1, 0, 0], [0, 1, 0], [0, 0, 1]]


TAUGHT = [paragraphs(*["foul free_kick"] * 6, *["shot save corner"] * 5, "throw_in")]


def test_viterbi_scores_are_those_of_the_best_path():
    grouper = HmmGrouper().fit(TAUGHT)
    classes = ["shot", "save", "corner"]
    codes = [grouper.classes.index(kind) for kind in classes]

    def chance(path):
        moves = prod(grouper.transitions[move] for move in pairwise((*path, END)))
        return moves * prod(grouper.emissions[pair] for pair in zip(path, codes, strict=False))

    best = [max(chance((0, *rest)) for rest in combinations(range(1, END), more)) for more in range(3)]
    assert [exp(score) for score in grouper.scores(classes)[0]] == approx(best)


@pytest.mark.parametrize("kind", [HmmGrouper, BestHmmGrouper])
def test_the_hmm_learns_a_feed_s_paragraphs(kind):
    timeline = worked("shot save corner foul free_kick foul free_kick").timeline
    assert classes_of(kind().fit(TAUGHT).group(timeline)) == [
        "shot save corner",
        "foul free_kick",
        "foul free_kick",
    ]


@pytest.mark.parametrize("kind", [MarkovGrouper, BestMarkovGrouper, HmmGrouper, BestHmmGrouper])
def test_no_group_crosses_a_period(kind):
    timeline = soccer([Event("foul", 2700.0), Event("free_kick", 0.0, period=2)])
    assert classes_of(kind().fit(TAUGHT).group(timeline)) == ["foul", "free_kick"]


def test_a_paragraph_of_more_than_eight_events_is_learned_in_parts():
    example = paragraphs("pass " * 20)
    assert max(map(len, BestHmmGrouper().fit([example]).group(example.timeline))) == 8


def test_a_threshold_is_a_probability():
    with pytest.raises(StoryreelError, match="probability"):
        MarkovGrouper(0.0)
