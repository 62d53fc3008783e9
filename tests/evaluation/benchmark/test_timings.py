import itertools
from types import SimpleNamespace
from unittest import mock

import pyspiel
import pytest

import bluffkit
from bluffkit.evaluation.benchmark import general, liteefg, report, solves, timing
from bluffkit.runtime.progress import silent
from bluffkit.solvers.sequence_form.compile import compile_game
from bluffkit.solvers.sequence_form.profile import Assessor


def test_each_timed_exploitability_is_really_computed(monkeypatch):
    def three_calls(work):
        with mock.patch.object(Assessor, "measure") as measure:
            for _ in range(3):
                work()
        return measure.call_count or 1

    monkeypatch.setattr(general, "seconds_each", three_calls)
    form = compile_game(pyspiel.load_game("kuhn_poker"), silent)
    _, measuring = general.race_peer(form, next(general.peers_for("kuhn_poker")), 2)
    assert measuring.ours == 3


def test_a_race_takes_turns_so_that_drift_cancels():
    slowness = (factor for factor in (1, 5, 2) for _ in range(2))
    raced = timing.race(lambda: next(slowness), lambda: 10 * next(slowness), 3)
    assert raced == (2, 20, (10, 10, 10))


@pytest.mark.parametrize(("reached", "target"), [(0.009, "0.01"), (0.02, "0.01, **not reached**")])
def test_a_solve_is_set_against_the_yardsticks_around_it(monkeypatch, reached, target):
    def run(solver, arguments):
        bounds, value = {"lower": 0, "upper": reached}, {"lower": 0.03, "upper": 0.05}
        result = {"exploitability": bounds, "value": value, "solve_seconds": 4 / solver.threads}
        return solves.Run(result, 9.0, 10**9)

    monkeypatch.setattr(solves.Solver, "run", run)
    yardstick = SimpleNamespace(sample=itertools.cycle([100, 400]).__next__)
    *_, row = report._time_solves(report._SOLVES["skull"], solves.Solver(2, yardstick, silent))
    cells = row.strip("| ").split(" | ")
    assert (cells[1], cells[5], *cells[-2:]) == (target, "Y/80 (Y/200 to Y/50)", "overlaps", "2.00")


def test_a_peer_that_lacks_a_package_is_named_in_one_line(tmp_path, monkeypatch):
    (tmp_path / "LiteEFG.py").write_text("import a_package_that_it_needs")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(bluffkit.InputError, match=r"LiteEFG .* 'a_package_that_it_needs'"):
        liteefg.time_exploitability("kuhn_poker")
