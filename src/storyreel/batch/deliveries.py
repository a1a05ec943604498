"""What one viewer is owed, in the terms that every output format shares."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from storyreel.batch.tasks import Product
from storyreel.core.plan import Plan
from storyreel.exports.plan_json import plan_text


class Delivery(NamedTuple):
    content: str | Product | None
    """The text of the viewer's file, or the work that makes it; None if the file is up to date."""
    needs: Sequence[Product] = ()
    """Shared files that must exist first."""
    notes: Sequence[str] = ()


class Format(Protocol):
    suffix: str

    def deliver(self, plan: Plan, path: Path) -> Delivery: ...


class PlanFiles:
    suffix = ".json"

    def deliver(self, plan: Plan, path: Path) -> Delivery:
        return Delivery(plan_text(plan, path))
