"""What keeps and drops teach, by simulated viewers on the matches of soccer-cuts.

python benchmarks/feedback_curve.py [--split train|validation] [--quick] [--prior P] [--rest R]
"""

import argparse

from sources import DATA

from storyreel.evaluation.viewers import learning_curve
from storyreel.pipeline.analysis import analyse
from storyreel.taste import feedback


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", default="validation", choices=["train", "validation"])
    parser.add_argument("--quick", action="store_true", help="10 viewers instead of 200")
    parser.add_argument("--prior", type=float, default=feedback.PRIOR)
    parser.add_argument("--rest", type=float, default=feedback.AGAINST_THE_REST)
    given = parser.parse_args()
    feedback.PRIOR, feedback.AGAINST_THE_REST = given.prior, given.rest
    stories = [analyse(feed) for feed in sorted((DATA / "soccer-cuts" / given.split).glob("*.events.csv"))]
    viewers = 10 if given.quick else 200
    points, ceiling = learning_curve(stories, viewers)
    tosses, _ = learning_curve(stories, viewers, slips=0.5)
    print(f"{viewers} simulated viewers, {len(stories)} {given.split} matches\n")
    print("| Verdicts | Likeness | Gain | Viewers who gain | Wanted | Likeness after coin tosses |")
    print("|---|---|---|---|---|---|")
    for point, toss in zip(points, tosses, strict=True):
        gain = f"{point.likeness - points[0].likeness:+.3f} ± {point.gain_error:.3f}"
        print(
            f"| {point.verdicts} | {point.likeness:.3f} | {gain} | {point.improved:.0%} "
            f"| {point.wanted:.0%} | {toss.likeness:.3f} |"
        )
    print(f"| taste known | 1 | | | {ceiling:.0%} | |")


if __name__ == "__main__":
    main()
