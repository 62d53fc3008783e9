"""A server that is asked about many rule sets must not keep a copy of a table for each."""

import gc
import weakref

import pytest

import bluffkit


def test_the_tables_of_one_game_share_their_heads_up_part():
    games = ["perudo", "perudo(dice=3)", "perudo(players=5)", "perudo(players=3,calza=true)"]
    assert len({id(bluffkit.load_solved(game).heads_up_policy) for game in games}) == 1


@pytest.mark.slow
def test_a_table_that_has_given_advice_is_freed_with_no_collection(tmp_path):
    game = "perudo(players=3,dice=2)"
    bluffkit.load_solved(game).save(tmp_path / "table")
    table = bluffkit.load_table(tmp_path / "table")
    bluffkit.advise(game, "2x3", hand="12", table=table)  # compiling holds on to its arguments
    table = bluffkit.load_table(tmp_path / "table")
    gc.disable()
    try:
        assert bluffkit.advise(game, "2x3", hand="12", table=table).moves
        alive, table = weakref.ref(table), None
        assert alive() is None
    finally:
        gc.enable()
