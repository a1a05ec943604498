"""Ranking a timeline, and weighing the result for one viewer."""
