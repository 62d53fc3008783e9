import errno
import math
import signal

import numpy as np
import pytest

import bluffkit
from bluffkit import InputError
from bluffkit.evaluation.runs import run_folder
from bluffkit.evaluation.runs.curve import read_curve
from bluffkit.policies.stored.checkpoints import CHECKPOINT_FORMAT
from bluffkit.runtime import archive
from bluffkit.runtime.archive import read_archive, write_archive
from bluffkit.runtime.memory import memory_in_use
from bluffkit.solvers import run_loop

EVERY_ENGINE = [
    ("dice(dice=2)", {}),
    ("dice(dice=2,sides=4)", {"against": "teacher", "trust": 0.5, "algorithm": "pcfr+"}),
    ("dice(dice=2,bidding=quantity_first)", {}),
    ("dice(players=3,dice=1,sides=3)", {"engine": "monte_carlo", "threads": 1}),
    ("dice(players=3,dice=1,sides=3)", {"threads": 1}),
    ("skull(players=4)", {"engine": "monte_carlo", "threads": 1}),
    ("skull(flowers=1)", {}),
    ("leduc_poker", {}),
    ("kuhn_poker", {"against": "uniform", "trust": 0.5}),
    ("skull(players=2,flowers=1)", {}),
    ("skull(players=2,flowers=1)", {"against": "habit", "trust": 0.5}),
]
QUICK = ("dice(dice=2)", "leduc_poker", "skull(players=2,flowers=1)")
# The run loop treats all engines alike, so the quick ones stand for the rest.
each_engine = pytest.mark.parametrize(
    ("name", "options"),
    [
        pytest.param(name, options, marks=[pytest.mark.thorough] * (name not in QUICK))
        for name, options in EVERY_ENGINE
    ],
)


@pytest.fixture(autouse=True)
def short_steps(monkeypatch):
    monkeypatch.setattr("bluffkit.solvers.attacked._STEP", 0.02)
    monkeypatch.setattr("bluffkit.solvers.best_response.attacker._FEWEST_MATCHES", 20)


def checkpoint(result):
    return read_archive(result.table.parent / run_folder.CHECKPOINT_FILE, CHECKPOINT_FORMAT)


@each_engine
@pytest.mark.slow
def test_resuming_is_the_same_as_never_stopping(solve, name, options):
    straight, halted = (
        solve(name, iterations=394, **options),
        solve(name, iterations=197, **options),
    )
    assert halted.iterations == 197
    resumed = bluffkit.resume(halted.table.parent, iterations=197, threads=1)
    assert resumed.iterations == 394
    assert resumed.solve_seconds > halted.solve_seconds
    assert resumed.table.read_bytes() == straight.table.read_bytes()
    for key, array in checkpoint(straight)[1].items():
        assert np.array_equal(array, checkpoint(resumed)[1][key]), key
    counts = [row["iterations"] for row in read_curve(halted.table.parent / "curve.csv")]
    assert counts == sorted(set(counts))
    assert {197, 394} <= set(counts)


@pytest.mark.slow
def test_a_small_round_resumes_inside_a_long_wait_for_a_best_response(solve):
    game = "dice(dice=1,bidding=quantity_first,wild=highest)"
    straight, halted = solve(game, iterations=1440), solve(game, iterations=1255)
    resumed = bluffkit.resume(halted.table.parent, iterations=185)
    assert (halted.iterations, resumed.iterations) == (1255, 1440)
    assert resumed.exploitability.upper < halted.exploitability.upper
    assert resumed.table.read_bytes() == straight.table.read_bytes()


@each_engine
@pytest.mark.slow
def test_an_interrupt_leaves_a_run_that_resumes(tmp_path, name, options):
    def interrupt_once_solving(stage, detail, fraction, calls=iter(range(10**9))):  # noqa: B008
        if stage == "Solving" and next(calls) == 2:
            signal.raise_signal(signal.SIGINT)

    with pytest.raises(bluffkit.Interrupted) as raised:
        bluffkit.solve(name, time=60, out=tmp_path, progress=interrupt_once_solving, **options)
    result = raised.value.result
    assert result.stopped_by == "interrupt"
    assert bluffkit.load_table(tmp_path).exploitability == result.exploitability
    assert bluffkit.resume(tmp_path, iterations=5).iterations == result.iterations + 5


def test_a_crash_leaves_the_last_periodic_checkpoint(tmp_path, monkeypatch):
    def crash(stage, detail, fraction):
        if (tmp_path / run_folder.CHECKPOINT_FILE).exists():
            raise RuntimeError

    monkeypatch.setattr("bluffkit.evaluation.runs.run._CHECKPOINT_EVERY", 0)
    with pytest.raises(RuntimeError):
        bluffkit.solve("dice(dice=2)", target=0.005, out=tmp_path, progress=crash)
    resumed = bluffkit.resume(tmp_path)
    assert (resumed.stopped_by, resumed.target) == ("target", 0.005)


@each_engine
@pytest.mark.slow
def test_a_full_disk_leaves_the_last_checkpoint(solve, monkeypatch, name, options):
    def fill_up(arrays, path, *_):
        path.write_bytes(b"half a file")
        raise OSError(errno.ENOSPC, "No space left on device")

    folder = solve(name, iterations=20, **options).table.parent
    with monkeypatch.context() as patch:
        patch.setattr(archive, "save_file", fill_up)
        with pytest.raises(OSError, match="No space"):
            bluffkit.resume(folder, iterations=20)
    assert not list(folder.glob("*.draft"))
    assert bluffkit.resume(folder, iterations=1).iterations == 21


