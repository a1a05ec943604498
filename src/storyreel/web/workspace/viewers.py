"""The profiles in the app's folder. The app writes only its own copies, in `viewers/`."""

from contextlib import suppress
from itertools import count
from pathlib import Path

from storyreel.core.errors import StoryreelError
from storyreel.core.ontology import Domain
from storyreel.core.profile import Profile
from storyreel.domains import bundled_names
from storyreel.storage.file_names import safe_name
from storyreel.storage.profile_file import read_profile, write_profile
from storyreel.web.workspace.folder import DEMO, MOST_LISTED, VIEWERS, Folder, Missing

ME = "Me"
_PLACES = (VIEWERS, "", "profiles", DEMO)


class Viewers:
    """Reads and writes viewers' profiles. A viewer's id is the stem of the profile's file."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._known: dict[Path, tuple[object, Profile]] = {}

    def names(self, me: str) -> dict[str, str]:
        """Return the name for each viewer's id, with `me` first. Other TOML files are skipped."""
        found = {me: ME}
        for place in _PLACES:
            for path in sorted((self._folder.root / place).glob("[!.]*.toml"))[:MOST_LISTED]:
                with suppress(StoryreelError):
                    if self._folder.file(self._folder.name_of(path)).stem.isprintable():
                        name = self.read(path.stem).name
                        found |= {path.stem: name or path.stem} if name or not is_unnamed(path.stem) else {}
        return found

    def has(self, viewer: str) -> bool:
        """Return whether this viewer has a profile."""
        return bool(self._files(viewer))

    def require_unused(self, name: str, me: str, by: str = "") -> None:
        """Refuse a name that a viewer other than `by` has."""
        for viewer, other in self.names(me).items():
            if viewer != by and other.casefold() == name.casefold():
                raise StoryreelError(f"there is a viewer called {other} already: choose another name")

    def add(self, name: str) -> str:
        """Make a profile of this name, and return its viewer's id."""
        stem = safe_name(name) or "untitled"
        taken = {
            path.stem.casefold() for place in _PLACES for path in (self._folder.root / place).glob("*.toml")
        }
        ids = (stem + f"-{number}" * (number > 1) for number in count(1))
        viewer = next(id for id in ids if id.casefold() not in taken and not is_unnamed(id))
        self.write(viewer, Profile(name))
        return viewer

    def remove(self, viewer: str) -> None:
        """Delete the app's own copy of a profile, unless a file of the user's would bring the viewer back."""
        if own := [path for path in self._files(viewer) if path != self.path(viewer)]:
            raise StoryreelError(f"{own[0]} is your own file: move it away to remove this viewer")
        self.path(viewer).unlink(missing_ok=True)

    def read(self, viewer: str) -> Profile:
        """Return the viewer's profile, which is empty if they have no file yet."""
        for path in self._files(viewer)[:1]:
            if self._known.get(path, (None,))[0] != _stamp(path):
                self._known[path] = _stamp(path), read_profile(path)
            return self._known[path][1]
        return Profile()

    def write(self, viewer: str, profile: Profile) -> None:
        """Save the app's own copy of the viewer's profile."""
        path = self.path(viewer)
        write_profile(profile, path)
        self._known[path] = _stamp(path), profile

    def path(self, viewer: str) -> Path:
        """Return the path of the app's own copy of the viewer's profile."""
        return self._folder.path(VIEWERS, f"{viewer}.toml")

    def _files(self, viewer: str) -> list[Path]:
        found = []
        for place in _PLACES if Path(viewer).name == viewer else ():
            with suppress(Missing):
                found.append(self._folder.file(Path(place, f"{viewer}.toml").as_posix()))
        return found


def unnamed(domain: Domain) -> str:
    """Return the id of the viewer who has given no name. They have a profile for each domain."""
    return safe_name(f"my-{domain.name}")


def is_unnamed(viewer: str) -> bool:
    return viewer.startswith("my-") and viewer.removeprefix("my-") in bundled_names()


def _stamp(path: Path) -> object:
    """Return a value that changes when the file does, since another project or a person may write to it."""
    status = path.stat()
    return status.st_mtime_ns, status.st_ino, status.st_size
