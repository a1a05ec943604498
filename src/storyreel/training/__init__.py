"""Learning from editors' cuts."""

from storyreel.training.folders import read_examples
from storyreel.training.recipe import Recipe

__all__ = ["Recipe", "read_examples"]
