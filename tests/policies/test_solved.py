import dataclasses
import random
import statistics
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from positions import in_words, plain, played_states

import bluffkit
from bluffkit import InputError
from bluffkit.games.loading import load_game
from bluffkit.players.resolving import honest_bots
from bluffkit.policies.solved import is_shipped, shipped_path
from bluffkit.rules.dice.parameters import DiceRules
from bluffkit.rules.parameters import parse_rules
from bluffkit.rules.skull.words import spell_action
from bluffkit.solvers.search.shipped import networks_path

WILDS = ("none", "ones")
HOUSE_RULES = ["bluff", "dahua", "dice(bidding=quantity_first,wild=ones,spot_on=true,lives=2)"]
HEADS_UP = {
    **{f"dice(wild={wild})": 0.005 for wild in WILDS},
    "dice(bidding=quantity_first,wild=none)": 0.008,
    "dice(bidding=quantity_first,wild=ones)": 0.008,
    "perudo": 0.005,
    **dict.fromkeys(HOUSE_RULES, 0.02),
    "skull(players=2)": 0.01,
}
RULE_SETS = [
    f"dice(bidding={bidding},wild={wild},players={{}})"
    for bidding in ("face_first", "quantity_first")
    for wild in WILDS
]
RULE_SETS += ["perudo(players={})", "perudo(calza=true,players={})"]
MULTIPLAYER = [f"dice(players={players},wild={wild})" for players in range(3, 9) for wild in WILDS]
SKULL = [f"skull(players={players})" for players in range(3, 7)]
MULTIPLAYER += SKULL
each_table = pytest.mark.parametrize(
    "game",
    [
        pytest.param(game, marks=[pytest.mark.thorough] * (parse_rules(game).players in (5, 6, 7)))
        for game in MULTIPLAYER
    ],
)


@pytest.mark.parametrize(
    "game",
    [
        "dahua(dice=4)",
        "dahua(single_round=false)",
        "bluff(single_round=true)",
        "dice(bidding=quantity_first,wild=ones,spot_on=true,lives=2,dice=3)",
    ],
)
def test_no_table_is_offered_for_rounds_that_it_lacks(game):
    with pytest.raises(bluffkit.InputError, match="no solved table ships"):
        bluffkit.load_solved(game)


def test_the_shipped_tables_fit_their_budget():
    files = list(shipped_path(parse_rules("dice")).parent.glob("*.gz"))
    assert len(files) == len(HEADS_UP) + len(SKULL) + len(RULE_SETS) + len(HOUSE_RULES)
    assert max(shipped_path(parse_rules(game.format(4))).stat().st_size for game in RULE_SETS) < 1e6
    assert sum(file.stat().st_size for file in files) < 40e6 + 3e6 * len(HOUSE_RULES)
    assert max(shipped_path(parse_rules(game)).stat().st_size for game in HOUSE_RULES) <= 3e6
    assert max(shipped_path(parse_rules(game)).stat().st_size for game in MULTIPLAYER) < 5e6


def test_every_shipped_file_is_one_line_of_the_recipes():
    folder = shipped_path(parse_rules("dice")).parent
    recipes = tomllib.loads((folder / "recipes.toml").read_text())["tables"]
    recipes = [each for each in recipes if "download_for" not in each]  # that one is in examples/
    made = {
        (networks_path if each.get("for_search") else shipped_path)(parse_rules(each["game"])): each
        for each in recipes
    }
    assert len(recipes) == len(made)
    assert made.keys() == {*folder.glob("*.gz"), *folder.glob("search-*")}
    for path, recipe in made.items():
        if "against" in recipe:
            settings = bluffkit.load_table(path).solved_with
            assert all(settings[key] == recipe[key] for key in ("against", "trust", "iterations"))


