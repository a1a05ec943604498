"""The plan as JSON."""

from pathlib import Path

from storyreel.core.plan import Plan
from storyreel.core.progress import Progress
from storyreel.exports.base import Delivery, TextExporter
from storyreel.storage.plan_file import plan_text


class PlanExporter(TextExporter):
    def text(self, plan: Plan, path: Path, progress: Progress) -> str:
        return plan_text(plan, path, indent=1)

    def deliver(self, plan: Plan, path: Path) -> Delivery:
        """Return the plan as unindented JSON, which is several times quicker to make for a large audience."""
        return Delivery(plan_text(plan, path))
