import ast
import graphlib
import importlib
from pathlib import Path

import numba
import numpy as np
import pytest

import bluffkit
from bluffkit.players.dice.policy import SAILOR, DiceBotPolicy
from bluffkit.rules.parameters import parse_rules
from bluffkit.runtime import cache, jit
from bluffkit.runtime.aligned import LANES, zero_rows
from bluffkit.runtime.files import replacing
from bluffkit.runtime.lanes import (
    FIELDS,
    gather_records,
    load,
    store,
    take,
    total,
    where,
    whole_part,
)
from bluffkit.runtime.methods import modules_behind
from bluffkit.runtime.threads import Workers

ROOT = Path(__file__).parent.parent.parent
LAYERS = [
    "runtime",
    "rules",
    "games",
    "abstractions",
    "policies",
    "solvers",  # before the players, so that no solver can import a bot
    "players",
    "evaluation",
    "play",
    "web",
    "cli",
]


def test_lanes_compute_what_numpy_does():
    @numba.njit
    def compute(rows):
        a, b = load(rows, 0, 0), load(rows, 1, 0)
        store(rows, 2, 0, where(a > b, 2 * a - b, max(a, 0.5) / min(b, 0.9)))
        store(rows, 3, 0, take(a, b * (LANES - 1)))
        return total(a)

    rows = zero_rows(4, LANES)
    a, b = rows[:2] = np.random.default_rng(0).random((2, LANES), np.float32)
    assert compute(rows) == pytest.approx(a.sum())
    assert rows[2] == pytest.approx(
        np.where(a > b, 2 * a - b, np.maximum(a, 0.5) / np.minimum(b, 0.9))
    )
    assert list(rows[3]) == list(a[(b * (LANES - 1)).astype(int)])
    assert rows.ctypes.data % 64 == 0


def test_a_gather_reads_a_record_for_each_lane():
    @numba.njit
    def compute(records, rows):
        places = load(rows, 0, 0)
        store(rows, 0, 0, whole_part(places))
        for field, lanes in enumerate(gather_records(records, places)):
            store(rows, 1 + field, 0, lanes)

    draws, rows = np.random.default_rng(0), zero_rows(1 + FIELDS, LANES)
    records, rows[0] = draws.random((50, FIELDS), np.float32), draws.uniform(0, 50, LANES)
    wanted = rows[0].astype(int)
    compute(records, rows)
    assert np.array_equal(rows, [wanted, *records[wanted].T])


def test_the_cache_key_covers_callees_in_other_files():
    sources = {}
    cache._gather_sources("bluffkit.solvers.bid_tree.cfr", sources, with_parts=False)
    assert {"bluffkit.rules.tally", "bluffkit.runtime.lanes", "bluffkit.solvers.regret"} <= set(
        sources
    )


def test_the_cache_key_covers_the_games_and_policies_that_a_kernel_is_handed():
    rules = parse_rules("skull")
    handed = numba.typeof((rules.public_game(), DiceBotPolicy(SAILOR)))
    assert set(modules_behind(handed)) == {
        "bluffkit.rules.skull.public",
        "bluffkit.players.dice.policy",
    }


def test_kernels_run_uncached_where_nothing_can_be_written(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("BLUFFKIT_CACHE", str(tmp_path / "file" / "cache"))
    assert jit.kernel(lambda x: x + 1)(1) == 2
    assert cache.cache_folder(__name__) is None


def test_a_failed_write_leaves_the_old_file(tmp_path):
    def write_half():
        with replacing(tmp_path / "file") as draft:
            draft.write_text("half")
            raise OSError("disk full")

    (tmp_path / "file").write_text("old")
    with pytest.raises(OSError, match="disk full"):
        write_half()
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_workers_keep_order_and_pass_on_errors():
    assert Workers(3).map(lambda n: n * n, range(50)) == [n * n for n in range(50)]
    with pytest.raises(ZeroDivisionError):
        Workers(3).map(lambda n: 1 / (n - 20), range(50))


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_run_one_way(layer):
    imported = {
        node.module.split(".")[1]
        for path in (ROOT / layer).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("bluffkit.")
    }
    assert imported <= set(LAYERS[: LAYERS.index(layer) + 1])


def test_no_imports_go_in_a_circle():
    sources = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
        for layer in LAYERS
        for path in (ROOT / layer).rglob("*.py")
    }

    def imported(path):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("bluffkit."):
                parent = node.module.removeprefix("bluffkit.")
                for name in node.names:
                    yield f"{parent}.{name.name}" if f"{parent}.{name.name}" in sources else parent

    graph = {module: set(imported(path)) for module, path in sources.items()}
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) >= len(sources)


def test_every_public_name_loads():
    for name in bluffkit.__all__:
        public = getattr(bluffkit, name)
        assert getattr(importlib.import_module(public.__module__), name) is public
