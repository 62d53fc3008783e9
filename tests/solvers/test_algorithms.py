import json
from types import SimpleNamespace

import numpy as np
import pyspiel
import pytest
from quick import solved

import bluffkit
from bluffkit import Bounds, InputError
from bluffkit.evaluation.runs.curve import read_curve
from bluffkit.games.loading import load_game
from bluffkit.rules.parameters import parse_rules
from bluffkit.runtime.progress import silent
from bluffkit.runtime.threads import Workers
from bluffkit.solvers import run_loop
from bluffkit.solvers.engine import UNMEASURED, Measurement, never
from bluffkit.solvers.registry import Job, algorithm_run, choose_method, make_engine
from bluffkit.solvers.regret import RULES, discount_at, spelled_out

PAYOFFS = np.array([[3.0, -1, 0], [-2, 2, 1], [0, 1, -4]])
INF = float("inf")


def plainly(alpha, beta, gamma, predicts, iterations, horizon=INF):
    """The first player's average strategy, by the papers' formulas with alternating updates."""

    def kept(exponent, t):
        return float(exponent > 0) if abs(exponent) == INF else t**exponent / (t**exponent + 1)

    regrets, strategies, average = np.zeros((2, 3)), np.full((2, 3), 1 / 3), np.zeros(3)
    for t in range(1, iterations + 1):
        gone = min(t / horizon, 1)
        shares = kept(alpha + 3 * gone, t), kept(beta - 2 * gone, t)
        average = (average + strategies[0]) * (t / (t + 1)) ** (gamma - 5 * gone)
        for player, payoffs in enumerate((PAYOFFS, -PAYOFFS.T)):
            values = payoffs @ strategies[1 - player]
            instant = values - strategies[player] @ values
            summed = regrets[player] + instant
            regrets[player] = summed * np.where(summed > 0, *shares)
            wish = np.maximum(regrets[player] + predicts * instant, 0)
            strategies[player] = wish / wish.sum() if wish.any() else 1 / 3
    return average / average.sum()


@pytest.mark.parametrize(
    ("algorithm", "parameters"),
    [
        ("cfr", (INF, INF, 0, False)),
        ("linear", (1, 1, 1, False)),
        ("dcfr", (1.5, 0, 2, False)),
        ("dcfr+", (1.5, -INF, 4, False)),
        ("pcfr+", (INF, -INF, 2, True)),
        ("pdcfr+", (2.3, -INF, 5, True)),
        ("dcfr(alpha=3,beta=-0.5,gamma=1)", (3, -0.5, 1, False)),
        (" PDCFR+ ( Gamma = 2, ) ", (2.3, -INF, 2, True)),
        ("pdcfr+(alpha=2,gamma=3,prediction=0.2)", (2, -INF, 3, 0.2)),
    ],
)
def test_an_algorithm_follows_its_formulas(algorithm, parameters):
    table = solved(pyspiel.create_matrix_game(PAYOFFS, -PAYOFFS), algorithm, 30).table()
    assert table.players[0].chance == pytest.approx(plainly(*parameters, 30), abs=1e-12)


@pytest.mark.parametrize(
    ("algorithm", "parameters", "horizon"),
    [
        ("hs-dcfr", (1, -1, 30, False), 1000),
        ("hs-pcfr+", (INF, -INF, 30, True), 1000),
        ("hs-dcfr(gamma=15,horizon=20)", (1, -1, 15, False), 20),
    ],
)
def test_a_schedule_follows_its_formulas(algorithm, parameters, horizon):
    table = solved(pyspiel.create_matrix_game(PAYOFFS, -PAYOFFS), algorithm, 30).table()
    assert table.players[0].chance == pytest.approx(plainly(*parameters, 30, horizon), abs=1e-12)
    assert RULES[spelled_out(algorithm)] == RULES[algorithm]


@pytest.mark.parametrize("game", ["dice(dice=1)", "skull(players=2)", "dice(players=3)"])
@pytest.mark.parametrize("algorithm", ["hs-dcfr", "pcfr+(prediction=0.5)"])
def test_other_engines_refuse_what_only_sequence_form_runs(game, algorithm):
    with pytest.raises(InputError, match="is for sequence_form only"):
        what_runs(game, algorithm)


def what_runs(game, algorithm):
    rules = parse_rules(game)
    method = choose_method(rules, None, algorithm, None, 1.0)
    job = Job(load_game(rules), rules, method, None, 0, Workers(1), silent)
    return algorithm_run(method, make_engine(job))


