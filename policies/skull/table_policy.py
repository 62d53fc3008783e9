"""How a Skull table plays: from its blueprint, and once two players are left, from its subgames.

Its memory is its `RangeSummary`, and a seat's private number is the subgame that it has drawn.
"""

from typing import NamedTuple

import numpy as np

from bluffkit.abstractions.layers import Scratch
from bluffkit.abstractions.skull_fallback import fallback_action
from bluffkit.abstractions.skull_features import (
    CERTAIN,
    RangeSummary,
    doubt_level,
    likely_summary,
    summarise,
    summary_after,
)
from bluffkit.abstractions.subgame_keys import index_of_standing
from bluffkit.policies.blueprint_rows import NO_BLUEPRINT, Blueprints, as_views, row_moves
from bluffkit.policies.policy import Mix
from bluffkit.policies.skull.endings import first_subgame, list_subgames, most_subgames
from bluffkit.policies.skull.policy import SkullPolicy
from bluffkit.policies.skull.subgames import (
    Subgames,
    entry_subgame,
    subgame_actions,
)
from bluffkit.rules import skull, tally
from bluffkit.rules.skull import Position, Standing
from bluffkit.runtime.portable import Buffer, implements, portable


@implements(SkullPolicy)
class SkullTablePolicy(NamedTuple):
    subgames: Subgames
    full_hand: int  # discs
    blueprints: Blueprints = NO_BLUEPRINT
    blueprint: int = 0

    def first_memory(self, opening: Position) -> RangeSummary:
        return likely_summary(opening.standing, self.full_hand)

    def remember(self, memory: RangeSummary, before: Position, after: Position) -> RangeSummary:
        return summary_after(memory, before, after)

    def first_private(self, opening: Position, memory: RangeSummary, seat: int) -> int:
        own, opposing = _holding(memory, opening.standing, seat)
        return first_subgame(self.subgames, opening.standing, seat, own, opposing)

    def list_moves(
        self, state: Position, memory: RangeSummary, private: int, holding: int, mix: Mix
    ) -> tuple[int, bool]:
        if tally.occupied(state.standing.discs) < self.blueprints.fewest[self.blueprint]:
            return subgame_actions(self.subgames, private, state, holding, mix.moves, mix.chances)
        legal = skull.legal_actions(state, holding)
        is_free = legal & legal - 1 != 0  # a forced move needs no row
        if is_free:
            offered = self.summarise_at(state, memory, holding, mix.scratch)
            count = row_moves(self.blueprints, self.blueprint, offered, mix)
            if count:
                return count, False
        mix.moves[0], mix.chances[0] = fallback_action(state, holding), 1.0
        return 1, is_free

    def summarise_at(
        self, state: Position, memory: RangeSummary, holding: int, scratch: Scratch
    ) -> int:
        return summarise(state, memory, holding, self.blueprints.views, self.blueprint, scratch)

    def stake(self, state: Position) -> float:
        return (1 + tally.total(state.standing.scores)) / tally.occupied(state.standing.discs)

    def list_privates(
        self,
        end: Position,
        memory: RangeSummary,
        private: int,
        seat: int,
        laid: int,
        kept: int,
        mix: Mix,
    ) -> int:
        own, opposing = _holding(memory, skull.standing_after(end), seat)
        return list_subgames(self.subgames, end, private, seat, kept, own, opposing, mix)

    def memory_from(self, fields: Buffer) -> RangeSummary:
        return RangeSummary(fields[0], fields[1], fields[2])

    def describe_memory(self, memory: RangeSummary, seat: int, inputs: Buffer) -> None:
        inputs[doubt_level(memory, seat)] = 1
        inputs[5], inputs[6] = tally.count(memory.has_bid, seat), memory.surplus > 1
        inputs[7] = min(max(memory.surplus, -8), 8) / 4

    def most_privates(self) -> int:
        return most_subgames(self.subgames)

    def likely_memories(self, position: Position) -> list[tuple[RangeSummary, int]]:
        standing, seat = position.standing, position.seat
        holds = [tally.count(standing.discs, who) / self.full_hand for who in (seat, 1 - seat)]
        subgame = entry_subgame(self.subgames, index_of_standing(standing, seat), *holds)
        return [(self.first_memory(position), subgame)]

    def for_python(self) -> "SkullTablePolicy":
        subgames = Subgames._make(np.ascontiguousarray(array).data for array in self.subgames)
        return self._replace(subgames=subgames, blueprints=as_views(self.blueprints))


@portable
def _holding(summary: RangeSummary, standing: Standing, seat: int) -> tuple[float, float]:
    rival = tally.next_seat(standing.discs, seat)
    return 1 - tally.count(summary.doubt, seat) / CERTAIN, 1 - tally.count(
        summary.doubt, rival
    ) / CERTAIN
