"""A Skull policy whose memory is every seat's range, and that hands over to heads-up subgames."""

from typing import Protocol

from bluffkit.policies.policy import Mix
from bluffkit.policies.skull.beliefs import (
    Beliefs,
    Workspace,
    beliefs_in,
    describe_beliefs,
    first_beliefs,
    holding_of_pair,
)
from bluffkit.policies.skull.endings import first_subgame, list_subgames, most_subgames
from bluffkit.policies.skull.policy import SkullPolicy
from bluffkit.policies.skull.subgames import Subgames
from bluffkit.rules import skull
from bluffkit.rules.skull import Position
from bluffkit.rules.skull.public import PublicSkull
from bluffkit.runtime.portable import Buffer


class BeliefPolicy(SkullPolicy, Protocol):
    game: PublicSkull
    subgames: Subgames
    space: Workspace

    def first_memory(self, opening: Position) -> Beliefs:
        return first_beliefs(self.game, opening, self.space)

    def first_private(self, opening: Position, memory: Beliefs, seat: int) -> int:
        own, opposing = holding_of_pair(memory, opening.standing, seat)
        return first_subgame(self.subgames, opening.standing, seat, own, opposing)

    def list_privates(
        self,
        end: Position,
        memory: Beliefs,
        private: int,
        seat: int,
        laid: int,
        kept: int,
        mix: Mix,
    ) -> int:
        own, opposing = holding_of_pair(memory, skull.standing_after(end), seat)
        return list_subgames(self.subgames, end, private, seat, kept, own, opposing, mix)

    def most_privates(self) -> int:
        return most_subgames(self.subgames)

    def memory_from(self, fields: Buffer) -> Beliefs:
        return beliefs_in(fields)

    def describe_memory(self, memory: Beliefs, seat: int, inputs: Buffer) -> None:
        describe_beliefs(memory, seat, inputs)

    def likely_memories(self, position: Position) -> list[tuple[Beliefs, int]]:
        memory = self.first_memory(position)
        return [(memory, self.first_private(position, memory, position.seat))]
