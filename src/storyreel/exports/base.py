"""The base classes of exporters."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from storyreel.core.plan import Plan
from storyreel.core.progress import Progress, silent
from storyreel.storage.files import write_text

if TYPE_CHECKING:
    from storyreel.render.tasks import Product


class Delivery(NamedTuple):
    """One viewer's file in a batch."""

    content: "str | Product | None"
    """Its text, or the work that makes it; None if the file is up to date."""
    needs: Sequence["Product"] = ()
    """Shared files that must exist first."""
    notes: Sequence[str] = ()

    def unless_present(self, path: Path) -> "Delivery":
        """Return this delivery, with nothing to write if the file has its text already."""
        is_same = (
            isinstance(self.content, str) and path.is_file() and path.read_bytes() == self.content.encode()
        )
        return self._replace(content=None) if is_same else self


class Exporter(ABC):
    """Writes plans in one format."""

    is_for_others = False
    """The files go to other people, so even an edit list must name none of the machine's folders."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        """Where files that several outputs share may be kept."""

    @abstractmethod
    def write(self, plan: Plan, path: Path, progress: Progress) -> None:
        """Write one plan, atomically."""

    @abstractmethod
    def deliver(self, plan: Plan, path: Path) -> Delivery:
        """Return the same output as work that a batch can share among viewers and workers."""

    def close(self) -> None:  # noqa: B027
        """Close any files that are open."""


class TextExporter(Exporter):
    """An exporter for a format that is one text file. A subclass supplies only `text`."""

    @abstractmethod
    def text(self, plan: Plan, path: Path, progress: Progress) -> str:
        """Return the content of the file at `path`."""

    def write(self, plan: Plan, path: Path, progress: Progress) -> None:
        write_text(path, self.text(plan, path, progress))

    def deliver(self, plan: Plan, path: Path) -> Delivery:
        return Delivery(self.text(plan, path, silent))
