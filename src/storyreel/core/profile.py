"""One viewer's taste and time."""

from dataclasses import dataclass, field, replace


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

    @property
    def stated_taste(self) -> "Profile":
        """Only the likes and dislikes, so that all who share them share what is worked out from them."""
        return replace(self, name="", length=None, feedback=())
