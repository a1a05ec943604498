"""What the commentary says of each second: how likely an editor is to keep it, whatever the events."""

import numpy as np

from storyreel.core.arrays import Floats
from storyreel.core.observation import INTEREST
from storyreel.core.timeline import Timeline
from storyreel.ranking.editor.arrays import axis

UNHEARD = -1.0


def interest_at(timeline: Timeline, moments: Floats) -> Floats:
    """Return the interest at these moments of the axis, and `UNHEARD` where there was no commentary."""
    found = np.full(len(moments), UNHEARD)
    for heard in (one for one in timeline.observations if one.kind == INTEREST):
        values = heard.samples["interest"]
        rows = np.floor(moments - axis(heard.span.period, heard.span.start)).astype(int)
        inside = (rows >= 0) & (rows < len(values))
        found[inside] = values[rows[inside]]
    return found
