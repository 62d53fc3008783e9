"""Bounds on a dice strategy's exploitability, by backward induction over the standings.

The frozen players remember nothing from one round to the next, so the best response to them in a
round needs only what each ending is worth.
"""

import itertools
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from bluffkit.policies.dice.policy import DicePolicy
from bluffkit.policies.table import Bounds
from bluffkit.rules import dice, tally
from bluffkit.rules.dice import Position, showdowns
from bluffkit.rules.dice.hands import all_hands
from bluffkit.rules.dice.parameters import DiceRules
from bluffkit.runtime.progress import Progress
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.best_response.dice.rivals import new_rivals
from bluffkit.solvers.best_response.dice.standings import UNDECIDED, result_after
from bluffkit.solvers.best_response.dice.walk import new_walk, walk_round
from bluffkit.solvers.engine import Stop

_USUAL_WORK, _LEAST_EFFORT = 600_000_000, 0.2
_MOST_WORK = 20_000_000  # for one walk, which Ctrl-C has to wait for
_FIRST_LEAST, _FINER = 0.1, 3.0


class _Chances(NamedTuple):
    """The attacker's, of winning the match."""

    lower: float
    upper: float


def bound_dice(
    rules: DiceRules,
    policy: DicePolicy,
    effort: float,
    workers: Workers,
    progress: Progress,
    stop: Stop,
) -> Bounds | None:
    """For a policy that `is_exact`, in a game with no calza. None if it is stopped."""
    starts = [_seen_from(rules.start, seat) for seat in range(rules.players)]
    by_stock: dict[int, dict[Position, None]] = defaultdict(dict)
    by_stock[most := tally.total(dice.stock_of(rules.start))] = dict.fromkeys(starts)
    for stock in range(most, 0, -1):
        for after in (
            after for each in by_stock[stock] for after in _following(rules, each).values()
        ):
            by_stock[tally.total(dice.stock_of(after))][after] = None
    levels, known = (
        [list(by_stock[stock]) for stock in range(most, 0, -1)],
        dict[Position, _Chances](),
    )
    total = sum(map(len, levels))
    budget = min(int(_USUAL_WORK * max(effort, _LEAST_EFFORT)) // (2 * total), _MOST_WORK)

    def bound(opening: Position) -> _Chances:
        progress("Taking best responses", f"{len(known)} of {total} standings", len(known) / total)
        after = {ending: known[each] for ending, each in _following(rules, opening).items()}
        return _bound_round(rules, policy, opening, after, budget, stop)

    for level in reversed(levels):
        known |= zip(level, workers.map(bound, level), strict=True)
    if stop():
        return None
    means = np.mean([known[start] for start in starts], axis=0)
    return Bounds.between(*(max(rules.payoff_at(chance), 0.0) for chance in means))


def _seen_from(opening: Position, seat: int) -> Position:
    """With this seat first, and no empty ones."""
    seats = [(seat + distance) % tally.SLOTS for distance in range(tally.SLOTS)]
    seats = [each for each in seats if tally.count(opening.dice, each)]
    held, due, lives = (
        tally.pack(tally.count(counts, each) for each in seats)
        for counts in (opening.dice, opening.ledger.palificos, opening.ledger.lives)
    )
    ladder, ledger = opening.ladder, opening.ledger._replace(palificos=due, lives=lives)
    return dice.opening_with(ladder, ledger, held, seats.index(opening.seat), ladder.is_palifico)


def _results(rules: DiceRules, opening: Position) -> dict[int, float]:
    endings = (
        ending for ending in range(showdowns.ENDINGS) if showdowns.can_end_so(opening, ending)
    )
    return {ending: result_after(opening, ending, 0, rules.single_round) for ending in endings}


def _following(rules: DiceRules, opening: Position) -> dict[int, Position]:
    return {
        ending: _seen_from(showdowns.after_round(opening, ending), 0)
        for ending, result in _results(rules, opening).items()
        if result == UNDECIDED
    }


def _bound_round(
    rules: DiceRules,
    policy: DicePolicy,
    opening: Position,
    after: dict[int, _Chances],
    budget: int,
    stop: Stop,
) -> _Chances:
    """Walk ever rarer lines, until none is cut short or the budget is spent."""
    hands = all_hands(opening.ladder, tally.count(opening.dice, 0))
    walk, found = new_walk(new_rivals(rules, policy), hands.tallies), []
    for side, tighter in enumerate((np.maximum, np.minimum)):
        for ending, result in _results(rules, opening).items():
            walk.rivals.worth[ending] = after[ending][side] if ending in after else result
        values, walk.rivals.work[0] = np.full(len(hands.tallies), float(side)), 0
        for step in itertools.count():
            left = budget - int(walk.rivals.work[0])
            is_cut = walk_round(walk, opening, 0, bool(side), _FIRST_LEAST / _FINER**step, left)
            values = tighter(values, walk.values[0])
            if not is_cut or walk.rivals.work[0] > budget or stop():
                break
        found.append(float(hands.chances @ values))
    return _Chances(*found)
