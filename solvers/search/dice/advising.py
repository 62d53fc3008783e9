"""The mix and the value of every move, at any position of Liar's Dice with two players left."""

from collections.abc import Callable, Sequence

import numpy as np

from bluffkit.abstractions.rounds import MARGIN, Payoffs, payoffs_at
from bluffkit.policies.dice.table import DiceTable
from bluffkit.rules import dice, tally
from bluffkit.rules.dice import Position
from bluffkit.solvers.search.answer import Answer, Chances, Vector, row_of, sifted
from bluffkit.solvers.search.dice.reading import (
    Reading,
    hands_at,
    read_round,
    strategy_at,
)
from bluffkit.solvers.search.dice.resolving import Effort, Line, Resolver, at_seat_0, best_against
from bluffkit.solvers.spot.endings import payoffs_of, worth_of_endings

_EFFORT = Effort(900, 18_000_000)
_MOSTLY = 0.8  # of each range must come from the table, for its row to be trusted
_ANY_HAND = 0.05  # is added to the mover's range, so that every hand is solved
# A move is clearly worse if it trails the best by this share of what the round is worth.
_CLEARLY, _CLEARLY_SOLVED = 0.05, 0.02


class HeadsUpSpot:
    """From the table on its own lines, and otherwise from a bid tree that is solved from here.

    Neither depends on the asker's hand. `of_people` gives [seat, hand] the ranges of people, for a
    seat that has left the table's lines.
    """

    def __init__(
        self,
        table: DiceTable,
        opening: Position,
        bids: Sequence[int],
        of_people: Callable[[], Vector],
    ) -> None:
        policy = table.heads_up_policy
        position, nodes, ranges, by_table = self._reading = read_round(policy, opening, bids)
        worth = worth_of_endings(table, position)[:, position.seat]
        self._line, self._payoffs = Line(policy, nodes), payoffs_of(position, worth, position.seat)
        if dice.has_varied_losses(position.ladder):  # the payoffs are then chances of the match
            self._lost, self._won, unit = 0.0, 1.0, stake(position, worth)
        else:
            self._lost, self._won = payoffs_at(position, worth.__getitem__, position.seat)[
                1, 0, [-1, 0]
            ]
            unit = 1.0
        is_on_lines = policy.is_on_tree(nodes) and min(own.sum() for own in by_table) > _MOSTLY
        if not is_on_lines:
            for seat, own in enumerate(of_people() if bids else ()):
                ranges[seat] = (
                    by_table[seat] + (1 - by_table[seat].sum()) * own[: len(ranges[seat])]
                )
            self._line = _resolved(self._line, self._reading, self._payoffs)
        self._has_row = is_on_lines & (by_table[position.seat] > 0)
        self._strategy = strategy_at(self._line.policy, position, self._line.nodes)
        # A hand that would not have come this way has no row, and makes its best reply.
        self._strategy[~self._has_row] *= not is_on_lines and dice.can_raise(
            position.ladder, position.bid
        )
        self._margin = unit * (_CLEARLY if is_on_lines else _CLEARLY_SOLVED)

    def answer(self, index: int) -> Answer:
        chances = {move: float(each[0]) for move, each in self._chances(index).items()}
        mix = self._mix(index, chances)
        values = {
            move: self._lost + chance * (self._won - self._lost) for move, chance in chances.items()
        }
        is_tables = bool(self._has_row[index]) and mix == self._row(index)
        return Answer(mix, is_tables, values, self._reading.ranges, self._mixes)

    def _mixes(self) -> dict[int, Chances]:
        chances = self._chances(None)
        return {
            index: self._mix(index, {move: float(each[index]) for move, each in chances.items()})
            for index in range(len(self._strategy))
        }

    def _row(self, index: int) -> Chances:
        row = self._strategy[index]
        if self._has_row[index]:
            return {move: float(row[move]) for move in np.flatnonzero(row).tolist()}
        return row_of(self._strategy, index)

    def _mix(self, index: int, chances: Chances) -> Chances:
        """Less the moves that are clearly worse, and those that the hand shows to be wrong."""
        position = self._reading.position
        hand = int(hands_at(position, position.seat).tallies[index])
        allowed = dice.sensible_moves(position, hand, list(chances))
        # Rounded, so that a tie falls the same way for one hand as for all at once
        return sifted(
            self._row(index), {move: round(chances[move], 9) for move in allowed}, self._margin
        )

    def _chances(self, index: int | None) -> dict[int, Vector]:
        """Each move's payoff with the best play from there on, for one hand or for all."""
        position, opposing, chances = (
            at_seat_0(self._reading.position),
            _opposing(self._reading),
            {},
        )
        ladder, bid = position.ladder, position.bid
        for move in legal_moves(position):
            if dice.is_bid(ladder, move):
                after = self._line.after(position, move), dice.after_bid(position, move)
                chances[move] = np.minimum(
                    best_against(*after, 1, opposing, self._payoffs, index), 1.0
                )
            else:
                own, other = (
                    hands_at(position, s).matches[dice.face_of(ladder, bid)] for s in (0, 1)
                )
                own = own if index is None else own[index : index + 1]
                excess = MARGIN + np.add.outer(own, other) - dice.quantity_of(ladder, bid)
                chances[move] = self._payoffs[1, move - dice.challenge(ladder), excess] @ opposing
        return chances


def legal_moves(position: Position) -> list[int]:
    moves = [0] * dice.MAX_MOVES
    return moves[: dice.list_legal(position.ladder, position.bid, moves)]


def stake(position: Position, worth: Vector) -> float:
    """What the mover's own die costs it, beside another's."""
    others = [seat for seat in range(tally.SLOTS) if tally.count(position.dice, seat)]
    others.remove(position.seat)
    return abs(float(worth[others].mean() - worth[position.seat]))


def _opposing(reading: Reading) -> Vector:
    return reading.ranges[tally.next_seat(reading.position.dice, reading.position.seat)]


def _resolved(line: Line, reading: Reading, payoffs: Payoffs) -> Line:
    position = reading.position
    if not dice.can_raise(position.ladder, position.bid):
        return line
    own = reading.ranges[position.seat] + _ANY_HAND * hands_at(position, position.seat).chances
    return Resolver(at_seat_0(position), payoffs, own / own.sum(), _opposing(reading)).solve(
        _EFFORT
    )
