"""What every game of ours owes to OpenSpiel and to its players."""

import copy
import json
import pickle
import random

import coins  # noqa: F401
import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms import ismcts, mcts
from open_spiel.python.observation import make_observation
from oracles import everything_seen, random_states

from bluffkit import InputError
from bluffkit.games.loading import load_game

GAMES = [
    "dice(dice=2)",
    "dice(dice_by_seat=2v1v3,wild=ones,bidding=quantity_first,sides=4)",
    "dice(players=4,dice=2,single_round=true,wild=highest)",
    "perudo(players=3,dice=2,calza=true)",
    "bluff(players=3,dice=2,spot_on=true)",
    "dice(dice_by_seat=2v1v2,lives=2,calza=true,opener=next,wild=ones_until_bid)",
    "dahua(dice=2)",
    "skull(players=2)",
    "skull(players=4,flowers=2)",
    "skull(players=3,flowers=1,wins=1)",
    "coins(players=3)",
]
each_game = pytest.mark.parametrize("name", GAMES)
Private = pyspiel.PrivateInfoType


@pytest.mark.parametrize(
    "name",
    [
        *GAMES,
        *(f"dice(players={players})" for players in (2, 3, 4)),
        *(
            pytest.param(f"dice(players={players})", marks=pytest.mark.thorough)
            for players in range(5, 9)
        ),
        *(f"skull(players={players})" for players in range(3, 7)),
    ],
)
@pytest.mark.slow
def test_passes_openspiels_simulation_test(name):
    pyspiel.random_sim_test(load_game(name), num_sims=2, serialize=True, verbose=False)


@each_game
def test_game_strings_and_pickles_load_again(name):
    game = load_game(name)
    for again in (
        pyspiel.load_game(str(game)),
        pickle.loads(pickle.dumps(game)),
        type(game)(game.get_parameters()),
    ):
        assert again.rules == game.rules
        assert str(again.new_initial_state()) == str(game.new_initial_state())


@each_game
def test_states_survive_copying_pickling_and_json(name):
    game = load_game(name)
    for state in random_states(name, 2):
        saved = state.to_struct(), state.to_dict(), state.to_json()
        copies = [state.clone(), copy.deepcopy(state), pickle.loads(pickle.dumps(state))]
        for again in copies + [game.new_initial_state(form) for form in saved]:
            assert (str(again), again.history()) == (str(state), state.history())
        for action in state.legal_actions():
            struct = state.action_to_struct(state.current_player(), action)
            assert state.struct_to_actions(struct) == [action]
            assert "type" in json.loads(struct.to_json())


@each_game
def test_matches_end_within_their_limits_and_pay_out_zero(name):
    game = load_game(name)
    ends = [state for state in random_states(name, 30) if state.is_terminal()]
    assert len(ends) == 30
    for state in ends:
        assert len(state.history()) <= game.max_history_length()
        assert sum(state.returns()) == pytest.approx(0)
        assert set(state.returns()) == {game.min_utility(), game.max_utility()}


@each_game
def test_every_illegal_action_is_refused_and_changes_nothing(name):
    game = load_game(name)
    for state in random_states(name, 2):
        before = str(state), state.history()
        for action in set(range(game.num_distinct_actions() + 2)) - set(state.legal_actions()):
            with pytest.raises(InputError):
                state.apply_action(action)
        assert (str(state), state.history()) == before


@each_game
def test_resampling_changes_only_what_is_hidden(name):
    draws, changed = random.Random(1), 0
    for state in random_states(name, 3):
        seat = draws.randrange(state.num_players())
        other = state.resample_from_infostate(seat, draws.random)
        assert everything_seen(other, seat) == everything_seen(state, seat)
        changed += other.history() != state.history()
    assert changed > 10


@each_game
def test_information_states_recall_everything_and_tensors_say_the_same(name):
    pasts, tensors, strings = {}, {}, {}
    for state in random_states(name, 25):
        if state.is_initial_state():
            own_past = [() for _ in range(state.num_players())]
            before = None
        if before is not None and before.is_player_node():
            seat = before.current_player()
            own_past[seat] += ((before.information_state_string(seat), state.history()[-1]),)
        before = state
        if state.is_player_node():
            key = state.information_state_string()
            tensor = np.array(state.information_state_tensor()).tobytes()
            past = own_past[state.current_player()], state.legal_actions()
            assert pasts.setdefault(key, past) == past
            assert tensors.setdefault(key, tensor) == tensor
            assert strings.setdefault(tensor, key) == key


@each_game
@pytest.mark.parametrize("recall", [False, True])
def test_observation_types_are_honoured(name, recall):
    game, draws = load_game(name), random.Random(2)

    def look(state, seat, public, private):
        kind = pyspiel.IIGObservationType(
            public_info=public, perfect_recall=recall, private_info=private
        )
        observation = make_observation(game, kind)
        observation.set_from(state, seat)
        return observation.string_from(state, seat), observation.tensor.tolist()

    differences = 0
    for state in random_states(name, 1):
        other = state.resample_from_infostate(0, draws.random)
        assert look(state, 0, True, Private.NONE) == look(other, 1, True, Private.NONE)
        assert look(state, 0, False, Private.SINGLE_PLAYER) == look(
            other, 0, False, Private.SINGLE_PLAYER
        )
        differences += look(state, 0, True, Private.ALL_PLAYERS) != look(
            other, 0, True, Private.ALL_PLAYERS
        )
    assert differences


@pytest.mark.parametrize("name", ["dice(dice=1)", "skull(players=2,flowers=1)"])
def test_openspiels_information_set_search_can_play(name):
    state = next(state for state in random_states(name, 1) if len(state.history()) == 2)
    bot = ismcts.ISMCTSBot(load_game(name), mcts.RandomRolloutEvaluator(), 1.4, 20)
    assert bot.step(state) in state.legal_actions()
