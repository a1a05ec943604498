"""A small copy of a recording that any browser plays, with the same video times."""

from pathlib import Path

from storyreel.core.progress import Progress, silent
from storyreel.render.mux import Labels
from storyreel.render.reel import Reel
from storyreel.render.run import render
from storyreel.render.settings import encoded_colours, even, settings_for
from storyreel.render.takes import take
from storyreel.storage.files import refuse_to_overwrite
from storyreel.video.probe import probe
from storyreel.video.workers import Reader

_LONGEST_SIDE = 640


def write_proxy(path: str | Path, out: Path, progress: Progress = silent) -> None:
    """Write a preview copy of the video at `path` to `out`."""
    refuse_to_overwrite(out, [path])
    source = probe(path)
    full = settings_for([source])
    zoom = min(1.0, _LONGEST_SIDE / max(full.size))
    size = even((round(full.size[0] * zoom), round(full.size[1] * zoom)))
    settings = full._replace(size=size, colours=encoded_colours(source), copied_sets=(), draft=True)
    with Reader() as reader:
        whole = take(reader, source, settings, 0.0, source.duration)
    render(Reel(settings, (whole,)), Labels(), out, progress, "Making a preview copy")
