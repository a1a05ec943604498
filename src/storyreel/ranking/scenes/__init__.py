"""Ranking the stretches of a video by their pictures and sound, and by a viewer's words."""
