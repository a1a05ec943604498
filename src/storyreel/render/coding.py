"""Whether a reel keeps its sources' own codec and turn, and what to tell a user who asked for it in vain."""

from collections.abc import Sequence

from storyreel.core.remedies import option
from storyreel.render.effects.base import Effect, PictureEffect
from storyreel.render.finish import Finish
from storyreel.render.settings import Settings, as_stored
from storyreel.video.probe import Source


def coding(
    settings: Settings, finish: Finish, clips: Sequence[tuple[Source, Sequence[Effect]]], streamed: bool
) -> tuple[Settings, list[str]]:
    """Return the settings to render these clips with, given those of upright H.264, and any note."""
    sources = [source for source, _ in clips]
    drawn_on = settings.reshaped or any(isinstance(one, PictureEffect) for _, its in clips for one in its)
    is_turned = any(source.turns for source in sources) and not finish.reencode
    other = next((source for source in sources if source.has_video and source.codec != "h264"), None)
    wanted = finish.keep_codec if other else is_turned
    kept = as_stored(settings, sources) if wanted and not (drawn_on or streamed) else None
    chosen = (kept or settings)._replace(copied_sets=()) if finish.reencode else kept or settings
    if kept or not (other and finish.keep_codec):
        return chosen, []
    if other.codec != "hevc":
        why = f"it keeps only HEVC and H.264, and {other.path.name} is {other.codec.upper()}"
    elif streamed:
        why = "few players take HEVC in these HLS segments"
    elif drawn_on:
        why = "a crop, a fade or graphics change the picture"
    elif as_stored(settings, [other]):
        why = "the files differ in codec, size, rotation or colour"
    else:
        why = f"{other.path.name} is not progressive 4:2:0 HEVC of 8 or 10 bits that can be copied"
    return chosen, [f"{option('keep_codec')} could not apply, so the reel is H.264: {why}"]
