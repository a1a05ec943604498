"""The profiles in the app's folder. The app writes only its own copies, in `viewers/`."""

from contextlib import suppress
from pathlib import Path

from storyreel.core.errors import StoryreelError
from storyreel.core.profile import Profile
from storyreel.storage.profile_file import read_profile, write_profile
from storyreel.web.workspace.folder import DEMO, MOST_LISTED, VIEWERS, Folder, Missing

_PLACES = (VIEWERS, "", "profiles", DEMO)


class Viewers:
    """Reads and writes viewers' profiles. A viewer's id is the stem of the profile's file."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._known: dict[Path, tuple[object, Profile]] = {}

    def names(self) -> dict[str, str]:
        """Return the display name for each viewer's id. TOML files that are not profiles are skipped."""
        found = {}
        for place in _PLACES:
            for path in sorted((self._folder.root / place).glob("[!.]*.toml"))[:MOST_LISTED]:
                with suppress(StoryreelError):
                    if self._folder.file(self._folder.name_of(path)).stem.isprintable():
                        found[path.stem] = self.read(path.stem).name or path.stem
        return found

    def read(self, viewer: str) -> Profile:
        """Return the viewer's profile, which is empty if they have no file yet."""
        for place in _PLACES:
            with suppress(Missing):
                path = self._folder.file(Path(place, f"{viewer}.toml").as_posix())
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


def _stamp(path: Path) -> object:
    """Return a value that changes when the file does, since another project or a person may write to it."""
    status = path.stat()
    return status.st_mtime_ns, status.st_ino, status.st_size
