"""Train a value network and a policy network on each other, by self-play."""

import functools
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.skull_inputs import POLICY_OUTPUTS, input_count
from bluffkit.policies.policy import new_mix
from bluffkit.policies.skull.network import RangeNetworkBlueprint
from bluffkit.policies.skull.policy import MEMORY_FIELDS
from bluffkit.rules import skull, tally
from bluffkit.rules.skull.fields import POSITION_FIELDS, position_in, put_position
from bluffkit.rules.skull.public import PublicSkull
from bluffkit.runtime.archive import Arrays, require, under
from bluffkit.runtime.networks.layers import Matrix, backward, forward, new_layers, own_threads
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.crowd import Crowd
from bluffkit.solvers.self_play.learner import Learner, Schedule
from bluffkit.solvers.self_play.skull.matches import (
    WINDOW,
    describe_all,
    expand_all,
    fill_policy_errors,
    fill_value_errors,
    move_all,
)
from bluffkit.solvers.self_play.skull.modelling import Trust, fill_model_errors
from bluffkit.solvers.self_play.skull.nodes import MOST_CHILDREN, NODE

_SHARDS, _ROWS = 4, 64  # each shard is one job's matches
_VALUE_LAYERS, _POLICY_LAYERS, _MODEL_LAYERS = (192, 192, 192), (192, 192), (48,)
_VALUE_RATE, _POLICY_RATE, _STEADY = 2.5e-3, 1.8e-3, 600  # the last in updates
_FIRST_ENTROPY, _LAST_ENTROPY, _COOLING, _COOLING_POWER = 0.04, 0.0035, 150, 0.5
_TABLE_ENTROPY = 0.036  # over the seats, the least for three or more
_TRACE = 0.7  # λ in Retrace


class Networks(NamedTuple):
    values: list[Matrix]
    policy: list[Matrix]
    model: list[Matrix]  # of the crowd, if there is one

    @property
    def layers(self) -> list[Matrix]:
        return [*self.values, *self.policy, *self.model]


class Shard(NamedTuple):
    """Where some matches stand between updates. All but the last field are a node's."""

    position: NDArray[np.int64]
    has_bid: NDArray[np.int64]
    ranges: NDArray[np.float64]
    memory: NDArray[np.int64]  # the crowd's


def entropy_at(game: PublicSkull, updates: int) -> float:
    """The bonus gives the solve one smooth fixed point. Cooled faster, play goes in cycles.

    A shorter match puts more at stake in each round, so it has more. A reply to a slightly wrong
    range is wrong by as much more as the bonus is small, so a full table keeps a good deal.
    """
    stakes = skull.MAX_DISCS * skull.MAX_WINS / (tally.count(game.start.discs, 0) * game.start.wins)
    extra = (stakes - 1) / (1 + updates / _STEADY)
    cooled = _FIRST_ENTROPY / (1 + updates / _COOLING) ** _COOLING_POWER * (1 + extra)
    least = max(_LAST_ENTROPY * stakes, _TABLE_ENTROPY / game.seats * (game.seats > 2))
    return float(max(cooled, least))


def new_networks(seats: int, seed: int, has_model: bool = False) -> Networks:
    inputs = input_count(seats)
    return Networks(
        new_layers((inputs, *_VALUE_LAYERS, seats * skull.SECRETS), 2 * seed, -math.log(seats - 1)),
        new_layers((inputs, *_POLICY_LAYERS, POLICY_OUTPUTS), 2 * seed + 1, 0.0),
        new_layers((inputs, *_MODEL_LAYERS, POLICY_OUTPUTS), seed, 0.0) if has_model else [],
    )


class SkullLearner(Learner):
    schedule = Schedule(_SHARDS, _STEADY, slowing=0.5, averaged=8)

    def __init__(
        self, game: PublicSkull, fewest: int, crowd: Crowd, seed: int, workers: Workers
    ) -> None:
        self._game, self._current = game, new_networks(game.seats, seed, crowd.trust > 0)
        self._crowd, self._fewest = crowd, fewest
        self._shards = [_first_shard(game) for _ in range(_SHARDS)]
        values, policy, model = self._current
        rates = [_VALUE_RATE] * len(values) + [_POLICY_RATE] * len(policy + model)
        super().__init__(self._current.layers, rates, seed, workers)

    def blueprint(self) -> RangeNetworkBlueprint:
        """With the weights as a file has them."""
        (values, policy, _), trust = self._current, self._crowd.trust
        own = [each.astype(np.float16).astype(np.float32) for each in self.average[len(values) :]]
        return RangeNetworkBlueprint(self._fewest, own[: len(policy)], own[len(policy) :], trust)

    def _gradient(self, streams: list[int]) -> list[Matrix]:
        """From a window of steps in every match."""
        entropy = entropy_at(self._game, self.updates)
        job = functools.partial(
            _play_window, self._game, self._current, self._crowd, self._fewest, entropy
        )
        played = self._workers.spread(job, list(zip(self._shards, streams, strict=True)))
        self._shards = [shard for shard, _ in played]
        by_layer = zip(*(slopes for _, slopes in played), strict=True)
        return [functools.reduce(np.add, parts) / (_SHARDS * _ROWS * WINDOW) for parts in by_layer]

    def _own_arrays(self) -> Arrays:
        arrays: Arrays = {}
        for index, shard in enumerate(self._shards):
            arrays |= under(f"shard{index}", shard._asdict())
            if not self._crowd.trust:
                del arrays[f"shard{index}/memory"]
        return arrays

    def restore(self, arrays: Arrays) -> None:
        super().restore(arrays)
        for shard in self._shards:
            positions = shard.position.tolist()
            require(shard.ranges >= 0, *(_is_sound(self._game, row) for row in positions))


