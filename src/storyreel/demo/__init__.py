"""A short fictional match and two of its fans, made on the spot so that nothing has to be downloaded."""

from dataclasses import dataclass
from pathlib import Path

from storyreel.core.profile import Profile
from storyreel.core.progress import Progress, silent
from storyreel.demo.script import AWAY, HOME, TEAMS, Broadcast
from storyreel.demo.ticker import ticker
from storyreel.storage.files import write_text

FANS = (
    Profile("Ada", 50.0, TEAMS[HOME].name, players=("Idris Marlow",)),
    Profile("Ben", 45.0, TEAMS[AWAY].name, players=("Kenji Vale",), events=("booking",)),
)


@dataclass(frozen=True)
class DemoMatch:
    """The files of the demo match, and its kick-offs."""

    video: Path
    feed: Path
    kickoff: dict[int, float]
    profiles: tuple[Path, ...]


def write_match(folder: Path, progress: Progress = silent, broadcast: Broadcast = Broadcast()) -> DemoMatch:
    """Write the video, its ticker and each fan's profile under unused names in `folder`, and return them."""
    from storyreel.demo.film import film
    from storyreel.storage.profile_file import write_profile

    stem = unused_stem(folder, "demo")
    profiles = tuple(folder / f"{stem}-{fan.name.lower()}.toml" for fan in FANS)
    match = DemoMatch(folder / f"{stem}-match.mp4", folder / f"{stem}-match.txt", broadcast.kickoff, profiles)
    film(broadcast, match.video, progress)
    write_text(match.feed, ticker(broadcast))
    for fan, path in zip(FANS, profiles, strict=True):
        write_profile(fan, path)
    return match


def unused_stem(folder: Path, stem: str) -> str:
    """Return the first of `demo`, `demo2`, ... that no name in the folder has before a hyphen."""
    taken = {path.name.lower().partition("-")[0] for path in folder.glob("*-*")}
    names = (f"{stem}{number if number > 1 else ''}" for number in range(1, len(taken) + 2))
    return next(name for name in names if name not in taken)
