from hypothesis import given
from hypothesis import strategies as st
from support.footage import goal, match

from storyreel.core.event import Event
from storyreel.core.observation import Observation
from storyreel.core.time import Span
from storyreel.timeline.fusion import fuse


def seen(kind, start, end=None, **fields):
    return Observation("test", kind, Span(1, start, end or start), **fields)


def test_an_observation_narrows_the_minute_of_the_event_that_it_confirms():
    [scored] = fuse(
        match(goal(60, precision=60, player="Ann")), [seen("goal", 91, 93, confidence=0.7)]
    ).events
    assert (scored.time, scored.precision, scored.player, scored.confidence) == (91, 2, "Ann", 1)


def test_an_exact_time_stays():
    assert [event.time for event in fuse(match(goal(90)), [seen("goal", 85, 95)]).events] == [90]


def test_what_the_feed_lacks_is_added_and_counts_in_the_score():
    fused = fuse(match(goal(300)), [seen("goal", 100, team="Away"), seen("goal", 302, team="Away")])
    assert [event.score for event in fused.events] == ["Home 0-1 Away", "Home 1-1 Away", "Home 1-2 Away"]


def test_two_observations_do_not_confirm_one_event():
    fused = fuse(match(goal(60, precision=60)), [seen("goal", 65), seen("goal", 115)])
    assert [event.time for event in fused.events] == [65, 115]


def test_other_kinds_stay_as_evidence():
    wipe = seen("wipe", 5, 6)
    fused = fuse(match(goal(60)), [wipe])
    assert (len(fused.events), fused.observations) == (1, (wipe,))


@given(st.lists(st.floats(0, 2000), max_size=6), st.lists(st.floats(0, 2000), max_size=6, unique=True))
def test_ids_and_causes_survive_whatever_is_added(fouls, shots):
    rows = [Event("foul", time, id=number) for number, time in enumerate(fouls)]
    before = match(*rows, Event("booking", 2500, causes=tuple(range(len(fouls)))))
    after = fuse(before, [seen("shot", time) for time in shots])
    assert all(after.by_id[event.id] == event for event in before.events)
    assert [event.index for event in after.events] == list(range(len(fouls) + len(shots) + 1))
    assert {after.by_id[cause].type for cause in after.events[-1].causes} <= {"foul"}


def test_speech_is_kept_in_order_for_later_detectors():
    fused = fuse(match(), [seen("speech", 9, 11, text="wide"), seen("speech", 5, 8, text="he shoots")])
    assert ([said.text for said in fused.speech], fused.observations) == (["he shoots", "wide"], ())


def test_two_sources_narrow_a_time_and_raise_a_confidence():
    heard = fuse(match(), [seen("goal", 100, 108, confidence=0.4)])
    [scored] = fuse(heard, [seen("goal", 104, 130, confidence=0.5, team="Away")]).events
    assert (scored.time, scored.latest, scored.team, round(scored.confidence, 3)) == (104, 108, "Away", 0.7)


def test_sources_that_disagree_widen_a_feeds_goal_and_add_none():
    placed = fuse(match(goal(60, precision=60)), [seen("goal", 62, 66, about=0)])
    [scored] = fuse(placed, [seen("goal", 105, 118)]).events
    assert scored.time == 62
    assert scored.latest >= 105


def test_a_sighting_confirms_the_surer_of_two_events():
    heard = fuse(match(), [seen("goal", 100, 104, confidence=0.8), seen("goal", 135, 139, confidence=0.1)])
    fused = fuse(heard, [seen("goal", 108, 140, confidence=0.9)])
    assert [event.is_suspected for event in fused.events] == [False, True]
