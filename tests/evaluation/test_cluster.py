"""A real Dask scheduler and two workers, on loopback."""

import json
import socket
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest

import bluffkit
from bluffkit import InputError
from bluffkit.runtime import cache
from bluffkit.runtime import cluster as cluster_module

pytestmark = pytest.mark.slow

DASK = [sys.executable, "-m", "dask"]
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Cluster:
    def __init__(self, folder, processes):
        self._folder, self._processes = folder, processes
        self._file = folder / "scheduler.json"
        self._start("scheduler", "--port", "0")
        deadline = time.monotonic() + 60
        while not (self._file.exists() and self._file.read_text().endswith("}")):
            assert time.monotonic() < deadline
            time.sleep(0.1)
        self.address = json.loads(self._file.read_text())["address"]

    def _start(self, *words):
        command = [*DASK, *words, *LOOPBACK, "--scheduler-file", self._file]
        process = subprocess.Popen(command, cwd=self._folder, stderr=subprocess.DEVNULL)
        self._processes.callback(process.wait)
        self._processes.callback(process.kill)
        return process

    def add_workers(self, count):
        import distributed

        with distributed.Client(self.address) as client:
            wanted = len(client.nthreads()) + count
            started = [self._start("worker", "--nthreads", "1", "--no-nanny") for _ in range(count)]
            client.wait_for_workers(wanted, timeout=60)
        return started


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with ExitStack() as processes:
        cluster = Cluster(tmp_path_factory.mktemp("dask"), processes)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(cluster_module, "_PATIENCE", 1)
            with pytest.raises(InputError, match="has no workers"):
                bluffkit.match("dice", ["fool", "fool"], cluster=cluster.address)
        cluster.workers = cluster.add_workers(2)
        yield cluster


@pytest.mark.parametrize(
    ("game", "iterations"),
    [("dice(dice=2,bidding=quantity_first)", 400), ("skull(players=2,flowers=1)", 900)],
)
def test_a_solve_is_the_same_as_at_home_even_if_a_worker_is_killed(
    cluster, solve, game, iterations
):
    reports = iter(range(10**9))

    def kill_midway(stage, *_):
        if stage == "Solving" and next(reports) == 8:
            cluster.workers.pop(0).kill()

    at_home = solve(game, iterations=iterations)
    spread = solve(game, iterations=iterations, cluster=cluster.address, progress=kill_midway)
    assert len(cluster.workers) == 1
    cluster.workers += cluster.add_workers(1)
    assert spread.table.read_bytes() == at_home.table.read_bytes()
    bluffkit.resume(at_home.table.parent, iterations=50, cluster=cluster.address)
    bluffkit.resume(spread.table.parent, iterations=50)
    assert spread.table.read_bytes() == at_home.table.read_bytes()


def test_self_play_is_the_same_as_at_home(cluster, solve):
    at_home = solve("skull(flowers=1)", iterations=130)
    spread = solve("skull(flowers=1)", iterations=130, cluster=cluster.address)
    assert spread.table.read_bytes() == at_home.table.read_bytes()


def test_matches_are_the_same_as_at_home(cluster):
    arguments = "skull", ["solved", "counter", "habit"]
    at_home = bluffkit.match(*arguments, games=15_000)
    assert bluffkit.match(*arguments, games=15_000, cluster=cluster.address) == at_home


def test_work_that_cannot_be_spread_is_refused(cluster, solve):
    with pytest.raises(InputError, match="shared memory"):
        solve("skull", engine="monte_carlo", cluster=cluster.address)
    with pytest.raises(InputError, match="our own games"):
        bluffkit.match("kuhn_poker", ["uniform"] * 2, cluster=cluster.address)


def test_a_worker_with_other_source_is_refused_whatever_its_version(cluster, monkeypatch, request):
    read = cache._read_module
    monkeypatch.setattr(cache, "_read_module", lambda name: (read(name)[0] + "#", read(name)[1]))
    cache.source_digest.cache_clear()
    request.addfinalizer(cache.source_digest.cache_clear)
    with pytest.raises(InputError, match="has another bluffkit"):
        cluster_module.ClusterWorkers(cluster.address, 1)


def test_a_scheduler_that_does_not_answer_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster_module, "_PATIENCE", 1)
    with socket.socket() as mine:  # bound, so that it is nobody else's, and not listening
        mine.bind(("127.0.0.1", 0))
        address = "tcp://{}:{}".format(*mine.getsockname())
        with pytest.raises(InputError, match=f"no Dask scheduler answers at {address}"):
            bluffkit.solve("dice", cluster=address, out=tmp_path / "run")
    with pytest.raises(InputError, match="reads like"):
        bluffkit.solve("dice", cluster="my cluster", out=tmp_path / "run")
    assert not (tmp_path / "run").exists()
