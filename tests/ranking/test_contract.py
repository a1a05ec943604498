"""What every ranking method and every grouping promises."""

import json
import math
import random
from functools import cache

import pytest
from support.matches import edited, match, soccer

from storyreel.core.event import Event
from storyreel.core.time import Span
from storyreel.core.timeline import Example, Timeline
from storyreel.domains import load_domain
from storyreel.model import GROUPERS, RANKERS, fit_model, grouper_class, load_model
from storyreel.pipeline.story import Story
from storyreel.ranking.windows import episodes_of

SAID = {
    True: ["We have decided to make the case out of rubber.", "So we agree that the price is twelve euros."],
    False: ["Okay.", "Mm-hmm, yeah.", "Sorry, could you say that again?", "I was just, um, looking at it."],
}


def meeting(seed):
    dice = random.Random(seed)
    matters = [dice.random() < 0.25 for _ in range(60)]
    events = [
        Event("inform", 6.0 * at, end=6.0 * at + 5, player=dice.choice("ABC"), text=dice.choice(SAID[kept]))
        for at, kept in enumerate(matters)
    ]
    cut = tuple(Span(1, event.time, event.end) for event, kept in zip(events, matters, strict=True) if kept)
    return Example(Timeline.of(load_domain("meeting"), events, on_video_clock=True), cut)


EXAMPLES = {
    "soccer": [edited(match(seed, gap=90)) for seed in range(7)],
    "meeting": [meeting(seed) for seed in range(7)],
}
ODD = {
    "one event": soccer([Event("goal", 10.0)]),
    "unknown classes": soccer([Event("streaker", 5.0), Event("save", 5.0), Event("pass", 50.0, period=2)]),
    "to the minute": match(9, gap=200).to_the_minute(),
}
every_method = pytest.mark.parametrize("method", RANKERS)
every_grouping = pytest.mark.parametrize("grouping", GROUPERS)
every_domain = pytest.mark.parametrize("domain", EXAMPLES)


@cache
def fitted(method, domain):
    return fit_model(EXAMPLES[domain][1:], method)


def check_ranking(model, timeline):
    episodes = episodes_of(timeline, model.grouper.group(timeline))
    ranked = model.ranker.rank(timeline, episodes, 60.0)
    assert [episode.events for episode in ranked] == [episode.events for episode in episodes]
    assert all(0 < episode.priority < math.inf and episode.windows for episode in ranked)
    assert all(0 <= window.value < math.inf for episode in ranked for window in episode.windows)


def check_grouping(grouper, timeline):
    ids = [[event.id for event in group] for group in grouper.group(timeline)]
    assert sorted(at for group in ids for at in group) == list(range(len(timeline.events)))
    assert ids == sorted(map(sorted, ids))


@every_method
@every_domain
def test_a_ranker_values_the_episodes_that_it_is_given(method, domain):
    check_ranking(fitted(method, domain), EXAMPLES[domain][0].timeline)


@every_method
@pytest.mark.parametrize("odd", ODD)
def test_a_ranker_takes_odd_recordings(method, odd):
    check_ranking(fitted(method, "soccer"), ODD[odd])


@every_method
@every_domain
def test_a_model_cuts_the_same_from_its_file_and_within_the_length(method, domain, tmp_path):
    model, timeline = fitted(method, domain), EXAMPLES[domain][0].timeline
    model.save(tmp_path / "model.json")
    fresh, loaded = (
        Story(timeline, one).plan(length=60) for one in (model, load_model(tmp_path / "model.json"))
    )
    assert fresh == loaded
    assert 0 < fresh.seconds <= 60 + 1e-6


@every_method
def test_fitting_again_gives_the_same_model(method):
    examples = [Example(example.timeline, example.cut) for example in EXAMPLES["soccer"][1:]]
    again = fit_model(examples, method).ranker
    assert json.dumps(again.to_data()) == json.dumps(fitted(method, "soccer").ranker.to_data())


@every_method
def test_one_example_is_enough_to_fit(method):
    check_ranking(fit_model(EXAMPLES["soccer"][:1], method), EXAMPLES["soccer"][1].timeline)


@every_grouping
@every_domain
def test_a_grouper_puts_each_event_in_one_group_and_survives_json(grouping, domain):
    first, *rest = EXAMPLES[domain]
    kind = grouper_class(grouping, first.timeline.domain)
    grouper = kind().fit(rest)
    assert grouper.name == grouping
    for timeline in (first.timeline, *ODD.values()):
        check_grouping(grouper, timeline)
    loaded = kind.from_data(json.loads(json.dumps(grouper.to_data())))
    assert loaded.group(first.timeline) == grouper.group(first.timeline)


@every_grouping
@pytest.mark.parametrize("method", ["markov", "cbr", "kmeans"])
def test_the_methods_of_the_thesis_take_any_grouping(method, grouping):
    first, *rest = EXAMPLES["soccer"]
    model = fit_model(rest, method, grouping)
    assert not model.ranker.honours_must_keep
    check_ranking(model, first.timeline)
