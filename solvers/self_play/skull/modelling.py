"""A small network that learns the crowd's mean strategy, so that a table can read its moves."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.skull_inputs import policy_output
from bluffkit.abstractions.skull_odds import MOST_RAISE
from bluffkit.policies.policy import Mix
from bluffkit.policies.skull.network import add_mix
from bluffkit.rules import skull, tally
from bluffkit.rules.skull import Position
from bluffkit.rules.skull.fields import position_in
from bluffkit.rules.skull.public import PublicSkull
from bluffkit.runtime.jit import kernel, step
from bluffkit.runtime.networks.layers import Matrix
from bluffkit.runtime.random import mix
from bluffkit.solvers.crowd import Crowd, draw_private
from bluffkit.solvers.self_play.skull.nodes import Node, NodeRecords

_DRAWS = 2  # from the crowd, at each node


class Trust(NamedTuple):
    chance: float
    fewest: int  # players; with fewer left, everyone solves


@step
def is_trusting(trust: Trust, state: Position) -> bool:
    return trust.chance > 0 and tally.occupied(state.standing.discs) >= trust.fewest


@kernel
def fill_model_errors(
    game: PublicSkull,
    crowd: Crowd,
    nodes: NodeRecords,
    memories: NDArray[np.int64],
    logits: Matrix,
    errors: Matrix,
    own: Mix,
    key: int,
) -> None:
    """The slope of the cross-entropy at each node of a window. Each match's memory moves on."""
    policy, rows = crowd.policy, len(memories)
    for index in range(len(logits)):
        node, child, fields = nodes[index], nodes[index + rows], memories[index % rows]
        state, memory = position_in(node.position), policy.memory_from(fields)
        if state == game.opening():
            memory = policy.first_memory(state)
        for secret in range(skull.SECRETS if node.action_count > 1 else 0):
            weight = node.ranges[state.seat, secret]
            legal = skull.legal_actions(state, secret)
            for draw in range(_DRAWS if weight > 0 and legal & legal - 1 else 0):
                private = draw_private(crowd, state, memory, state.seat, mix(mix(key, index), draw))
                for place in range(policy.list_moves(state, memory, private, secret, own)[0]):
                    output = policy_output(state, secret, _nearest(state, own.moves[place]))
                    errors[index, output] -= own.chances[place] / _DRAWS
            if weight > 0 and legal & legal - 1:
                _add_modelled(node, secret, logits[index], own.chances, errors[index])
        outcome = child.outcome
        while position_in(child.position) != game.opening():  # a random loss has no node
            before, state = state, game.after(state, outcome)
            memory, outcome = policy.remember(memory, before, state), skull.GIVE_UP_FLOWER
            if state.phase != skull.LOSING:
                break
        for field in range(len(memory)):
            fields[field] = memory[field]


@step
def _nearest(state: Position, action: int) -> int:
    """Of the abstract actions."""
    is_everything = action == skull.BID + tally.total(state.stacks)
    return action if is_everything else min(action, skull.BID + state.auction.bid + MOST_RAISE)


@step
def _add_modelled(
    node: Node, secret: int, logits: Matrix, chances: NDArray[np.float64], errors: Matrix
) -> None:
    state, actions = position_in(node.position), node.actions[: node.action_count]
    for action in actions:
        chances[action] = 0.0
    add_mix(state, secret, logits, 1.0, chances)
    for action in actions:
        errors[policy_output(state, secret, action)] += chances[action]
