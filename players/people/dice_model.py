"""A few people for each seat of Liar's Dice, as the spot solver asks them: all hands at once."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.players.cards.dice import Said, said_after
from bluffkit.players.people.dice import CALLING, OPENING, DicePeople
from bluffkit.policies.dice.network_nodes import columns_of
from bluffkit.policies.policy import Mix, new_mix
from bluffkit.rules import dice, tally
from bluffkit.rules.dice import Position
from bluffkit.rules.dice.hands import MAX_HANDS
from bluffkit.rules.public import PublicGame
from bluffkit.runtime.aligned import LaneRows, padded, zero_rows
from bluffkit.runtime.lanes import load, spread, store
from bluffkit.runtime.portable import Buffer, implements
from bluffkit.solvers.spot.models import Model


@implements(Model)
class DiceCrowd(NamedTuple):
    traits: NDArray[np.float64]  # [seat, facet, draw, trait]
    people: DicePeople  # for its buffers
    factors: LaneRows  # [draw, hand]
    means: LaneRows  # [facet, hand]
    mix: Mix

    def remember(self, memory: Said, before: Position, after: Position) -> Said:
        return said_after(memory, before, after.bid)

    def add_chances(
        self,
        game: PublicGame,
        state: Position,
        memory: Said,
        weights: Buffer,
        actions: Buffer,
        rows: Buffer,
    ) -> None:
        knows_raising = False  # the chance of any raise is the same factor in each
        for action in actions:
            facets = self.people.facets_of(state, action)
            is_bid = dice.is_bid(state.ladder, action)
            for facet in range(facets.start + (knows_raising and is_bid), facets.stop):
                drawn = DicePeople(
                    self.traits[state.seat, facet], self.people.faces, self.people.by_count
                )
                drawn.fill_factors(facet, state, memory, action, self.mix, self.factors)
                for column in columns_of(state, state.seat):
                    sums = spread(0)
                    for draw in range(len(self.factors)):
                        sums += load(self.factors, draw, column)
                    store(self.means, facet, column, sums / len(self.factors))
            knows_raising = is_bid and facets.start == CALLING
            for column in columns_of(state, state.seat):
                chance = spread(1)
                for facet in facets:
                    chance *= load(self.means, facet, column)
                store(rows, action, column, chance)


def new_model(people: DicePeople, privates: NDArray[np.int64]) -> Any:
    rows: Any = tally.count(privates[:, None], np.arange(OPENING + 1)[:, None])  # type: ignore[arg-type]
    factors, means = (
        zero_rows(count, padded(MAX_HANDS)) for count in (rows.shape[-1], OPENING + 1)
    )
    return DiceCrowd(
        people.traits[rows], people.for_thread(), factors, means, new_mix(compiled=True)
    )
