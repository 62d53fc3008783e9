"""A level for Liar's Dice. Its heuristic goes by its own dice, and ignores what the bids tell."""

import math
from typing import NamedTuple

from bluffkit.players.levels.blending import ASIDE, add_move, blended, set_aside
from bluffkit.policies.dice.policy import DicePolicy
from bluffkit.policies.dice.table_policy import DiceTablePolicy, TableMemory
from bluffkit.policies.policy import Mix
from bluffkit.rules import dice, tally
from bluffkit.rules.dice import Ladder, Position
from bluffkit.runtime.portable import implements, portable, shared

_LOGISTIC = 1.7  # with this slope, the logistic curve is within 0.01 of the normal one


class Heuristic(NamedTuple):
    temperature: float  # a move that looks safer by this much is e times as tempting
    optimism: float  # how much too likely every bid looks, in standard deviations of the count


@implements(DicePolicy)
class DiceLevel(NamedTuple):
    table: DiceTablePolicy
    share: float  # of the heuristic in each move
    heuristic: Heuristic

    def first_memory(self, opening: Position) -> TableMemory:
        return self.table.first_memory(opening)

    def remember(self, memory: TableMemory, before: Position, after: Position) -> TableMemory:
        return self.table.remember(memory, before, after)

    def list_moves(
        self, state: Position, memory: TableMemory, private: int, holding: int, mix: Mix
    ) -> tuple[int, bool]:
        count, is_fallback = self.table.list_moves(state, memory, private, holding, mix)
        known = 0 if is_fallback else count
        return with_heuristic(state, holding, self.share, self.heuristic, known, mix), False

    def memory_key(self, memory: TableMemory, seat: int) -> tuple[int, int, int]:
        return self.table.memory_key(memory, seat)

    def for_thread(self) -> "DiceLevel":
        return self._replace(table=self.table.for_thread())

    def for_python(self) -> "DiceLevel":
        return self._replace(table=self.table.for_python())


@shared
def with_heuristic(
    position: Position, hand: int, share: float, heuristic: Heuristic, known: int, mix: Mix
) -> int:
    """Blend it into the table's `known` moves, less any blunder. Returns how many there are."""
    ladder, bid, count = position.ladder, position.bid, 0
    set_aside(mix, known)
    for index in range(ASIDE, ASIDE + known):
        mix.chances[index] *= not dice.is_blunder(position, hand, mix.moves[index])
    lowest = dice.challenge(ladder)
    for face in range(1, ladder.sides + 1):
        least = dice.least_quantity(ladder, bid, face)
        if least <= ladder.dice:
            lowest = min(lowest, dice.bid_of(ladder, least, face))
        first = max(least, dice.usual_count(ladder, ladder.dice, face) - 1)
        for quantity in range(first, min(first + 1, ladder.dice) + 1):
            move = dice.bid_of(ladder, quantity, face)
            if not dice.is_blunder(position, hand, move):
                odds = _odds(ladder, hand, move, heuristic.optimism)
                count = add_move(mix, count, move, math.exp(odds / heuristic.temperature))
    if bid != dice.NO_BID and not dice.is_blunder(position, hand, dice.challenge(ladder)):
        doubt = math.exp((1 - _odds(ladder, hand, bid, heuristic.optimism)) / heuristic.temperature)
        count = add_move(mix, count, dice.challenge(ladder), doubt)
    if count == 0:  # its dice prove the bid and refute every raise, so it can only bluff
        count = add_move(mix, count, lowest, 1.0)
    return blended(mix, count, known, share)


@portable
def _odds(ladder: Ladder, hand: int, bid: int, optimism: float) -> float:
    """Roughly, that the bid is true."""
    face, unseen = dice.face_of(ladder, bid), ladder.dice - tally.total(hand)
    need = dice.quantity_of(ladder, bid) - dice.matches(ladder, hand, face)
    hit = dice.faces_that_count(ladder, face) / ladder.sides
    spread = math.sqrt(max(unseen * hit * (1 - hit), 0.1))
    return 1 / (1 + math.exp(_LOGISTIC * ((need - 0.5 - unseen * hit) / spread - optimism)))
