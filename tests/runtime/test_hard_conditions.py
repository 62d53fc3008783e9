import errno
import gzip
import mimetypes
import os
import sqlite3
import tempfile
from pathlib import Path
from typing import NamedTuple

import numba
import pytest
from quick import solved

import bluffkit
from bluffkit import Bounds, InputError
from bluffkit.evaluation import references
from bluffkit.players.skull.traits import read_traits
from bluffkit.rules.parameters import parse_rules
from bluffkit.runtime import archive, cache, jit, memory, threads
from bluffkit.runtime.files import described
from bluffkit.web.app import create_app


@pytest.fixture(scope="module")
def table():
    return solved("kuhn_poker", iterations=5).table()


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("BLUFFKIT_CACHE", str(tmp_path))
    monkeypatch.setattr(cache, "cache_folder", cache.cache_folder.__wrapped__)
    monkeypatch.setattr(references, "cache_folder", cache.cache_folder)


def meanwhile(monkeypatch, other):
    """Run `other` just as the next file is about to take its place."""
    fsync = os.fsync

    def interleave(file):
        monkeypatch.setattr(os, "fsync", fsync)
        other()

    monkeypatch.setattr(os, "fsync", interleave)


def test_of_two_exports_to_one_file_one_is_whole_and_the_other_is_told(
    table, tmp_path, monkeypatch
):
    out, told = tmp_path / "rows.csv", []

    def second():
        with pytest.raises(InputError, match="another export is writing") as refusal:
            bluffkit.export(solved("matrix_mp").table(), out, overwrite=True)
        told.append(refusal)

    meanwhile(monkeypatch, second)
    bluffkit.export(table, out)
    assert (len(told), bluffkit.load_table(out).game) == (1, table.game)
    assert list(tmp_path.iterdir()) == [out]


def test_two_solves_may_keep_a_bots_figure_at_once(own_cache, monkeypatch):
    rules = parse_rules("dice")
    meanwhile(monkeypatch, lambda: references.keep(rules, "fool", Bounds(0.25, 0.25)))
    references.keep(rules, "fool", Bounds(0.5, 0.5))
    assert references.recall(rules, "fool") == Bounds(0.5, 0.5)


def successor(number):
    return number + 1


@pytest.mark.parametrize("ending", ["nbi", "nbc"])
def test_a_damaged_cache_is_compiled_again_and_mended(own_cache, tmp_path, monkeypatch, ending):
    monkeypatch.setattr(successor, "__module__", cache.__name__)
    jit.kernel(successor)(1)
    (damaged,) = tmp_path.rglob(f"*.{ending}")
    damaged.write_bytes(b"")
    again, mended = jit.kernel(successor), jit.kernel(successor)
    assert again(1) == mended(1) == 2
    assert (len(again.stats.cache_hits), len(mended.stats.cache_hits)) == (0, 1)


def test_the_cache_is_probed_without_tempfile(own_cache, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "_mkstemp_inner", None)  # on Windows, it retries for hours
    monkeypatch.setattr(tempfile, "TemporaryFile", None)
    assert cache.cache_folder(cache.__name__).parent == tmp_path


class Users(NamedTuple):
    turn: int
    roll: int
    children: int


def test_a_users_named_tuple_may_have_fields_named_like_our_methods():
    import bluffkit.solvers.monte_carlo.engine  # noqa: F401

    assert numba.njit(lambda own: own.turn + own.roll + own.children)(Users(1, 2, 4)) == 7


@pytest.mark.parametrize("number", ["1" * 5001, "1" * 400, "0x" + "f" * 5001])
def test_a_trait_of_very_many_digits_gets_a_short_line(tmp_path, number):
    (tmp_path / "mine.toml").write_text(f"bluff = {number}")
    with pytest.raises(InputError, match=r"mine\.toml.{0,99}$"):
        read_traits(tmp_path / "mine.toml")


