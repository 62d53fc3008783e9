"""Every engine and measure under the house rules, against a plain best response."""

from collections import defaultdict

import pytest

import bluffkit
from bluffkit.abstractions.rounds import chances_in_match, first_place
from bluffkit.games.loading import load_game
from bluffkit.rules.parameters import parse_rules
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.bid_tree.engine import BidTreeEngine
from bluffkit.solvers.engine import never
from bluffkit.solvers.pruning.trie_walk import appraised

pytestmark = pytest.mark.slow
HEADS_UP = [
    "bluff(sides=2,dice_by_seat=2v1,spot_on=true)",
    "dice(sides=2,dice=1,lives=2,penalty=difference,opener=next,wild=ones_until_bid)",
    "dice(sides=2,dice=1,lives=2,opener=winner,spot_on=true,bidding=ones_high)",
    "dahua(sides=3,dice_by_seat=2v1,spot_on=true)",
]
THREE = [
    "bluff(players=3,dice=1,sides=2,spot_on=true)",
    "dice(players=3,dice=1,sides=2,wild=ones_until_bid,bidding=ones_high,opener=next,lives=1)",
]


def walked(name, player):
    """Through OpenSpiel, a round at a time, since no player here remembers an earlier one."""
    game = load_game(name)
    policy, known = bluffkit.make_policy(game, player), {}

    def dealt(state, chance):
        if not state.is_chance_node():
            return [(state, chance)]
        return [
            deal for a, p in state.chance_outcomes() for deal in dealt(state.child(a), chance * p)
        ]

    def between_rounds(state, hero):
        if state.is_terminal():
            return state.returns()[hero]
        if (state.match.opening, hero) not in known:
            by_hand = defaultdict(list)
            for deal in dealt(state, 1.0):
                by_hand[deal[0].match.hands[hero]].append(deal)
            known[state.match.opening, hero] = sum(best(own, hero) for own in by_hand.values())
        return known[state.match.opening, hero]

    def best(alike, hero):
        state = alike[0][0]
        if state.is_terminal() or state.is_chance_node():
            return sum(chance * between_rounds(state, hero) for state, chance in alike)
        if state.current_player() == hero:
            return max(
                best([(s.child(a), p) for s, p in alike], hero) for a in state.legal_actions()
            )
        by_action = defaultdict(list)
        for state, chance in alike:
            for action, share in policy.action_probabilities(state).items():
                by_action[action].append((state.child(action), chance * share))
        return sum(best(states, hero) for states in by_action.values())

    seats = range(game.num_players())
    return sum(between_rounds(game.new_initial_state(), hero) for hero in seats) / len(seats)


def advanced(game, iterations):
    engine = BidTreeEngine(parse_rules(game), "dcfr", Workers(1))
    while engine.iterations < iterations:
        engine.advance(iterations - engine.iterations, never)
    return engine


@pytest.mark.parametrize("game", HEADS_UP)
@pytest.mark.parametrize("iterations", [pytest.param(15, marks=pytest.mark.thorough), 300])
def test_a_tables_exact_figure_and_the_engines_bound_hold(game, iterations, tmp_path):
    engine = advanced(game, iterations)
    path = bluffkit.export(engine.table(), tmp_path / "table.csv").path
    exact = walked(game, engine.table())
    assert bluffkit.exploit(game, path).exploitability.upper == pytest.approx(exact, abs=1e-9)
    assert exact <= engine.measure().gap + 2e-5  # the table is rounded


@pytest.mark.parametrize("game", HEADS_UP)
@pytest.mark.parametrize("bot", ["uniform", pytest.param("gambler", marks=pytest.mark.thorough)])
def test_a_bots_exact_figure_holds(game, bot):
    found = bluffkit.exploit(game, bot).exploitability
    assert found.exact
    assert found.upper == pytest.approx(walked(game, bot), abs=1e-9)


@pytest.mark.parametrize("game", ["bluff(dice=3,spot_on=true)", "dahua(dice=3,spot_on=true)"])
def test_with_floors_and_passes_three_best_responses_agree(game):
    engine, rules = advanced(game, 1200), parse_rules(game)
    table = engine.table()

    def blend(seat, stakes):
        facing = seat[0], 1 - seat[1]
        walk = appraised(rules, facing, table.tries[facing], stakes.payoffs)
        return stakes.in_match(float(walk.chance[0] @ walk.opposing.chances))

    chances = chances_in_match(rules, blend)
    exact = bluffkit.exploit(game, table).exploitability.upper
    assert sum(chances[first_place(rules, role)] for role in (0, 1)) - 1 == pytest.approx(
        exact, abs=1e-4
    )
    assert exact - 1e-4 < engine.measure().gap < 0.15


def test_a_solve_with_varied_losses_resumes_as_if_it_had_never_stopped():
    straight, broken, resumed = (advanced("bluff(dice=2)", n) for n in (400, 187, 0))
    resumed.restore(broken.save())
    while resumed.iterations < 400:
        resumed.advance(400 - resumed.iterations, never)
    assert resumed.measure() == straight.measure()


@pytest.mark.parametrize("game", HEADS_UP[:2])
def test_a_counter_strategy_wins_what_a_best_response_does(solve, game):
    assert solve(game, against="uniform").winnings.lower == pytest.approx(walked(game, "uniform"))
    careful = solve(game, against="uniform", trust=0.3, iterations=600)
    assert careful.exploitability.upper == pytest.approx(walked(game, careful.table), abs=1e-9)


@pytest.mark.parametrize("game", [pytest.param(THREE[0], marks=pytest.mark.thorough), THREE[1]])
def test_the_attackers_walk_and_its_matches_meet_the_exact_figure(game):
    exact, rules = walked(game, "uniform"), parse_rules(game)
    found = bluffkit.exploit(game, "uniform", games=1_000, threads=1)
    assert found.exploitability.exact
    assert found.exploitability.upper == pytest.approx(exact, abs=1e-9)
    assert rules.payoff_at(found.deviator.win_rate) == pytest.approx(exact, abs=0.04)


@pytest.mark.parametrize("game", [THREE[0], pytest.param(THREE[1], marks=pytest.mark.thorough)])
@pytest.mark.parametrize(("engine", "iterations"), [("self_play", 400), ("monte_carlo", 20_000)])
def test_a_multiplayer_solve_is_far_less_exploitable_than_chance(solve, game, engine, iterations):
    run = solve(game, engine=engine, iterations=iterations, threads=1)
    assert run.exploitability.upper == pytest.approx(walked(game, run.table), abs=1e-6)
    assert run.exploitability.upper < 0.35 * walked(game, "uniform")