def test_numpy_numbers_are_as_good_as_pythons(solve):
    options = {"iterations": np.int64(3), "time": np.float32(9), "seed": np.int32(1)}
    assert solve("dice(dice=1)", threads=np.int64(1), **options).iterations == 3


def test_a_run_remembers_its_target_through_a_timed_resume(solve):
    folder = solve("leduc_poker", target=1e-4, iterations=5).table.parent
    bluffkit.resume(folder, iterations=5)
    assert bluffkit.resume(folder).exploitability.upper <= 1e-4


def test_the_first_limit_ends_a_solve(solve):
    assert solve("leduc_poker", target=1e-9, iterations=7).stopped_by == "iterations"
    assert solve("leduc_poker", target=0.1, iterations=10**6).stopped_by == "target"
    timed = solve("leduc_poker", time=0.05)
    assert (timed.stopped_by, timed.target) == ("time", None)
    assert timed.solve_seconds >= 0.05
    assert solve("dice(dice=1)").target == 0.01


@pytest.mark.parametrize(
    "name", ["dice(dice=1,sides=3)", "matrix_shapleys_game", "skull(players=2,flowers=1,wins=1)"]
)
@pytest.mark.slow
def test_a_target_out_of_reach_still_ends(solve, name):
    assert solve(name, target=1e-300).stopped_by in ("stalled", "target")


@pytest.mark.parametrize("is_asked", [False, True])
@pytest.mark.slow
@pytest.mark.thorough
def test_a_solve_stops_before_memory_runs_out(solve, monkeypatch, is_asked):
    if not is_asked:
        monkeypatch.setattr(run_loop, "memory_at_hand", lambda: 20_000_000)
    limit = max(memory_in_use() / 1e9 + 0.02, 0.3) if is_asked else None
    result = solve("dice(wild=ones,bidding=quantity_first)", memory=limit)
    assert result.stopped_by == "memory"
    assert bluffkit.load_table(result.table).exploitability.upper <= 1


@pytest.mark.parametrize(
    "options",
    [
        {"target": 0},
        {"target": math.nan},
        {"time": -1},
        {"time": math.inf},
        {"iterations": 0},
        {"threads": 0},
        {"seed": -1},
        {"algorithm": "mcts"},
        {"abstraction": "blurry"},
        {"memory": 0.01},
        {"memory": math.nan},
        {"engine": "belief_grid"},
    ],
)
def test_bad_options_are_named_and_leave_no_folder(tmp_path, options):
    with pytest.raises(InputError, match=f"^{next(iter(options))}"):
        bluffkit.solve("dice", out=tmp_path / "run", **options)
    assert not (tmp_path / "run").exists()


def test_a_run_is_never_overwritten_or_shared(solve, tmp_path):
    first = solve("kuhn_poker")
    before = first.table.read_bytes()
    with pytest.raises(InputError, match="already holds a run"):
        bluffkit.solve("leduc_poker", out=first.table.parent)
    assert first.table.read_bytes() == before
    with run_folder.locked(tmp_path), pytest.raises(InputError, match="another run is using"):
        bluffkit.solve("kuhn_poker", out=tmp_path)


def test_by_default_each_run_gets_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folders = {bluffkit.solve("kuhn_poker").table.parent for _ in range(2)}
    assert len(folders) == 2
    for folder in folders:
        assert folder.parent.as_posix() == "results/runs"
        assert {path.name for path in folder.glob("[!.]*")} == set(run_folder.RUN_FILES)


def test_the_curve_ends_at_the_result_with_scores_against_the_bots(solve):
    result = solve("dice(dice=2)", target=1e-3)
    rows = read_curve(result.table.parent / "curve.csv")
    assert rows[0]["exploitability_upper"] > 0.5
    assert rows[-1]["exploitability_upper"] == result.exploitability.upper
    assert rows[-1]["ci95_low_fool"] < rows[-1]["win_rate_fool"] < rows[-1]["ci95_high_fool"]
    assert (
        run_folder.read_settings(result.table.parent).bot_bounds["sailor"]
        == bluffkit.exploit(result.game, "sailor").exploitability
    )


@pytest.mark.parametrize(
    ("array", "value"),
    [("tree0/parent", 10**6), ("tree0/move", 99), ("table/1v1/opener/first_child", -7)],
)
def test_a_checkpoint_that_would_send_a_kernel_astray_is_refused(solve, array, value):
    result = solve("dice(dice=1)", iterations=100)
    header, arrays = checkpoint(result)
    arrays[array][-1] = value
    write_archive(
        result.table.parent / run_folder.CHECKPOINT_FILE,
        CHECKPOINT_FORMAT,
        header,
        arrays,
    )
    with pytest.raises(InputError, match="damaged"):
        bluffkit.resume(result.table.parent)


def test_a_checkpoint_cannot_name_code_to_run(solve):
    result = solve("kuhn_poker", against="uniform")
    header, arrays = checkpoint(result)
    header["against"] = "own_game:Timid"
    write_archive(
        result.table.parent / run_folder.CHECKPOINT_FILE,
        CHECKPOINT_FORMAT,
        header,
        arrays,
    )
    with pytest.raises(InputError, match="was not saved with it"):
        bluffkit.resume(result.table.parent)
