"""Positions from real matches, as the plain data that `lookup` takes."""

import random

import bluffkit
from bluffkit.evaluation.benchmark.peers import plain_position
from bluffkit.games.loading import load_game
from bluffkit.policies.export.files import FILE_KINDS
from bluffkit.policies.export.records import Filter
from bluffkit.policies.export.writing import write_rows
from bluffkit.runtime.progress import silent


def plain(state):
    return plain_position(state.match)


def rare_rows_dropped(table, path, min_reach, round_=""):
    """As `export` writes it, but with no attacker to measure it."""
    write_rows(table, path, FILE_KINDS["json"], Filter(round_, min_reach), {}, silent)
    return bluffkit.load_table(path)


def played_states(table, count, stray=0.1, seed=0, among=8):
    """The table plays itself, but for a share of random moves among the lowest."""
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
            chances = dict.fromkeys(state.legal_actions()[:among], 1) if is_stray else policy(state)
        state = state.child(draws.choices(list(chances), list(chances.values()))[0])
    return states


def in_words(moves):
    return {
        "{}x{}".format(*m) if isinstance(m, tuple) else str(m): p for m, p in moves.items() if p
    }
