"""How much one run takes on. Each limit lies well above real use, and docs/reference/limits.md lists it."""

from typing import NamedTuple

from storyreel.core.errors import StoryreelError


class Limit(NamedTuple):
    """The most that there may be of something, and what to do about more."""

    most: int
    what: str
    remedy: str

    def check(self, count: float, place: object) -> None:
        """Raise `StoryreelError` if `count` is over the limit. `place` is the file that the line names."""
        if count > self.most:
            raise StoryreelError(f"{place}: over the limit of {self.most:,} {self.what}; {self.remedy}")


EVENTS = Limit(200_000, "events", "give one match or meeting at a time")
CUES = Limit(500_000, "cues", "split the transcript")
SENTENCES = Limit(200_000, "sentences", "split the transcript")
DOCUMENT_MEGABYTES = Limit(64, "MB once unpacked", "save the document as plain text")
CLIPS = Limit(30_000, "clips", "make several shorter reels")
PROFILES = Limit(5_000_000, "profiles", "split them into several batches")
RECORDING_FILES = Limit(500, "files in one recording", "join some of them, or cut them in groups")
