import shutil
from pathlib import Path

import own_game
import pyspiel
import pytest
from open_spiel.python.algorithms import minimax
from open_spiel.python.policy import TabularPolicy
from quick import brackets, solved

import bluffkit
from bluffkit import InputError
from bluffkit.games.content import is_what_it_is_called
from bluffkit.games.loading import load_game
from bluffkit.runtime.memory import memory_in_use

SAMPLES = Path(__file__).parent / "gambit"
POKER = """GAMEDEF
limit
numPlayers = 2
numRounds = 1
blind = 1 1
raiseSize = 1
firstPlayer = 1
maxRaises = 1
numSuits = 1
numRanks = 3
numHoleCards = 1
numBoardCards = 0
END GAMEDEF"""


def matrix(rows):
    return pyspiel.create_matrix_game(rows, [[-cell for cell in row] for row in rows])


def faulty(**methods):
    """The centipede, with some of its states' methods replaced."""
    state = type("State", (own_game.CentipedeState,), methods)
    game = type("Game", (own_game.Centipede,), {"new_initial_state": lambda game: state(game)})
    return game({"length": 3})


def lottery(*outcomes):
    def current_player(state):
        return own_game.CentipedeState.current_player(state) if state.history() else -1

    return faulty(current_player=current_player, chance_outcomes=lambda _: list(outcomes))


@pytest.mark.parametrize("engine", ["sequence_form", "monte_carlo"])
@pytest.mark.parametrize(
    ("game", "reason"),
    [
        (faulty(_legal_actions=lambda *_: [1, 1]), "lists one of player 0's actions twice"),
        (faulty(_legal_actions=lambda *_: []), "gives player 0 no action"),
        (lottery((1, 0.5), (1, 0.5)), "lists a chance outcome twice"),
        (lottery((0, 0.5), (1, 0.4)), "add up to 0.9"),
        (lottery((0, 1.5), (1, -0.5)), "a chance below 0"),
    ],
)
def test_a_game_that_breaks_what_we_rely_on_is_refused(solve, game, reason, engine):
    with pytest.raises(InputError, match=f"^centipede .*{reason}"):
        solve(game, engine=engine, iterations=20)


def test_an_information_set_must_have_the_same_actions_throughout():
    text = """EFG 2 R "" { "A" "B" }
        p "" 1 1 "" { "a" "b" } 0
        p "" 2 1 "" { "c" "d" } 0
        t "" 1 "" { 1 -1 }
        t "" 2 "" { 0 0 }
        p "" 2 1 "" { "c" "e" } 0
        t "" 3 "" { 0 0 }
        t "" 4 "" { 1 -1 }"""
    with pytest.raises(InputError, match="player 1's legal actions differ"):
        solved(pyspiel.load_efg_game(text))


IN_MEMORY = {
    "matrix": lambda: matrix([[2, -1], [-1, 1]]),
    "efg": lambda: pyspiel.load_efg_game(pyspiel.get_kuhn_poker_efg_data()),
    "repeated": lambda: pyspiel.create_repeated_game(
        matrix([[2, -1], [-1, 1]]), {"num_repetitions": 2}
    ),
    "poker": lambda: pyspiel.universal_poker.load_universal_poker_from_acpc_gamedef(POKER),
    "response": lambda: pyspiel.load_game("restricted_nash_response(game=kuhn_poker())"),
}


@pytest.mark.parametrize("make", IN_MEMORY.values(), ids=IN_MEMORY)
def test_a_game_that_exists_only_in_memory_is_resumed_and_exported(solve, tmp_path, make):
    resumed = bluffkit.resume(solve(make(), iterations=20).table.parent, iterations=20)
    assert resumed.exploitability == solved(make(), iterations=40).measure().exploitability
    bluffkit.export(resumed.table, tmp_path / "rows.csv")
    measured = bluffkit.exploit(make(), tmp_path / "rows.csv").exploitability
    assert measured.upper == pytest.approx(resumed.exploitability.upper, abs=1e-6)


