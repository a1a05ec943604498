"""What a detector found in a recording."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from storyreel.core.time import Span

CLOCK = "clock"
"""A reading of an on-screen clock, with the detail `seconds`, and any `points` that both sides then had."""
CROWD = "crowd"
"""The crowd around a chance. Its samples are `lifts` at `times`, and `rises` at `rise_times`, in decibels."""
REPLAY = "replay_shown"
"""From the start of the transition into a replay to the end of the one out of it."""
SCORE = "score_shown"
"""Time in which a scoreboard had one score. Its details are `first_team`, `first_score`, `second_team` and
`second_score`, in the order shown, which is usually the home side first."""
SCORE_HIDDEN = "score_hidden"
"""Time in which a broadcast's scoreboard was not on screen."""
INTEREST = "interest"
"""Its sample `interest` says, for each second of its span, how likely an editor is to keep that second."""
SHOT = "camera_shot"
"""Its samples are the arrays of `ranking.scenes.layout.Layout`.

One that should not be shown has the detail `flaw`.
"""
SPEECH = "speech"
"""Something that was said, with its `text`.

What was heard has the detail `language`, and the samples `words`, `starts`, `ends` and `probabilities`.
"""
TOTAL_SHOWN = "total_shown"
"""Time in which a scoreboard had one `total` for its team's innings, first shown after so many `balls`."""
TRANSITION = "transition"
"""A gradual change of shot, with the detail `style`: "wipe" or "dissolve"."""
UNREADABLE = "unreadable"
"""Time in which no picture could be decoded."""


@dataclass(frozen=True, slots=True)
class Observation:
    source: str
    """The detector's name."""
    kind: str
    """A class of the domain makes it an event. Any other kind is evidence, such as a shot or a clock."""
    span: Span
    """The time in which it happened or, if it `lasts`, the time that it took."""
    confidence: float = 1.0
    lasts: bool = False
    team: str | None = None
    player: str | None = None
    text: str = ""
    details: dict[str, str] = field(default_factory=dict)
    causes: tuple[str, ...] = ()
    """The ids of observations that this one answers or follows from."""
    samples: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)
    """Arrays of measurements taken inside the span."""
    ordinal: int = 0
    """Tells apart observations of one source and span."""
    about: int | None = None
    """The id of the known event that was looked for. The span then replaces that event's time."""
    is_aftermath: bool = False
    """It saw a consequence of the event, which therefore cannot have come after the span."""

    @property
    def id(self) -> str:
        """The same in every run, whatever else is found."""
        period, start, end = self.span
        return f"{self.source}:{period}:{start:.3f}-{end:.3f}:{self.ordinal}"
