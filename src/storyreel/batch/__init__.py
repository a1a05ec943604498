"""A reel for every viewer, at a cost that follows the distinct clips and not the viewers."""

from storyreel.batch.manifest import Match, read_manifest
from storyreel.batch.report import Report
from storyreel.batch.run import run_batch

__all__ = ["Match", "Report", "read_manifest", "run_batch"]
