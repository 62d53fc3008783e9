import base64
import json
import pickle
import re
from pathlib import Path

import pyspiel
import pytest
from oracles import after, everything_seen

import bluffkit
from bluffkit.games.loading import load_game

STORED = Path(__file__).parent / "stored"
SAVED = [saved for path in sorted(STORED.glob("*.json")) for saved in json.loads(path.read_text())]


@pytest.mark.parametrize("saved", SAVED, ids=lambda saved: saved["game"])
def test_games_and_states_that_a_release_pickled_play_on(saved):
    fresh = after(saved["game"], saved["history"])
    game, state = (pickle.loads(base64.b64decode(saved[f"pickled_{x}"])) for x in ("game", "state"))
    policy = bluffkit.make_policy(game, "uniform")
    assert game.rules == fresh.get_game().rules
    for old in (state, pyspiel.deserialize_game_and_state(saved["serialized"])[1]):
        assert everything_seen(old, 0) == everything_seen(fresh, 0)
        assert policy(old) == policy(fresh)
        last = fresh.legal_actions()[-1]
        assert old.child(last).match == fresh.child(last).match


def test_a_gambit_game_that_a_release_pickled_is_the_same_game():
    game = pickle.loads((STORED / "v2-tree.pickle").read_bytes())
    assert game.tree.digest() == load_game(STORED.parent / "gambit/inner-outcome.efg").fingerprint


@pytest.mark.parametrize(
    "name", ["perudo(players=3)", "skull", STORED.parent / "gambit/wanders.nfg"]
)
def test_a_pickle_names_one_function_of_ours_and_no_class(name):
    state = after(name, [0, 1, 0])
    for thing in (state, state.get_game()):
        pickled = pickle.dumps(thing)
        assert set(re.findall(rb"bluffkit\.[\w.]+", pickled)) == {b"bluffkit.games.pickles"}
    assert str(pickle.loads(pickle.dumps(state)).child(0)) == str(state.child(0))
    assert pickle.loads(pickled).num_players() == state.num_players()


def test_openspiels_own_serialising_stores_none_of_our_classes():
    state = after("perudo", [0] * 10 + [5])
    text = pyspiel.serialize_game_and_state(state.get_game(), state)
    assert b"bluffkit" not in base64.b64decode(text.partition("__dict__=")[2])
    assert pyspiel.deserialize_game_and_state(text)[1].child(7).match == state.child(7).match
