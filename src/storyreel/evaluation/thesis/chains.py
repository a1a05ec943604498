"""Chapter 5: tables 5.1 to 5.11, and whether the thesis's comparisons hold."""

from collections.abc import Iterator
from statistics import fmean

from storyreel.evaluation.thesis.cases import cbr
from storyreel.evaluation.thesis.experiments import Experiments, mean, percent, section
from storyreel.ranking.event_features import FEATURES, features_of
from storyreel.training import Recipe

F1_BY_FEATURE = dict(zip(FEATURES, (63, 16, 5, 5, 8, 7, 8, 8, 8, 3, 8, 3, 8, 8, 12, 8), strict=True))
AGREEMENT = {"markov": 24, "markov-best": None, "hmm": 24, "hmm-best": None, "single": 48}


def markov(grouping: str | None = None, features: str = "class") -> Recipe:
    """Return a `markov` recipe that uses equation 5.10, as all of chapter 5 does except table 5.5."""
    return Recipe("markov", grouping, settings={"pairs": "adjacent", "features": features})


def sections(experiments: Experiments) -> Iterator[str]:
    """Yield this chapter's tables as Markdown sections."""
    yield experiments.table(
        "Tables 5.1 to 5.5: Markov ranking",
        {
            "5.1 single events": (markov("single"), (72, 28, 6, 92, 36, 39)),
            "5.2 default groups": (markov(), (58, 62, 7, 92, 93, 59)),
            "5.3 Markov groups": (markov("markov"), (62, 35, 8, 92, 56, 43)),
            "best Markov groups": (markov("markov-best"), ()),
            "5.4 HMM groups": (markov("hmm"), (44, 38, 11, 84, 72, 40)),
            "best HMM groups": (markov("hmm-best"), ()),
            "5.5 equation 5.11": (Recipe("markov"), (59, 65, 7, 91, 94, 61)),
        },
    )
    yield _agreement(experiments)
    yield experiments.table(
        "Tables 5.6 and 5.8: sixteen features",
        {
            "5.6 as one state": (markov(features="all"), (9, 8, 3, 64, 53, 8)),
            "5.8 weighted": (markov(features="weighted"), (60, 61, 0, 84, 88, 59)),
        },
    )
    yield _each_feature(experiments)
    yield experiments.table(
        "Tables 5.9 to 5.11: k-means",
        {
            "5.9 single events": (Recipe("kmeans", "single"), (6.6, 8, 2.7, 22.7, 26.8, 7)),
            "5.10 default groups": (Recipe("kmeans"), (38.4, 44.9, 4.9, 57.6, 67.9, 40.6)),
            "5.11 Markov groups": (Recipe("kmeans", "markov"), (36.3, 40.7, 2, 40.9, 45.6, 37.8)),
        },
    )
    yield _claims(experiments)


def _agreement(experiments: Experiments) -> str:
    rows = []
    given = [set(experiments.model(markov()).grouper.group(example.timeline)) for example in experiments.test]
    for name, published in AGREEMENT.items():
        found = [
            experiments.model(markov(name)).grouper.group(example.timeline) for example in experiments.test
        ]
        same = fmean(
            len(wanted.intersection(ours)) / len(wanted) for wanted, ours in zip(given, found, strict=True)
        )
        size = fmean(len(group) for groups in found for group in groups)
        rows.append([name, percent(same, published), f"{size:.2f}"])
    return section(
        "Section 5.2: learned groups", ["Grouping", "Default groups found", "Events a group"], rows
    )


def _each_feature(experiments: Experiments) -> str:
    events = [row for example in experiments.training for row in features_of(example.timeline)]
    varies = {
        name for name, values in zip(FEATURES, zip(*events, strict=True), strict=True) if len(set(values)) > 1
    }
    rows = [
        [
            name,
            percent(mean(experiments.scores(markov(features=name)), "event_f1"), published)
            if name in varies
            else f"not in these feeds ({published})",
        ]
        for name, published in F1_BY_FEATURE.items()
    ]
    return section("Table 5.7: each feature alone", ["Feature", "F1"], rows)


def _claims(experiments: Experiments) -> str:
    comparisons = {
        "Markov: groups over single events": (markov(), markov("single"), "+20"),
        "CBR: groups over single events": (cbr(), cbr("single"), "+19"),
        "k-means: groups over single events": (Recipe("kmeans"), Recipe("kmeans", "single"), "+34"),
        "Markov groups over single events": (markov("markov"), markov("single"), "+4"),
        "Equation 5.11 over 5.10": (Recipe("markov"), markov(), "+2"),
        "Markov (5.11) over CBR": (Recipe("markov"), cbr(), "+12"),
        "Inclusion weights over none": (cbr(), cbr(retrieval="unweighted"), "+6"),
        "Class alone over weighted features": (markov(), markov(features="weighted"), "+4"),
    }
    rows = [
        [name, theirs, *experiments.difference(one, other)]
        for name, (one, other, theirs) in comparisons.items()
    ]
    headings = ["Comparison", "Thesis", "By its rules", "As `cut`"]
    return section("Differences in F1, in points, with 95% intervals", headings, rows)
