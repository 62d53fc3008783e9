"""The simplest kind of bluffing game, which needs nothing of its own but its rules."""

from abc import abstractmethod
from typing import Protocol

from bluffkit.rules.public import PublicGame, PublicState
from bluffkit.runtime.portable import Buffer, portable

NOBODY = -1


class DealtGame(PublicGame, Protocol):
    """Every round deals fresh secrets, which stay as they are, and every step is a choice.

    It has at most 31 actions, and its state is a flat tuple of integers.
    """

    @property
    def longest(self) -> int:
        """The most moves that a match can have."""

    @abstractmethod
    def winner(self, state: PublicState) -> int:
        """Of the match, or NOBODY."""

    @abstractmethod
    def fill_features(self, state: PublicState, secret: int, features: Buffer) -> None:
        """The mover's decision, in the order of the game's FEATURES."""

    def holding(self, state: PublicState, seat: int, secret: int) -> int:
        return secret

    def is_choice(self, state: PublicState) -> bool:
        return True

    def secret_after(
        self, state: PublicState, outcome: int, action: int, seat: int, secret: int
    ) -> int:
        return secret


@portable
def outcome_of(
    game: DealtGame, state: PublicState, action: int, held: Buffer, outcomes: Buffer
) -> int:
    """What everyone sees. `held` is [seat, secret], and 1 at each seat's own."""
    for outcome in outcomes[: game.list_outcomes(state, outcomes)]:
        actions = game.actions_behind(state, outcome)
        if actions.start <= action < actions.stop and game.chance_of_showdown(state, outcome, held):
            return int(outcome)
    return NOBODY


@portable
def summarise(game: DealtGame, state: PublicState, secret: int, scratch: Buffer) -> int:
    """Fill in the features and the abstract actions. Returns a bit for each that is legal."""
    game.fill_features(state, secret, scratch.features)
    legal = 0
    for action in range(game.actions):
        scratch.abstract_actions[action] = action
        legal |= (game.chance_of(state, secret, action) > 0) << action
    return legal
