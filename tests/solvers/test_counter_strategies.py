import pytest
from oracles import exact_win_rate, openspiel_exploitability

import bluffkit
from bluffkit import InputError
from bluffkit.games.loading import load_game

SMALL = [
    pytest.param("dice(dice=1,sides=5)", marks=pytest.mark.thorough),
    "dice(dice_by_seat=2v1,sides=3,single_round=true,wild=ones,bidding=quantity_first)",
    "dice(dice=1,sides=3)",
    pytest.param("dice(dice_by_seat=1v2,sides=2)", marks=pytest.mark.thorough),
]


@pytest.mark.parametrize("name", SMALL)
@pytest.mark.parametrize(
    "bot",
    [
        "fool",
        "gambler",
        pytest.param("sailor", marks=pytest.mark.thorough),
        pytest.param("uniform", marks=pytest.mark.thorough),
    ],
)
@pytest.mark.slow
def test_a_bots_exploitability_is_openspiels_figure_for_its_policy(name, bot):
    ours = bluffkit.exploit(name, bot).exploitability
    assert ours.exact
    theirs = openspiel_exploitability(load_game(name), bluffkit.make_policy(name, bot))
    assert ours.upper == pytest.approx(theirs, abs=1e-9)


@pytest.mark.parametrize("bot", ["sailor", "teacher"])
def test_a_short_search_gives_bounds_that_hold_the_full_ones(bot):
    from bluffkit.players.dice.policy import KINDS, DiceBotPolicy
    from bluffkit.rules.parameters import parse_rules
    from bluffkit.runtime.threads import Workers
    from bluffkit.solvers.best_response.heads_up_dice.exploit import exploit_dice

    full = bluffkit.exploit("dice(dice=4)", bot).exploitability
    short = exploit_dice(
        parse_rules("dice(dice=4)"), DiceBotPolicy(KINDS[bot]), Workers(), budget=40
    )
    assert short.exploitability.lower < full.lower <= full.upper < short.exploitability.upper


@pytest.mark.parametrize("bot", ["fool", "sailor", "gambler", "teacher"])
@pytest.mark.slow
@pytest.mark.thorough
def test_a_pure_counter_strategy_wins_nine_matches_in_ten(solve, bot):
    result = solve("dice", against=bot)
    best = bluffkit.exploit("dice", bot).exploitability
    assert best.lower - 1e-4 <= result.winnings.lower <= best.upper + 1e-9
    sampled = bluffkit.match("dice", [result.table, bot], games=100_000, seed=903).players[0]
    assert sampled.ci95[0] > 0.9
    assert sampled.mean_payoff == pytest.approx(result.winnings.lower, abs=0.005)


@pytest.mark.parametrize(
    ("name", "bot"),
    [
        ("dice(dice=2,wild=ones)", "sailor"),
        ("dice(dice=2)", "teacher"),
        ("leduc_poker", "uniform"),
        pytest.param("skull(players=2,flowers=2,wins=1)", "counter", marks=pytest.mark.thorough),
    ],
)
@pytest.mark.slow
@pytest.mark.thorough
def test_the_dial_trades_winnings_against_risk(solve, name, bot):
    safe, middle, greedy = (
        solve(name, against=bot, trust=trust, target=0.002 + 0.008 * name.startswith("skull"))
        for trust in (0, 0.4, 1)
    )
    assert (
        safe.winnings.upper < middle.winnings.lower <= middle.winnings.upper < greedy.winnings.lower
    )
    assert safe.exploitability.upper < middle.exploitability.upper < greedy.exploitability.upper
    assert safe.exploitability.upper < 0.025


@pytest.mark.slow
def test_two_engines_find_the_same_restricted_response(solve):
    name, trust = "dice(dice=1,sides=5,wild=ones)", 0.3
    game, worth = load_game(name), []
    for engine in ("bid_tree", "sequence_form"):
        result = solve(name, against="fool", trust=trust, engine=engine, target=1e-4)
        policy = bluffkit.load_table(result.table).to_openspiel(game)
        wins = exact_win_rate(game, policy, bluffkit.make_policy(game, "fool"))
        assert result.winnings.lower == pytest.approx(2 * wins - 1, abs=1e-9)
        worth.append(trust * result.winnings.lower - (1 - trust) * result.exploitability.upper)
    assert worth[0] == pytest.approx(worth[1], abs=2e-3)


def test_a_table_can_be_countered_and_the_run_resumed(solve):
    weak = solve("dice(dice=2)", iterations=120)
    result = solve("dice(dice=2)", against=weak.table)
    assert result.winnings.lower == pytest.approx(weak.exploitability.upper, abs=1e-4)
    weak.table.unlink()
    assert bluffkit.resume(result.table.parent, iterations=1).winnings == result.winnings


@pytest.mark.parametrize(
    ("name", "options", "reason"),
    [
        ("dice", {"against": "captain"}, "may see your dice"),
        ("dice", {"against": "fool", "trust": 1.5}, "trust must be a number from 0 to 1"),
        ("dice", {"trust": 0.5}, "needs a player"),
        ("matrix_pd", {"against": "uniform"}, "constant sum"),
    ],
)
def test_refusals(solve, name, options, reason):
    with pytest.raises(InputError, match=reason):
        solve(name, **options)
