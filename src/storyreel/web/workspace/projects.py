"""A recording that has been opened, and the file that lets work on it survive a restart."""

import hashlib
import json
import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from storyreel.core.errors import StoryreelError
from storyreel.core.progress import Progress
from storyreel.core.timeline import Timeline
from storyreel.pipeline.inputs import footage
from storyreel.pipeline.options import Options
from storyreel.storage.files import check_version, read_json, validated, write_text
from storyreel.storage.fingerprint import has_content, sized_fingerprint
from storyreel.web.workspace.corrections import Correction
from storyreel.web.workspace.feed_identity import FeedIdentity
from storyreel.web.workspace.folder import DEMO, WORK, Folder, Missing, kind_of
from storyreel.web.workspace.history import History
from storyreel.web.workspace.marks import Mark
from storyreel.web.workspace.state import Squad, digest
from storyreel.web.workspace.upgrade import upgraded

VERSION = 3
MOST_RECENT = 12


@dataclass(frozen=True)
class Draft:
    """One viewer's work on one recording."""

    taste: dict[str, Any] = field(default_factory=dict)
    marks: dict[str, Mark] = field(default_factory=dict)
    history: History = field(default_factory=History)


@dataclass(frozen=True)
class Project:
    """A recording's files, its options and corrections, and each viewer's draft."""

    videos: tuple[str, ...]
    feed: str | None
    options: dict[str, Any] = field(default_factory=dict)
    """As `Options.to_data` gives them, with files named from the folder."""
    viewer: str = ""
    """Who made the last change, and so whose reel a new tab shows."""
    drafts: dict[str, Draft] = field(default_factory=dict)
    """By viewer."""
    title: str = ""
    """Empty until it has opened."""
    is_demo: bool = False
    is_tagged: bool = False
    """Its only events are those that were tagged by hand."""
    corrections: dict[str, Correction] = field(default_factory=dict)
    squads: dict[str, Squad] = field(default_factory=dict)
    fingerprints: tuple[str, ...] = ()
    """Of the videos that this work was done on."""
    feed_identity: FeedIdentity | None = None
    version: int = VERSION

    @property
    def id(self) -> str:
        """A hash of the file names, so that choosing the same files reopens the same project."""
        named = [self.videos, self.feed, *["tagged"] * self.is_tagged]
        return hashlib.sha256(json.dumps(named).encode()).hexdigest()[:12]

    @property
    def files(self) -> tuple[str, ...]:
        return (*self.videos, *filter(None, [self.feed]))


_PROJECTS = TypeAdapter(Project)


