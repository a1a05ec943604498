"""From valued episodes and a length to the clips of a reel. No I/O."""

from storyreel.selection.menu import Menu, Selection

__all__ = ["Menu", "Selection"]
