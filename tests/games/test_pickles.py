import base64
import json
import pickle
from pathlib import Path

import pyspiel
import pytest
from oracles import after, everything_seen

import bluffkit

SAVED = json.loads((Path(__file__).parent / "stored" / "v1-pickles.json").read_text())


@pytest.mark.parametrize("saved", SAVED, ids=lambda saved: saved["game"])
def test_games_and_states_that_version_1_pickled_play_on(saved):
    fresh = after(saved["game"], saved["history"])
    game, state = (pickle.loads(base64.b64decode(saved[f"pickled_{x}"])) for x in ("game", "state"))
    policy = bluffkit.make_policy(game, "uniform")
    assert game.rules == fresh.get_game().rules
    for old in (state, pyspiel.deserialize_game_and_state(saved["serialized"])[1]):
        assert everything_seen(old, 0) == everything_seen(fresh, 0)
        assert policy(old) == policy(fresh)
        last = fresh.legal_actions()[-1]
        assert old.child(last).match == fresh.child(last).match
