"""Positions from real matches, as the plain data that `lookup` takes."""

import random

import bluffkit
from bluffkit.benchmark.peers import plain_position
from bluffkit.games.loading import load_game


def plain(state):
    return plain_position(state.match)


def played_states(table, count, stray=0.1, seed=0):
    """The table plays itself, but for a share of random moves."""
    game, draws = load_game(table.game), random.Random(seed)
    policy, state, states = bluffkit.make_policy(game, table), game.new_initial_state(), []
    while len(states) < count:
        if state.is_terminal():
            state = game.new_initial_state()
        if state.is_chance_node():
            chances = dict(state.chance_outcomes())
        else:
            states.append(state)
            is_stray = draws.random() < stray
            chances = dict.fromkeys(state.legal_actions()[:8], 1) if is_stray else policy(state)
        state = state.child(draws.choices(list(chances), list(chances.values()))[0])
    return states


def in_words(moves):
    return {m if isinstance(m, str) else "{}x{}".format(*m): p for m, p in moves.items() if p}
