"""Making a reel for every viewer, with each distinct piece encoded only once."""

from storyreel.batch.manifest import Match, read_manifest
from storyreel.batch.report import Report
from storyreel.batch.run import run_batch

__all__ = ["Match", "Report", "read_manifest", "run_batch"]