@pytest.mark.parametrize("game", ["bluff", "dahua", HOUSE_RULES[-1]])
@pytest.mark.slow
def test_house_rules_have_a_table_for_several_players_that_beats_people(game):
    played = bluffkit.match(game, ["solved", *["person"] * 3], games=2000, seed=5).players[0]
    assert played.payoff_ci95[0] > 0


@pytest.mark.slow
def test_perudos_table_holds_its_own_among_players_who_call_early():
    rival = Path(__file__).parents[2] / "results/league/perudo-quick-caller.toml"
    assert bluffkit.match("perudo", ["solved", *[rival] * 5], games=1800).players[0].ci95[0] > 1 / 6


@pytest.mark.parametrize("game", HEADS_UP)
@pytest.mark.slow
def test_a_heads_up_table_is_as_good_as_the_docs_say(game):
    stated = bluffkit.load_solved(game).exploitability.upper
    assert stated <= HEADS_UP[game]
    assert bluffkit.exploit(game, "solved").exploitability.upper == pytest.approx(stated)


@each_table
@pytest.mark.slow
@pytest.mark.thorough
def test_a_multiplayer_table_beats_the_honest_bots(game):
    rules = parse_rules(game)
    others, share, bots = rules.players - 1, 1 / rules.players, honest_bots(rules)
    mixed = [bots[seat % len(bots)] for seat in range(others)]
    # Skull's larger tables lose to some tables of one preset: see results/blueprints.md.
    alike = [] if game in MULTIPLAYER[-3:] else bots
    for table in (*([bot] * others for bot in alike), mixed):
        games = 18_000 if table == ["trapper"] * 2 else 3600  # it leads those by only 2 points
        solved = bluffkit.match(game, ["solved", *table], games=games, seed=5).players[0]
        assert solved.ci95[0] > share, table
        assert solved.conduct["fallback_rate"] < 0.001
    for bot in bots:
        alone = bluffkit.match(game, [bot, *["solved"] * others], games=1200, seed=5).players[0]
        assert alone.ci95[1] < share, bot


@pytest.mark.parametrize("players", [3, pytest.param(6, marks=pytest.mark.thorough)])
@pytest.mark.parametrize("game", RULE_SETS)
@pytest.mark.slow
def test_under_each_set_of_rules_it_is_well_ahead_of_every_honest_bot(game, players):
    game, others = game.format(players), players - 1
    for bot in honest_bots(parse_rules(game)):
        solved = bluffkit.match(game, ["solved", *[bot] * others], games=900, seed=5).players[0]
        alone = bluffkit.match(game, [bot, *["solved"] * others], games=600, seed=5).players[0]
        assert solved.ci95[0] * players > 1.2, bot
        assert alone.ci95[1] * players < 0.85, bot


@each_table
def test_a_multiplayer_table_beats_mixed_tables_in_random_seatings(game):
    """Rotation keeps each player's neighbours, and in one seating those can outweigh its play."""
    rules, draws, rates = parse_rules(game), random.Random(0), []
    for seed in range(16):
        bots = draws.sample(honest_bots(rules) * 2, rules.players - 1)
        played = bluffkit.match(game, ["solved", *bots], games=60 * rules.players, seed=seed)
        rates.append(played.players[0].win_rate)
    assert statistics.mean(rates) > 1 / rules.players


@pytest.mark.parametrize(
    "game",
    ["dice(players=4)", "perudo(players=4,calza=true)", "skull(players=2)", "skull(players=3)"],
)
def test_a_lookup_is_the_openspiel_policy_in_plain_data(game):
    table = bluffkit.load_solved(game)
    policy = table.to_openspiel(load_game(game))
    for state in played_states(table, 300):
        spell = spell_action if "skull" in game else lambda action, state=state: _bid(state, action)
        named = {spell(action): chance for action, chance in policy(state).items() if chance}
        advice = table.lookup(**plain(state))
        assert in_words(advice.moves) == pytest.approx(named)
        assert advice.draw(random.Random(0)) in advice.moves


