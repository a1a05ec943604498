import numpy as np
import pytest

from storyreel import Profile, StoryreelError
from storyreel.core.event import Event
from storyreel.core.time import Span
from storyreel.core.timeline import Example, Timeline
from storyreel.domains import load_domain
from storyreel.model import bundled_model, fit_model, load_model
from storyreel.ranking.windows import episodes_of

SOCCER = load_domain("soccer")


def match(seed):
    kinds = np.random.default_rng(seed).permutation(["goal", "shot", "booking", "offside", "throw_in"] * 3)
    timeline = Timeline.of(
        SOCCER, [Event(kind, 100.0 * (place + 1)) for place, kind in enumerate(kinds.tolist())]
    )
    kept = [event for event in timeline.events if event.type in ("goal", "booking")]
    return Example(
        timeline, tuple(Span(1, e.time - (7 if e.type == "goal" else 1), e.time + 5) for e in kept)
    )


def order(ranker, model):
    timeline = match(99).timeline
    episodes = ranker.rank(timeline, episodes_of(timeline, model.grouper.group(timeline)), 60)
    ranked = sorted(episodes, key=lambda episode: -episode.priority)
    return list(dict.fromkeys(episode.events[0].type for episode in ranked))


def test_a_viewer_mixes_the_branches(tmp_path):
    fit_model([match(seed) for seed in range(4)], "multiranker", pairs=200).save(tmp_path / "model.json")
    model = load_model(tmp_path / "model.json")
    assert order(model.ranker, model)[:2] == ["goal", "booking"]
    assert order(model.ranker.biased(SOCCER, plotline="controversy"), model)[0] == "booking"
    both = model.ranker.biased(SOCCER, Profile(events=("Yellow card", "Shot")))
    assert both.chosen == ["controversial", "goal_incident"]
    assert model.ranker.chosen == []
    with pytest.raises(StoryreelError, match="no plotline"):
        model.ranker.biased(SOCCER, plotline="romance")


def test_the_bundled_model_puts_goals_first():
    model = bundled_model("soccer", "multiranker")
    assert order(model.ranker, model)[0] == "goal"
    assert order(model.ranker.biased(SOCCER, plotline="controversy"), model)[0] in ("booking", "offside")
