"""How often the ball is inside a 9:16 crop of the real soccer clips, and how the crop moves.

`ball_positions.csv` is model-labelled: the ball's place across the picture, in frames 0.7 s apart in which it
could be seen. The crop's settings were chosen on the clips marked `tuning`.
"""

import csv
from pathlib import Path

import numpy as np
from sources import DATA

from storyreel.render.effects.crop import centre_at
from storyreel.render.framing import crop_paths, crop_width
from storyreel.video.probe import probe

ASPECT = 9 / 16


def main() -> None:
    with Path(__file__).with_name("ball_positions.csv").open() as file:
        labels = list(csv.DictReader(file))
    sources = {row["clip"]: probe(DATA / "clips" / "soccer" / row["clip"]) for row in labels}
    ranges = [(source, 0.0, source.duration) for source in sources.values()]
    paths = dict(zip(sources, crop_paths(ranges, ASPECT), strict=True))

    def is_inside(row: dict[str, str], centre: float | None) -> bool:
        return centre is None or abs(float(row["x"]) - centre) <= crop_width(sources[row["clip"]], ASPECT) / 2

    print("| Clips | Frames | In the crop | In a centre crop |\n|---|---|---|---|")
    for split in ("tuning", "held out", "all"):
        rows = [row for row in labels if split in (row["split"], "all")]
        ours = [is_inside(row, centre_at(paths[row["clip"]], float(row["time"]))) for row in rows]
        fixed = [is_inside(row, 0.5) for row in rows]
        print(f"| {split} | {len(rows)} | {np.mean(ours):.0%} | {np.mean(fixed):.0%} |")
    centres = [
        np.array([centre_at(paths[name], time) for time in np.arange(0, source.duration, 0.04)], float)
        for name, source in sources.items()
    ]
    still = np.mean(np.concatenate([np.diff(one) for one in centres]) == 0)
    fitted = np.isnan(np.concatenate(centres)).mean()
    print(
        f"\nThe crop is still for {still:.0%} of the time, and the picture is fitted whole for {fitted:.0%}."
    )


if __name__ == "__main__":
    main()
