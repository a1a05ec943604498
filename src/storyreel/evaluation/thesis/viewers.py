"""Chapter 6: plotlines, length error, weights against a biased training set, utility and coherence."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress, zip_longest
from statistics import fmean

from storyreel.core.coverage import inside_cut
from storyreel.core.profile import Profile
from storyreel.core.time import Span, total_seconds
from storyreel.core.timeline import Example
from storyreel.evaluation.cuts import Comparison, Conditions
from storyreel.evaluation.thesis.experiments import (
    THESIS_WINDOWS,
    Experiments,
    mean,
    paired,
    percent,
    section,
)
from storyreel.pipeline.options import PERSONALISATIONS, Options
from storyreel.training import Recipe

BY_GROUP, BY_EVENT = Recipe("markov"), Recipe("markov", "single")
PLOTLINES = {"controversy": (2.72, 2.15, 7.73), "skill": (9.1, 12.5, 13.1)}
LENGTH_ERROR = {60: 50, 120: None, 300: 7.7, 600: None}


def sections(experiments: Experiments, profiles: Sequence[Profile]) -> Iterator[str]:
    """Yield this chapter's tables as Markdown sections."""
    if experiments.test[0].timeline.domain.plotlines:
        yield _plotlines(experiments)
    yield _length_error(experiments)
    named = [replace(profile, name=profile.name or f"Viewer {at}") for at, profile in enumerate(profiles, 1)]
    if named:
        yield _weights_against_bias(experiments, named)
    yield _coherence(experiments, named)


def _plotlines(experiments: Experiments) -> str:
    domain, model = experiments.test[0].timeline.domain, experiments.model(BY_GROUP)

    def cuts(plotline: str | None, by_thesis: bool) -> list[Sequence[Span]]:
        conditions = Conditions(fill=by_thesis, options=Options(plotline=plotline))
        ours = replace(model, windows=THESIS_WINDOWS) if by_thesis else model
        return [
            Comparison(ours, example, conditions).cut(total_seconds(example.cut))
            for example in experiments.test
        ]

    def count(example: Example, cut: Sequence[Span], branch: str) -> int:
        events = example.timeline.events
        return sum(domain.is_a(event.type, branch) for event in compress(events, inside_cut(events, cut)))

    editors, rows = [example.cut for example in experiments.test], []
    neutral, neutral_as_cut = cuts(None, True), cuts(None, False)
    for name, branch in domain.plotlines.items():
        counts = [
            fmean(count(example, cut, branch) for example, cut in zip(experiments.test, made, strict=True))
            for made in (editors, neutral, cuts(name, True), neutral_as_cut, cuts(name, False))
        ]
        cells = zip_longest(counts, PLOTLINES.get(name, ()))
        rows.append([name, *(f"{ours:.2f}" + (f" ({theirs})" if theirs else "") for ours, theirs in cells)])
    headings = ["", "Editors", "Neutral", "Biased", "Neutral as `cut`", "Biased as `cut`"]
    return section("Section 6.2: a plotline's events in a summary", headings, rows)


def _length_error(experiments: Experiments) -> str:
    rows = [
        [
            f"{length} s",
            *(
                percent(
                    mean(
                        experiments.by_thesis_rules(experiments.model(recipe), Conditions(length)),
                        "length_error",
                    ),
                    theirs,
                )
                for recipe, theirs in ((BY_GROUP, published), (BY_EVENT, None))
            ),
        ]
        for length, published in LENGTH_ERROR.items()
    ]
    return section("Section 6.4: length error", ["Length", "By group", "By event"], rows)


def _weights_against_bias(experiments: Experiments, profiles: Sequence[Profile]) -> str:
    """For the Favourite Clubs set, each viewer supports the team that the test recordings have most often."""
    appearances = Counter(team for example in experiments.test for team in example.timeline.teams)
    clubs = [club for club, _ in appearances.most_common(1)]
    rows = []
    for profile in profiles:
        viewers = {f"{profile.name}, no club": (replace(profile, team=None, other_teams=()), experiments)}
        for club in clubs:
            playing = replace(
                experiments, test=[example for example in experiments.test if club in example.timeline.teams]
            )
            viewers[f"{profile.name}, for {club}"] = replace(profile, team=club, other_teams=()), playing
        for name, (viewer, where) in viewers.items():
            for length in dict.fromkeys((None, profile.length)):
                model, conditions = experiments.model(BY_GROUP), Conditions(length, profile=viewer)
                neutral = where.by_thesis_rules(model, replace(conditions, personal=False))
                weights, bias = (
                    where.by_thesis_rules(model, replace(conditions, options=Options(personalise=how)))
                    for how in PERSONALISATIONS
                )
                utilities = [f"{mean(scores, 'utility'):.1f}" for scores in (neutral, weights, bias)]
                asked = f"{length:g} s" if length else "editor's"
                rows.append([name, str(len(where.test)), asked, *utilities, paired(bias, weights, "utility")])
    headings = ["Viewer", "Recordings", "Length", "Neutral", "Weights", "Bias", "Bias less weights"]
    return section("Sections 6.5 and 6.6: utility", headings, rows)


def _coherence(experiments: Experiments, profiles: Sequence[Profile]) -> str:
    model = experiments.model(BY_GROUP)
    editors = [
        Comparison(model, example, Conditions()).scores_of(example.cut, 1.0) for example in experiments.test
    ]
    by_cbr = [mean(experiments.scores(Recipe("cbr", grouping)), "coherence") for grouping in (None, "single")]
    rows = [
        ["Editors", f"{mean(editors, 'coherence'):.3f}", ""],
        ["CBR", f"{by_cbr[0]:.3f} (0.14)", f"{by_cbr[1]:.3f} (0.11)"],
    ]
    variants = {"Markov, neutral": Conditions()} | {
        f"{profile.name}, {how}": Conditions(profile=profile, options=Options(personalise=how))
        for profile in profiles
        for how in PERSONALISATIONS
    }
    for name, conditions in variants.items():
        scored = [
            experiments.by_thesis_rules(experiments.model(recipe), conditions)
            for recipe in (BY_GROUP, BY_EVENT)
        ]
        rows.append([name, *(f"{mean(scores, 'coherence'):.3f}" for scores in scored)])
    return section("Section 6.7: coherence", ["", "By group", "By event"], rows)
