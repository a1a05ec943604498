"""The profiles in the app's folder. The app writes only its own copies, in `viewers/`."""

from functools import lru_cache
from pathlib import Path

from storyreel.api.viewing.folder import DEMO, MOST_LISTED, VIEWERS, Folder, safe_name
from storyreel.core.errors import StoryreelError
from storyreel.core.profile import Profile
from storyreel.feeds.profile_file import read_profile, write_profile

_PLACES = (VIEWERS, "", "profiles", DEMO)


class Viewers:
    """A viewer goes by the stem of a profile's file."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder

    def names(self) -> dict[str, str]:
        """Each viewer, with the name to show. Other TOML files are passed over."""
        found = {}
        for place in _PLACES:
            for path in sorted((self._folder.root / place).glob("[!.]*.toml"))[:MOST_LISTED]:
                try:
                    if path.stem == safe_name(path.stem):
                        found[path.stem] = self.read(path.stem).name or path.stem
                except StoryreelError:
                    continue
        return found

    def read(self, viewer: str) -> Profile:
        """A viewer who has no file yet has no tastes yet."""
        for place in _PLACES:
            path = self._folder.path(place, f"{safe_name(viewer)}.toml")
            if path.is_file():
                return _read(path, path.stat().st_mtime_ns, path.stat().st_ino)
        return Profile()

    def write(self, viewer: str, profile: Profile) -> None:
        write_profile(profile, self.path(viewer))

    def path(self, viewer: str) -> Path:
        return self._folder.path(VIEWERS, f"{safe_name(viewer)}.toml")


@lru_cache(maxsize=64)
def _read(path: Path, *stamp: int) -> Profile:
    return read_profile(path)
