"""A game as everyone at the table sees it.

Secrets are dealt independently, and a move depends only on the mover's own secret and on what all
have seen. So given the public history the secrets stay independent, and one vector a seat, its
range, is an exact belief.
"""

from abc import abstractmethod
from typing import Any, Protocol, TypeAlias

from bluffkit.runtime.portable import Buffer

PublicState: TypeAlias = Any  # the game's Position: a tuple of integers
IMPOSSIBLE = -1  # in place of a secret
MAX_OUTCOMES = 272  # of one step


class PublicGame(Protocol):
    """A named tuple, for Python and kernels alike.

    A secret is an index into a range. An outcome is what everyone sees of one step: it may hide
    which action was taken, and it may show something of a secret.
    """

    @property
    def seats(self) -> int: ...

    @property
    def secrets(self) -> int:
        """The width of a range."""

    @property
    def actions(self) -> int: ...

    @abstractmethod
    def opening(self) -> PublicState: ...

    @abstractmethod
    def fill_prior(self, state: PublicState, seat: int, weights: Buffer) -> None:
        """The seat's range at the start of a round of which nothing else is known."""

    @abstractmethod
    def holding(self, state: PublicState, seat: int, secret: int) -> int:
        """The secret as the rules and the policies take it."""

    @abstractmethod
    def mover(self, state: PublicState) -> int:
        """The seat on whose secret the next action depends."""

    @abstractmethod
    def is_choice(self, state: PublicState) -> bool:
        """If not, chance or the rules act for the mover."""

    @abstractmethod
    def chance_of(self, state: PublicState, secret: int, action: int) -> float:
        """At a choice, 1 for a legal action and 0 for another. Elsewhere, the action's chance."""

    @abstractmethod
    def list_outcomes(self, state: PublicState, outcomes: Buffer) -> int:
        """Fill in all that may be seen next. Returns how many there are."""

    @abstractmethod
    def actions_behind(self, state: PublicState, outcome: int) -> range:
        """The actions that look like this outcome."""

    @abstractmethod
    def secret_after(
        self, state: PublicState, outcome: int, action: int, seat: int, secret: int
    ) -> int:
        """What becomes of any seat's secret; IMPOSSIBLE if the outcome rules it out."""

    @abstractmethod
    def chance_of_showdown(self, state: PublicState, outcome: int, weights: Buffer) -> float:
        """Of what the outcome says about all the secrets together, given [seat, secret]."""

    @abstractmethod
    def after(self, state: PublicState, outcome: int) -> PublicState: ...

    @abstractmethod
    def ends_round(self, state: PublicState, outcome: int) -> bool: ...

    def deals_afresh(self) -> bool:
        """Whether every round has new secrets, so that nothing seen in one bears on the next."""
        return True

    def next_opening(self, end: PublicState) -> PublicState:
        """From the state after the outcome that ends a round."""
        return end

    def carry_over(self, opening: PublicState, seat: int, weights: Buffer) -> None:
        """Turn the seat's range at the end of a round into that at the start of the next."""
        self.fill_prior(opening, seat, weights)
