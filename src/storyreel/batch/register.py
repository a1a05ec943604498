"""Whose each file of a batch is, so that a run replaces only what was written for the same viewer."""

import csv
import hashlib
import json
import os
import re
import secrets
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TextIO

from storyreel.batch.manifest import Match
from storyreel.batch.report import Entry
from storyreel.core.errors import StoryreelError
from storyreel.core.profile import Profile
from storyreel.exports.cut_table import as_text
from storyreel.storage.file_names import UniqueNames
from storyreel.storage.fingerprint import fingerprint
from storyreel.storage.footage import VIDEO_SUFFIXES
from storyreel.storage.profile_file import ProfileEntry
from storyreel.video.probe import probe


class Claim(NamedTuple):
    """One line of the register."""

    file: str
    """From the output folder. A recording's folder ends in a slash, and has its name as the viewer."""
    viewer: str
    taste: str
    """A hash of the profile, which tells apart viewers of one name who have no id."""
    id: str = ""
    """A hash of their id."""
    content: str = ""
    """The file's fingerprint, once it has been written."""


class Register:
    """A line is added before its file is written, so even a run that is killed knows its own files again."""

    def __init__(self, folder: Path, lines: TextIO, report: Path, unguessable: bool) -> None:
        """`lines` is open to append. With `unguessable`, files get random names in place of viewers'."""
        self._folder, self._lines, self._unguessable = folder, lines, unguessable
        self._claims: dict[str, Claim] = {}
        lines.seek(0)
        for line in lines:
            with suppress(ValueError, TypeError):  # A killed run may leave half a line.
                claim = Claim(*map(str, json.loads(line)))
                self._claims[claim.file] = claim
        if self._claims:
            lines.write("" if line.endswith("\n") else "\n")
        else:
            for claim in _reported(report):
                self._add(claim)

    @property
    def files(self) -> Iterator[Path]:
        return (self._folder / file for file in self._claims)

    def namer(
        self, folder: Path, suffix: str, viewers: Counter[str], inputs: Iterable[Path]
    ) -> Callable[[ProfileEntry, Profile], Path]:
        """Return a function that gives each of these viewers a file in `folder`."""
        prefix = folder.relative_to(self._folder)
        forbidden = {os.path.realpath(file) for file in inputs}
        own = [
            claim
            for claim in self._claims.values()
            if claim.file.endswith(suffix)
            and Path(claim.file).parent == prefix
            and not self._is_edited(claim)
        ]
        present = [*folder.glob("*"), *(file for file in inputs if file.parent == folder)]
        taken = [*present, *(Path(claim.file) for claim in own)]
        names = UniqueNames(file.stem for file in taken if file.suffix.lower() == suffix)
        namesakes = Counter(known_as(claim.viewer) for claim in own if not claim.id)

        def key(viewer: str, taste: str, id: str = "") -> tuple[str, str]:
            viewer = known_as(viewer)
            # With no id, one of several of a name is known only by taste. Someone alone may change theirs.
            return viewer, id or ("" if viewers[viewer] == namesakes[viewer] == 1 else taste)

        free: dict[tuple[str, str], list[Claim]] = {}
        for claim in reversed(own):
            if os.path.realpath(self._folder / claim.file) not in forbidden:
                free.setdefault(key(claim.viewer, claim.taste, claim.id), []).append(claim)

        def path_for(entry: ProfileEntry, profile: Profile) -> Path:
            viewer, id = as_text(entry.name), entry.id and _digest(entry.id.casefold())
            taste = _digest([(name, value) for name, value in vars(profile).items() if value])
            if held := free.get(key(viewer, taste, id)) or free.get(key(viewer, taste)):
                claim = held.pop()._replace(viewer=viewer, taste=taste, id=id)
            else:
                stem = secrets.token_hex(16) if self._unguessable else names.claim(viewer.removeprefix("'"))
                claim = Claim((prefix / f"{stem}{suffix}").as_posix(), viewer, taste, id)
            self._add(claim)
            return self._folder / claim.file

        return path_for

    def folders(self, matches: Sequence[Match], reserved: Iterable[str]) -> list[Path]:
        """Return each recording's folder. One with no name of its own is known by where its file is."""
        labels = Counter(match.label for match in matches)
        own = [claim for claim in self._claims.values() if claim.file.endswith("/")]
        names = UniqueNames([*reserved, *(claim.file[:-1] for claim in own)])
        folders = []
        for match in matches:
            is_named = match.name and labels[match.label] == 1
            id = _digest([] if is_named else [self._way_to(file) for file in match.files[:1]])
            if claim := next((claim for claim in own if (claim.viewer, claim.id) == (match.label, id)), None):
                own.remove(claim)
            else:
                self._add(claim := Claim(f"{names.claim(match.label)}/", match.label, "", id))
            folders.append(self._folder / claim.file)
        return folders

    def begin(self, file: str) -> None:
        """Note that a file is about to change."""
        self._add(self._claims[file]._replace(content=""))

    def finish(self, file: str) -> None:
        """Note what a file holds now that it is written, by which a later run sees if it was edited."""
        if not self._claims[file].content:
            self._add(self._claims[file]._replace(content=fingerprint(self._folder / file)))

    def _way_to(self, file: Path) -> str:
        """From the output folder, so that it stays the same when both are moved."""
        real = os.path.realpath(file)
        return os.path.relpath(real, self._folder) if Path(real).drive == self._folder.drive else real

    def _is_edited(self, claim: Claim) -> bool:
        path = self._folder / claim.file
        return (
            bool(claim.content)
            and path.is_file()
            and fingerprint(path) != claim.content
            and not _is_ruined(path)
        )

    def _add(self, claim: Claim) -> None:
        if self._claims.get(claim.file) != claim:
            self._claims[claim.file] = claim
            print(json.dumps(claim), file=self._lines, flush=True)


def known_as(viewer: str) -> str:
    """Return the name by which a viewer is known again. A row's number is none, since rows come and go."""
    return "" if re.fullmatch(r"row-\d+", viewer) else viewer


def _is_ruined(path: Path) -> bool:
    """An empty file, or a video that cannot be opened, is nobody's work."""
    try:
        return not (probe(path) if path.suffix in VIDEO_SUFFIXES else path.stat().st_size)
    except StoryreelError:
        return True


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:16]


def _reported(report: Path) -> list[Claim]:
    """Where the register is lost, the last run's report still says which files that run wrote."""
    try:
        with report.open(encoding="utf-8", errors="replace", newline="") as file:
            entries = [Entry(*row) for row in list(csv.reader(file))[1:] if len(row) == len(Entry._fields)]
    except (OSError, csv.Error):
        return []
    return [Claim(entry.file, entry.viewer, "") for entry in entries if entry.file]
