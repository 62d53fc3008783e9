"""What a move is worth in multiplayer Skull, if everyone plays the policy network after it.

The value network has seldom seen an odd move, so the rest of the round is rolled out. Each step
adds what one exact backup changes in the estimate, which leaves far less noise than the result has.
"""

import math

import numpy as np
from numpy.typing import NDArray

from bluffkit.rules import skull
from bluffkit.rules.skull import Position
from bluffkit.rules.skull.fields import position_in
from bluffkit.runtime.intervals import Z95
from bluffkit.runtime.jit import as_index, kernel, routine
from bluffkit.runtime.random import draw, mix
from bluffkit.solvers.search.lookahead import Lookahead, ask_network, set_root
from bluffkit.solvers.self_play.skull.nodes import (
    actions_to,
    back_up,
    expand,
    set_estimate,
    set_strategy,
    through,
)

_PATHS = 240  # over all of the moves, beyond the fewest for each
_FEWEST_PATHS = 12


def price_moves(
    lookahead: Lookahead, state: Position, has_bid: int, ranges: NDArray[np.float64], secret: int
) -> tuple[dict[int, float], float]:
    """Every legal move's value, and the widest margin of sampling error."""
    actions = skull.actions_in(skull.legal_actions(state, secret))
    found = np.zeros((len(actions), _FEWEST_PATHS + _PATHS // len(actions)))
    for action, paths in zip(actions, found, strict=True):
        _price(lookahead, state, has_bid, ranges, secret, action, paths)
    error = Z95 * float(found.std(axis=1, ddof=1).max()) / math.sqrt(found.shape[1])
    return dict(zip(actions, found.mean(axis=1).clip(0, 1).tolist(), strict=True)), error


@kernel
def _price(
    lookahead: Lookahead,
    state: Position,
    has_bid: int,
    ranges: NDArray[np.float64],
    secret: int,
    action: int,
    paths: NDArray[np.float64],
) -> None:
    nodes, hero = lookahead.buffers.nodes, state.seat
    for path in range(len(paths)):
        set_root(lookahead, state, has_bid, ranges)
        held, chosen, stream, paths[path] = secret, action, mix(0, path), 0.0
        while held >= 0:
            estimate = nodes[0].estimate[hero, held] * (chosen < 0)
            _look(lookahead, chosen)
            value = nodes[0].values[hero, held] if chosen < 0 else nodes[0].worth[held, chosen]
            paths[path] += value - estimate
            held, chosen, stream = (
                _go_on(lookahead, hero, held, chosen, draw(stream, 0)),
                as_index(-1),
                mix(stream, 1),
            )


@routine
def _look(lookahead: Lookahead, chosen: int) -> None:
    """Back the root's children up. A move that the network lacks is taken to tell nothing."""
    game, nodes, activations = (
        lookahead.game,
        lookahead.buffers.nodes,
        lookahead.buffers.activations,
    )
    root, is_offered = as_index(0), chosen < 0
    node = nodes[root]
    set_strategy(game, node, activations.values[ask_network(lookahead.policy, node, activations)])
    for action in node.actions[: node.action_count]:
        is_offered |= action == chosen
    if not is_offered:
        node.actions[0], node.action_count = chosen, 1
        for secret in range(skull.SECRETS):
            node.strategy[secret, chosen] = 1.0
    for child in range(1, expand(game, nodes, root, root + 1)):
        row = ask_network(lookahead.values, nodes[child], activations)
        set_estimate(game, nodes[child], activations.values[row])
    back_up(game, nodes, root)


@routine
def _go_on(lookahead: Lookahead, hero: int, secret: int, chosen: int, drawn: float) -> int:
    """Make a child the root, as the hero expects. Returns its secret, or -1 if the round ends."""
    game, nodes = lookahead.game, lookahead.buffers.nodes
    node = nodes[0]
    state = position_in(node.position)
    for index in range(node.first_child, node.end_child):
        child = nodes[index]
        for action in actions_to(game, state, child, hero):
            chance, _ = through(game, node, child, action, hero, secret, child.values)
            if hero == state.seat:
                chance *= node.strategy[secret, action] if chosen < 0 else action == chosen
            drawn -= chance
            if drawn < 0:
                after = game.secret_after(state, child.outcome, action, hero, secret)
                nodes[0] = child
                return -1 if child.ends_round else after
    return -1
