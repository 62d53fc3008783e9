import contextlib
import random
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from oracles import random_states

import bluffkit
from bluffkit import InputError
from bluffkit.games.loading import load_game
from bluffkit.games.names import game_string
from bluffkit.policies.table import TABLE_FORMAT
from bluffkit.runtime.archive import read_archive, write_archive
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.best_response.skull_bound import bound_table

# Runs that earlier versions wrote. Add new ones for a new format, and never change these.
STORED = sorted((Path(__file__).parent / "stored").iterdir())
each_stored = pytest.mark.parametrize("run", STORED, ids=lambda run: run.name)


@each_stored
def test_a_stored_table_opens_and_is_as_good_as_it_says(run):
    table = bluffkit.load_table(run)
    if table.kind == "layers":
        others = ["uniform"] * (load_game(table.game).num_players() - 1)
        played = bluffkit.match(table.game, [table, *others], games=3000).players[0]
        assert played.ci95[0] > 1 / (1 + len(others))
        return
    if table.kind == "trees":  # of one update, and the same attack must find the same
        found = bluffkit.exploit(table.game, table, games=1500).exploitability
        assert found.lower == pytest.approx(table.exploitability.lower, abs=0.02)
        return
    measured = bluffkit.exploit(table.game, table, games=100).exploitability
    if table.kind == "pages":  # it states a bound, where so small a deck has an exact figure
        assert measured.upper <= table.exploitability.upper
        measured = bound_table(table.rules, table.subgames, Workers(1)).exploitability
    assert measured.upper == pytest.approx(table.exploitability.upper, abs=1e-9)


@each_stored
@pytest.mark.slow
def test_a_stored_run_resumes(run, tmp_path):
    shutil.copytree(run, tmp_path / "run")
    before = bluffkit.load_table(run)
    result = bluffkit.resume(tmp_path / "run", iterations=400)
    assert result.iterations == before.solved_with["iterations"] + 400
    if before.kind == "layers":
        rows = [len(bluffkit.load_table(each).blueprint.reach) for each in (run, result.table)]
        assert rows[0] <= rows[1] < 2 * rows[0]
    elif before.kind == "trees":
        assert result.deviator.ci95[1] < 0.739  # where its attacker's interval began
    else:
        assert result.exploitability.upper < before.exploitability.upper


@each_stored
def test_a_table_answers_legally_everywhere(run):
    table = bluffkit.load_table(run)
    policy = table.to_openspiel(load_game(table.game))
    for state in random_states(table.game, 100):
        if state.is_player_node():
            chances = policy.action_probabilities(state)
            assert list(chances) == state.legal_actions()
            assert sum(chances.values()) == pytest.approx(1)


def test_reading_a_table_imports_nothing_heavy():
    script = (
        "import sys, bluffkit\n"
        f"tables = [bluffkit.load_table(run) for run in {list(map(str, STORED))}]\n"
        "assert tables[0].lookup([1, 3], 2).moves\n"
        "print([name for name in ('numba', 'pyspiel', 'matplotlib') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


def test_a_dice_lookup_is_the_openspiel_policy_in_plain_data():
    table = bluffkit.load_table(STORED[0])
    policy, fallbacks = table.to_openspiel(load_game(table.game)), set()
    for state in random_states(table.game, 100):
        if state.is_player_node():
            seen, seat = state.to_dict(), state.current_player()
            moves, fallback = table.lookup(
                seen["hands"][seat], seen["dice"][1 - seat], seen["bids"]
            )
            named = {
                "Liar" if move == "challenge" else "{}-{}".format(*move): p
                for move, p in moves.items()
            }
            assert named == {state.action_to_string(a): p for a, p in policy(state).items() if p}
            fallbacks.add(fallback)
    assert fallbacks == {False, True}


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (([9], 1), "a die must be"),
        (([1] * 5, 1), "no round"),
        (([1], 1, ["1x2"]), "a bid is a pair"),
        (([1], 1, [(2, 2), (1, 2)]), "does not raise"),
    ],
)
def test_an_impossible_position_is_refused(arguments, reason):
    with pytest.raises(InputError, match=reason):
        bluffkit.load_table(STORED[0]).lookup(*arguments)


@each_stored
def test_a_damaged_file_is_refused(run, tmp_path):
    whole, draws = (run / "table.safetensors").read_bytes(), random.Random(0)
    damaged = [
        b"",
        b"hello",
        whole[: len(whole) // 2],
        whole + b"x",
        (run / "checkpoint.safetensors").read_bytes(),
    ]
    for _ in range(150):
        index = draws.randrange(len(whole))
        damaged.append(whole[:index] + bytes([whole[index] ^ 1]) + whole[index + 1 :])
    for content in damaged:
        (tmp_path / "table").write_bytes(content)
        with pytest.raises(InputError):
            bluffkit.load_table(tmp_path / "table")


@each_stored
def test_a_forged_file_is_refused_or_still_plays_legally(run, tmp_path):
    header, original = read_archive(run / "table.safetensors", TABLE_FORMAT)
    draws, accepted = random.Random(1), 0
    for _ in range(60):
        arrays = {name: array.copy() for name, array in original.items()}
        array = draws.choice([array for array in arrays.values() if array.size])
        array[draws.randrange(array.size)] = np.array(draws.choice([0, 1, 3, 200, -1])).astype(
            array.dtype
        )
        write_archive(tmp_path / "table", TABLE_FORMAT, header, arrays)
        with contextlib.suppress(InputError):
            others = ["uniform"] * (load_game(header["game"]).num_players() - 1)
            result = bluffkit.match(header["game"], [tmp_path / "table", *others], games=20)
            assert result.games == 20
            accepted += 1
    assert 0 < accepted < 60


@pytest.mark.parametrize(
    "change", [{"version": TABLE_FORMAT.version + 1}, {"kind": "oracle"}, {"rules_version": 2}]
)
def test_a_file_from_a_newer_version_is_refused_by_name(tmp_path, change):
    header, arrays = read_archive(STORED[0] / "table.safetensors", TABLE_FORMAT)
    write_archive(tmp_path / "table", TABLE_FORMAT, header | change, arrays)
    with pytest.raises(InputError, match="upgrade"):
        bluffkit.load_table(tmp_path / "table")


@pytest.mark.parametrize(
    "name",
    [
        "liars_dice(numdice=2)",
        "lewis_signaling",
        "matrix_rps",
        "add_noise(epsilon=0.00001,seed=1,game=kuhn_poker(players=2))",
        "skull(players=4)",
    ],
)
def test_the_game_that_a_table_names_loads_again(name):
    spelled = game_string(load_game(name))
    assert game_string(load_game(spelled)) == spelled
    assert load_game(spelled).num_distinct_actions() == load_game(name).num_distinct_actions()
