"""Options that `train` and `evaluate` share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from storyreel.core.errors import StoryreelError

if TYPE_CHECKING:
    from storyreel.training import Recipe

Data = Annotated[
    Path,
    Argument(
        metavar="DATA", help="A folder of feeds or videos with their cuts or speech, or an HDF5 data set."
    ),
]
Grouping = Annotated[
    str | None,
    Option(metavar="NAME", help="causes (the default), given, single, markov, markov-best, hmm or hmm-best."),
]
Windows = Annotated[
    str | None, Option(metavar="NAME", help="padded (the default), or until_next as in the thesis.")
]
Settings = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="A setting of the method or the grouping, such as k=10."),
]
Cuts = Annotated[
    Path | None, Option(metavar="FOLDER", help="For commentary: the editors' cuts, if they are not in DATA.")
]
Splits = Annotated[
    Path | None, Option(metavar="FILE", help="For HDF5: the training and test videos, in JSON.")
]


def recipe_from(
    method: str | None, grouping: str | None, windows: str | None, settings: list[str] | None
) -> "Recipe":
    from storyreel.training import Recipe

    return Recipe(method or Recipe.method, grouping, windows or Recipe.windows, typed_settings(settings))


def typed_settings(settings: list[str] | None) -> dict[str, str]:
    pairs = [setting.partition("=") for setting in settings or ()]
    if lacking := [key for key, equals, _ in pairs if not equals]:
        raise StoryreelError(f"--set {lacking[0]}: write it as KEY=VALUE, like --set k=10")
    return {key.strip().replace("-", "_"): value.strip() for key, _, value in pairs}


def is_for_commentary(data: Path, method: str | None) -> bool:
    """Whether it is asked for, or is all that the folder can teach: it has speech, and no cuts."""
    from storyreel.detectors.commentary import METHOD
    from storyreel.training.folders import holds_feeds, speech_pairs

    return method == METHOD or (not method and bool(speech_pairs(data)) and not holds_feeds(data))


def require_hdf5(data: Path) -> None:
    from storyreel.evaluation.videos import is_hdf5

    if not is_hdf5(data):
        raise StoryreelError(f"{data}: not an HDF5 file; give the folder that holds the feeds and their cuts")


def refuse_options(situation: str, **given: object) -> None:
    """An option that would be ignored is a mistake worth telling."""
    if used := [name for name, value in given.items() if value]:
        raise StoryreelError(f"--{used[0].replace('_', '-')} does not apply {situation}; leave it out")
