"""Workers whose independent work runs on a Dask cluster. Only `--cluster` imports Dask."""

import logging
import operator
import re
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from bluffkit.runtime.cache import source_digest
from bluffkit.runtime.errors import InputError
from bluffkit.runtime.threads import Item, Placed, Result, Thing, Workers

_PATIENCE = 5  # seconds, for a scheduler to answer or a first worker to join
_DESERTED = 60  # seconds with no worker left, after which a job gives up
_ALL_THAT_RUNS = "bluffkit.evaluation.runs.solving"  # with what it imports
_ADDRESS = re.compile(r"((tcp|tls)://)?([\w.-]+|\[[0-9a-fA-F:]+\]):[0-9]{1,5}")


@contextmanager
def open_workers(threads: int | None, cluster: str | None) -> Iterator[Workers]:
    workers = Workers(threads) if cluster is None else ClusterWorkers(cluster, threads)
    try:
        yield workers
    finally:
        workers.close()


class ClusterWorkers(Workers):
    """Every job is a pure function of its inputs, so Dask can do it again if a worker is lost."""

    is_local = False

    def __init__(self, address: str, threads: int | None) -> None:
        super().__init__(threads)
        if not _ADDRESS.fullmatch(address):
            raise InputError(f"a cluster's address reads like tcp://host:8786, not {address!r:.60}")
        try:
            import distributed
        except ImportError:
            raise InputError("a cluster needs Dask: install bluffkit with [cluster]") from None
        logging.getLogger("distributed").setLevel(logging.CRITICAL)  # errors are raised as well
        self._dask: Any = distributed
        try:
            self._client = self._dask.Client(address, timeout=_PATIENCE, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            raise InputError(f"no Dask scheduler answers at {address}") from error
        try:
            self._client.wait_for_workers(1, timeout=_PATIENCE)
            self._check_versions()
        except TimeoutError:
            self.close()
            raise InputError(f"the Dask scheduler at {address} has no workers") from None
        self.slots = sum(self._client.nthreads().values())

    def _check_versions(self) -> None:
        """By the source, since a version's number stays the same between releases."""
        theirs = self._client.run(source_digest, _ALL_THAT_RUNS, with_parts=True, on_error="return")
        for worker, found in theirs.items():
            if found != source_digest(_ALL_THAT_RUNS, with_parts=True):
                self.close()
                raise InputError(
                    f"the worker {worker} has another bluffkit or numba, or none: install the very "
                    "same there, and restart it"
                )

    def spread(self, job: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
        shared = self._submit(_unbox, _Box(job))  # sent once, however many items there are
        return self._gather([self._submit(_call, shared, _Box(item)) for item in items])

    def visit(
        self,
        job: Callable[[Thing, Item], Result],
        placed: Sequence[Placed[Thing]],
        items: Iterable[Item],
    ) -> list[Result]:
        results = []
        for place, item in zip(placed, items, strict=True):
            held = place.remote or (_Box(place.local), None)
            place.remote = self._submit(_visit, _Box(job), held, _Box(item))
            results.append(self._submit(operator.getitem, place.remote, 1))
        return self._gather(results)

    def _submit(self, *call: Any) -> Any:
        return self._client.submit(*call, pure=False)

    def _gather(self, futures: list[Any]) -> list[Any]:
        try:
            self._wait(futures)
            return list(self._client.gather(futures))
        except (self._dask.KilledWorker, self._dask.CancelledError) as error:
            raise OSError(f"the cluster could not finish its work: {error}") from error

    def _wait(self, futures: list[Any]) -> None:
        last_seen = time.monotonic()
        while True:
            try:
                with self._client.as_current():
                    self._dask.wait(futures, timeout=_PATIENCE)
                return
            except TimeoutError:
                if self._client.nthreads():
                    last_seen = time.monotonic()
                elif time.monotonic() - last_seen > _DESERTED:
                    raise OSError("the cluster has lost all its workers") from None

    def close(self) -> None:
        self._client.close()


class _Box:
    """Dask would look inside a tuple or a list, and rebuild it."""

    def __init__(self, content: Any) -> None:
        self.content = content


def _unbox(box: _Box) -> Any:
    return box.content


def _call(job: Callable[[Any], Any], item: _Box) -> Any:
    return job(item.content)


def _visit(job: _Box, held: tuple[_Box, Any], item: _Box) -> tuple[_Box, Any]:
    return held[0], job.content(held[0].content, item.content)
