"""What the tuner knows of Skull."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.players.cards.skull import describe, size_of
from bluffkit.players.skull.batches import Batch, Round
from bluffkit.players.skull.bot import CERTAIN
from bluffkit.rules import skull, tally
from bluffkit.rules.skull import Position
from bluffkit.runtime.jit import step
from bluffkit.runtime.portable import implements
from tuning.cards.rollouts import Judge

_KINDS = 4 * skull.MAX_DISCS  # of seat: by its discs, its point and its skull
_OWN, _RIVALS, _ONLY_RIVAL, _OWN_ALONE, _REST = range(0, 5 * _KINDS, _KINDS)


@implements(Judge)
class SkullJudge(NamedTuple):
    seats: int = skull.MAX_PLAYERS

    def describe_choice(self, seating: Batch, state: Round) -> tuple[int, int]:
        now = state.position
        describe(now, state.impressions, tally.count(state.secrets, now.seat), seating.mix)
        return now.phase, size_of(now)

    def is_left(self, state: Round, seat: int) -> bool:
        return tally.count(_standing(state.position).discs, seat) > 0

    def describe_standing(self, state: Round, own: int, row: NDArray[np.float32]) -> None:
        """It may use the secrets, since it only judges moves and makes none."""
        standing, seen = _standing(state.position), state.impressions
        rivals, points = tally.occupied(standing.discs) - 1, 0
        for seat in range(self.seats):
            discs, point = tally.count(standing.discs, seat), tally.count(standing.scores, seat)
            kind = (
                4 * (discs - 1) + 2 * point + (tally.count(state.secrets, seat) != skull.NO_SKULL)
            )
            if seat == own:
                row[_OWN + kind], row[_OWN_ALONE + kind] = 1.0, rivals == 1
            elif discs:
                row[_RIVALS + kind] += 1 / math.sqrt(rivals)
                row[_ONLY_RIVAL + kind], points = rivals == 1, points + point
        point, leads = tally.count(standing.scores, own), standing.starter == own
        row[_REST + rivals - 1], row[_REST + 5 + point] = 1.0, points > 0
        row[_REST + 7 + point], row[_REST + 9] = leads, point * math.log(rivals)
        has_skull = tally.count(state.secrets, own) != skull.NO_SKULL
        row[_REST + 10 + has_skull] = tally.count(seen.doubt, own) / CERTAIN
        skulls, flowers = tally.count(seen.skulls, own), tally.count(seen.flowers, own)
        row[_REST + 12] = min(skulls, 3) - min(flowers, 3)
        row[_REST + 13] = tally.next_seat(standing.discs, standing.starter) == own
        row[_REST + 14] = tally.count(standing.discs, own) * math.log(rivals)
        row[_REST + 15] = tally.count(standing.scores, standing.starter) * (not leads)


@step
def _standing(position: Position) -> skull.Standing:
    has_ended = position.phase >= skull.SUCCEEDED
    return skull.standing_after(position) if has_ended else position.standing
