"""Readers of a cut that somebody has already made: cut tables and edit lists."""
