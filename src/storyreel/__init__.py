"""Personal highlights of a match, a meeting or any long video."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from storyreel.core.version import __version__ as __version__

if TYPE_CHECKING:
    from storyreel.core.errors import StoryreelError
    from storyreel.core.plan import Clip, Plan
    from storyreel.core.profile import Profile
    from storyreel.pipeline.analysis import analyse, cut
    from storyreel.pipeline.options import Options
    from storyreel.pipeline.transcription import transcribe
    from storyreel.ranking.multiranker import MultiRanker
    from storyreel.storage.plan_file import load_plan

__all__ = [
    "Clip",
    "MultiRanker",
    "Options",
    "Plan",
    "Profile",
    "StoryreelError",
    "analyse",
    "cut",
    "load_plan",
    "transcribe",
]

# Names load on first use, so that the command's help imports no heavy library.
_HOMES = {
    "Clip": "core.plan",
    "MultiRanker": "ranking.multiranker",
    "Options": "pipeline.options",
    "Plan": "core.plan",
    "Profile": "core.profile",
    "StoryreelError": "core.errors",
    "analyse": "pipeline.analysis",
    "cut": "pipeline.analysis",
    "load_plan": "storage.plan_file",
    "transcribe": "pipeline.transcription",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'storyreel' has no attribute {name!r}")
    return getattr(import_module(f"storyreel.{_HOMES[name]}"), name)
