"""How close the hot loops come to what this machine can do, for the benchmark."""

import re
import time
from collections.abc import Iterator

import numba
import numpy as np

from bluffkit.rules.parameters import DiceRules
from bluffkit.runtime.aligned import LANES
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.bid_tree import cfr
from bluffkit.solvers.bid_tree.engine import BidTreeEngine
from bluffkit.solvers.bid_tree.rows import Walk
from bluffkit.solvers.engine import never
from bluffkit.solvers.regret import RULES

_ITERATIONS, _TIMED = (60, 450), 20
_STREAMED = 2**25  # floats: far more than any cache holds
_ARITHMETIC = re.compile(r"^\s*v?(?:add|sub|mul|div|max|min)(ps|ss)\b", re.MULTILINE)


def memory_traffic() -> Iterator[tuple[str, str]]:
    """On one thread, in a tree that fits in the caches and in one that does not."""
    rules = DiceRules(bidding="quantity_first", wild="ones", single_round=True)
    engine = BidTreeEngine(rules, "dcfr", Workers(1))
    for iterations in _ITERATIONS:
        while engine.iterations < iterations:
            engine.advance(iterations - engine.iterations, never)
        solver = max(engine.solvers, key=lambda each: each.size)
        walk, split, done = solver.walker(0), solver.split, engine.iterations
        split = split._replace(is_branch=np.zeros_like(split.is_branch))
        start = time.perf_counter()
        blocks = cfr.update_alone(walk, split, solver.rule, solver.unit, done + 1, done + _TIMED)
        # Each is read and written, in the regrets or the averages. Other reads are not counted.
        moved = 2 * blocks * walk.tree.regret[0, :LANES].nbytes / (time.perf_counter() - start)
        size = walk.tree.regret.nbytes + walk.tree.average.nbytes
        yield f"Rows read and written, in a tree of {size / 1e6:.1f} MB", f"{moved / 1e9:.1f} GB/s"
    yield "NumPy reading and writing one long array", f"{_streaming_speed() / 1e9:.1f} GB/s"
    share = _vector_share(walk)
    if share is not None:
        yield "Float arithmetic in the regret update that is on vectors", f"{share:.0%}"


def _streaming_speed() -> float:
    array, fastest = np.ones(_STREAMED, np.float32), np.inf
    for _ in range(5):
        start = time.perf_counter()
        array += 1
        fastest = min(fastest, time.perf_counter() - start)
    return float(2 * array.nbytes / fastest)


def _vector_share(walk: Walk) -> float | None:
    """Of its x86 instructions. A cached kernel cannot be inspected, so this compiles afresh."""
    update = numba.njit(error_model="numpy")(vars(cfr.update_regrets)["py_func"])
    signature = numba.typeof(walk), numba.typeof(cfr.update_at(RULES["dcfr"], 1, 1))
    update.compile((*signature, *[numba.int64] * 4))
    kinds = _ARITHMETIC.findall(update.inspect_asm(update.signatures[0]))
    return kinds.count("ps") / len(kinds) if kinds else None