def test_a_table_is_refused_for_another_game_of_the_same_name(solve):
    run = solve(matrix([[2, -1], [-1, 1]]), iterations=20)
    for other in matrix([[0] * 3] * 3), matrix([[2, -1], [-1, 3]]):
        with pytest.raises(InputError, match="other moves or payoffs"):
            bluffkit.exploit(other, run.table)
        with pytest.raises(InputError, match="other moves or payoffs"):
            bluffkit.resume(run.table.parent, game=other)


def test_a_game_that_borrows_a_known_name_is_not_taken_for_that_game():
    moves, ones = ["Heads", "Tails"], [[1, 1], [1, 1]]
    impostor = pyspiel.create_matrix_game("matrix_mp", "", moves, moves, ones, ones)
    assert is_what_it_is_called(load_game(impostor)) is False
    assert is_what_it_is_called(load_game(pyspiel.load_game("matrix_mp"))) is True


def test_a_run_outlives_its_file_and_knows_it_under_any_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(SAMPLES / "blank-actions.efg", "dice (1).efg")
    bluffkit.solve("dice (1).efg", iterations=5, out="run")
    Path("dice (1).efg").rename("moved.efg")
    monkeypatch.chdir("run")
    resumed = bluffkit.resume(".", target=1e-4)
    assert brackets(resumed.value, 1 / 5)
    assert bluffkit.export(".", "rows.json").rows == 2
    assert bluffkit.exploit("../moved.efg", ".").exploitability.upper <= 1e-4


def test_goofspiel_is_solved_with_the_history_as_its_information_state():
    engine = solved("goofspiel(num_cards=4)", iterations=500)
    assert engine.table().kind == "histories"
    assert brackets(engine.measure().value, 0)
    # If the second to bid could see the first bid, it would win outright.
    assert engine.measure().exploitability.upper < 1e-3


@pytest.mark.parametrize(
    "name", ["breakthrough(rows=3,columns=2)", "pig(winscore=3,horizon=5,diceoutcomes=2)"]
)
def test_a_game_of_perfect_information_has_its_minimax_value(name):
    value, _ = minimax.expectiminimax(pyspiel.load_game(name).new_initial_state(), 99, None, 0)
    assert brackets(solved(name).measure().value, value)


def test_a_game_with_only_observations_has_the_same_value_by_them(monkeypatch):
    monkeypatch.setattr(
        "bluffkit.solvers.sequence_form.compile.keyings_of", lambda _: ["observations"]
    )
    engine = solved("kuhn_poker")
    assert (engine.table().kind, list(map(len, engine._form.keys))) == ("observations", [6, 6])
    assert brackets(engine.measure().value, -1 / 18)


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("liars_dice_ir", "make its information states remember, or try --engine monte_carlo"),
        ("goofspiel(num_cards=-1)", "cannot load"),
        ("dice(dice=2,dice=1)", "dice is given as both 2 and 1"),
        ("missing.efg", "cannot read missing.efg"),
    ],
)
def test_a_refusal_says_why(capfd, name, advice):
    with pytest.raises(InputError, match=advice):
        solved(name)
    assert capfd.readouterr().err == ""


def test_a_policy_for_a_simultaneous_game_is_measured_and_played():
    game = pyspiel.load_game("matrix_brps")
    in_turns = pyspiel.convert_to_turn_based(game)
    for policy in map(TabularPolicy, (game, in_turns)):
        assert bluffkit.exploit(game, policy).exploitability.upper == pytest.approx(25 / 3)
        policy.action_probability_array[:] = [1 / 16, 10 / 16, 5 / 16]  # the known equilibrium
        assert bluffkit.exploit(game, policy).exploitability.upper == pytest.approx(0, abs=1e-12)
        assert bluffkit.match(game, [policy, "uniform"], games=4).games == 4
    with pytest.raises(InputError, match=r"no row for seat 0 .* for this game"):
        bluffkit.exploit(game, TabularPolicy(pyspiel.load_game("kuhn_poker")))


def test_the_walk_keeps_within_the_memory_that_it_is_given(solve):
    gigabytes = max(memory_in_use() / 1e9 + 0.01, 0.3)
    with pytest.raises(InputError, match=r"too large.* 1?\d?\d(\.\d+)? (MB|KB|bytes) at hand"):
        solve("liars_dice(dice_sides=8)", memory=gigabytes)
