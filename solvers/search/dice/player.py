"""The player `search` for Liar's Dice, once two are left.

It follows the table until the opponent leaves that, and then solves on safely. No opposing
hand may gain more than it could have got against the table at its last turn (Brown and Sandholm
2017).
"""

import functools
from typing import NamedTuple

import numpy as np

from bluffkit.abstractions.rounds import WINNING, Payoffs, to_opponent
from bluffkit.policies.dice.table import DiceTable
from bluffkit.policies.dice.trie import OFF_TREE
from bluffkit.rules import dice
from bluffkit.rules.dice import Position
from bluffkit.rules.dice.hands import hand_index
from bluffkit.rules.dice.match import DiceMatch
from bluffkit.solvers.search.answer import Chances, Vector
from bluffkit.solvers.search.dice.reading import guessed, priors, strategy_at
from bluffkit.solvers.search.dice.resolving import (
    Effort,
    Line,
    SafeResolver,
    at_seat_0,
    best_against,
)
from bluffkit.solvers.spot.endings import payoffs_of, worth_of_endings

_EFFORT = Effort(360, 4_000_000)
_MOST_EXCESS = 3e-4  # over the ways out, as a mean chance of winning the round
_REMEMBERED = 4096  # positions


class _Turn(NamedTuple):
    """A heads-up position, with the searcher at seat 0."""

    position: Position
    line: Line
    ranges: list[Vector]  # the searcher's is exact, and the other's a guess


class DiceSearch:
    def __init__(self, table: DiceTable) -> None:
        self._table = table
        self._turn = functools.lru_cache(_REMEMBERED)(self._find_turn)
        self._ways_out = functools.lru_cache(_REMEMBERED)(self._find_ways_out)

    def chances_in(self, match: DiceMatch) -> Chances:
        """By OpenSpiel's action. There are none unless the table's tries play here."""
        if not self._table.plays_heads_up(match.position):
            return {}
        bids = tuple(map(match.move_of_action, match.bids))
        moves = self.moves(match.opening, bids, match.position, match.hands[match.turn])
        return {match.action_of_move(move): chance for move, chance in moves.items()}

    def moves(
        self, opening: Position, bids: tuple[int, ...], position: Position, hand: int
    ) -> Chances:
        start = at_seat_0(position)._replace(bid=dice.NO_BID)
        turn = self._turn(dice.rewound(start, len(bids) % 2), bids)
        row = strategy_at(turn.line.policy, turn.position, turn.line.nodes)[hand_index(hand)]
        return {int(move): float(row[move]) for move in np.flatnonzero(row)}

    def _find_turn(self, opening: Position, bids: tuple[int, ...]) -> _Turn:
        if not bids:
            policy = self._table.heads_up_policy
            return _Turn(opening, Line(policy, policy.first_memory(opening)), priors(opening))
        before, line, ranges = self._turn(opening, bids[:-1])
        bid, ranges = bids[-1], list(ranges)
        if before.seat == 0:
            weights = ranges[0] * strategy_at(line.policy, before, line.nodes)[:, bid]
        else:
            weights = ranges[1] * guessed(before, ranges, bid)
        ranges[before.seat] = weights / max(weights.sum(), 1e-300)
        turn = _Turn(dice.after_bid(before, bid), line.after(before, bid), ranges)
        is_lost = turn.position.seat == 0 and turn.line.nodes.mover == OFF_TREE
        if not (is_lost and ranges[0].any() and dice.can_raise(before.ladder, bid)):
            return turn
        prior, ways_out = priors(opening)[1], self._ways_out(opening, bids[:-1])
        solver = SafeResolver(
            turn.position, self._payoffs(opening), ranges[0], ranges[1], prior, ways_out
        )
        solved = solver.solve(_EFFORT)
        return turn._replace(line=solved) if solver.excess <= _MOST_EXCESS else turn

    def _payoffs(self, opening: Position) -> Payoffs:
        if not dice.has_varied_losses(opening.ladder):
            return WINNING
        return payoffs_of(opening, worth_of_endings(self._table, opening)[:, 0], 0)

    def _find_ways_out(self, opening: Position, bids: tuple[int, ...]) -> Vector:
        position, line, ranges = self._turn(opening, bids)
        return best_against(line, position, 0, ranges[0], to_opponent(self._payoffs(opening)))
