"""The Liar's Dice bots in OpenSpiel. They run, in Python, the policies that matches compile."""

from collections.abc import Callable
from typing import Any

import pyspiel

from bluffkit.players.dice.policy import CAPTAIN, STUDENT, DiceBotPolicy
from bluffkit.players.sampling import SamplingBot
from bluffkit.players.student.network import Network, shipped_network
from bluffkit.policies.dice.policy import DicePolicy, action_chances
from bluffkit.rules.dice.parameters import DiceRules
from bluffkit.rules.referee import match_at


class DiceBot(SamplingBot):
    def __init__(self, rules: DiceRules, policy: DicePolicy, seed: int) -> None:
        super().__init__(seed)
        self._first_match, self._policy = rules.first_match(), policy
        self.restart()

    def restart(self) -> None:
        settled: Any = self._policy.settled(self._draws.random(), self._draws.random())
        kind = settled.kind if isinstance(settled, DiceBotPolicy) else None
        self._settled = student(shipped_network()) if kind == STUDENT else settled
        self._sees_all = kind == CAPTAIN

    def _chances(self, state: pyspiel.State) -> dict[int, float]:
        match = match_at(state, self._first_match)
        hand = sum(match.hands) if self._sees_all else match.hands[match.turn]
        return action_chances(self._settled, match, hand)


def student(network: Network) -> Any:
    from bluffkit.players.student.policy import student_policy  # the other bots need no compiler

    return student_policy(network.panels())


def dice_chances(
    rules: DiceRules, policy: DicePolicy
) -> Callable[[pyspiel.State, int], dict[int, float]]:
    """For a bot that draws nothing at the start of a match."""
    first_match = rules.first_match()

    def chances(state: pyspiel.State, seat: int) -> dict[int, float]:
        match = match_at(state, first_match)
        return action_chances(policy, match, match.hands[seat])

    return chances
