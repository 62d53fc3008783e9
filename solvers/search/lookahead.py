"""Solve the next move of Skull for all the mover's secrets, with the value network beyond it.

It starts from the policy network's strategy, which has averaged away much of the value network's
noise. So it follows only the part of an advantage that is too large to be noise.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.skull_inputs import POLICY_OUTPUTS, policy_output
from bluffkit.rules import skull
from bluffkit.rules.skull import Position
from bluffkit.rules.skull.fields import position_in, put_position
from bluffkit.rules.skull.public import PublicSkull
from bluffkit.runtime.jit import as_index, kernel, routine, step
from bluffkit.runtime.networks.kernels import Activations, evaluate, new_activations
from bluffkit.runtime.networks.panels import Panels
from bluffkit.runtime.random import mix
from bluffkit.solvers.self_play.skull.nodes import (
    MOST_CHILDREN,
    NODE,
    Node,
    NodeRecords,
    back_up,
    describe_node,
    expand,
    set_estimate,
    set_strategy,
)

_REMEMBERED = 1024  # answers


class Effort(NamedTuple):
    iterations: int = 8
    noise: float = 0.02  # in an advantage
    rate: float = 10.0  # what a logit gains for each unit of advantage beyond that
    most_push: float = 0.5  # on a logit. Where the match is at stake, longer steps overshoot


class Buffers(NamedTuple):
    nodes: NodeRecords  # the root, and its children
    logits: NDArray[np.float32]  # [output] the root's
    activations: Activations
    keys: NDArray[np.int64]  # [answer]
    answers: NDArray[np.float32]  # [answer, secret, action]


class Lookahead(NamedTuple):
    game: PublicSkull
    values: Panels
    policy: Panels
    entropy: float  # the bonus with which they were trained
    effort: Effort
    buffers: Buffers


def new_buffers(*networks: Panels) -> Buffers:
    return Buffers(
        np.zeros(2 + MOST_CHILDREN, NODE),
        np.zeros(POLICY_OUTPUTS, np.float32),
        new_activations(*networks),
        np.zeros(_REMEMBERED, np.int64),
        np.zeros((_REMEMBERED, skull.SECRETS, skull.MAX_ACTIONS), np.float32),
    )


@kernel
def solve_from(
    lookahead: Lookahead, state: Position, has_bid: int, ranges: NDArray[np.float64]
) -> int:
    """Returns which of the answers is the mover's strategy. The ranges need not sum to 1."""
    buffers, key = lookahead.buffers, has_bid
    root = buffers.nodes[0]
    set_root(lookahead, state, has_bid, ranges)
    for field in root.position:
        key = mix(key, field)
    for seat in range(lookahead.game.seats):
        digest = 0
        for secret in range(skull.SECRETS):
            digest = 1_000_003 * digest + int(64 * ranges[seat, secret])
        key = mix(key, digest)
    answer = key % _REMEMBERED
    if buffers.keys[answer] != key:
        _iterate(lookahead)
        buffers.keys[answer] = key
        for secret in range(skull.SECRETS):
            for action in range(skull.MAX_ACTIONS):
                buffers.answers[answer, secret, action] = 0
            for action in root.actions[: root.action_count]:
                buffers.answers[answer, secret, action] = root.strategy[secret, action]
    return answer


@step
def set_root(
    lookahead: Lookahead, state: Position, has_bid: int, ranges: NDArray[np.float64]
) -> None:
    root = lookahead.buffers.nodes[0]
    put_position(root.position, state)
    root.has_bid = has_bid
    for seat in range(lookahead.game.seats):
        whole = 1e-9
        for secret in range(skull.SECRETS):
            whole += ranges[seat, secret]
        for secret in range(skull.SECRETS):
            root.ranges[seat, secret] = ranges[seat, secret] / whole


@step
def _iterate(lookahead: Lookahead) -> None:
    game, values, policy, entropy, effort, (nodes, logits, activations, _, _) = lookahead
    root, row = as_index(0), ask_network(policy, nodes[0], activations)
    for output in range(POLICY_OUTPUTS):
        logits[output] = activations.values[row, output]
    set_strategy(game, nodes[root], logits)
    for iteration in range(effort.iterations if nodes[root].action_count > 1 else 0):
        for child in range(1, expand(game, nodes, root, root + 1)):
            row = ask_network(values, nodes[child], activations)
            set_estimate(game, nodes[child], activations.values[row])
        back_up(game, nodes, root)
        has_moved = _improve(nodes[root], entropy, effort, 1 / (1 + iteration / 2), logits)
        set_strategy(game, nodes[root], logits)
        if not has_moved:
            break


@routine
def ask_network(network: Panels, node: Node, activations: Activations) -> int:
    describe_node(node, activations.values[0, : network.sizes[0]])
    return evaluate(network, activations)


@step
def _improve(
    node: Node, entropy: float, effort: Effort, pace: float, logits: NDArray[np.float32]
) -> bool:
    """A step of mirror descent. Returns whether that changes the strategy by much."""
    state, actions, change = position_in(node.position), node.actions[: node.action_count], 0.0
    for secret in range(skull.SECRETS if len(actions) > 1 else 0):
        strategy, worth, mean = node.strategy[secret], node.worth[secret], 0.0
        for action in actions:
            if strategy[action] > 0:
                worth[action] -= entropy * logits[policy_output(state, secret, action)]
                mean += strategy[action] * worth[action]
        for action in actions:
            if strategy[action] > 0:
                advantage = worth[action] - mean
                push = min(effort.rate * max(abs(advantage) - effort.noise, 0), effort.most_push)
                push = math.copysign(push, advantage)
                logits[policy_output(state, secret, action)] += pace * push
                change += strategy[action] * abs(math.expm1(push))
    return change > 0.02
