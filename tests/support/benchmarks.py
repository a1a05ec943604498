import h5py
import numpy as np


def write_benchmark(path, videos=4, **changes):
    """As researchers hold it: a segment for every 15 frames, and annotators' summaries by frame."""
    rng = np.random.default_rng(0)
    with h5py.File(path, "w") as file:
        for number in range(videos):
            features = rng.normal(size=(20, 4))
            summary = np.repeat(features[:, 0] >= np.sort(features[:, 0])[-3], 15)
            fields = {
                "features": features,
                "gtscore": features[:, 0],
                "picks": np.arange(0, 300, 15),
                "n_frames": 300,
                "user_summary": np.stack([summary, summary]).astype(float),
                "change_points": np.arange(0, 300, 15)[:, None] + [0, 14],
            }
            for name, value in (fields | changes).items():
                if value is not None:
                    file[f"video_{number}/{name}"] = value
    return path
