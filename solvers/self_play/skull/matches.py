"""Matches of self-play side by side, a window of steps at a time, and what they teach.

The nodes are in blocks of one for each match: a block for each step of the window, one for where
it ends, and then room for the children of a step.
"""

import math

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.skull_inputs import policy_output, value_output
from bluffkit.policies.skull.network import TREMBLE
from bluffkit.rules import skull, tally
from bluffkit.rules.skull.fields import position_in
from bluffkit.rules.skull.public import PublicSkull
from bluffkit.runtime.jit import kernel, step
from bluffkit.runtime.networks.layers import Matrix
from bluffkit.runtime.random import draw, mix
from bluffkit.solvers.self_play.skull.modelling import Trust, is_trusting
from bluffkit.solvers.self_play.skull.nodes import (
    Node,
    NodeRecords,
    actions_to,
    back_up,
    begin,
    describe_node,
    draw_child,
    expand,
    expect_crowd,
    is_over,
    set_estimate,
    set_strategy,
    through,
)

WINDOW = 8
_SHAKEN, _MOST_SHAKE = 0.1, 1.5  # the share of moves, and what it adds to the log of a weight
_FLOOR = 0.1  # added to a secret's weight in its range, for its weight in a loss
_LIFT = 0.01  # added to the chance of an action that should be likelier, so that it can recover
_CUT = math.inf  # as the chance of a draw, it keeps what follows from correcting what went before


@kernel
def describe_all(nodes: NodeRecords, inputs: Matrix) -> None:
    for index in range(len(nodes)):
        describe_node(nodes[index], inputs[index])


@kernel
def expand_all(
    game: PublicSkull, nodes: NodeRecords, time: int, logits: Matrix, modelled: Matrix, trust: Trust
) -> int:
    """Given this step's outputs of the policy and of the crowd's model. Returns where they end."""
    rows = len(logits)
    end = (WINDOW + 1) * rows
    for row in range(rows):
        node = nodes[time * rows + row]
        set_strategy(game, node, logits[row])
        if is_trusting(trust, position_in(node.position)):
            expect_crowd(node, modelled[row], trust.chance)
        end = expand(game, nodes, time * rows + row, end)
    return end


@kernel
def move_all(
    game: PublicSkull, nodes: NodeRecords, time: int, rows: int, logits: Matrix, key: int
) -> None:
    """Given the value network's outputs for the children, back them up and go on to one.

    Rare children are drawn far more often than they happen, since an attacker seeks them out.
    """
    for index in range(len(logits)):
        set_estimate(game, nodes[(WINDOW + 1) * rows + index], logits[index])
    for parent in range(time * rows, (time + 1) * rows):
        back_up(game, nodes, parent)
        stream, evenly = mix(key, parent), 0.15 + 0.6 / game.seats
        nodes[parent + rows] = nodes[draw_child(nodes, parent, evenly, draw(stream, 0))]
        reached = nodes[parent + rows]
        if is_over(reached) or nodes[parent].end_child == nodes[parent].first_child:
            begin(game, reached)
            reached.weight = _CUT
        elif draw(stream, 1) < _SHAKEN:
            _shake(reached.ranges[position_in(nodes[parent].position).seat], mix(stream, 2))
            reached.weight = _CUT


@step
def _shake(weights: NDArray[np.float64], stream: int) -> None:
    """So that the networks learn what a belief is worth, and not only the beliefs of self-play."""
    whole = 0.0
    for secret in range(skull.SECRETS):
        weights[secret] *= math.exp(_MOST_SHAKE * (2 * draw(stream, secret) - 1))
        whole += weights[secret]
    for secret in range(skull.SECRETS):
        weights[secret] /= whole


@kernel
def fill_value_errors(
    game: PublicSkull, nodes: NodeRecords, logits: Matrix, trace: float, errors: Matrix
) -> None:
    """The slope of the cross-entropy, for each node of the window.

    The targets are exact backups, corrected along the drawn path by Retrace (Munos et al. 2016).
    """
    rows = len(logits) // WINDOW
    for index in range(len(logits) - 1, -1, -1):
        node = nodes[index]
        if index + rows < len(logits) and nodes[index + rows].weight != _CUT:
            _correct(game, node, nodes[index + rows], trace)
        state = position_in(node.position)
        seat = state.seat
        for place in range(tally.occupied(state.standing.discs)):
            for secret in range(skull.SECRETS):
                if node.ranges[seat, secret] > 0:
                    output = value_output(state, place, seat, secret)
                    target = min(max(node.values[seat, secret], 0.0), 1.0)
                    error = 1 / (1 + math.exp(-logits[index, output])) - target
                    errors[index, output] = error * (node.ranges[seat, secret] + _FLOOR)
            seat = tally.next_seat(state.standing.discs, seat)


@step
def _correct(game: PublicSkull, node: Node, child: Node, trace: float) -> None:
    state, surprises = position_in(node.position), child.estimate  # which is not needed again
    for seat in range(game.seats):
        for secret in range(skull.SECRETS):
            surprises[seat, secret] = child.values[seat, secret] - child.estimate[seat, secret]
        for secret in range(skull.SECRETS):
            if node.ranges[seat, secret] > 0:
                whole, expected = 0.0, 0.0
                for action in actions_to(game, state, child, seat):
                    chance, surprise = through(game, node, child, action, seat, secret, surprises)
                    chance *= node.strategy[secret, action] if seat == state.seat else 1.0
                    whole, expected = whole + chance, expected + chance * surprise
                node.values[seat, secret] += trace * expected / max(whole, child.weight)


@kernel
def fill_policy_errors(nodes: NodeRecords, logits: Matrix, entropy: float, errors: Matrix) -> None:
    """Minus the slope of each secret's value, with a bonus of `entropy` for each nat."""
    for index in range(len(errors)):
        node = nodes[index]
        state = position_in(node.position)
        for secret in range(skull.SECRETS if node.action_count > 1 else 0):
            if node.ranges[state.seat, secret] > 0:
                _fill_slopes(node, secret, logits[index], entropy, errors[index])


@step
def _fill_slopes(node: Node, secret: int, logits: Matrix, entropy: float, errors: Matrix) -> None:
    state, actions = position_in(node.position), node.actions[: node.action_count]
    strategy, worth = node.strategy[secret], node.worth[secret]
    mean, whole, lifted = 0.0, 0.0, 0.0
    for action in actions:
        if strategy[action] > 0:
            worth[action] -= entropy * logits[policy_output(state, secret, action)]
            mean += (strategy[action] - TREMBLE) * worth[action]
            whole += strategy[action] - TREMBLE
    for action in actions:
        if strategy[action] > 0:
            worth[action] -= mean / whole
            lifted += _LIFT * max(worth[action], 0.0)
    for action in actions:
        if strategy[action] > 0:
            slope = (strategy[action] - TREMBLE) * (worth[action] - lifted / whole)
            slope = (slope + _LIFT * max(worth[action], 0.0)) * (
                node.ranges[state.seat, secret] + _FLOOR
            )
            # A smaller one would go on to make denormal numbers, which are slow.
            errors[policy_output(state, secret, action)] = -slope * (abs(slope) > 1e-9)
