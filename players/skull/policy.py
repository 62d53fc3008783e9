"""The Skull bot, and `uniform`, as a `Policy`. A seat's private number is its habit."""

from typing import NamedTuple

from bluffkit.players.skull.bot import (
    CERTAIN,
    NO_HABIT,
    BotState,
    Impressions,
    fill_chances,
    impressions_after,
    impressions_in,
    likely_impressions,
)
from bluffkit.players.skull.traits import Traits
from bluffkit.policies.policy import Mix
from bluffkit.policies.rows import normalised
from bluffkit.policies.skull.policy import SkullPolicy
from bluffkit.rules import skull, tally
from bluffkit.rules.skull import Position
from bluffkit.runtime.portable import Buffer, implements

FRESH = Impressions(0, 0, 0, 0)


@implements(SkullPolicy)
class SkullBotPolicy(NamedTuple):
    traits: Traits
    full_hand: int  # discs
    is_uniform: bool = False

    def first_memory(self, opening: Position) -> Impressions:
        return FRESH

    def remember(self, memory: Impressions, before: Position, after: Position) -> Impressions:
        return impressions_after(memory, before, after)

    def list_moves(
        self, state: Position, memory: Impressions, private: int, holding: int, mix: Mix
    ) -> tuple[int, bool]:
        legal, chances, count = skull.legal_actions(state, holding), mix.chances, 0
        possible = range(skull.BID + tally.total(state.stacks) + 1)
        for action in possible:
            chances[action] = float(self.is_uniform and legal >> action & 1)
        if not self.is_uniform:
            fill_chances(BotState(self.traits, memory, private), state, holding, chances)
        for action in possible:
            if chances[action] > 0:
                mix.moves[count], chances[count] = action, chances[action]
                count += 1
        return normalised(chances, count), False

    def list_privates(
        self,
        end: Position,
        memory: Impressions,
        private: int,
        seat: int,
        laid: int,
        kept: int,
        mix: Mix,
    ) -> int:
        first_disc = skull.LAY_SKULL if laid == 1 else skull.LAY_FLOWER
        mix.moves[0], mix.chances[0] = first_disc if self.traits.repeat > 0 else NO_HABIT, 1.0
        return 1

    def memory_from(self, fields: Buffer) -> Impressions:
        return impressions_in(fields)

    def describe_memory(self, memory: Impressions, seat: int, inputs: Buffer) -> None:
        flowers, skulls = tally.count(memory.flowers, seat), tally.count(memory.skulls, seat)
        inputs[0], inputs[1] = (
            tally.count(memory.doubt, seat) / CERTAIN,
            tally.count(memory.bid, seat),
        )
        inputs[2], inputs[3] = flowers / (2 + flowers + skulls), skulls / (2 + flowers + skulls)

    def most_privates(self) -> int:
        return 2

    def likely_memories(self, position: Position) -> list[tuple[Impressions, int]]:
        memories = [FRESH] if self.is_uniform else likely_impressions(position, self.full_hand)
        return [(memory, NO_HABIT) for memory in memories]
