"""One history for every kind of change. A step holds only the values that it changed."""

import uuid
from dataclasses import dataclass
from typing import Any, Self

from storyreel.core.errors import StoryreelError

Sections = dict[str, dict[str, Any]]
"""Plain data, by section and then by key."""
MOST_STEPS = 200
SHARED = ("options", "corrections", "squads")
"""The sections that other viewers, who have histories of their own, may change too."""


def new_id() -> str:
    return uuid.uuid4().hex[:8]


@dataclass(frozen=True)
class Step:
    id: str
    label: str
    """What was done, as it reads after "Undo"."""
    before: Sections
    after: Sections
    """In both, None stands for a key that is absent."""

    @classmethod
    def between(cls, old: Sections, new: Sections, label: str) -> Self:
        """Return the step that leads from one state to another."""
        before: Sections = {}
        after: Sections = {}
        for name, section in new.items():
            for key in section | old[name]:
                if section.get(key) != old[name].get(key):
                    before.setdefault(name, {})[key] = old[name].get(key)
                    after.setdefault(name, {})[key] = section.get(key)
        return cls(new_id(), label, before, after)

    @property
    def keys(self) -> set[tuple[str, str]]:
        return {(name, key) for name, section in self.after.items() for key in section}


@dataclass(frozen=True)
class History:
    done: tuple[Step, ...] = ()
    undone: tuple[Step, ...] = ()

    def after(self, step: Step, continues: bool = False) -> "History":
        """Return the history with this step. One that `continues` a drag joins the step before it."""
        if not step.after:
            return self
        if continues and self.done and (last := self.done[-1]).keys == step.keys and not self.undone:
            return History((*self.done[:-1], Step(last.id, last.label, last.before, step.after)))
        return History((*self.done, step)[-MOST_STEPS:])

    def undo(self, state: Sections, id: str | None = None) -> tuple[Sections | None, "History"]:
        """Return the state and the history without the step of this id, or else without the last one.

        There is no state if another viewer has changed what the step did.
        """
        if not id and not self.done:
            return state, self
        at = next((at for at, step in enumerate(self.done) if step.id == (id or self.done[-1].id)), None)
        if at is None:
            raise StoryreelError("that has been undone already")
        step, later = self.done[at], self.done[at + 1 :]
        if any(step.keys & other.keys for other in later):
            raise StoryreelError("that has been changed again since: undo the later change first")
        if not _holds(state, step.after):
            return None, History((*self.done[:at], *later), self.undone)
        return _patched(state, step.before), History((*self.done[:at], *later), (*self.undone, step))

    def redo(self, state: Sections) -> tuple[Sections | None, "History"]:
        """Return the state and the history with the last undone step restored. See `undo`."""
        if not self.undone:
            return state, self
        if not _holds(state, self.undone[-1].before):
            return None, History(self.done, self.undone[:-1])
        return _patched(state, self.undone[-1].after), History(
            (*self.done, self.undone[-1]), self.undone[:-1]
        )


def _holds(state: Sections, values: Sections) -> bool:
    return all(
        state[name].get(key) == value for name in SHARED for key, value in values.get(name, {}).items()
    )


def _patched(state: Sections, values: Sections) -> Sections:
    return {
        name: {key: value for key, value in (section | values.get(name, {})).items() if value is not None}
        for name, section in state.items()
    }
