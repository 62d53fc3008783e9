"""Large games are cut into parts for the threads. Here small ones are, to the same end."""

import numpy as np
import pyspiel
import pytest
from oracles import openspiel_exploitability
from quick import iterated

from bluffkit.games.loading import load_game
from bluffkit.runtime.progress import silent
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.sequence_form import layout
from bluffkit.solvers.sequence_form.compile import compile_game
from bluffkit.solvers.sequence_form.counter import CounterEngine
from bluffkit.solvers.sequence_form.engine import SequenceFormEngine
from bluffkit.solvers.sequence_form.kernels import FREE
from bluffkit.solvers.sequence_form.locked import LockedEngine


def some_locked(state, player, key, actions):
    return [1 / len(actions) if len(state.history()) % 3 == 0 else FREE] * len(actions)


@pytest.fixture
def cut(monkeypatch):
    def compile_cut(game):
        with monkeypatch.context() as patch:
            patch.setattr(layout, "_WORK_A_BRANCH", 20)
            patch.setattr(layout, "_MOST_BRANCHES", 8)
            patch.setattr(layout, "_SUBTREES_A_BRANCH", 2)
            form = compile_game(game, silent, some_locked)
        assert max(np.diff(form.layout.trunk)) > 4
        return form

    return compile_cut


@pytest.mark.parametrize(
    "name",
    [
        "liars_dice(dice_sides=3)",
        "goofspiel(num_cards=4,imp_info=true,points_order=descending)",
        "kuhn_poker(players=4)",
    ],
)
def test_threads_change_nothing_and_the_measure_is_openspiels(cut, name):
    game = load_game(name)
    form = cut(game)
    alone, shared = (iterated(SequenceFormEngine(form, "dcfr", Workers(n)), 12) for n in (1, 3))
    for key, array in alone.save().items():
        assert array.tobytes() == shared.save()[key].tobytes()
    assert alone.measure() == shared.measure()
    expected = openspiel_exploitability(game, shared.table().to_openspiel(game))
    assert shared.measure().gap == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize(
    "make",
    [
        lambda form: SequenceFormEngine(form, "cfr+"),
        lambda form: LockedEngine(form, "cfr+"),
        lambda form: CounterEngine(form, "cfr+", np.ones(len(form.slot)), 0.5),
    ],
)
def test_a_game_in_parts_goes_on_from_the_checkpoint_of_a_whole_one(cut, make):
    game = pyspiel.load_game("leduc_poker")
    whole, parted = iterated(make(compile_game(game, silent, some_locked)), 5), make(cut(game))
    parted.restore(whole.save())
    assert iterated(parted, 10).measure().gap == pytest.approx(iterated(whole, 10).measure().gap)


def test_payoffs_that_never_repeat_are_kept_exactly():
    payoffs = np.random.default_rng(0).normal(size=(37, 29))
    game = load_game(pyspiel.create_matrix_game(payoffs, -payoffs))
    value = SequenceFormEngine(compile_game(game, silent), "cfr").measure().value
    assert (value.lower, value.upper) == pytest.approx(
        (payoffs.mean(axis=0).min(), payoffs.mean(axis=1).max()), abs=1e-14
    )


@pytest.mark.parametrize(
    "leaves", ['t "" 1 "" { 0 0 }', 'c "" 1 "" { "a" 1 } 0\nt "" 1 "" { 2 -2 }']
)
def test_a_game_with_no_decisions_is_worth_its_payoff(tmp_path, leaves):
    (tmp_path / "game.efg").write_text(f'EFG 2 R "" {{ "A" "B" }}\n""\n{leaves}\n')
    engine = SequenceFormEngine(compile_game(load_game(str(tmp_path / "game.efg")), silent), "cfr")
    assert iterated(engine, 2).measure().value.upper == (2 if "2" in leaves else 0)
