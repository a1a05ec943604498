"""The HDF5 files of video summarisation benchmarks (TVSum, SumMe and their kin), and their splits."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from storyreel.core.arrays import Array
from storyreel.core.errors import StoryreelError
from storyreel.core.remedies import option
from storyreel.storage.files import read_json, require_file

SIGNATURE = b"\x89HDF\r\n\x1a\n"
MOST_VALUES = 10**9
MOST_FRAMES = 10**7


@dataclass(frozen=True)
class RatedVideo:
    features: Array
    """A row for each segment."""
    importance: Array
    ratings: Array
    """A row for each annotator, with a column for each frame or for each segment."""
    rated_segments: Array
    """The segment of each column of `ratings`."""
    frame_segments: Array
    """The segment of each frame."""
    summaries: Array | None
    """Annotators x frames: whether each annotator's summary has the frame."""
    shots: Array | None
    """The first frame of each shot."""


class Split(NamedTuple):
    train: list[str]
    test: list[str]


def is_hdf5(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return path.suffix.lower() in (".h5", ".hdf5") or file.read(len(SIGNATURE)) == SIGNATURE


def read_videos(path: Path) -> dict[str, RatedVideo]:
    import h5py

    room = MOST_VALUES

    def numbers(group: Any, name: str) -> Array | None:
        nonlocal room
        # Links and external storage would read other files.
        if not isinstance(group.get(name, getlink=True), h5py.HardLink):
            return None
        data = group[name]
        if (
            not isinstance(data, h5py.Dataset)
            or data.external
            or data.is_virtual
            or data.dtype.kind not in "biuf"
        ):
            raise ValueError(f"{name} must be numbers stored in this file")
        if (room := room - data.size) < 0:
            raise ValueError(f"the file is over the limit of {MOST_VALUES:,} values")
        values = np.asarray(data[()])
        if not np.isfinite(values).all():
            raise ValueError(f"{name} has NaN or infinite values")
        return values

    names = ("features", "gtscore", "picks", "n_frames", "user_scores", "user_summary", "change_points")
    videos = {}
    try:
        with h5py.File(require_file(path), "r") as file:
            for key in file:
                if isinstance(file.get(key, getlink=True), h5py.HardLink) and isinstance(
                    file[key], h5py.Group
                ):
                    try:
                        videos[key] = _video({name: numbers(file[key], name) for name in names})
                    except (ValueError, TypeError) as error:
                        raise StoryreelError(
                            f"{path}: {key}: {error}; see the layout in docs/guides/any-video.md"
                        ) from None
    except OSError:
        raise StoryreelError(f"{path}: not an HDF5 file, or a damaged one; fetch or write it again") from None
    if not videos:
        raise StoryreelError(f"{path}: no videos; it needs a group for each, with features and gtscore")
    return videos


def read_splits(path: Path, keys: list[str]) -> list[Split]:
    listed = read_json(path)
    try:
        # Some published splits write a key after its file's name: tvsum.h5/video_1.
        splits = [
            Split(*([key.rsplit("/", 1)[-1] for key in split[side]] for side in ("train_keys", "test_keys")))
            for split in ([listed] if isinstance(listed, dict) else listed)
        ]
    except (KeyError, TypeError, AttributeError):
        splits = []
    if not splits or not all(split.train and split.test for split in splits):
        raise StoryreelError(
            f'{path}: write splits as [{{"train_keys": ["video_1"], "test_keys": ["video_2"]}}]'
        )
    for number, split in enumerate(splits, 1):
        if unknown := {*split.train, *split.test} - set(keys):
            raise StoryreelError(
                f"{path}: split {number}: the data has no {min(unknown)!r}; give its own {option('splits')}"
            )
        if shared := set(split.train) & set(split.test):
            raise StoryreelError(f"{path}: split {number}: {min(shared)!r} is on both sides; keep it on one")
    return splits


def _video(found: dict[str, Any]) -> RatedVideo:
    features, importance = found["features"], found["gtscore"]
    if features is None or importance is None:
        raise ValueError("it needs both features and gtscore")
    if features.ndim != 2 or not features.size or importance.size != len(features):
        raise ValueError("features needs a row, and gtscore a value, for each segment")
    segments = np.arange(len(features))
    picks = segments if found["picks"] is None else found["picks"].ravel()
    if len(picks) != len(features) or (np.diff(picks.astype(float)) < 0).any():
        raise ValueError("picks needs the first frame of each segment, in order")
    summaries = None if found["user_summary"] is None else np.atleast_2d(found["user_summary"]) > 0
    ratings = np.atleast_2d(
        next(
            each
            for each in (found["user_scores"], found["user_summary"], importance.ravel())
            if each is not None
        )
    )
    frames = (
        max(int(picks[-1]) + 1, ratings.shape[1])
        if found["n_frames"] is None
        else int(found["n_frames"].item())
    )
    if not 0 < frames <= MOST_FRAMES:
        raise ValueError(f"n_frames must lie from 1 to {MOST_FRAMES:,}")
    frame_segments = np.maximum(np.searchsorted(picks, np.arange(frames), "right") - 1, 0)

    def columns(table: Array) -> Array:
        if table.ndim != 2 or not len(table) or table.shape[1] not in (len(segments), frames):
            raise ValueError("ratings need a row for each annotator, and a column for each frame or segment")
        return segments if table.shape[1] == len(segments) else frame_segments

    if summaries is not None and columns(summaries) is segments:
        summaries = summaries[:, frame_segments]
    shots = None if found["change_points"] is None else found["change_points"].reshape(-1, 2)[:, 0]
    if shots is not None:
        shots = np.unique(np.clip(np.append(shots, 0), 0, frames - 1).astype(int))
    return RatedVideo(
        features.astype(np.float32),
        importance.ravel().astype(float),
        ratings,
        columns(ratings),
        frame_segments,
        summaries,
        shots,
    )
