"""OpenSpiel Bots that draw each move from some chances."""

import random
from abc import abstractmethod
from typing import TYPE_CHECKING

import pyspiel

if TYPE_CHECKING:
    from open_spiel.python.policy import Policy


class SamplingBot(pyspiel.Bot):  # type: ignore[misc]
    def __init__(self, seed: int) -> None:
        super().__init__()
        self._draws = random.Random(seed)

    @abstractmethod
    def _chances(self, state: pyspiel.State) -> dict[int, float]: ...

    def restart(self) -> None:
        pass

    def restart_at(self, state: pyspiel.State) -> None:
        self.restart()

    def step(self, state: pyspiel.State) -> int:
        chances = self._chances(state)
        return self._draws.choices(list(chances), list(chances.values()))[0]


class PolicyBot(SamplingBot):
    def __init__(self, policy: "Policy", seed: int) -> None:
        super().__init__(seed)
        self._policy = policy

    def _chances(self, state: pyspiel.State) -> dict[int, float]:
        return dict(self._policy.action_probabilities(state))