@pytest.mark.parametrize("name", ["rows.csv", "rows.db", "table.safetensors"])
def test_a_full_disk_is_reported_with_the_file(table, tmp_path, monkeypatch, name):
    def full(_):
        if list(tmp_path.glob(".*.draft")):
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    write = table.save if "table" in name else lambda out: bluffkit.export(table, out)
    with pytest.raises(OSError, match="No space") as failure:
        write(tmp_path / name)
    assert described(failure.value) == f"{tmp_path / name}: No space left on device"
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(os.name == "nt", reason="Windows words it otherwise")
def test_a_path_that_is_too_long_is_bad_input(table, tmp_path):
    long = tmp_path / ("x" * 300)
    for call in (
        lambda: bluffkit.solve("kuhn_poker", out=long),
        lambda: bluffkit.solve(f"{long}.efg"),
        lambda: bluffkit.resume(long),
        lambda: bluffkit.export(table, f"{long}.csv"),
        lambda: bluffkit.exploit("kuhn_poker", str(long)),
        lambda: bluffkit.load_table(long),
        lambda: bluffkit.plot([long], tmp_path / "plot.png"),
    ):
        with pytest.raises(InputError, match=r"^[^[]*xxx[^[]*: File name too long$"):
            call()
    assert bluffkit.export(table, tmp_path / f"{'x' * 250}.csv").rows == 12


def test_a_damaged_json_export_is_refused_with_its_line(table, tmp_path):
    path = bluffkit.export(table, tmp_path / "rows.json").path
    lines = path.read_text().splitlines()
    for edit, reason in [
        (lines[4][:-1], r"rows\.json is damaged at line 6, column 1"),
        (lines[4].replace("moves", "mvs"), r"rows\.json, row 3: it needs"),
    ]:
        path.write_text("\n".join([*lines[:4], edit, *lines[5:]]))
        with pytest.raises(InputError, match=reason):
            bluffkit.load_table(path)


def test_a_file_too_large_for_the_memory_is_refused_before_it_is_read(table, tmp_path, monkeypatch):
    bluffkit.export(table, tmp_path / "rows.csv")
    table.save(tmp_path / "table.safetensors")
    (tmp_path / "table.gz").write_bytes(gzip.compress(bytes(100_000)))
    for module in memory, archive:
        monkeypatch.setattr(module, "memory_at_hand", lambda: 2_000)
    for path in tmp_path.iterdir():
        with pytest.raises(InputError, match=f"{path.name} is too large"):
            bluffkit.load_table(path)
    with pytest.raises(InputError, match="is too large"):
        bluffkit.plot([tmp_path / "rows.csv"], tmp_path / "plot.png")


@pytest.mark.parametrize(
    ("line", "folder", "name"),
    [
        ("0::/jobs/7/step", "", "memory.max"),
        ("4:memory:/jobs/7/step", "memory", "memory.limit_in_bytes"),
    ],
)
def test_the_memory_limit_of_each_control_group_above_the_process_is_read(
    tmp_path, line, folder, name
):
    groups = Path("sys/fs/cgroup", folder)
    files = {
        "proc/self/cgroup": f"9:pids:/other\n{line}\n",
        groups / "jobs/7/step" / name: "max\n",
        groups / "jobs/7" / name: "5000\n",
        groups / "other" / name: "1\n",
        groups / name: "9000\n",
    }
    for path, text in files.items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(text)
    assert memory._group_limits(tmp_path) == [5000, 9000]


def test_the_threads_keep_within_a_containers_quota(monkeypatch):
    monkeypatch.setattr("loky.backend.context._cpu_count_cgroup", lambda _: 1)
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    monkeypatch.delenv("LOKY_MAX_CPU_COUNT", raising=False)
    assert threads.available_cores.__wrapped__() == 1


def test_scripts_are_served_as_scripts_whatever_the_system_says():
    mimetypes.add_type("text/plain", ".js")
    with create_app().test_client().get("/static/app.js") as response:
        assert response.mimetype == "text/javascript"


def test_a_database_is_opened_by_its_path_since_a_uri_cannot_name_a_share(
    table, tmp_path, monkeypatch
):
    path, opened, connect = bluffkit.export(table, tmp_path / "a.db").path, [], sqlite3.connect
    before = path.read_bytes()
    monkeypatch.setattr(sqlite3, "connect", lambda name: (opened.append(name), connect(name))[1])
    assert bluffkit.load_table(path).game == table.game
    assert (opened, path.read_bytes()) == ([path], before)
