"""Ways to gather events into context groups. No I/O."""
