"""One viewer's taste and time."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Verdict:
    """A clip that the viewer kept or dropped, described so that it teaches about other recordings too."""

    kept: bool
    traits: dict[str, float] = field(default_factory=dict, hash=False)


@dataclass(frozen=True)
class Profile:
    name: str = ""
    length: float | None = None
    """Seconds."""
    team: str | None = None
    other_teams: tuple[str, ...] = ()
    players: tuple[str, ...] = ()
    events: tuple[str, ...] = ()
    """Classes, the most liked first."""
    prefer: tuple[str, ...] = ()
    avoid: tuple[str, ...] = ()
    feedback: tuple[Verdict, ...] = ()
