"""Wipes and dissolves after the big moments of a match, and the replays between them."""