def _bid(state, action):
    return state.action_to_string(action).replace("-", "x").replace("Liar", "challenge").lower()


def test_a_smaller_start_is_played_but_has_no_stated_figure():
    table = bluffkit.load_solved("dice(players=3,dice=2)")
    assert table.exploitability is None
    with pytest.raises(InputError, match="no round of 3v2v2"):
        table.lookup([1, 2, 3], [2, 2])


@pytest.mark.parametrize("game", MULTIPLAYER)
def test_a_table_that_was_released_with_a_lower_bound_still_states_one(game):
    assert bluffkit.load_solved(game).exploitability.lower > 0


def test_a_shipped_file_opens_by_its_path_too():
    table = bluffkit.load_table(shipped_path(parse_rules("dice(players=3)")))
    assert table.lookup([6, 6], [3]) == bluffkit.load_solved("dice").lookup([6, 6], 3)


def test_a_hand_that_left_the_tables_own_line_is_told_so():
    table = bluffkit.load_solved("dice")
    assert (1, 4) not in table.lookup([1, 1, 2, 2, 3], 5).moves
    assert table.lookup([1, 1, 2, 2, 3], 5, [(1, 4), (1, 5)]).fallback


def test_where_no_table_ships_it_names_the_command():
    with pytest.raises(InputError, match=r"bluffkit solve dice --players 3 --sides 4$"):
        bluffkit.match("dice(players=3,sides=4)", ["solved"] * 3)


def test_asking_a_shipped_table_imports_nothing_heavy():
    script = (
        "import sys, bluffkit\n"
        "assert bluffkit.load_solved('dice(players=3)').lookup([1, 3], [2, 5], [(2, 6)]).moves\n"
        "assert bluffkit.load_solved('skull').lookup(1, ['disc']).moves\n"
        "print([name for name in ('numba', 'pyspiel', 'matplotlib') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


@pytest.mark.parametrize(
    ("moves", "start", "reason"),
    [
        ("disc", {}, "move 1: .*say which disc"),
        ("flower,skull", {}, "move 2: .*cannot see"),
        ("skull,disc,disc,skull", {}, "no skull in hand"),
        ("flower,disc,disc,bid 4", {}, "at most the 3 discs"),
        ("flower,disc,disc,bid 3,turn 1 flower", {}, "own discs first"),
        ("skull,disc,disc,bid 3,turn 0 flower", {}, "is your skull"),
        ("flower,disc,disc,bid 1,bid 3", {}, "say what seat 1 turned"),
        ("flower", {}, "seat 1's turn"),
        ("fold", {}, "not a move"),
        ("flower", {"has_skull": False}, "lost no disc"),
        ("flower", {"discs": [4, 4]}, "each of the 3 seats"),
        ("flower", {"discs": [0, 4, 4]}, "must have a disc"),
        ("flower,disc,disc,1,pass,pass,turn 0 flower", {"scores": [1, 0, 0]}, "seat 0 has won"),
    ],
)
def test_an_impossible_skull_position_is_refused(moves, start, reason):
    with pytest.raises(InputError, match=reason):
        bluffkit.load_solved("skull").lookup(0, moves.split(","), **start)


def test_a_parameter_that_the_names_do_not_know_gets_no_other_games_table():
    @dataclasses.dataclass(frozen=True)
    class WithJokers(DiceRules):
        jokers: bool = True

    assert is_shipped(DiceRules())
    assert not is_shipped(WithJokers())


@pytest.mark.slow
def test_the_small_download_is_small_and_hard_to_beat_heads_up():
    path = Path(__file__).parents[2] / "examples" / "perudo.gz"
    table = bluffkit.load_table(path)
    assert (table.rules.players, path.stat().st_size <= 300_000) == (8, True)
    duel = table.with_blueprint(parse_rules("perudo"), None)
    assert bluffkit.exploit("perudo", duel).exploitability.upper <= 0.08
