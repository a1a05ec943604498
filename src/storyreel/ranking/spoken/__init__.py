"""The `editor` method for speech."""

from storyreel.ranking.spoken.editor import SpokenEditor

__all__ = ["SpokenEditor"]
