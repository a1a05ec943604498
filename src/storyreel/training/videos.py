"""Learning what one person keeps from their own videos and cut tables."""

from pathlib import Path

import numpy as np

from storyreel.core.errors import StoryreelError
from storyreel.core.progress import Progress, silent
from storyreel.core.time import Span, intersect, total_seconds
from storyreel.detectors.shots.samples import sample_video
from storyreel.detectors.shots.sampling import STEP
from storyreel.ranking.multiranker.ranker import MultiRanker, cluster_labels
from storyreel.storage.files import refuse_to_overwrite
from storyreel.video.probe import probe
from storyreel.video.scenes import encoder as encoders
from storyreel.video.scenes.model import SceneModel
from storyreel.video.scenes.vocabulary import vocabulary

CUT_SUFFIX = ".cut.csv"
VIDEO_SUFFIXES = frozenset(
    {
        ".mp4",
        ".m4v",
        ".mov",
        ".mkv",
        ".webm",
        ".avi",
        ".ts",
        ".mts",
        ".m2ts",
        ".mpg",
        ".mpeg",
        ".mxf",
        ".wmv",
        ".flv",
    }
)


def holds_bare_videos(folder: Path) -> bool:
    """Whether the folder's cut tables go with videos, and none with a feed."""
    beside = [path for paths in _beside_cuts(folder).values() for path in paths]
    feeds = [path for path in beside if ".events." in path.name.lower()]
    return any(map(_is_video, beside)) and not feeds


def train_on_videos(
    folder: Path, output: Path, encoder_folder: Path | None = None, progress: Progress = silent
) -> str:
    """Fit on pairs NAME.mp4 and NAME.cut.csv. The heads are the videos' themes, under their names."""
    from storyreel.cuts.cut_table import read_cut

    cuts = {}
    for table, beside in _beside_cuts(folder).items():
        videos = [path for path in beside if _is_video(path) and path.stem == table.name[: -len(CUT_SUFFIX)]]
        if len(videos) != 1:
            raise StoryreelError(
                f"{table}: it needs exactly one video of the same name beside it, not {len(videos)}"
            )
        refuse_to_overwrite(output, [table, *videos])
        cut, source = read_cut(table, videos[:1]), probe(videos[0])
        if any(span.period != 1 or span.start >= source.duration for span in cut.spans):
            raise StoryreelError(
                f"{table}: some ranges lie outside {videos[0].name}; give video times, without periods"
            )
        cuts[source] = cut.spans
    if not cuts:
        raise StoryreelError(f"{folder}: nothing to learn from; it needs pairs NAME.mp4 and NAME{CUT_SUFFIX}")
    encoder = encoders.load_encoder(encoder_folder, progress)
    features, kept = [], []
    for source, spans in cuts.items():
        samples = sample_video(source, encoder, progress)
        features.append(samples.embeddings)
        steps = (Span(1, time - STEP / 2, time + STEP / 2) for time in samples.times.tolist())
        kept.append([total_seconds(intersect([step], spans)) / STEP for step in steps])
    ranker, names = MultiRanker(), vocabulary(encoder, progress)
    labels = cluster_labels(features, features, ranker.clusters, ranker.seed)
    rows, clusters = np.vstack(features), np.concatenate(labels)
    named = {
        cluster: names.nearest(rows[clusters == cluster].mean(axis=0)) for cluster in np.unique(clusters)
    }
    ranker.fit(features, kept, [[named[cluster] for cluster in video] for video in labels])
    SceneModel(ranker, encoder.fingerprint).save(output)
    heads = ", ".join(f'"{name}"' for name in ranker.preferences)
    return f"Fitted multiranker on {len(cuts)} videos, with heads for {heads}: {output}"


def _is_video(path: Path) -> bool:
    return path.suffix.lower() in VIDEO_SUFFIXES


def _beside_cuts(folder: Path) -> dict[Path, list[Path]]:
    """Each cut table, and the other files that begin with its name."""
    files = sorted(path for path in folder.glob("*") if not path.name.startswith("."))
    return {
        table: [
            path
            for path in files
            if path != table and path.name.startswith(table.name[: 1 - len(CUT_SUFFIX)])
        ]
        for table in files
        if table.name.lower().endswith(CUT_SUFFIX)
    }
