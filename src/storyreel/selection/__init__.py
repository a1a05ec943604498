"""From valued episodes and a length to the clips of a reel. No I/O."""

from storyreel.selection.candidates import Candidates, Target
from storyreel.selection.needs import Need
from storyreel.selection.select import Selection, select

__all__ = ["Candidates", "Need", "Selection", "Target", "select"]
