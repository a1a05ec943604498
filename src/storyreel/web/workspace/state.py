"""All that one viewer has chosen for one recording."""

import hashlib
import json
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from pydantic import TypeAdapter

from storyreel.core.profile import Profile
from storyreel.web.workspace.corrections import Correction
from storyreel.web.workspace.history import Sections
from storyreel.web.workspace.marks import Mark


@dataclass(frozen=True)
class Squad:
    """A team as it was typed for tagging, with a player on each line."""

    team: str
    lines: str


@dataclass(frozen=True)
class State:
    options: dict[str, Any] = field(default_factory=dict)
    corrections: dict[str, Correction] = field(default_factory=dict)
    """These two are the recording's, and the same for all its viewers."""
    taste: dict[str, Any] = field(default_factory=dict)
    """The fields of the profile that are otherwise for this recording. An empty team means none."""
    marks: dict[str, Mark] = field(default_factory=dict)
    profile: Profile = field(default_factory=Profile)
    """What the viewer brings to every recording."""
    squads: dict[str, Squad] = field(default_factory=dict)
    """Also the recording's, by side."""

    @cached_property
    def sections(self) -> Sections:
        """The state as plain data, which is what a history compares."""
        return _STATES.dump_python(self, mode="json")

    @classmethod
    def from_sections(cls, sections: Sections) -> "State":
        return _STATES.validate_python(sections)

    @property
    def revision(self) -> str:
        """A value that changes whenever the state does, and survives a restart."""
        return digest(self.sections)

    @cached_property
    def viewer(self) -> Profile:
        """The profile by which this recording is cut."""
        taste: dict[str, Any] = {
            name: tuple(value) if isinstance(value, list) else value for name, value in self.taste.items()
        }
        profile = replace(self.profile, **taste)
        return replace(profile, team=profile.team or None, length=profile.length or None)


_STATES = TypeAdapter(State)


def digest(data: object) -> str:
    """Return a short hash of plain data."""
    return hashlib.sha256(json.dumps(data, sort_keys=True, default=repr).encode()).hexdigest()[:16]
