"""Train a value network and a policy network on each other, by self-play."""

import functools
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.skull_inputs import POLICY_OUTPUTS, input_count
from bluffkit.rules import skull, tally
from bluffkit.rules.skull.fields import POSITION_FIELDS, position_in, put_position
from bluffkit.rules.skull.public import PublicSkull
from bluffkit.runtime.archive import Arrays, require
from bluffkit.runtime.networks.layers import Matrix, backward, forward, new_layers, own_threads
from bluffkit.runtime.networks.soap import Moments, descend, new_moments
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.self_play.matches import (
    WINDOW,
    describe_all,
    expand_all,
    fill_policy_errors,
    fill_value_errors,
    move_all,
)
from bluffkit.solvers.self_play.nodes import MOST_CHILDREN, NODE

_SHARDS, _ROWS = 4, 64  # each shard is one job's matches
_VALUE_LAYERS, _POLICY_LAYERS = (192, 192, 192), (192, 192)
_VALUE_RATE, _POLICY_RATE, _WARMING, _STEADY = 2.5e-3, 1.8e-3, 30, 600  # the last two in updates
_FIRST_ENTROPY, _LAST_ENTROPY, _COOLING, _COOLING_POWER = 0.04, 0.0035, 150, 0.5
_TABLE_ENTROPY = 0.036  # over the seats, the least for three or more
_TRACE = 0.7  # λ in Retrace
_AVERAGED = 8  # the running average looks back over about this fraction of the updates


class Networks(NamedTuple):
    values: list[Matrix]
    policy: list[Matrix]

    @property
    def layers(self) -> list[Matrix]:
        return [*self.values, *self.policy]


class Shard(NamedTuple):
    """Where some matches stand between updates. The fields are a node's."""

    position: NDArray[np.int64]
    has_bid: NDArray[np.int64]
    ranges: NDArray[np.float64]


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


def new_networks(seats: int, seed: int) -> Networks:
    inputs = input_count(seats)
    return Networks(
        new_layers((inputs, *_VALUE_LAYERS, seats * skull.SECRETS), 2 * seed, -math.log(seats - 1)),
        new_layers((inputs, *_POLICY_LAYERS, POLICY_OUTPUTS), 2 * seed + 1, 0.0),
    )


class Learner:
    """Nothing in it depends on how long the solve will be, so any can be carried on."""

    def __init__(self, game: PublicSkull, seed: int, workers: Workers) -> None:
        self._game, self._seed, self._workers, self.updates = game, seed, workers, 0
        self._current, self.average = (new_networks(game.seats, seed) for _ in range(2))
        self._moments = [new_moments(layer) for layer in self._current.layers]
        self._shards = [_first_shard(game) for _ in range(_SHARDS)]

    def iterate(self) -> None:
        """A window of steps in every match, and one update of each network."""
        done = self.updates
        keys = np.random.default_rng([self._seed, done]).integers(2**62, size=_SHARDS).tolist()
        job = functools.partial(
            _play_window, self._game, self._current, entropy_at(self._game, done)
        )
        pace = min((done + 1) / _WARMING, 1) / math.sqrt(1 + done / _STEADY)
        with own_threads():
            played = self._workers.spread(job, list(zip(self._shards, keys, strict=True)))
            self._shards, slopes = [shard for shard, _ in played], [each for _, each in played]

            def update(index: int) -> None:
                layer, average = self._current.layers[index], self.average.layers[index]
                gradient = np.sum([each[index] for each in slopes], axis=0) / (
                    _SHARDS * _ROWS * WINDOW
                )
                rate = _VALUE_RATE if index < len(self._current.values) else _POLICY_RATE
                descend(layer, gradient, self._moments[index], rate * pace, done)
                average += min(_AVERAGED / (done + 1), 1) * (layer - average)

            self._workers.map(update, range(len(self._moments)))
        self.updates += 1

    def _arrays(self) -> Arrays:
        arrays: Arrays = {}
        for index, moments in enumerate(self._moments):
            arrays[f"layer{index}/current"] = self._current.layers[index]
            arrays[f"layer{index}/average"] = self.average.layers[index]
            arrays |= {f"layer{index}/{name}": getattr(moments, name) for name in Moments._fields}
        for index, shard in enumerate(self._shards):
            arrays |= {f"shard{index}/{name}": array for name, array in shard._asdict().items()}
        return arrays

    def save(self) -> Arrays:
        return self._arrays() | {"updates": np.array([self.updates])}

    def restore(self, arrays: Arrays) -> None:
        for name, array in self._arrays().items():
            require(arrays[name].shape == array.shape, np.isfinite(arrays[name]))
            array[:] = arrays[name]
        for shard in self._shards:
            require(
                shard.ranges >= 0, *(_is_sound(self._game, row) for row in shard.position.tolist())
            )
        self.updates = int(arrays["updates"][0])


def _first_shard(game: PublicSkull) -> Shard:
    shard = Shard(
        np.zeros((_ROWS, POSITION_FIELDS), np.int64),
        np.zeros(_ROWS, np.int64),
        np.zeros((_ROWS, skull.MAX_PLAYERS, skull.SECRETS)),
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
    game: PublicSkull, networks: Networks, entropy: float, job: tuple[Shard, int]
) -> tuple[Shard, list[Matrix]]:
    """Where the matches then stand, and each layer's gradient."""
    (shard, key), played = job, WINDOW * _ROWS
    nodes = np.empty(played + _ROWS * (1 + MOST_CHILDREN) + 1, NODE)
    for name, array in shard._asdict().items():
        nodes[name][:_ROWS] = array
    inputs = np.zeros((played + _ROWS * MOST_CHILDREN, input_count(game.seats)), np.float32)
    steps = []
    with own_threads():
        for time, first in enumerate(range(0, played, _ROWS)):
            describe_all(nodes[first : first + _ROWS], inputs[first:])
            steps.append(forward(networks.policy, inputs[first : first + _ROWS]))
            children = nodes[played + _ROWS : expand_all(game, nodes, time, steps[-1][-1])]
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
    nodes["ranges"][played : played + _ROWS, game.seats :] = 0  # which nothing has written
    return Shard._make(
        nodes[name][played : played + _ROWS].copy() for name in Shard._fields
    ), slopes
