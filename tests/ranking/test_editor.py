from dataclasses import replace

import numpy as np
import pytest
from support.matches import TEAMS, edited, match, soccer

from storyreel.core.event import Event
from storyreel.core.time import total_seconds
from storyreel.evaluation.measures import overlap_f1
from storyreel.model import bundled_model, fit_model
from storyreel.pipeline.story import Story
from storyreel.ranking.editor.wording import terms
from storyreel.ranking.trees import Trees


def test_trees_in_numpy_agree_with_lightgbm():
    import lightgbm

    rows = np.random.default_rng(0).integers(-20, 20, (500, 4)).astype(np.float32)
    labels = (rows[:, 0] * rows[:, 1] > rows[:, 2]).astype(float)
    settings = {"num_leaves": 32, "min_data_in_leaf": 2}
    booster = lightgbm.train(
        {"objective": "cross_entropy", "verbose": -1, **settings}, lightgbm.Dataset(rows, labels), 10
    )
    trees = Trees.from_data(Trees.fit(rows, labels, 10, **settings).to_data())
    assert trees.predict(rows) == pytest.approx(booster.predict(rows), abs=1e-4)


@pytest.mark.parametrize(("before", "after"), [(14, 4), (5, 15)])
def test_it_learns_which_events_an_editor_keeps_and_where_the_clips_lie(before, after):
    *training, held_out = (edited(match(seed, gap=120), before=before, after=after) for seed in range(5))
    plan = Story(held_out.timeline, fit_model(training, rounds=60)).plan(length=total_seconds(held_out.cut))
    assert overlap_f1([clip.span for clip in plan.clips], held_out.cut) > 0.8


def test_one_recording_timed_to_the_minute_is_enough_to_train():
    example = edited(match(0))
    model = fit_model([replace(example, timeline=example.timeline.to_the_minute())], rounds=10)
    assert Story(match(1), model).plan(length=60).seconds == pytest.approx(60, rel=0.02)


@pytest.mark.parametrize("evidence", [{"crowd": "1"}, {"threat": "0.7"}, {"variant": "woodwork"}])
@pytest.mark.parametrize("which", [0, 1])
def test_a_near_miss_is_lifted(evidence, which):
    shots = [Event("shot", time, team=TEAMS[0], details={"variant": "off_target"}) for time in (600, 1200)]
    shots[which] = replace(shots[which], details=shots[which].details | evidence)
    plan = Story(soccer([*shots, Event("foul", 2600)]), bundled_model("soccer")).plan(length=8)
    assert plan.clips[0].events[0].time == shots[which].time


def test_names_are_not_words_to_learn_from():
    assert terms("Ana Reyes (Harbour City) hits it. What a save by Stone!") >= {"hits", "what a", "save"}
    assert not terms("Ana Reyes (Harbour City) hits it. What a save by Stone!") & {
        "ana",
        "reyes",
        "harbour",
        "stone",
    }
