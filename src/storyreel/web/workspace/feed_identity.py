"""Telling a feed that has been corrected from another one of the same name."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from storyreel.core.timeline import Timeline
from storyreel.storage.fingerprint import sized_fingerprint
from storyreel.web.workspace.state import digest

_SAMPLED, _SHARED = 24, 1 / 3


@dataclass(frozen=True)
class FeedIdentity:
    fingerprint: str
    sample: tuple[str, ...]
    """Hashes of some of its events."""

    @classmethod
    def of(cls, feed: Path, timeline: Timeline) -> Self:
        return cls(sized_fingerprint(feed), tuple(sorted(_hashes(timeline))[:_SAMPLED]))

    def is_version_of(self, timeline: Timeline) -> bool:
        """Return whether a fair share of the sampled events are in this timeline too."""
        return len(_hashes(timeline).intersection(self.sample)) >= _SHARED * len(self.sample)


def _hashes(timeline: Timeline) -> set[str]:
    """Times are left out, since they are what people most often correct."""
    return {digest(event.text or [event.type, event.team, event.player]) for event in timeline.events}