class Projects:
    """Reads and writes the projects of a folder."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder

    def of_files(self, names: list[str], is_tagged: bool = False) -> Project:
        """Return the project of these files, which are videos in order and at most one feed."""
        paths = {name: self._folder.file(name) for name in names}
        if empty := [name for name, path in paths.items() if not path.stat().st_size]:
            raise StoryreelError(f"{empty[0]} is empty: copy or download it again")
        feeds, videos = ([name for name in paths if kind_of(name) == kind] for kind in ("feed", "video"))
        if not paths or len(feeds) > 1 or len(feeds) + len(videos) < len(paths):
            raise StoryreelError("choose a video, one feed of events, or both")
        if is_tagged and (feeds or not videos):
            raise StoryreelError("to tag by hand, choose a video and no feed")
        first_with: dict[str, str] = {}
        for name in videos:
            if (first := first_with.setdefault(sized_fingerprint(paths[name]), name)) != name:
                raise StoryreelError(f"{name} is a copy of {first}: choose only one of them")
        # The page numbers the files, so they must be in the order in which an analysis joins them.
        joined, left_out = footage([paths[name] for name in videos], keep_order=True)
        if left_out:
            raise StoryreelError(f"{left_out[0]} Choose the others without it")
        project = Project(
            tuple(map(self._folder.name_of, joined)), feeds[0] if feeds else None, is_tagged=is_tagged
        )
        return self.read(project.id) if self._path(project.id).exists() else self._begun(project)

    def _begun(self, new: Project) -> Project:
        """Save a new project, with any work on its files under other names, or on its feed with no video."""
        videos = list(map(self._folder.file, new.videos))
        feed = new.feed and sized_fingerprint(self._folder.file(new.feed))
        for old in self._stored():
            has_feed = feed == old.feed_identity.fingerprint if old.feed_identity else old.feed == new.feed
            has_videos = len(old.videos) == len(old.fingerprints) == len(videos) and all(
                map(has_content, videos, old.fingerprints)
            )
            if old.title and old.is_tagged == new.is_tagged and has_feed and (has_videos or not old.videos):
                resumed = self.write(replace(old, videos=new.videos, feed=new.feed, is_demo=False))
                if has_videos and not self._has_files(old):
                    self._path(old.id).unlink()
                return resumed
        return self.write(new)

    def demo(self, progress: Progress) -> Project:
        """Return the project of the demo match, which is filmed the first time that it is asked for."""
        from storyreel.demo import write_match

        if made := next((project for project in self._all() if project.is_demo), None):
            return made
        match = write_match(self._folder.path(DEMO), progress)
        kickoff = {period: (1, time) for period, time in match.kickoff.items()}
        video, feed = self._folder.name_of(match.video), self._folder.name_of(match.feed)
        options = Options(kickoff=kickoff).to_data()
        return self.write(Project((video,), feed, options, viewer=match.profiles[-1].stem, is_demo=True))

    def recent(self) -> list[Project]:
        """Return the latest projects that have opened."""
        return [project for project in self._all() if project.title][:MOST_RECENT]

    def remove_drafts(self, viewer: str) -> None:
        """Remove a viewer's work from every project, so that a new viewer of that name starts afresh."""
        for project in reversed(self._stored()):
            if viewer in project.drafts:
                drafts = {id: draft for id, draft in project.drafts.items() if id != viewer}
                self.write(replace(project, drafts=drafts))

    def on_its_footage(self, project: Project) -> Project:
        """Return the project for the videos that now have its names.

        Work on videos that have been replaced is set aside, and returns if they do.
        """
        videos = list(map(self._folder.file, project.videos))
        if project.fingerprints and all(map(has_content, videos, project.fingerprints)):
            return project
        fingerprints = tuple(map(sized_fingerprint, videos))
        if project.fingerprints:
            project = self._exchanged(project, project.fingerprints, fingerprints)
        return self.write(replace(project, fingerprints=fingerprints)) if videos else project

    def on_its_feed(self, project: Project, found: Timeline) -> Project:
        """Return the project for the feed that now has its name, and from which this timeline was read.

        With no video to say which recording it is, work on a quite different feed is set aside too.
        """
        known, feed = project.feed_identity, self._folder.file(project.feed) if project.feed else None
        if not feed or (known and known.fingerprint == sized_fingerprint(feed)):
            return project
        if known and not project.videos and not known.is_version_of(found):
            project = self._exchanged(project, (known.fingerprint,), (sized_fingerprint(feed),))
        return self.write(replace(project, feed_identity=FeedIdentity.of(feed, found)))

    def _exchanged(self, project: Project, old: tuple[str, ...], new: tuple[str, ...]) -> Project:
        """Set aside the work on the old contents, and return any on the new."""
        self._path(project.id).replace(self._aside(project.id, old))
        earlier = self._aside(project.id, new)
        return (
            _read(earlier)
            if earlier.exists()
            else Project(project.videos, project.feed, is_tagged=project.is_tagged)
        )

    def read(self, id: str) -> Project:
        """Return the project with this id, or raise `Missing`."""
        if not re.fullmatch("[0-9a-f]{12}", id) or not (path := self._path(id)).is_file():
            raise Missing("this recording has not been opened in this folder; choose its files again")
        return _read(path)

    def write(self, project: Project) -> Project:
        """Save the project, and return it."""
        write_text(self._path(project.id), json.dumps(_PROJECTS.dump_python(project, mode="json")))
        return project

    def _all(self) -> list[Project]:
        """Those whose files are still there."""
        return list(filter(self._has_files, self._stored()))

    def _has_files(self, project: Project) -> bool:
        try:
            return all(map(self._folder.file, project.files))
        except Missing:
            return False

    def _stored(self) -> list[Project]:
        """The latest first, without any that cannot be read."""
        paths, projects = self._folder.path(WORK, "projects").glob("*.json"), []
        for path in sorted(paths, key=lambda path: -path.lstat().st_mtime):
            with suppress(StoryreelError):
                projects.append(self.read(path.stem))
        return projects

    def _path(self, id: str) -> Path:
        return self._folder.path(WORK, "projects", f"{id}.json")

    def _aside(self, id: str, fingerprints: tuple[str, ...]) -> Path:
        return self._path(f"{id}-{digest(fingerprints)}")


def _read(path: Path) -> Project:
    data = read_json(path)
    check_version(data, VERSION, "project", path)
    return validated(Project, upgraded(data, path), path)
