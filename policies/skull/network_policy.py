"""How a Skull network plays, and reads the others. `search` is the same, with a look ahead."""

import math
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.skull_inputs import POLICY_OUTPUTS, describe
from bluffkit.policies.policy import Mix
from bluffkit.policies.rows import normalised
from bluffkit.policies.skull.belief_policy import BeliefPolicy
from bluffkit.policies.skull.beliefs import (
    Beliefs,
    Workspace,
    beliefs_after,
    is_telling,
    new_workspace,
    telling_outcome,
    unpack,
    weight_of,
)
from bluffkit.policies.skull.network import TREMBLE, RangeNetworkBlueprint, SkullNetworks, add_mix
from bluffkit.policies.skull.subgames import Subgames, subgame_actions
from bluffkit.rules import skull, tally
from bluffkit.rules.skull import Position
from bluffkit.rules.skull.parameters import SkullRules
from bluffkit.rules.skull.public import PublicSkull
from bluffkit.runtime.networks.panels import Activations, Panels, evaluate, new_activations
from bluffkit.runtime.portable import Buffer, implements, portable, shared

_LEAST_CHANCE = 0.02  # a rarer move is there for the entropy bonus, and is not played
_PARTS = 2**16  # of a chance, so that a range's rounding does not hang on a float's last digit
_REMEMBERED = 1024  # public states
_PLAYING, _CROWD = range(2)


class Refiner(Protocol):
    def refine(self, state: Position, has_bid: int, ranges: Buffer, logits: Buffer) -> None:
        """Change the playing network's outputs."""
        return

    def for_thread(self) -> Any:
        return self


@implements(Refiner)
class Unrefined(NamedTuple):
    iterations: int = 0


class Answers(NamedTuple):
    """The networks' outputs at some recent public states, and the room to work them out."""

    keys: NDArray[np.int64]  # [answer]
    logits: NDArray[np.float32]  # [answer, network, output]
    ranges: NDArray[np.float64]
    activations: Activations


def _new_answers(networks: SkullNetworks, count: int) -> Answers:
    return Answers(
        np.zeros(count, np.int64),
        np.zeros((count, 2, POLICY_OUTPUTS), np.float32),
        np.zeros((skull.MAX_PLAYERS, skull.SECRETS)),
        new_activations(networks.playing, networks.crowd),
    )


@implements(BeliefPolicy)
class SkullNetworkPolicy(NamedTuple):
    game: PublicSkull
    subgames: Subgames
    networks: SkullNetworks
    fewest: int  # players; with fewer left, the subgames play
    refiner: Any
    space: Workspace
    answers: Answers

    def remember(self, memory: Beliefs, before: Position, after: Position) -> Beliefs:
        if tally.occupied(before.standing.discs) < self.fewest:
            return memory
        if is_telling(before):
            answer = _answer(self.networks, self.refiner, self.answers, before, memory)
            logits, outcome = self.answers.logits[answer], telling_outcome(before, after)
            actions, trust = self.game.actions_behind(before, outcome), self.networks.trust
            _fill_likelihood(before, memory, actions, logits, trust, self.space.likelihood)
        return beliefs_after(self.game, memory, before, after, self.space)

    def list_moves(
        self, state: Position, memory: Beliefs, private: int, holding: int, mix: Mix
    ) -> tuple[int, bool]:
        if tally.occupied(state.standing.discs) < self.fewest:
            return subgame_actions(self.subgames, private, state, holding, mix.moves, mix.chances)
        legal, answer, count = skull.legal_actions(state, holding), 0, 0
        if legal & legal - 1:  # a forced move needs no network
            answer = _answer(self.networks, self.refiner, self.answers, state, memory)
        actions = range(skull.BID + tally.total(state.stacks) + 1)
        for action in actions:
            mix.chances[action] = 0.0
        add_mix(state, holding, self.answers.logits[answer, _PLAYING], 1.0, mix.chances)
        for action in actions:
            if mix.chances[action] > _LEAST_CHANCE:
                mix.moves[count], mix.chances[count], count = action, mix.chances[action], count + 1
        return normalised(mix.chances, count), False

    def for_thread(self) -> "SkullNetworkPolicy":
        answers = _new_answers(self.networks, len(self.answers.keys))
        return self._replace(
            refiner=self.refiner.for_thread(), space=new_workspace(), answers=answers
        )

    def for_python(self) -> "SkullNetworkPolicy":
        subgames: Any = Subgames._make(array.data for array in self.subgames)
        return self._replace(subgames=subgames, answers=_new_answers(self.networks, 1))


def network_policy(rules: SkullRules, subgames: Subgames, blueprint: RangeNetworkBlueprint) -> Any:
    game, networks = rules.public_game(), blueprint.arrays
    buffers = new_workspace(), _new_answers(networks, _REMEMBERED)
    return SkullNetworkPolicy(game, subgames, networks, blueprint.fewest, Unrefined(), *buffers)


@portable
def _hashed(key: int, field: int) -> int:
    """It comes to the same in Python, whose integers do not wrap."""
    key = (key + int(field)) * 0x1E3779B97F4A7C15 & (1 << 62) - 1
    return key ^ key >> 31


@shared
def _answer(
    networks: SkullNetworks, refiner: Any, answers: Answers, state: Position, memory: Beliefs
) -> int:
    (keys, logits, ranges, activations), (standing, phase, seat, stacks, auction, turned) = (
        answers,
        state,
    )
    key = _hashed(_hashed(_hashed(1, phase * tally.SLOTS + seat), stacks), turned)
    for field in memory:
        key = _hashed(key, field)
    for field in (standing.discs, standing.scores, auction.bid, auction.bidder, auction.passed):
        key = _hashed(key, field)
    answer = key % len(keys)
    if keys[answer] == key:
        return answer
    unpack(memory, ranges)
    for weights in ranges:
        whole = 1e-9
        for secret in range(skull.SECRETS):
            whole += weights[secret]
        for secret in range(skull.SECRETS):
            weights[secret] /= whole
    describe(state, memory.has_bid, ranges, activations.values[0, : networks.playing.sizes[0]])
    _ask(networks.playing, activations, logits[answer, _PLAYING])
    if networks.trust:
        _ask(networks.crowd, activations, logits[answer, _CROWD])
    refiner.refine(state, memory.has_bid, ranges, logits[answer, _PLAYING])
    keys[answer] = key
    return answer


@shared
def _ask(network: Panels, activations: Activations, logits: Buffer) -> None:
    row = evaluate(network, activations)
    for output in range(POLICY_OUTPUTS):
        logits[output] = activations.values[row, output]


@shared
def _fill_likelihood(
    state: Position, memory: Beliefs, actions: range, logits: Buffer, trust: float, rows: Buffer
) -> None:
    for secret in range(skull.SECRETS):
        own, legal = rows[secret], skull.legal_actions(state, secret)
        for action in actions:
            own[action] = 0.0
        if weight_of(memory, state.seat, secret):
            add_mix(state, secret, logits[_PLAYING], 1 - trust, own)
            if trust:
                add_mix(state, secret, logits[_CROWD], trust, own)
            for action in actions:  # a bid may be no abstract action
                parts = math.floor(_PARTS * max(own[action], TREMBLE) + 0.5)
                own[action] = parts / _PARTS * (legal >> action & 1)
