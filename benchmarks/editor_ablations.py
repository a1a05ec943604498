"""The editor method on the validation matches: under other conditions, and without each of its parts."""

from sources import DATA

from storyreel.evaluation.cuts import Conditions, score_all
from storyreel.evaluation.report import estimates, markdown_table
from storyreel.model import bundled_model, fit_model
from storyreel.training import read_examples

PARTS = ("words", "neighbours", "state", "length", "edges")


def main():
    cuts, results = DATA / "soccer-cuts", DATA / "league-results"
    training = read_examples(cuts / "train", results=results)
    validation = read_examples(cuts / "validation")
    rows = []

    def measure(name, model, examples=validation, **conditions):
        figures = estimates(score_all([(model, example) for example in examples], Conditions(**conditions)))
        rows.append(
            [name, *("{:.3f} ({:.3f} to {:.3f})".format(*figures[key]) for key in ("overlap_f1", "event_f1"))]
        )

    bundled = bundled_model("soccer")
    measure("As bundled", bundled)
    measure("With league results", bundled, read_examples(cuts / "validation", results=results))
    measure("Commentary hidden", bundled, commentary=False)
    measure("Always three minutes", bundled, length=180.0)
    measure("Times rounded to the minute", bundled, minutes=True)
    for part in PARTS:
        measure(f"Refitted without {part}", fit_model(training, without=part))
    print(markdown_table(["", "Overlap F1", "Event F1"], rows))


if __name__ == "__main__":
    main()
