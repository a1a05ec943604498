"""A timeline's events as the CSV that `feeds.event_table` reads."""

import csv
import io

from storyreel.core.event import Event
from storyreel.core.timeline import Timeline
from storyreel.exports.cut_table import as_text

_ALWAYS = ("time", "type", "confidence", "team", "player")
_SIDES = ("home_team", "away_team")


def event_table(timeline: Timeline) -> str:
    """Return a row for each event. `time` is the middle of the time in which it may have happened."""
    # In every row, so that the home side is still known once some rows have been deleted.
    sides = dict(zip(_SIDES, map(as_text, timeline.teams), strict=True)) if len(timeline.teams) == 2 else {}
    rows = [_row(event) | sides for event in timeline.events]
    periods = [] if timeline.on_video_clock else ["period"]
    used = (column for row in rows for column, cell in row.items() if cell and column != "period")
    table = io.StringIO()
    writer = csv.DictWriter(table, list(dict.fromkeys([*periods, *_ALWAYS, *used])), extrasaction="ignore")
    writer.writeheader()
    writer.writerows(rows)
    return table.getvalue()


def _row(event: Event) -> dict[str, str]:
    words = event.details | {"team": event.team or "", "player": event.player or "", "text": event.text}
    return {
        "period": str(event.period),
        "time": f"{event.time + event.precision / 2:.2f}",
        "end": "" if event.end is None else f"{event.end:.2f}",
        "type": event.type,
        # Rounding up could turn a suspicion into a finding.
        "confidence": f"{int(event.confidence * 1000 + 1e-6) / 1000:g}",
        **{column: as_text(cell) for column, cell in words.items()},
    }
