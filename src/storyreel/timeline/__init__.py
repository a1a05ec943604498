"""Aligning a feed with a recording, and fusing it with what the detectors observed."""
