"""Personal highlights of a match, a meeting or any long video."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from storyreel.api.cutting import analyse, cut
    from storyreel.core.errors import StoryreelError
    from storyreel.core.plan import Clip, Plan
    from storyreel.core.profile import Profile
    from storyreel.feeds.plan_json import load_plan
    from storyreel.ranking.multiranker import MultiRanker

__all__ = ["Clip", "MultiRanker", "Plan", "Profile", "StoryreelError", "analyse", "cut", "load_plan"]
__version__ = "0.1.0"

# Names load on first use, so that `storyreel --help` imports no heavy library.
_HOMES = {
    "Clip": "core.plan",
    "MultiRanker": "ranking.multiranker",
    "Plan": "core.plan",
    "Profile": "core.profile",
    "StoryreelError": "core.errors",
    "analyse": "api.cutting",
    "cut": "api.cutting",
    "load_plan": "feeds.plan_json",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'storyreel' has no attribute {name!r}")
    return getattr(import_module(f"storyreel.{_HOMES[name]}"), name)
