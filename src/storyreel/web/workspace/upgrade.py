"""Reading the projects that earlier releases saved."""

from dataclasses import asdict, dataclass
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any, Literal

from storyreel.core.profile import Verdict
from storyreel.core.time import Span
from storyreel.storage.files import validated
from storyreel.web.workspace.history import History, Step
from storyreel.web.workspace.marks import Mark, overlaps
from storyreel.web.workspace.state import State


@dataclass(frozen=True)
class _Entry:
    kind: Literal["keep", "drop", "release"]
    span: Span
    was: Span
    reason: str = ""
    trimmed: tuple[Span, ...] = ()
    verdict: Verdict | None = None


@dataclass(frozen=True)
class _Draft:
    length: float | None = None
    log: tuple[_Entry, ...] = ()
    undone: tuple[_Entry, ...] = ()


def upgraded(data: dict[str, Any], path: Path) -> dict[str, Any]:
    """Return a project's data as version 3.

    Version 1 held its two options as fields of their own. Versions 1 and 2 held a log in place of marks.
    """
    version = data.get("version", 1)
    if version < 2:
        data = data | {"options": {name: data[name] for name in ("kickoff", "style") if data.get(name)}}
    if version < 3:
        drafts = validated(dict[str, _Draft], data.get("drafts", {}), path)
        data = data | {"drafts": {viewer: _draft(draft) for viewer, draft in drafts.items()}, "version": 3}
    return data


def _draft(old: _Draft) -> dict[str, Any]:
    entries = [*old.log, *reversed(old.undone)]
    replayed = accumulate(enumerate(entries), _marked, initial=dict[str, Mark]())
    states = [State(marks=marks).sections for marks in replayed]
    steps = [Step.between(*pair, entry.kind) for pair, entry in zip(pairwise(states), entries, strict=True)]
    done = len(old.log)
    return {
        "taste": {"length": old.length} if old.length else {},
        "marks": states[done]["marks"],
        "history": asdict(History(tuple(steps[:done]), tuple(reversed(steps[done:])))),
    }


def _marked(marks: dict[str, Mark], numbered: tuple[int, _Entry]) -> dict[str, Mark]:
    """An entry replaced earlier marks on its clip, and opposite ones that it overlapped."""
    number, new = numbered
    standing = {
        id: old
        for id, old in marks.items()
        if not overlaps(old.span, new.was) and (old.kind == new.kind or not overlaps(old.span, new.span))
    }
    if new.kind != "release":
        standing[str(number)] = Mark(new.kind, new.span, new.reason, new.trimmed, new.verdict)
    return standing
