"""Telling which of the user's files each name in a cut stands for."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePosixPath

from storyreel.storage.footage import shared_ending


def path_parts(written: str) -> tuple[str, ...]:
    """Return the folders and name of a path that was written on any operating system."""
    return tuple(re.split(r"[/\\]+", unicodedata.normalize("NFC", written.strip())))


def files_named(written: str, files: Sequence[Path]) -> list[int]:
    """Return the indexes of the files that fit a name best: by stem, then folders, then suffix."""
    *folders, name = path_parts(written.casefold())
    fits = {}
    for index, file in enumerate(files):
        *own_folders, own = path_parts(str(file.absolute()).casefold())
        if PurePosixPath(own).stem in (name, PurePosixPath(name).stem):
            fits[index] = shared_ending(folders, own_folders), own == name
    return [index for index, fit in fits.items() if fit == max(fits.values())]


def same_sources(names: Iterable[str]) -> dict[str, str]:
    """Return one spelling for each source. A bare name means the only path that ends in it, if any."""
    parts = {name: path_parts(name) for name in names}
    spellings = {}
    for name, own in parts.items():
        fuller = {other for other in parts.values() if other[-len(own) :] == own}
        longest = max(fuller, key=len)
        is_one = all(longest[-len(other) :] == other for other in fuller)
        spellings[name] = "/".join(longest if is_one else own)
    return spellings
