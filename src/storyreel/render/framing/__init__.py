"""Where a narrower frame should look: cues from sampled frames, the subject among them, and a crop's path."""

from collections.abc import Sequence

from storyreel.core.plan import CropPath
from storyreel.core.progress import Progress, silent
from storyreel.video.probe import Source

_SAME_SHAPE = 0.97


def crop_width(source: Source, aspect: float) -> float:
    """Return the share of a source's width that a full-height crop of this width over height holds."""
    return aspect * source.height / source.width


def crop_paths(
    ranges: Sequence[tuple[Source, float, float]], aspect: float, progress: Progress = silent
) -> list[CropPath]:
    """Return the path of a crop that follows the subject, for each (source, start, end).

    A picture that is narrower than the crop is fitted whole. One of the crop's own shape is not looked at.
    """
    from storyreel.render.framing.camera import camera_path
    from storyreel.render.framing.sampling import sampled_shots

    wide = [one for one in ranges if crop_width(one[0], aspect) < _SAME_SHAPE]
    found = {
        one: camera_path(shots, crop_width(one[0], aspect))
        for one, shots in zip(wide, sampled_shots(wide, progress), strict=True)
    }
    return [
        found.get(one) or ((one[1], None if crop_width(one[0], aspect) > 1 / _SAME_SHAPE else 0.5),)
        for one in ranges
    ]
