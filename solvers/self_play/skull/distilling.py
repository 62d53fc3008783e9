"""Fit a table to the policy network, on matches in which one seat strays as an attacker would."""

import functools
import itertools
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.layers import new_scratch
from bluffkit.abstractions.skull_inputs import input_count
from bluffkit.abstractions.skull_range_features import add_secret, summarise_ranges
from bluffkit.policies.skull.beliefs import Beliefs, beliefs_in, new_workspace, unpack
from bluffkit.policies.skull.subgames import no_subgames
from bluffkit.policies.skull.tree import WIDTH, Tree, TreeBlueprint, even_tree
from bluffkit.policies.skull.tree_policy import SkullTreePolicy
from bluffkit.rules import skull, tally
from bluffkit.rules.skull.fields import position_in
from bluffkit.rules.skull.public import PublicSkull
from bluffkit.runtime.jit import kernel, step
from bluffkit.runtime.networks.layers import Layers, Matrix, forward
from bluffkit.runtime.progress import Progress
from bluffkit.runtime.random import draw, mix
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.self_play.skull.growing import CHANCES, FULL, WEIGHT, Examples, grow_tree
from bluffkit.solvers.self_play.skull.matches import describe_all
from bluffkit.solvers.self_play.skull.nodes import (
    MOST_CHILDREN,
    NODE,
    Node,
    NodeRecords,
    begin,
    draw_child,
    expand,
    is_over,
    set_strategy,
)

FITTING = "Fitting the table"
_BATCH, _MOST_ROWS, _STEPS = 250_000, 256, 400  # examples to a job, its matches, and their steps
_READING_SHARE = 1 / 30  # of the examples
_LEAST_CHANCE = 0.02  # a rarer move in a row is mostly one that belongs to a neighbour
_UNIT = 5  # of a row's weights, for a smaller file. Heads-up, so coarse a row would cost 0.01
_FLOOR = 0.03  # added to a secret's weight in its range, for the sake of a player who strayed
_STRAYING, _SLIPPING = 0.4, 0.02  # the shares of moves made evenly: by that seat, and by the others


class Fit(NamedTuple):
    """A gain is in squared error, for which a node is worth splitting."""

    examples: int
    playing_gain: float = 0.006
    reading_gain: float = 0.3
    readings: int = 2  # how often that tree is grown afresh


class _Matches(NamedTuple):
    policy: SkullTreePolicy  # for its reading
    nodes: NodeRecords  # one for each match, and then room for children
    memories: NDArray[np.int64]  # [match, field]
    strayer: NDArray[np.int64]  # [match] a seat, or none at the first


def distil(
    game: PublicSkull,
    network: Layers,
    fewest: int,
    fit: Fit,
    workers: Workers,
    progress: Progress,
) -> TreeBlueprint:
    """Each tree is fitted on the ranges that the last one gives."""
    reading, count = even_tree(), fit.examples
    unit = _UNIT if game.seats > 2 else 1
    for stage in range(fit.readings):
        progress(FITTING, "how to read the moves", None)
        job = functools.partial(_play, game, network, reading, fewest, stage)
        examples = _gather(job, max(int(count * _READING_SHARE), min(count, 20_000)), workers)
        reading = grow_tree(examples, fit.reading_gain, 0.0, workers, unit)
    progress(FITTING, f"{count:,} decisions", None)
    examples = _gather(
        functools.partial(_play, game, network, reading, fewest, fit.readings), count, workers
    )
    return TreeBlueprint(
        reading, grow_tree(examples, fit.playing_gain, _LEAST_CHANCE, workers, unit), fewest
    )


def _gather(job: Any, count: int, workers: Workers) -> Examples:
    batches = -(-count // _BATCH)
    return np.concatenate(
        workers.spread(job, [(each, count // batches) for each in range(batches)])
    )


def _play(
    game: PublicSkull,
    network: Layers,
    reading: Tree,
    fewest: int,
    stage: int,
    batch: tuple[int, int],
) -> Examples:
    number, count = batch
    rows = min(count // _STEPS + 1, _MOST_ROWS)
    policy = SkullTreePolicy(
        game, no_subgames(), reading, reading, fewest, new_workspace(), new_scratch(True)
    )
    nodes, memories = (
        np.zeros(rows + MOST_CHILDREN + 1, NODE),
        np.zeros((rows, len(Beliefs._fields)), np.int64),
    )
    matches = _Matches(policy, nodes, memories, np.full(rows, -1))
    examples = np.zeros((count + rows * skull.SECRETS, WEIGHT + 1), np.uint8)
    inputs, filled = np.zeros((rows, input_count(game.seats)), np.float32), 0
    for time in itertools.count(number << 40 | stage << 32):
        filled = _step_all(matches, forward(network, inputs)[-1], time, examples, filled)
        if filled >= count:
            break
        describe_all(nodes[:rows], inputs)
    return examples[:filled]


@kernel
def _step_all(matches: _Matches, logits: Matrix, key: int, examples: Examples, filled: int) -> int:
    policy, nodes, memories, strayer = matches
    game = policy.game
    for row in range(len(memories)):
        node, stream, memory = nodes[row], mix(key, row), beliefs_in(memories[row])
        state, is_playing = position_in(node.position), strayer[row] >= 0
        if is_playing:
            set_strategy(game, node, logits[row])
            if node.action_count > 1:
                filled = _note(policy, node, memory, examples, filled)
            expand(game, nodes, row, len(memories))
            is_stray = state.seat == strayer[row] or state.phase == skull.TURNING
            evenly = _STRAYING if is_stray else _SLIPPING
            nodes[row] = nodes[draw_child(nodes, row, evenly, draw(stream, 0))]
            outcome = node.outcome
            while True:  # a random loss has no node of its own
                before, state = state, game.after(state, outcome)
                memory, outcome = policy.remember(memory, before, state), skull.GIVE_UP_FLOWER
                if state.phase != skull.LOSING:
                    break
            left = tally.occupied(position_in(node.position).standing.discs)
            is_playing = not is_over(node) and left >= policy.fewest
        if not is_playing:
            begin(game, node)
            memory, strayer[row] = (
                policy.first_memory(game.opening()),
                int(draw(stream, 1) * game.seats),
            )
        for field in range(len(memory)):
            memories[row, field] = memory[field]
    return filled


@step
def _note(
    policy: SkullTreePolicy, node: Node, memory: Beliefs, examples: Examples, filled: int
) -> int:
    """An example for each secret that leaves the mover a choice."""
    state, scratch = position_in(node.position), policy.scratch
    unpack(memory, policy.space.ranges)
    summarise_ranges(state, memory.has_bid, policy.space.ranges, scratch)
    for secret in range(skull.SECRETS):
        weight = node.ranges[state.seat, secret]
        offered = add_secret(state, secret, scratch) if weight > 0 else 0
        if offered & offered - 1:
            example, filled = examples[filled], filled + 1
            for feature in range(CHANCES):
                example[feature] = scratch.features[feature]
            for slot in range(WIDTH):
                if offered >> slot & 1:
                    chance = node.strategy[secret, scratch.abstract_actions[slot]]
                    example[CHANCES + slot] = int(FULL * chance + 0.4)
            example[WEIGHT] = int(FULL * min(weight + _FLOOR, 1.0))
    return filled
