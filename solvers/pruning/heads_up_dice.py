"""Prune the tries of a dice match, each by how much its round moves the match."""

from collections.abc import Callable
from typing import Any

from bluffkit.abstractions.rounds import (
    ROLES,
    WINNING,
    Payoffs,
    Seat,
    Stakes,
    chances_in_match,
    first_place,
    importance_of,
)
from bluffkit.policies.dice.packing import PACKED_STEPS, is_too_long
from bluffkit.policies.dice.table import DiceTable
from bluffkit.policies.dice.trie import BidTrie
from bluffkit.policies.rows import FULL_WEIGHT
from bluffkit.rules import dice
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.pruning.trie_walk import appraised
from bluffkit.solvers.pruning.tries import pruned_trie

_LEAST_IMPORTANCE = 0.005  # for a front-end that starts in a round which the match never reaches
_AS_AN_ENDING = 0.5  # how much this part counts for at a larger table


def trie_pruner(table: DiceTable, workers: Workers) -> tuple[Callable[[float], Any], float]:
    rules, tries = table.rules, table.tries
    seats = sorted(tries, key=lambda seat: -len(tries[seat].entry_hand))

    payoffs, conceded = dict[Seat, Payoffs](), dict[Seat, float]()  # by the seat that faces a trie

    def blend(seat: Seat, stakes: Stakes) -> float:
        if seat not in conceded:
            payoffs[seat] = (
                stakes.payoffs if dice.has_varied_losses(rules.start.ladder) else WINNING
            )
            walk = appraised(rules, _facing(seat), tries[_facing(seat)], payoffs[seat])
            conceded[seat] = float(walk.chance[0] @ walk.opposing.chances)
        return stakes.in_match(conceded[seat])

    chances = chances_in_match(rules, blend, workers.map) if tries else {}
    starts = list(chances)  # a larger table can come down to two in any round
    if rules.players == 2:
        starts = [first_place(rules, role) for role in ROLES]
    importance = importance_of(rules, chances, conceded.__getitem__, starts) if tries else {}

    def prune(price: float, finest: int = PACKED_STEPS) -> dict[Seat, BidTrie]:
        def prune_seat(seat: Seat) -> BidTrie:
            # To keep every appraisal instead would take a kilobyte a node.
            walk = appraised(rules, seat, tries[seat], payoffs[_facing(seat)])
            weight = max(importance[_facing(seat)], _LEAST_IMPORTANCE)
            return pruned_trie(walk, price / weight, finest)

        pruned = dict(zip(seats, workers.map(prune_seat, seats), strict=True))
        if finest == PACKED_STEPS and is_too_long(pruned):  # then a finer rounding costs little
            return prune(price, FULL_WEIGHT)
        return {seat: pruned[seat] for seat in tries}

    return prune, _AS_AN_ENDING


def _facing(seat: Seat) -> Seat:
    return seat[0], 1 - seat[1]
