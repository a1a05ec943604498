import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.matches import TEAMS, match

from storyreel.core.episode import Episode, Window
from storyreel.core.profile import Verdict
from storyreel.core.time import Span
from storyreel.core.timeline import Timeline
from storyreel.domains import load_domain
from storyreel.evaluation.viewers import COUNTS, learning_curve
from storyreel.model import default_model
from storyreel.pipeline.story import Story
from storyreel.ranking.windows import episodes_of
from storyreel.taste.feedback import LARGEST_FACTOR, REMEMBERED, FeedbackModel, verdict
from storyreel.taste.traits import TraitExtractor

WATCHED, OTHER = match(1), match(2)
LEARNER = FeedbackModel(episodes_of(OTHER, [(event,) for event in OTHER.events]), TraitExtractor(OTHER))


def judged(kept, count, **wanted):
    events = [e for e in WATCHED.events if all(getattr(e, name) == value for name, value in wanted.items())]
    return [verdict([event], kept, WATCHED) for event in events[:count]]


def typical(verdicts, **wanted):
    ((name, value),) = wanted.items()
    return np.median(LEARNER.weights(verdicts)[[getattr(event, name) == value for event in OTHER.events]])


def test_kinds_carry_over_to_another_match():
    verdicts = judged(True, 4, type="corner") + judged(False, 4, type="foul")
    corner, offside, foul = (typical(verdicts, type=kind) for kind in ("corner", "offside", "foul"))
    assert corner > 2 * foul
    assert corner > offside > foul


@pytest.mark.parametrize(("name", "value"), [("team", TEAMS[0]), ("player", "Mia Stone"), ("type", "shot")])
def test_keeps_alone_lift_and_drops_alone_lower(name, value):
    lifted, lowered = (typical(judged(kept, 5, **{name: value}), **{name: value}) for kept in (True, False))
    assert lifted > 1.15 and lowered < 0.85


def test_more_verdicts_say_more_and_opposite_ones_cancel():
    assert typical(judged(True, 8, type="foul"), type="foul") > typical(
        judged(True, 1, type="foul"), type="foul"
    )
    assert LEARNER.weights(judged(True, 3, type="foul") + judged(False, 3, type="foul")) == pytest.approx(1)


def test_old_verdicts_fade_out():
    new = judged(False, 1, type="foul") * REMEMBERED
    assert LEARNER.weights(judged(True, 9, type="corner") + new) == pytest.approx(LEARNER.weights(new))


def test_a_bare_video_learns_from_what_its_clips_show():
    video = Timeline(load_domain("video"), ())
    window = Window((Span(1, 0, 5),), 1.0)
    episodes = [Episode((), (window,), subject=subject) for subject in ("a dog", "a kitchen", "a beach")]
    verdicts = [verdict((), True, video, "dog"), verdict((), False, video, "a kitchen")]
    dog, kitchen, beach = FeedbackModel(episodes, TraitExtractor(video)).weights(verdicts)
    assert dog > beach > kitchen


TRAITS = st.dictionaries(st.sampled_from(["class:shot", "class:foul", "team:x", "nonsense"]), st.floats())


@given(st.lists(st.builds(Verdict, st.booleans(), TRAITS), max_size=30))
def test_any_verdicts_give_bounded_weights(verdicts):
    assert np.all(np.abs(np.log(LEARNER.weights(verdicts))) <= np.log(LARGEST_FACTOR) + 1e-9)


def test_simulated_viewers_get_better_cuts_of_other_matches():
    stories = [Story(timeline, default_model(timeline, "rarity")) for timeline in map(match, range(7))]
    points, _ = learning_curve(stories, viewers=8)
    assert points[COUNTS.index(10)].wanted > points[0].wanted + 0.08
