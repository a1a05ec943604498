"""The open recordings, which all routes share."""

from threading import Lock

from storyreel.web.workspace.folder import Folder, Missing
from storyreel.web.workspace.projects import Projects
from storyreel.web.workspace.session import Session
from storyreel.web.workspace.videos import VideoFile

PROJECT = "/api/projects/{id}"


class Sessions:
    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self._open: dict[str, Session] = {}
        self._lock = Lock()

    def of(self, id: str) -> Session:
        """Return the session of a project, or raise `Missing`."""
        with self._lock:
            if id not in self._open:
                self._open[id] = Session(self.folder, Projects(self.folder).read(id))
            return self._open[id]

    def film(self, id: str, number: int) -> VideoFile:
        """Return one of a project's videos, counted from 0."""
        videos = self.of(id).project.videos
        if not 0 <= number < len(videos):
            raise Missing("this recording has no such video")
        return VideoFile.of(self.folder, videos[number])
