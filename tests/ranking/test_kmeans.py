import math

import numpy as np
from pytest import approx
from support.cuts import priority, worked
from support.matches import soccer

from storyreel.core.event import Event
from storyreel.core.time import Span
from storyreel.core.timeline import Example
from storyreel.grouping.given import GivenGrouper
from storyreel.grouping.single import SingleGrouper
from storyreel.ranking.kmeans import KMeansRanker, two_means


def test_two_means_by_hand():
    centroids, in_second = two_means(np.array([[0.0], [1.0], [2.0], [10.0], [12.0]]), seed=0)
    assert sorted(centroids[:, 0]) == [1.0, 11.0]
    assert len(set(in_second[:3])) == len(set(in_second[3:])) == 1


def test_the_cluster_with_more_shown_events_is_the_included_one():
    for text, liked, other in (("CORNER shot ", "corner", "shot"), ("corner SHOT ", "shot", "corner")):
        ranker = KMeansRanker().fit([worked(text * 3 + text.lower())], SingleGrouper())
        assert priority(ranker, liked) > 1 > priority(ranker, other)


def test_a_group_is_its_events_end_to_end_padded_with_minus_one():
    groups = [["shot", "goal"], ["foul"]] * 3
    events = [
        Event(kind, 50.0 * at, end=50.0 * at + 1, group=at)
        for at, group in enumerate(groups)
        for kind in group
    ]
    ranker = KMeansRanker().fit([Example(soccer(events), (Span(1, 0, 10),))], GivenGrouper())
    assert ranker.classes == ["foul", "goal", "shot"]
    assert ranker.centroids[:, [0, 16]] == approx(np.array([[2 / 3, 1 / 3], [0, -1]]))
    # A group on the included centroid is nearer to it by the whole distance between the two.
    assert priority(ranker, events[:2]) == approx(math.e)
    assert priority(ranker, events[2:3]) == approx(1 / math.e)
