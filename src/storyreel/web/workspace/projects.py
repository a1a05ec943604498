"""A recording that has been opened, and the file that lets work on it survive a restart."""

import hashlib
import json
import re
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from storyreel.core.errors import StoryreelError
from storyreel.core.progress import Progress
from storyreel.pipeline.options import Options
from storyreel.storage.files import check_version, read_json, validated, write_text
from storyreel.web.workspace.folder import DEMO, WORK, Folder, Missing, kind_of
from storyreel.web.workspace.marks import Draft

VERSION = 2
MOST_RECENT = 6


@dataclass(frozen=True)
class Project:
    """A recording's files, its options, and each viewer's draft."""

    videos: tuple[str, ...]
    feed: str | None
    options: dict[str, Any] = field(default_factory=dict)
    """As `Options.to_data` gives them, with files named from the folder."""
    viewer: str = ""
    drafts: dict[str, Draft] = field(default_factory=dict)
    """By viewer."""
    title: str = ""
    is_demo: bool = False
    version: int = VERSION

    @property
    def id(self) -> str:
        """A hash of the file names, so that choosing the same files reopens the same project."""
        return hashlib.sha256(json.dumps([self.videos, self.feed]).encode()).hexdigest()[:12]

    @property
    def files(self) -> tuple[str, ...]:
        return (*self.videos, *filter(None, [self.feed]))


class Projects:
    """Reads and writes the projects of a folder."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder

    def of_files(self, names: list[str]) -> Project:
        """Return the project of these files, which are videos in order and at most one feed."""
        kinds = {name: kind_of(self._folder.file(name).name) for name in names}
        feeds = [name for name, kind in kinds.items() if kind == "feed"]
        videos = tuple(name for name, kind in kinds.items() if kind == "video")
        if not kinds or len(feeds) > 1 or None in kinds.values():
            raise StoryreelError("choose a video, one feed of events, or both")
        project = Project(videos, feeds[0] if feeds else None)
        return self.read(project.id) if self._path(project.id).exists() else self.write(project)

    def demo(self, progress: Progress) -> Project:
        """Return the project of the demo match, which is filmed the first time that it is asked for."""
        from storyreel.demo import write_match

        if made := next((project for project in self.recent(None) if project.is_demo), None):
            return made
        match = write_match(self._folder.path(DEMO), progress)
        kickoff = {period: (1, time) for period, time in match.kickoff.items()}
        video, feed = self._folder.name_of(match.video), self._folder.name_of(match.feed)
        return self.write(
            Project(
                (video,),
                feed,
                Options(kickoff=kickoff).to_data(),
                viewer=match.profiles[-1].stem,
                is_demo=True,
            )
        )

    def recent(self, most: int | None = MOST_RECENT) -> list[Project]:
        """Return the `most` latest projects, skipping any that cannot be read or whose files have gone."""
        stored = self._folder.path(WORK, "projects").glob("*.json")
        projects = []
        for path in sorted(stored, key=lambda path: -path.lstat().st_mtime):
            try:
                project = self.read(path.stem)
                if all(map(self._folder.file, project.files)):
                    projects.append(project)
            except StoryreelError:
                continue
        return projects[:most]

    def read(self, id: str) -> Project:
        """Return the project with this id, or raise `Missing`."""
        if not re.fullmatch("[0-9a-f]{12}", id) or not (path := self._path(id)).is_file():
            raise Missing("this recording has not been opened in this folder; choose its files again")
        data = read_json(path)
        check_version(data, VERSION, "project", path)
        return validated(Project, _upgraded(data), path)

    def write(self, project: Project) -> Project:
        """Save the project, and return it."""
        write_text(self._path(project.id), json.dumps(asdict(project)))
        return project

    def _path(self, id: str) -> Path:
        return self._folder.path(WORK, "projects", f"{id}.json")


def _upgraded(data: dict[str, Any]) -> dict[str, Any]:
    """Return a project's data as version 2. Version 1 held its two options as fields of their own."""
    if data.get("version", 1) > 1:
        return data
    options = {name: data[name] for name in ("kickoff", "style") if data.get(name)}
    return data | {"options": options, "version": VERSION}
