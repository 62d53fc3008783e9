"""Solve the next move of Skull for all the mover's secrets, with the value network beyond it.

It starts from the policy network's strategy, which has averaged away much of the value network's
noise. So it follows only the part of an advantage that is too large to be noise.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.skull_inputs import policy_output
from bluffkit.policies.skull.network_policy import Refiner
from bluffkit.rules import skull
from bluffkit.rules.skull import Position
from bluffkit.rules.skull.fields import position_in, put_position
from bluffkit.rules.skull.public import PublicSkull
from bluffkit.runtime.jit import as_index, kernel, routine, step
from bluffkit.runtime.networks.panels import Activations, Panels, evaluate, new_activations
from bluffkit.runtime.portable import Buffer, implements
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


class Effort(NamedTuple):
    iterations: int = 8
    noise: float = 0.02  # in an advantage
    rate: float = 10.0  # what a logit gains for each unit of advantage beyond that
    most_push: float = 0.5  # on a logit. Where the match is at stake, longer steps overshoot


@implements(Refiner)
class Lookahead(NamedTuple):
    game: PublicSkull
    values: Panels
    entropy: float  # the bonus with which the networks were trained
    effort: Effort
    nodes: NodeRecords  # the root, and its children
    activations: Activations

    def refine(self, state: Position, has_bid: int, ranges: Buffer, logits: Buffer) -> None:
        _iterate(self, state, has_bid, ranges, logits)

    def for_thread(self) -> "Lookahead":
        return new_lookahead(self.game, self.values, self.entropy)._replace(effort=self.effort)


def new_lookahead(game: PublicSkull, values: Panels, entropy: float) -> Lookahead:
    nodes = np.zeros(2 + MOST_CHILDREN, NODE)
    return Lookahead(game, values, entropy, Effort(), nodes, new_activations(values))


@kernel
def _iterate(
    lookahead: Lookahead, state: Position, has_bid: int, ranges: Buffer, logits: Buffer
) -> None:
    (game, values, entropy, effort, nodes, activations), root = lookahead, as_index(0)
    put_position(nodes[root].position, state)
    nodes[root].has_bid = has_bid
    for seat in range(game.seats):
        for secret in range(skull.SECRETS):
            nodes[root].ranges[seat, secret] = ranges[seat, secret]
    for iteration in range(effort.iterations):
        set_strategy(game, nodes[root], logits)
        if nodes[root].action_count < 2:
            return
        for child in range(1, expand(game, nodes, root, root + 1)):
            row = ask_network(values, nodes[child], activations)
            set_estimate(game, nodes[child], activations.values[row])
        back_up(game, nodes, root)
        if not _improve(nodes[root], entropy, effort, 1 / (1 + iteration / 2), logits):
            return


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