def _first_shard(game: PublicSkull) -> Shard:
    shard = Shard(
        np.zeros((_ROWS, POSITION_FIELDS), np.int64),
        np.zeros(_ROWS, np.int64),
        np.zeros((_ROWS, skull.MAX_PLAYERS, skull.SECRETS)),
        np.zeros((_ROWS, MEMORY_FIELDS), np.int64),
    )
    put_position(shard.position.T, game.opening())
    shard.ranges[:, :, skull.IN_HAND] = 1
    return shard


def _is_sound(game: PublicSkull, fields: list[int]) -> bool:
    """Whether kernels would stay within their arrays from this position."""
    standing, phase, seat, stacks, (bid, bidder, _, passed), turned = position_in(fields)
    tallies = turned, stacks, standing.discs, game.start.discs
    by_seat = np.array([tally.unpack(each, tally.SLOTS) for each in tallies])
    players = np.flatnonzero(by_seat[2]).tolist()
    return (
        bool(np.all(np.diff(by_seat, axis=0) >= 0))
        and {seat, bidder, standing.starter} <= set(players)
        and min(standing.scores, passed, phase, bid - tally.total(turned)) >= 0
        and phase <= skull.GIVING_UP
        and bid <= tally.total(stacks)
        and not skull.is_won(standing)
    )


def _play_window(
    game: PublicSkull,
    networks: Networks,
    crowd: Crowd,
    fewest: int,
    entropy: float,
    job: tuple[Shard, int],
) -> tuple[Shard, list[Matrix]]:
    """Where the matches then stand, and each layer's gradient."""
    (shard, key), played = job, WINDOW * _ROWS
    nodes = np.empty(played + _ROWS * (1 + MOST_CHILDREN) + 1, NODE)
    for name in Shard._fields[:-1]:
        nodes[name][:_ROWS] = getattr(shard, name)
    inputs = np.zeros((played + _ROWS * MOST_CHILDREN, input_count(game.seats)), np.float32)
    steps, modelling, trust, memory = [], [], Trust(crowd.trust, fewest), shard.memory.copy()
    with own_threads():
        for time, first in enumerate(range(0, played, _ROWS)):
            describe_all(nodes[first : first + _ROWS], inputs[first:])
            steps.append(forward(networks.policy, inputs[first : first + _ROWS]))
            modelling.append(forward(networks.model, inputs[first : first + _ROWS]))
            end = expand_all(game, nodes, time, steps[-1][-1], modelling[-1][-1], trust)
            children = nodes[played + _ROWS : end]
            describe_all(children, inputs[played:])
            logits = forward(networks.values, inputs[played : played + len(children)])[-1]
            move_all(game, nodes, time, _ROWS, logits, key)
        valuing = forward(networks.values, inputs[:played])
        choosing = [np.concatenate(layer) for layer in zip(*steps, strict=True)]
        value_errors, policy_errors = np.zeros_like(valuing[-1]), np.zeros_like(choosing[-1])
        fill_value_errors(game, nodes, valuing[-1], _TRACE, value_errors)
        fill_policy_errors(nodes, choosing[-1], entropy, policy_errors)
        slopes = backward(networks.values, valuing, value_errors)
        slopes += backward(networks.policy, choosing, policy_errors)
        if networks.model:
            modelled = [np.concatenate(layer) for layer in zip(*modelling, strict=True)]
            errors, own = np.zeros_like(modelled[-1]), new_mix(compiled=True)
            fill_model_errors(
                game, crowd.for_thread(), nodes, memory, modelled[-1], errors, own, key
            )
            slopes += backward(networks.model, modelled, errors)
    nodes["ranges"][played : played + _ROWS, game.seats :] = 0  # which nothing has written
    ends = (nodes[name][played : played + _ROWS].copy() for name in Shard._fields[:-1])
    return Shard._make((*ends, memory)), slopes
