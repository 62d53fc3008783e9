"""The players in a compiled match that keep beliefs of their own: trees, and `search`.

They form a chain, with a link for each distinct one. A kernel is compiled for the chain's types,
so a match pays nothing for a kind of player that is not in it.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from bluffkit.players.playing import copy_between
from bluffkit.policies.policy import NOTHING_PRIVATE, Mix
from bluffkit.policies.skull.policy import MEMORY_FIELDS
from bluffkit.rules.skull import Position
from bluffkit.runtime.portable import implements


class Guests(Protocol):
    """As a `Policy`, for whichever guest is this player. These defaults end the chain."""

    def take_seat(self, opening: Position, player: int, seat: int) -> int:
        """Returns the seat's private number."""
        return NOTHING_PRIVATE

    def watch(self, before: Position, after: Position) -> None:
        return

    def moves_of(
        self, player: int, state: Position, private: int, secret: int, mix: Mix
    ) -> tuple[int, bool]:
        return 0, False

    def privates_of(
        self, player: int, end: Position, private: int, seat: int, laid: int, kept: int, mix: Mix
    ) -> int:
        return 0

    def copy_memories(self, is_restoring: bool) -> None:
        return


@implements(Guests)
class NoGuest(NamedTuple):
    players: int = 0


@implements(Guests)
class Guest(NamedTuple):
    players: int  # a bit for each that it plays as
    policy: Any
    memory: NDArray[np.int64]
    spare: NDArray[np.int64]
    others: Any

    def take_seat(self, opening: Position, player: int, seat: int) -> int:
        if not self.players >> player & 1:
            return int(self.others.take_seat(opening, player, seat))
        memory = self.policy.first_memory(opening)
        for field in range(len(memory)):
            self.memory[field] = memory[field]
        return int(self.policy.first_private(opening, memory, seat))

    def watch(self, before: Position, after: Position) -> None:
        memory = self.policy.remember(self.policy.memory_from(self.memory), before, after)
        for field in range(len(memory)):
            self.memory[field] = memory[field]
        self.others.watch(before, after)

    def moves_of(
        self, player: int, state: Position, private: int, secret: int, mix: Mix
    ) -> tuple[int, bool]:
        if not self.players >> player & 1:
            count, is_fallback = self.others.moves_of(player, state, private, secret, mix)
        else:
            memory = self.policy.memory_from(self.memory)
            count, is_fallback = self.policy.list_moves(state, memory, private, secret, mix)
        return count, is_fallback

    def privates_of(
        self, player: int, end: Position, private: int, seat: int, laid: int, kept: int, mix: Mix
    ) -> int:
        if not self.players >> player & 1:
            return int(self.others.privates_of(player, end, private, seat, laid, kept, mix))
        memory = self.policy.memory_from(self.memory)
        return int(self.policy.list_privates(end, memory, private, seat, laid, kept, mix))

    def copy_memories(self, is_restoring: bool) -> None:
        copy_between(self.memory, self.spare, is_restoring)
        self.others.copy_memories(is_restoring)


def chain_of(policies: Sequence[Any]) -> Any:
    """For one thread, from each player's policy, or None for a player that is no guest."""
    chain: Any = NoGuest()
    distinct = {id(policy): policy for policy in policies if policy is not None}
    for guest in sorted(distinct.values(), key=lambda policy: type(policy).__name__):
        players = sum(1 << player for player, policy in enumerate(policies) if policy is guest)
        memory, spare = np.zeros((2, MEMORY_FIELDS), np.int64)
        chain = Guest(players, guest.for_thread(), memory, spare, chain)
    return chain
