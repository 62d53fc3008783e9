"""A pool of threads for kernels, which release the GIL."""

import functools
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from bluffkit.runtime.errors import check_whole

Item = TypeVar("Item")
Result = TypeVar("Result")
Thing = TypeVar("Thing")

MAX_THREADS = 1024


@functools.cache
def available_cores() -> int:
    """Within the process's affinity, and a container's quota."""
    import loky  # slow to import, and not needed if the threads are given

    return int(loky.cpu_count())


@dataclass
class Placed(Generic[Thing]):
    """Something that stays with whichever worker has it. `local` falls behind on a cluster."""

    local: Thing
    remote: Any = None


class Workers:
    """Runs jobs on `count` threads, of which the caller's is one.

    `map` always runs here. `spread` and `visit` may run elsewhere, so their jobs must pickle.
    """

    is_local = True

    def __init__(self, count: int | None = None) -> None:
        count = available_cores() if count is None else count
        check_whole("threads", count, 1, MAX_THREADS)
        self.count = self.slots = int(count)  # slots run spread jobs at once
        self._pool = ThreadPoolExecutor(self.count, thread_name_prefix="bluffkit")
        self._working: set[int] = set()  # the threads that are in a `map`

    def map(self, job: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
        """The results in order. Items are started in order too, so put long ones first.

        A job may call this in turn, and is then joined by any threads that have run out of work.
        """
        waiting = list(enumerate(items))[::-1]
        results: dict[int, Result] = {}

        def work() -> None:
            with self._counted():
                while True:
                    try:
                        index, item = waiting.pop()
                    except IndexError:
                        return
                    results[index] = job(item)

        idle = self.count - len(self._working | {threading.get_ident()})
        helpers = [self._pool.submit(work) for _ in range(min(idle, len(waiting) - 1))]
        try:
            work()
        finally:
            waiting.clear()  # after an error or Ctrl-C, start nothing more
            for helper in helpers:
                helper.result()
        return [results[index] for index in range(len(results))]

    @contextmanager
    def _counted(self) -> Iterator[None]:
        joining = {threading.get_ident()} - self._working
        self._working |= joining
        try:
            yield
        finally:
            self._working -= joining

    def spread(self, job: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
        """As `map`, for a job whose only effect is its result."""
        return self.map(job, items)

    def visit(
        self,
        job: Callable[[Thing, Item], Result],
        placed: Sequence[Placed[Thing]],
        items: Iterable[Item],
    ) -> list[Result]:
        """Run the job on each thing, with its item. Doing that twice must change nothing more."""
        return self.map(lambda pair: job(pair[0].local, pair[1]), zip(placed, items, strict=True))

    def close(self) -> None:
        self._pool.shutdown(wait=False)


ALONE = Workers(1)  # it starts no thread
