import itertools

import numpy as np
import pytest
from positions import played_states

import bluffkit
from bluffkit.games.loading import load_game
from bluffkit.players.skull.traits import PRESETS
from bluffkit.policies.policy import ask, new_mix
from bluffkit.policies.skull.beliefs import Beliefs
from bluffkit.rules import skull, tally
from bluffkit.rules.parameters import SkullRules
from bluffkit.rules.skull.words import match_seen, read_move
from bluffkit.solvers.search.lookahead import Effort
from bluffkit.solvers.search.shipped import load_search

RULES = SkullRules(players=3)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["solved", "search"])
def test_a_memory_is_the_same_whether_own_discs_are_turned_singly_or_at_once(name):
    table, game = bluffkit.load_solved(RULES), RULES.public_game()
    policy = (load_search(RULES) if name == "search" else table.policy).for_thread()
    matches = [state.match for state in played_states(table, 200, 0.3)[19::20]]
    assert any(len(match.past) > 3 for match in matches)
    for match in matches:
        state = game.opening()
        at_once = singly = policy.first_memory(state)
        for round_ in (*match.past, match.now):
            at_once = memory_after(policy, at_once, round_.positions)
        for move in match_seen(match, 0):
            before, state = state, game.after(state, read_move(move).outcome)
            singly = policy.remember(singly, before, state)
            if state.phase >= skull.SUCCEEDED:
                state = skull.opening(skull.standing_after(state))
        assert singly == at_once


@pytest.mark.slow
def test_the_lookahead_finds_a_sure_win_that_the_policy_network_misses():
    search = load_search(RULES).for_thread()
    blank = search.networks.playing._replace(rows=np.zeros_like(search.networks.playing.rows))
    start = RULES.start._replace(scores=tally.one(0))
    states = [skull.opening(start)]
    for outcome in (0, 0, 0, skull.BID + 2, skull.PASS, skull.PASS, skull.TURN):
        states.append(RULES.public_game().after(states[-1], outcome))

    def chance_of_turning_the_harmless_seat(effort):
        networks, refiner = (
            search.networks._replace(playing=blank),
            search.refiner._replace(effort=effort),
        )
        policy = search._replace(networks=networks, refiner=refiner).for_thread()
        memory = list(memory_after(policy, policy.first_memory(states[0]), states))
        memory[2] = 1000  # seat 2 is known to have kept its skull in hand
        return ask(policy, states[-1], Beliefs(*memory), -1, 0, new_mix())[0][skull.TURN + 2]

    assert chance_of_turning_the_harmless_seat(Effort(iterations=0)) == pytest.approx(0.5)
    assert chance_of_turning_the_harmless_seat(Effort()) > 0.9


@pytest.mark.slow
def test_its_openspiel_policy_sees_only_its_own_secret_and_moves_legally():
    policy = bluffkit.make_policy(load_game("skull"), "search")
    for state in played_states(bluffkit.load_solved("skull"), 60, 0.3):
        twin = state.resample_from_infostate(state.current_player(), lambda: 0.37)
        assert policy(twin) == policy(state)
        assert {action for action, chance in policy(state).items() if chance} <= set(
            state.legal_actions()
        )


@pytest.mark.slow
@pytest.mark.thorough
def test_it_beats_the_presets_from_either_side():
    for bot in PRESETS:
        alone = bluffkit.match("skull", ["search", bot, bot], games=450, seed=5).players[0]
        among = bluffkit.match("skull", [bot, "search", "search"], games=450, seed=5).players[0]
        assert alone.win_rate > 1 / 3 > among.win_rate, bot


@pytest.mark.parametrize("game", ["skull(players=2)", "skull(flowers=1,wins=1)"])
@pytest.mark.slow
@pytest.mark.thorough
def test_it_plays_any_rules(game):
    players = ["search", *["uniform"] * (load_game(game).num_players() - 1)]
    played = bluffkit.match(game, players, games=120, seed=1).players[0]
    assert played.ci95[0] > 1 / len(players)


def memory_after(policy, memory, states):
    for before, after in itertools.pairwise(states):
        memory = policy.remember(memory, before, after)
    return memory
