"""A blueprint that is a network over the ranges. docs/formats.md describes the arrays."""

import functools
import itertools
import math
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from bluffkit.abstractions.skull_inputs import POLICY_OUTPUTS, policy_output
from bluffkit.abstractions.skull_odds import weighed_actions
from bluffkit.policies.dice.network import HEAVIEST
from bluffkit.rules import skull, tally
from bluffkit.rules.skull import Position
from bluffkit.runtime.archive import Arrays, require, under, vector, within
from bluffkit.runtime.networks.layers import Layers
from bluffkit.runtime.networks.panels import Panels, to_panels
from bluffkit.runtime.portable import Buffer, shared

TREMBLE = 0.002  # the least chance of an abstract action, which keeps every range defined


class SkullNetworks(NamedTuple):
    playing: Panels
    crowd: Panels  # which is asked only if there is some trust
    trust: float


@dataclass(frozen=True, eq=False)
class RangeNetworkBlueprint:
    fewest: int  # players; with fewer left, the heads-up part plays
    playing: Layers
    # A rival's move is read as this network's with the chance `trust`, and otherwise as its own.
    crowd: Layers = ()
    trust: float = 0.0

    KIND = "range_network"

    @functools.cached_property
    def arrays(self) -> SkullNetworks:
        playing = to_panels(self.playing)
        return SkullNetworks(playing, to_panels(self.crowd) if self.crowd else playing, self.trust)

    def to_arrays(self) -> Arrays:
        arrays: Arrays = {"fewest_players": np.array([self.fewest], np.uint8)}
        for name, layers in (("playing", self.playing), ("crowd", self.crowd)):
            if layers:
                sizes = np.array([len(layers[0]) - 1, *(layer.shape[1] for layer in layers)])
                weight = np.concatenate(layers, axis=None).astype(np.float16)
                arrays |= under(name, {"sizes": sizes.astype(np.int32), "weight": weight})
        return arrays | {"trust": np.array([self.trust])}

    @classmethod
    def from_arrays(cls, arrays: Arrays, inputs: int) -> Self:
        fewest, trust = int(arrays["fewest_players"][0]), float(arrays["trust"][0])
        require(fewest in (2, 3), 0 <= trust <= 1)
        crowd = _checked(within("crowd", arrays), inputs) if trust else ()
        return cls(fewest, _checked(within("playing", arrays), inputs), crowd, trust)


def _checked(arrays: Arrays, inputs: int) -> Layers:
    sizes, weight = vector(arrays, "sizes", np.int32).tolist(), vector(arrays, "weight", np.float16)
    shapes = [(below + 1, above) for below, above in itertools.pairwise(sizes)]
    ends = list(itertools.accumulate(map(math.prod, shapes)))
    require(sizes[:1] == [inputs], sizes[-1:] == [POLICY_OUTPUTS], min(sizes) > 0)
    require(ends[-1] == len(weight), np.abs(weight) <= HEAVIEST)
    parts = np.split(weight.astype(np.float32), ends[:-1])
    return [part.reshape(shape) for part, shape in zip(parts, shapes, strict=True)]


@shared
def add_mix(state: Position, secret: int, logits: Buffer, share: float, chances: Buffer) -> None:
    """To [action], this share of a softmax over the secret's abstract actions, with a tremble."""
    offered = weighed_actions(state, skull.legal_actions(state, secret))
    if skull.must_turn_own(state):
        offered = 1 << skull.TURN + state.seat
    actions = range(skull.BID + tally.total(state.stacks) + 1)
    is_forced, highest, whole, spare = offered & offered - 1 == 0, -math.inf, 0.0, 1.0
    for action in actions:
        if offered >> action & 1 and not is_forced:
            logit = float(logits[policy_output(state, secret, action)])
            if logit > highest:
                whole, highest = whole * math.exp(highest - logit), logit
            whole, spare = whole + math.exp(logit - highest), spare - TREMBLE
    for action in actions:
        if offered >> action & 1 and is_forced:
            chances[action] += share
        elif offered >> action & 1:
            logit = float(logits[policy_output(state, secret, action)])
            chances[action] += share * (TREMBLE + spare * math.exp(logit - highest) / whole)