@pytest.mark.parametrize(
    ("game", "algorithm", "run"),
    [
        ("dice(dice=1)", "cfr", "cfr(alpha=inf,beta=inf,gamma=0)"),
        ("dice(dice=1)", "dcfr", "dcfr(alpha=1.5,beta=0,gamma=2)"),
        ("dice(dice=1)", None, "dcfr(alpha=1.07,beta=0,gamma=24,until=1000)"),
        ("dice(dice=1,bidding=quantity_first)", None, "dcfr(alpha=1.2,beta=0,gamma=5)"),
        ("skull(players=2)", "cfr+", "cfr+(alpha=inf,beta=-inf,gamma=1)"),
        ("skull(players=2)", None, "dcfr(alpha=3,beta=0.4,gamma=3,delay=0.4)"),
    ],
)
def test_a_named_algorithm_is_the_papers_and_a_default_can_be_typed_back(game, algorithm, run):
    assert what_runs(game, algorithm) == what_runs(game, run) == run


def test_positive_regrets_are_discounted_only_until_the_iteration_given():
    rule = RULES["dcfr(alpha=1,until=3)"]
    assert [discount_at(rule, t) for t in (3, 4)] == [pytest.approx((0.75, 0.5)), (1.0, 0.5)]


def test_a_run_records_its_algorithm_and_keeps_it_and_its_spacing_when_resumed(solve):
    run = solve("kuhn_poker", algorithm="dcfr(gamma=3)", iterations=25, measure_every=10)
    resumed, folder = bluffkit.resume(run.table.parent, iterations=20), run.table.parent
    recorded = json.loads((folder / "settings.json").read_text())["algorithm_run"]
    assert run.algorithm == resumed.algorithm == recorded == "dcfr(alpha=1.5,beta=0,gamma=3)"
    rows = read_curve(folder / "curve.csv")
    assert [row["iterations"] for row in rows] == [10, 20, 25, 30, 40, 45]
    at_40 = solved("kuhn_poker", recorded, 40).measure().exploitability
    assert rows[4]["exploitability_upper"] == at_40.upper


def test_a_point_that_is_due_is_never_an_earlier_figure():
    class Lazy:
        """Like a multiplayer engine, it measures only when it certifies."""

        iterations, closing_share, measures_exactly, last = 0, 0.0, False, UNMEASURED

        def advance(self, most, stop):
            self.iterations += most

        def measure(self):
            return self.last

        def table(self):
            return SimpleNamespace()

        def wants_certifying(self):
            return False

        def certify(self, table, interrupted, seconds):
            self.last = Measurement(Bounds(1 / self.iterations, 1 / self.iterations), None)
            return self.last

    points = []
    recorder = SimpleNamespace(observe=lambda point, _: point.iterations and points.append(point))
    run_loop.run(Lazy(), run_loop.Limits(iterations=6), 0.0, None, recorder, never, None, 2)
    assert [point.measurement.gap for point in points] == [1 / 2, 1 / 4, 1 / 6]


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"algorithm": "dfcr"}, "algorithm must be cfr, cfr"),
        ({"algorithm": "dcfr(alfa=1)"}, "must be alpha, beta, gamma, delay or until"),
        ({"algorithm": "dcfr(alpha=1"}, "closing bracket"),
        ({"algorithm": "dcfr(alpha=nan)"}, "alpha must be a number from -25 to 25, inf or -inf"),
        ({"algorithm": "dcfr(gamma=inf)"}, "gamma must be a number from 0 to 25,"),
        ({"algorithm": "dcfr(beta=1,beta=2)"}, "gives beta twice"),
        ({"algorithm": "dcfr(delay=0.5)"}, "for belief_grid only"),
        ({"algorithm": "dcfr(horizon=9)"}, "must be alpha, beta, gamma, delay or until"),
        ({"algorithm": "hs-dcfr(horizon=inf)"}, "horizon must be a number from 1 to"),
        ({"algorithm": "hs-dcfr(gamma=2)"}, "gamma must be a number from 5 to 100,"),
        ({"algorithm": "pcfr+(prediction=2)"}, "prediction must be a number from 0 to 1,"),
        ({"measure_every": 0}, "measure_every must be a whole number"),
    ],
)
def test_a_bad_setting_is_refused(solve, options, reason):
    with pytest.raises(InputError, match=reason):
        solve("kuhn_poker", **options)


def test_mmd_with_a_steady_temperature_finds_openspiels_quantal_response_equilibrium(solve):
    from open_spiel.python.algorithms.mmd_dilated import MMDDilatedEnt

    game = load_game("kuhn_poker")
    theirs = MMDDilatedEnt(game, 0.1)
    for _ in range(3000):
        theirs.update_sequences()
    run = solve(game, algorithm="mmd(alpha=0.1,eta=1,decay=0)", iterations=2000)
    ours, policy = bluffkit.make_policy(game, run.table), theirs.get_policies()
    for state in policy.states:
        assert ours(state) == pytest.approx(policy(state), abs=1e-6)


def test_mmd_as_it_cools_nears_an_equilibrium_by_its_last_iterate(solve):
    early, late = (solve("leduc_poker", algorithm="mmd", iterations=n) for n in (100, 10_000))
    assert late.exploitability.upper < min(early.exploitability.upper / 5, 0.1)
