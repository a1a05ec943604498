"""Measures of a cut or a ranking against what people chose."""
