"""From valued episodes and a length to the clips of a reel. No I/O."""

from storyreel.selection.candidates import Candidates, Selection

__all__ = ["Candidates", "Selection"]
