"""Training and evaluating Multi-ranker on the field's video benchmarks."""

from pathlib import Path

from storyreel.core.progress import Progress, silent
from storyreel.core.remedies import option
from storyreel.evaluation.videos.hdf5 import is_hdf5, read_splits, read_videos
from storyreel.evaluation.videos.report import evaluate_hdf5
from storyreel.ranking.multiranker import MultiRanker
from storyreel.storage.files import refuse_to_overwrite
from storyreel.video.scenes.model import SceneModel

__all__ = ["evaluate_hdf5", "is_hdf5", "train_hdf5"]


def train_hdf5(
    path: Path, output: Path, splits: Path | None = None, general: bool = False, progress: Progress = silent
) -> str:
    """Fit on every video, or on the first split's training videos. A `general` model suits any encoder."""
    refuse_to_overwrite(output, [path, splits or path])
    videos = read_videos(path)
    chosen = [videos[key] for key in (read_splits(splits, list(videos))[0].train if splits else videos)]
    progress("Training", 0.0)
    ranker = MultiRanker(appearance=not general)
    ranker.fit([video.features for video in chosen], [video.importance for video in chosen])
    SceneModel(ranker).save(output)
    progress("Training", 1.0)
    use = f"any video, as its {option('model')}" if general else "these features (MultiRanker.score)"
    return f"Fitted multiranker on {len(chosen)} videos, for {use}: {output}"
