"""A line-up as a CSV with `player`, and perhaps `team`."""

from pathlib import Path

from storyreel.storage.table import read_table


def read_lineup(path: Path) -> dict[str, str | None]:
    """Return each player's team, where the file gives it."""
    table = read_table(path, ["player"], {"name": "player"})
    return {row["player"]: row["team"] or None for row in table if row["player"]}
