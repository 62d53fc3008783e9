import numpy as np
import pyspiel
import pytest

import bluffkit
from bluffkit.cli.words import describe_exploit
from bluffkit.evaluation import sampled_attack
from bluffkit.evaluation.matches import play
from bluffkit.evaluation.sampled_attack import as_player
from bluffkit.games.loading import load_game
from bluffkit.players.resolving import resolve_player
from bluffkit.rules.parameters import parse_rules
from bluffkit.runtime.networks.mlp import Mlp
from bluffkit.runtime.progress import silent
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.best_response.attacker import new_attacker
from bluffkit.solvers.best_response.dice import bounds
from bluffkit.solvers.engine import never

pytestmark = pytest.mark.slow

SMALL_ROUND = "dice(players=3,dice=1,sides=3,single_round=true)"
SMALL_MATCH = "dice(players=3,dice=1,sides=2)"
UNEVEN = "dice(dice_by_seat=1v2v1,sides=2,bidding=quantity_first,wild=ones,single_round=true)"
SMALL_SKULL = "skull(players=2,flowers=1,wins=1)"


class Cautious(pyspiel.Bot):
    """As in docs/python.md."""

    def __init__(self, game, seat):
        super().__init__()

    def step(self, state):
        seen = state.to_observation_struct(state.current_player()).to_dict()
        return state.legal_actions()[-1 if len(seen["bids"]) > 1 else 0]


def exact(game, player):
    return bluffkit.exploit(game, player, engine="sequence_form").exploitability.upper


def bound(game, player, effort=1.0):
    policy = resolve_player(player, load_game(game)).compiled
    return bounds.bound_dice(parse_rules(game), policy, effort, Workers(1), silent, never)


def player_for(solve, game, name):
    if name in ("fine", "coarse"):
        return solve(game, abstraction=name, iterations=2_000, threads=1).table
    return name


@pytest.mark.parametrize(
    ("game", "name"),
    [
        (SMALL_ROUND, "fool"),
        (SMALL_MATCH, "sailor"),
        pytest.param(SMALL_MATCH, "coarse", marks=pytest.mark.thorough),
        (UNEVEN, "gambler"),
    ],
)
@pytest.mark.slow
def test_the_walks_bounds_meet_at_the_sequence_forms_figure(solve, game, name):
    player = player_for(solve, game, name)
    proved = bound(game, player)
    assert proved.exact
    assert proved.upper == pytest.approx(exact(game, player), abs=1e-9)


def test_the_bounds_still_hold_when_lines_are_cut_short(monkeypatch):
    game = "dice(players=3,dice=2,wild=ones)"
    whole = bound(game, "solved")
    assert whole.upper - whole.lower < 1e-6
    widths = []
    for work in (20, 500, 5_000):
        monkeypatch.setattr(bounds, "_MOST_WORK", work)
        cut = bound(game, "solved")
        assert cut.lower <= whole.lower <= whole.upper < cut.upper
        widths.append(cut.upper - cut.lower)
    assert widths == sorted(widths, reverse=True)


@pytest.mark.parametrize(
    ("game", "name", "matches"),
    [
        (SMALL_ROUND, "fool", 1_000),
        pytest.param(SMALL_ROUND, "coarse", 3_000, marks=pytest.mark.thorough),
        pytest.param(SMALL_MATCH, "sailor", 1_000, marks=pytest.mark.thorough),
        (SMALL_SKULL, "trapper", 8_000),
        pytest.param(SMALL_SKULL, "fine", 40_000, marks=pytest.mark.thorough),
    ],
)
@pytest.mark.slow
def test_the_attacker_finds_nine_tenths_of_the_exact_gain_and_no_more(solve, game, name, matches):
    player, rules = player_for(solve, game, name), parse_rules(game)
    found = bluffkit.exploit(game, player, engine="monte_carlo", games=matches, threads=1)
    gain, rate = exact(game, player), found.deviator.win_rate
    assert gain > 0.02
    assert rules.payoff_at(rate) > 0.9 * gain
    assert rules.payoff_at(rate - 2 * (rate - found.deviator.ci95[0])) < gain
    assert (found.exploitability.upper, found.sampled) == (None, True)


@pytest.mark.parametrize(
    ("game", "name", "matches"), [("dice(players=4)", "teacher", 100), ("skull", "counter", 1_000)]
)
@pytest.mark.slow
@pytest.mark.thorough
def test_the_attacker_has_teeth_at_full_size(game, name, matches):
    found = bluffkit.exploit(game, name, games=matches).deviator
    assert found.ci95[0] > 1.5 * found.fair_share


@pytest.mark.slow
@pytest.mark.thorough
def test_a_score_with_the_luck_taken_out_agrees_with_real_matches():
    game = load_game("skull")
    bot, workers = resolve_player("counter", game), Workers(1)
    attacker = new_attacker(parse_rules("skull"), bot.compiled, 1_000, workers)
    scored = attacker.measure(silent, never).deviator
    real = play(game, [as_player(attacker), bot, bot], 300, 7, workers).players[0]
    assert scored.ci95[0] > 1.2 * scored.fair_share
    assert abs(scored.win_rate - real.win_rate) < 0.75 * (real.ci95[1] - real.ci95[0])


@pytest.mark.slow
@pytest.mark.thorough
def test_threads_change_no_attack():
    alone, shared = (
        bluffkit.exploit("dice(players=4,dice=2)", "solved", games=100, threads=n) for n in (1, 3)
    )
    assert alone == shared


@pytest.mark.slow
@pytest.mark.thorough
def test_a_users_bot_gets_a_sampled_attack_that_says_so():
    found = bluffkit.exploit("dice(dice=2)", Cautious, games=300)
    assert (found.sampled, found.deviator.modelled) == (True, True)
    assert found.exploitability.lower > 0.7
    assert "only from watching it" in " ".join(describe_exploit(found))


@pytest.mark.thorough
def test_a_counter_to_a_users_bot_is_scored_against_the_bot_itself(solve, monkeypatch):
    monkeypatch.setattr(sampled_attack, "_DECISIONS", 3_000)
    run = solve("dice(dice=2)", against=Cautious)
    assert run.stopped_by == "stalled"
    assert 0.7 < run.winnings.lower < run.winnings.upper


@pytest.mark.slow
@pytest.mark.thorough
def test_a_policy_of_a_game_too_large_to_walk_is_attacked_too():
    found = bluffkit.exploit("skull", bluffkit.make_policy("skull", "gardener"), games=1_000)
    assert found.deviator.modelled
    assert found.deviator.ci95[0] > 2 * found.deviator.fair_share


def test_the_network_learns_a_chance_that_no_line_gives():
    draws, network = np.random.default_rng(0), Mlp((2, 16, 1), 0, 0.25)
    corners = np.array([[0, 0], [0, 1], [1, 0], [1, 1]], np.float32)
    assert network.chances(corners) == pytest.approx(0.25)
    chances = np.array([[0.1], [0.8], [0.7], [0.2]], np.float32)
    for step in range(1_000):
        rows = draws.integers(4, size=256)
        seen = (draws.random((256, 1)) < chances[rows]).astype(np.float32)
        network.learn(corners[rows], seen, np.ones_like(seen), 0.02 * (1 - step / 1_000))
    assert network.chances(corners) == pytest.approx(chances, abs=0.02)
