"""The one way to ask a strategy for its move."""

from abc import abstractmethod
from typing import Any, NamedTuple, Protocol, Self, TypeAlias

import numpy as np

from bluffkit.abstractions.layers import Scratch, new_scratch
from bluffkit.rules import dice
from bluffkit.rules.public import PublicState
from bluffkit.runtime.portable import Buffer

Memory: TypeAlias = Any  # a tuple of integers, of the policy's own kind
NOTHING_PRIVATE = -1


class Mix(NamedTuple):
    """Room for one answer: some moves, and their chances."""

    moves: Buffer
    chances: Buffer
    scratch: Scratch


def new_mix(compiled: bool = False) -> Mix:
    if compiled:
        return Mix(np.zeros(dice.MAX_MOVES, np.int64), np.zeros(dice.MAX_MOVES), new_scratch(True))
    return Mix([0] * dice.MAX_MOVES, [0.0] * dice.MAX_MOVES, new_scratch())


class Policy(Protocol):
    """A strategy for every seat. A named tuple that `implements` this can be handed to a kernel.

    Its `memory` follows from the public history, and is the same for every seat. A seat's `private`
    number is what else it keeps to itself for a round, such as the subgame that it has drawn.
    """

    @abstractmethod
    def first_memory(self, opening: PublicState) -> Memory:
        """At the start of a round, knowing no earlier one."""

    @abstractmethod
    def remember(self, memory: Memory, before: PublicState, after: PublicState) -> Memory: ...

    @abstractmethod
    def list_moves(
        self, state: PublicState, memory: Memory, private: int, holding: int, mix: Mix
    ) -> tuple[int, bool]:
        """Fill in the mover's mix. Returns its number of moves, and whether it is a fallback."""

    def first_private(self, opening: PublicState, memory: Memory, seat: int) -> int:
        return NOTHING_PRIVATE

    def for_thread(self) -> Self:
        """With buffers of its own, if it has any."""
        return self

    def for_python(self) -> Self:
        """The same, in whatever form plain Python reads fastest."""
        return self

    def is_exact(self) -> bool:
        """Whether the public history and the ranges tell all that there is to know of its play."""
        return True

    def adapts(self) -> bool:
        """Whether it learns from one round to the next in buffers of its own."""
        return False


def ask(
    policy: Policy, state: PublicState, memory: Memory, private: int, holding: int, mix: Mix
) -> tuple[dict[int, float], bool]:
    """`list_moves` for Python."""
    count, is_fallback = policy.list_moves(state, memory, private, holding, mix)
    return dict(zip(mix.moves[:count], mix.chances[:count], strict=True)), is_fallback


class RowPolicy(Policy, Protocol):
    """One that can play from a blueprint's rows, and so can say how they would see a decision."""

    @abstractmethod
    def summarise_at(
        self, state: PublicState, memory: Memory, holding: int, scratch: Scratch
    ) -> int:
        """Fill in the features and the abstract actions. Returns a bit for each that is legal."""

    def stake(self, state: PublicState) -> float:
        """Roughly how much the round matters, beside another."""
        return 1.0
