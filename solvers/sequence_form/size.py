"""Estimate how large a game is without walking it."""

import itertools
import math
import random
import time

import pyspiel

_SAMPLE = 100  # states kept at each depth
_PATIENCE = 1.5  # seconds


def estimate_states(game: pyspiel.Game) -> tuple[float, bool]:
    """The base-10 logarithm of the number of states, and whether every depth was counted.

    This is Knuth's estimate, with the sample redrawn at each depth in proportion to the number of
    children (Chen 1992), so that it follows the bulk of the tree.
    """
    draws, deadline = random.Random(0), time.monotonic() + _PATIENCE
    sample = [game.new_initial_state()]
    at_depth = so_far = 0.0
    while time.monotonic() < deadline:
        actions = [state.legal_actions() for state in sample]
        counts = list(map(len, actions))
        if not any(counts):
            return so_far, True
        at_depth += math.log10(sum(counts) / len(sample))
        so_far = max(so_far, at_depth) + math.log10(1 + 10 ** -abs(so_far - at_depth))
        chosen = draws.choices(range(len(sample)), counts, k=_SAMPLE)
        in_time = itertools.takewhile(lambda _: time.monotonic() < deadline, chosen)
        sample = [sample[index].child(draws.choice(actions[index])) for index in in_time]
    return so_far, False
