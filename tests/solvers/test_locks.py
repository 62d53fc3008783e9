import pytest
from quick import brackets

import bluffkit
from bluffkit import InputError

HEADER = "round,position,hand,move,chance\n"
# In Kuhn poker, the second player calls every bet.
CALLING = "".join(f'player 1,"""{card}b""",,action 1,1\n' for card in range(3))
DICE = """1v1,opening,1,1x3,0.5
1v1,opening,1,2x2,0.5
1v1,1x1,2,challenge,1
1v1,1x3,2,2x3,0.25
1v1,1x3,2,challenge,0.75
"""


@pytest.fixture
def lock(tmp_path):
    def write(rows, name="lock.csv"):
        (tmp_path / name).write_text(HEADER + rows)
        return tmp_path / name

    return write


def test_the_rest_of_a_game_is_solved_around_the_fixed_rows(solve, lock):
    opening = "".join(f'player 0,"""{card}""",,action 1,1\n' for card in (0, 1, 2))
    # Betting every card, the opener gets -2, -1/2 and +3/2 from one who folds only the jack.
    run = solve("kuhn_poker", lock=lock(opening), target=1e-6)
    assert (run.stopped_by, run.shortfall <= 1e-6) == ("target", True)
    assert brackets(run.value, -1 / 3, 1e-5)
    assert run.exploitability == bluffkit.exploit("kuhn_poker", run.table).exploitability
    table = bluffkit.load_table(run.table)
    assert (table.lookup(0, "0", [0, 1]).moves, table.value) == ({1: 1.0}, None)


def test_an_export_locks_and_a_run_resumes_without_the_file(solve, lock, tmp_path):
    first = solve("kuhn_poker", lock=lock(CALLING), iterations=40)
    bluffkit.export(first.table, tmp_path / "rows.db", round="player 1")
    run = solve("kuhn_poker", lock=tmp_path / "rows.db", iterations=10)
    (tmp_path / "rows.db").unlink()
    resumed = bluffkit.load_table(bluffkit.resume(run.table.parent, iterations=10).table)
    before = bluffkit.load_table(first.table)
    for key in before.players[1].keys:
        assert resumed.lookup(1, key, []).moves == pytest.approx(before.lookup(1, key, []).moves)


@pytest.mark.slow
def test_the_bid_tree_and_sequence_form_agree_on_locked_dice(solve, lock):
    game = "dice(dice=1,sides=3)"
    walked = solve(game, lock=lock(DICE), engine="sequence_form", target=1e-6)
    grown = solve(game, lock=lock(DICE), iterations=15)
    grown = bluffkit.resume(grown.table.parent, target=1e-4)
    assert brackets(walked.value, -5 / 36, 1e-5)
    assert grown.value.lower - 1e-6 < -5 / 36 < grown.value.upper + 1e-6 < grown.value.lower + 3e-4
    moves = bluffkit.load_table(grown.table).lookup(hand=[2], opposing_dice=1, bids=[(1, 3)]).moves
    assert moves == pytest.approx({(2, 3): 0.25, "challenge": 0.75}, abs=1e-4)


@pytest.mark.parametrize(
    ("game", "rows", "reason"),
    [
        ("kuhn_poker", "", "no rows to lock"),
        ("kuhn_poker", CALLING.replace("0b", "7b"), "'\"7b\"' is not a position"),
        ("kuhn_poker", CALLING.replace("action 1", "action 2"), "with legal moves"),
        ("kuhn_poker", CALLING.replace('"', ""), "needs double quotes"),
        ("kuhn_poker", CALLING.replace(",1\n", ",0.5\n"), "add up to 0.5"),
        ("dice(dice=1)", "1v1,1x3,2,2x2,1", "with legal moves"),
        ("dice(dice=1)", "1v1,opening,2,challenge,1", "with legal moves"),
        ("dice(dice=1)", "1v1,1x2,2,challenge,1", "its own dice prove"),
        ("skull(players=2)", DICE, "belief_grid cannot lock rows"),
    ],
)
def test_rows_that_cannot_be_locked_are_refused(tmp_path, lock, game, rows, reason):
    with pytest.raises(InputError, match=reason):
        bluffkit.solve(game, lock=lock(rows), out=tmp_path / "run")
    assert not (tmp_path / "run").exists()
