"""What a solve leaves behind, however it ends."""

import itertools
from pathlib import Path

import pytest

import bluffkit
from bluffkit import Bounds
from bluffkit.cli.words import describe_solve
from bluffkit.evaluation.runs.curve import read_curve
from bluffkit.runtime.progress import NOTE
from bluffkit.solvers import run_loop
from bluffkit.solvers.best_response import attacker
from bluffkit.solvers.engine import UNMEASURED, Deviation, Measurement
from bluffkit.solvers.self_play.dice.engine import DiceSelfPlayEngine
from bluffkit.solvers.self_play.skull.engine import SkullSelfPlayEngine

WANDERS = Path(__file__).parents[2] / "games/gambit/wanders.nfg"


def figures(run):
    rows = read_curve(run.table.parent / "curve.csv")
    return {row["iterations"]: row["exploitability_upper"] for row in rows}


@pytest.mark.parametrize("options", [{}, {"engine": "monte_carlo", "time": 0.2}])
def test_a_solve_that_wanders_writes_its_best_table_and_says_which(solve, options):
    run = solve(WANDERS, **options)
    assert (
        run.exploitability.upper == min(figures(run).values()) == figures(run)[run.table_iteration]
    )
    assert bluffkit.exploit(WANDERS, run.table).exploitability.upper == pytest.approx(
        run.exploitability.upper
    )
    assert bluffkit.load_table(run.table).solved_with["iterations"] == run.table_iteration
    if not options:
        assert run.exploitability.upper < 0.1 < 0.17 < figures(run)[run.iterations]
        said = " ".join(describe_solve(run))
        assert "from iteration 64, the best" in said
        assert "Gave up, short of the target" in said


def test_a_resumed_run_goes_on_from_the_last_and_keeps_the_best_unless_it_is_given_a_count(solve):
    first = solve(WANDERS)
    best = first.table.read_bytes()
    timed = bluffkit.resume(first.table.parent, time=0.01)
    assert (timed.table_iteration, timed.gains) == (first.table_iteration, first.gains)
    assert timed.table.read_bytes() == best
    counted = bluffkit.resume(first.table.parent, iterations=5)
    assert counted.table_iteration == counted.iterations == timed.iterations + 5
    assert (
        counted.table.read_bytes()
        == solve(WANDERS, iterations=counted.iterations).table.read_bytes()
    )


@pytest.mark.slow
@pytest.mark.thorough
def test_self_play_writes_its_best_table_too(solve, monkeypatch):
    scripted = iter([0.3, 0.016, 0.031])

    def certify(*_):
        figure = next(scripted)
        return Measurement(Bounds(figure, figure), None)

    monkeypatch.setattr("bluffkit.solvers.self_play.skull.engine.USUAL_ITERATIONS", 300)
    monkeypatch.setattr(SkullSelfPlayEngine, "first_attack", 64)
    with monkeypatch.context() as patch:
        patch.setattr(SkullSelfPlayEngine, "certify", certify)
        run = solve("skull(players=2,flowers=1,wins=1)", engine="self_play")
    assert (run.iterations, run.table_iteration, run.exploitability.upper) == (300, 256, 0.016)
    same = solve(run.game, engine="self_play", iterations=256).table
    assert bluffkit.exploit(run.game, run.table) == bluffkit.exploit(run.game, same)


def test_a_lighter_attack_shows_no_table_to_be_better():
    def attacked(rate, effort):
        found = Deviation(rate, (rate - 0.01, rate + 0.01), 0.25, 1, 1)
        return Measurement(Bounds(0.01, None), None, deviator=found, effort=effort)

    assert attacked(0.3, 1).beats(attacked(0.35, 1))
    assert not attacked(0.3, 0.25).beats(attacked(0.35, 1))
    assert not attacked(0.3, 1).beats(attacked(0.31, 1))


class KilledError(Exception):
    pass


def killed_at(wanted):
    def progress(stage, *_):
        if stage == wanted:
            raise KilledError

    return progress


@pytest.mark.parametrize(
    ("game", "options"),
    [("perudo(players=4)", {}), ("skull", {}), ("tic_tac_toe", {"engine": "monte_carlo"})],
)
@pytest.mark.slow
def test_the_work_is_on_disk_before_an_attack(tmp_path, monkeypatch, game, options):
    monkeypatch.setattr("bluffkit.solvers.sampled_tree.engine._MOST_WALKED", 1)
    with pytest.raises(KilledError):
        bluffkit.solve(
            game, iterations=7, out=tmp_path, progress=killed_at(attacker.TRAINING), **options
        )
    assert bluffkit.load_table(tmp_path).solved_with["iterations"] == 7
    with pytest.raises(KilledError):
        bluffkit.resume(tmp_path, iterations=2, progress=killed_at(attacker.TRAINING))
    assert bluffkit.load_table(tmp_path).solved_with["iterations"] == 9


@pytest.mark.slow
def test_checkpoints_are_written_while_the_heads_up_game_is_solved_first(tmp_path, monkeypatch):
    monkeypatch.setattr("bluffkit.evaluation.runs.run._CHECKPOINT_EVERY", 0)
    with pytest.raises(KilledError):
        bluffkit.solve(
            "dice(players=3,sides=4)", out=tmp_path, progress=killed_at("Solving the heads-up game")
        )
    assert (tmp_path / "checkpoint.safetensors").is_file()


@pytest.mark.slow
def test_an_attack_keeps_to_the_time_that_is_left_and_says_that_it_was_cut(solve, monkeypatch):
    ticks = itertools.count()
    for module in (run_loop, attacker):
        monkeypatch.setattr(module, "working_seconds", lambda: next(ticks) / 20)
    monkeypatch.setattr("bluffkit.solvers.attacked._FIRST_EFFORT", 1.0)
    run = solve("skull(players=4)", time=2)
    assert run.solve_seconds < 2.5
    assert run.deviator.training_games < 9_000
    assert "% of its usual training" in run.caveat
    assert run.caveat in describe_solve(run)


def test_a_curve_that_is_open_in_a_spreadsheet_ends_nothing(tmp_path, monkeypatch):
    replace, notes = Path.replace, []

    def as_on_windows(draft, path):
        if path.name == "curve.csv":
            raise PermissionError(13, "Access is denied")
        return replace(draft, path)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    monkeypatch.setattr("bluffkit.evaluation.runs.run._CHECKPOINT_EVERY", 0)
    run = bluffkit.solve("kuhn_poker", out=tmp_path, progress=lambda *said: notes.append(said))
    (spare,) = tmp_path.glob("curve-*.csv")
    assert read_curve(spare)[-1]["exploitability_upper"] == run.exploitability.upper
    assert (tmp_path / "curve.png").is_file()
    assert [spare.name in detail for stage, detail, _ in notes if stage == NOTE] == [True]


def test_an_attack_on_the_way_leaves_a_time_limit_to_the_training(solve, monkeypatch):
    allowed = []

    def certify(engine, table, interrupted, seconds):
        allowed.append(seconds)
        return UNMEASURED

    monkeypatch.setattr(DiceSelfPlayEngine, "certify", certify)
    monkeypatch.setattr(DiceSelfPlayEngine, "first_attack", 2)
    solve("perudo(players=3,dice=1)", time=1000, iterations=5)
    assert allowed[0] == 50
    assert allowed[-1] > 500
