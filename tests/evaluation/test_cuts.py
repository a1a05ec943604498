from dataclasses import replace
from statistics import fmean

import pytest
from pytest import approx
from support.cuts import worked
from support.matches import edited, match

from storyreel.core.errors import StoryreelError
from storyreel.core.profile import Profile
from storyreel.core.time import Span, total_seconds
from storyreel.evaluation.cuts import Comparison, Conditions, score_all
from storyreel.evaluation.folds import cross_validated, refuse_shared, under_model
from storyreel.model import bundled_model
from storyreel.pipeline.story import Story
from storyreel.training import Recipe, read_examples

EXAMPLE = worked("GOAL SHOT foul shot GOAL")
MODEL = Recipe("markov").fit([EXAMPLE])


def test_the_cut_that_is_measured_is_the_plan_of_cut():
    example, fan = edited(match(3)), Profile(events=("foul", "goal"))
    model = bundled_model("soccer", "markov")
    plan = Story(example.timeline, model).plan(fan, 90)
    comparison = Comparison(model, example, Conditions(profile=fan))
    assert comparison.cut(90) == [clip.span for clip in plan.clips]
    scores = comparison.scores(90)
    assert (scores["utility"], scores["coherence"]) == approx((plan.utility, plan.coherence))


def test_the_thesis_s_rule_fills_in_order_of_priority_and_runs_over():
    cut = Comparison(MODEL, EXAMPLE, Conditions(fill=True)).cut(25)
    assert cut == [Span(1, 93, 105), Span(1, 193, 205), Span(1, 493, 505)]
    assert total_seconds(Comparison(MODEL, EXAMPLE, Conditions()).cut(25)) <= 25


def test_under_the_thesis_s_rule_cbr_gives_its_adapted_cut_whatever_the_length():
    model = Recipe("cbr").fit([EXAMPLE])
    assert tuple(Comparison(model, EXAMPLE, Conditions(fill=True)).cut(500)) == EXAMPLE.cut


def test_a_length_in_which_nothing_fits_scores_nothing():
    assert Comparison(MODEL, EXAMPLE, Conditions(length=1)).scores()["event_f1"] == 0


def test_times_to_the_minute_change_the_cut_and_not_the_truth():
    comparison = Comparison(MODEL, EXAMPLE, Conditions(length=120, minutes=True))
    assert comparison.cut(120) == [Span(1, 60, 120), Span(1, 480, 540)]
    assert comparison.scores()["recall"] == approx(2 / 3)


@pytest.mark.parametrize("folds", [2, 5])
def test_no_model_has_seen_the_example_that_it_is_tested_on(folds):
    kinds = ["goal", "shot", "foul", "corner", "save"]
    held_out = cross_validated([worked(kind.upper()) for kind in kinds], Recipe("markov"), folds)
    for kind, (model, _) in zip(kinds, held_out, strict=True):
        assert kind not in model.ranker.occurred["class"]
        assert len(model.ranker.cuts) >= len(kinds) - -(-len(kinds) // folds)


def test_a_renamed_copy_in_the_training_folder_is_refused():
    with pytest.raises(StoryreelError, match="training folder too"):
        refuse_shared([EXAMPLE], [replace(EXAMPLE, timeline=replace(EXAMPLE.timeline, name="copy"))])


@pytest.mark.slow
def test_markov_reaches_its_event_f1_on_real_matches(data):
    held_out = under_model(
        read_examples(data / "soccer-cuts" / "validation"), bundled_model("soccer", "markov")
    )
    assert fmean(row["event_f1"] for row in score_all(held_out, Conditions())) >= 0.58


@pytest.mark.slow
@pytest.mark.parametrize(
    "recipe", [Recipe("markov"), Recipe("cbr", settings={"names": "drop"}), Recipe("kmeans")]
)
def test_a_bundled_model_is_what_its_card_s_command_makes(data, recipe):
    fresh, timeline = recipe.fit(read_examples(data / "soccer-cuts" / "train")), match(1)
    ours, bundled = (
        [episode.priority for episode in model.episodes(timeline, 180)]
        for model in (fresh, bundled_model("soccer", recipe.method))
    )
    assert ours == approx(bundled)
