"""Orders go through three stages, a group at a time: planning here, then shared files and viewers' files
on the workers. The stages overlap, and only a few groups are in memory, however many viewers there are."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TypeVar

from storyreel.batch.report import Entry
from storyreel.exports.base import Delivery
from storyreel.render.pieces import Damage
from storyreel.render.tasks import FAILURES, Outcome, Product, make_all
from storyreel.storage.files import write_text

T = TypeVar("T")

_GROUP = 32
_GROUPS_AHEAD = 8
_SHARED_IN_A_TASK, _REELS_IN_A_TASK = 16, 4


class Order(NamedTuple):
    """One viewer's file to make, with its row in the report."""

    entry: Entry
    path: Path
    delivery: Delivery


class OrderQueue:
    """Runs orders on an executor, making each shared file only once."""

    def __init__(self, executor: Executor) -> None:
        self._executor = executor
        self.shared_files: set[Path] = set()
        self._failures: dict[Path, str] = {}
        self.shared_files_made = 0
        self.damage: set[Damage] = set()

    def run(self, orders: Iterable[Order | Entry]) -> Iterator[Entry]:
        """Yield a report entry for each order, in the same order. An `Entry` among them is passed through."""
        supplied = self._collected(map(self._supply, _groups(orders, _GROUP)))
        for group in self._collected(map(self._assemble, supplied)):
            yield from map(self._finish, group)

    def _supply(self, group: list[Order | Entry]) -> tuple[list[Order | Entry], list[Future[Outcome]]]:
        needs = (need for order in group if isinstance(order, Order) for need in order.delivery.needs)
        new = {need.path: need for need in needs if need.path not in self.shared_files}
        self.shared_files.update(new)
        missing = [need for path, need in new.items() if not path.is_file()]
        self.shared_files_made += len(missing)
        return group, self._submit(missing, _SHARED_IN_A_TASK)

    def _assemble(self, group: list[Order | Entry]) -> tuple[list[Order | Entry], list[Future[Outcome]]]:
        ready = (order for order in group if isinstance(order, Order) and not self._failure_of(order))
        contents = [order.delivery.content for order in ready]
        reels = [content for content in contents if content is not None and not isinstance(content, str)]
        return group, self._submit(reels, _REELS_IN_A_TASK)

    def _submit(self, products: Sequence[Product], in_a_task: int) -> list[Future[Outcome]]:
        neighbours = sorted(products, key=lambda product: product.place)
        return [self._executor.submit(make_all, task) for task in _groups(neighbours, in_a_task)]

    def _collected(self, begun: Iterable[tuple[T, list[Future[Outcome]]]]) -> Iterator[T]:
        """Yield each group once its tasks and all earlier ones are done. Later groups begin meanwhile."""
        waiting: deque[tuple[T, list[Future[Outcome]]]] = deque()
        for one in begun:
            waiting.append(one)
            while waiting and (len(waiting) > _GROUPS_AHEAD or all(task.done() for task in waiting[0][1])):
                yield self._collect(*waiting.popleft())
        while waiting:
            yield self._collect(*waiting.popleft())

    def _collect(self, group: T, tasks: list[Future[Outcome]]) -> T:
        for task in tasks:
            failures, damage = task.result()
            self._failures |= failures
            self.damage.update(damage)
        return group

    def _failure_of(self, order: Order) -> str:
        paths = (order.path, *(need.path for need in order.delivery.needs)) if self._failures else ()
        return next((self._failures[path] for path in paths if path in self._failures), "")

    def _finish(self, order: Order | Entry) -> Entry:
        if isinstance(order, Entry):
            return order
        content, failure = order.delivery.content, self._failure_of(order)
        if isinstance(content, str) and not failure:
            try:
                write_text(order.path, content)
            except FAILURES as error:
                failure = str(error)
        if failure:
            return order.entry._replace(status="failed", file="", message=failure)
        return order.entry._replace(status="unchanged" if content is None else "written")


def _groups(items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while group := list(islice(remaining, size)):
        yield group
