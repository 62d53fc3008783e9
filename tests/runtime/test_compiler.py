"""Compiled code against the same function run by Python."""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numba
import numpy as np
import psutil
import pytest

from bluffkit.runtime import jit, second_process
from bluffkit.runtime.compiler import libraries


class Inner(NamedTuple):
    cells: np.ndarray
    scale: float


class Outer(NamedTuple):
    inner: Inner
    flags: np.ndarray
    pair: tuple
    is_on: bool


Inner.__module__ = Outer.__module__ = "bluffkit.tests"  # so they go by address


def build(kernel, step, routine):
    @step
    def rescaled(inner, by):
        return Inner(inner.cells, inner.scale * by)

    @routine
    def descend(outer, depth):
        if depth == 0:
            return 0.0
        deeper = Outer(rescaled(outer.inner, 2), outer.flags, outer.pair, not outer.is_on)
        return descend(deeper, depth - 1) + outer.inner.scale * outer.is_on

    @kernel
    def work(outer, rounds):
        older = newer = outer.inner
        for turn in range(rounds):
            older, newer = newer, rescaled(newer, 3)  # the older must outlive the next one's making
            last = older.scale + turn // -2
            older.cells[-1, turn - 2] += rescaled(older, turn).scale + outer.pair[1][np.uint8(turn)]
            outer.flags[turn] = turn % 2
        return last + descend(outer, rounds), newer.scale, outer.pair[0] ** 2

    return work


def fresh():
    cells = np.arange(12, dtype=np.int16).reshape(3, 4)
    return Outer(Inner(cells, 1.5), np.ones(4, np.bool_), (7, np.arange(8.0)[::2]), True)


@pytest.mark.parametrize("longest", [0, libraries._LONGEST_INLINED])
def test_a_kernel_computes_what_python_does(longest, monkeypatch):
    monkeypatch.setattr(libraries, "_LONGEST_INLINED", longest)
    monkeypatch.setattr(jit, "KernelCache", lambda _: numba.core.caching.NullCache())
    ours, plain = fresh(), fresh()
    compiled = build(jit.kernel, jit.step, jit.routine)
    assert compiled(ours, 4) == build(*[lambda function: function] * 3)(plain, 4)
    assert np.array_equal(ours.inner.cells, plain.inner.cells)
    assert np.array_equal(ours.flags, plain.flags)


def test_numbas_own_functions_may_call_our_steps():
    first = jit.step(lambda inner: inner.cells[0, 1] * inner.scale)
    twice = jit.step(lambda inner: 2 * first(inner))
    assert numba.njit(lambda outer: twice(outer.inner))(fresh()) == 3


def test_numbas_own_functions_may_call_a_routine_that_a_kernel_has_specialised(monkeypatch):
    monkeypatch.setattr(libraries, "_LONGEST_INLINED", 0)
    monkeypatch.setattr(jit, "KernelCache", lambda _: numba.core.caching.NullCache())
    scaled, five = jit.routine(lambda values, factor: values[0] * factor), np.array([5])
    assert jit.kernel(lambda values: scaled(values, np.int64(2)))(five) == 10
    assert numba.njit(lambda values: scaled(values, np.int64(7)))(five) == 35


def wait_for(is_so):
    for _ in range(3000):
        if is_so():
            return
        time.sleep(0.02)
    pytest.fail("it never came about")


@pytest.mark.parametrize("ending", ["kill", "interrupt"])
def test_a_second_process_ends_with_the_first(ending, tmp_path):
    (tmp_path / "job.py").write_text(
        "import os, time\n"
        "def job(path):\n"
        "    os.mkdir(f'{path}/{os.getpid()}.pid'); time.sleep(600)\n"
    )
    (tmp_path / "unguarded.py").write_text(
        "from bluffkit.runtime.second_process import meanwhile\n"
        "from job import job\n"
        "import numba\n"
        f"with meanwhile(job, {str(tmp_path)!r}):\n"
        "    numba.njit(lambda: 0)(); input(); raise KeyboardInterrupt\n"
    )
    command, quiet = [sys.executable, tmp_path / "unguarded.py"], subprocess.DEVNULL
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=quiet) as first:
        wait_for(lambda: any(tmp_path.glob("*.pid")))
        (second,) = (psutil.Process(int(path.stem)) for path in tmp_path.glob("*.pid"))
        first.kill() if ending == "kill" else first.communicate(b"\n")

    def has_ended():
        try:
            return second.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_for(has_ended)


def test_the_block_runs_where_no_second_process_can(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "missing"))
    with second_process.meanwhile(os.makedirs, str(tmp_path / "made")):
        numba.njit(lambda: 0)()
        (tmp_path / "block").touch()
    assert [path.name for path in tmp_path.iterdir()] == ["block"]


def test_no_second_process_starts_unless_the_block_itself_compiles():
    before = psutil.Process().children()
    with second_process.meanwhile(time.sleep, ""), ThreadPoolExecutor() as elsewhere:
        elsewhere.submit(numba.njit(lambda: 0)).result()
        assert psutil.Process().children() == before
