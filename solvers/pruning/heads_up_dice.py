"""Prune the tries of a dice match, each by how much its round moves the match."""

from collections.abc import Callable, Mapping
from typing import Any

from bluffkit.abstractions.rounds import OPENER, RESPONDER, Seat, chances_in_match, first_seat
from bluffkit.policies.dice.table import DiceTable
from bluffkit.policies.dice.trie import BidTrie
from bluffkit.rules.parameters import DiceRules
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.pruning.trie_walk import appraised
from bluffkit.solvers.pruning.tries import pruned_trie

_LEAST_IMPORTANCE = 0.005  # for a front-end that starts in a round which the match never reaches
_AS_AN_ENDING = 0.5  # how much this part counts for at a larger table
_NUDGE = 1e-3


def trie_pruner(table: DiceTable, workers: Workers) -> tuple[Callable[[float], Any], float]:
    rules, tries = table.rules, table.tries
    seats = sorted(tries, key=lambda seat: -len(tries[seat].entry_hand))

    def conceded(seat: Seat) -> float:
        walk = appraised(rules, seat, tries[seat])
        return float(walk.chance[0] @ walk.opposing.chances)

    importance = _importance(rules, dict(zip(seats, workers.map(conceded, seats), strict=True)))

    def prune(price: float) -> dict[Seat, BidTrie]:
        def prune_seat(seat: Seat) -> BidTrie:
            # To keep every appraisal instead would take a kilobyte a node.
            walk = appraised(rules, seat, tries[seat])
            return pruned_trie(walk, price / max(importance[seat], _LEAST_IMPORTANCE))

        pruned = dict(zip(seats, workers.map(prune_seat, seats), strict=True))
        return {seat: pruned[seat] for seat in tries}

    return prune, _AS_AN_ENDING


def _importance(rules: DiceRules, conceded: Mapping[Seat, float]) -> dict[Seat, float]:
    """The slope of a best response's chance in the match, by its chance against each trie."""
    starts = list(conceded)  # a larger table can come down to two in any round
    if rules.players == 2:
        starts = [first_seat(rules, role) for role in (OPENER, RESPONDER)]

    def in_match(nudged: Seat | None) -> float:
        def blend(seat: Seat, won: float, lost: float) -> float:
            facing = seat[0], 1 - seat[1]
            return lost + (conceded[facing] + _NUDGE * (facing == nudged)) * (won - lost)

        chances = chances_in_match(rules, blend)
        return sum(chances[seat] for seat in starts) / len(starts)

    return {seat: abs(in_match(seat) - in_match(None)) / _NUDGE for seat in conceded}
