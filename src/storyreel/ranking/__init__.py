"""Ways to value episodes, the same for every viewer. No I/O."""
