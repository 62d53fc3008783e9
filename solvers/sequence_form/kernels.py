"""CFR and best responses in sequence form: a sparse product and two linear sweeps.

Vectors hold all players' sequences, one player after another. A strategy gives each action's
chance at its infoset, and a plan the product of those chances along a sequence.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.runtime.jit import kernel, routine, step
from bluffkit.solvers.regret import Discount, Rule, discount_at, updated
from bluffkit.solvers.sequence_form.compile import Payoffs, Treeplex

Vector = NDArray[np.float64]
FREE = -1.0
_TINY = 1e-200  # anything smaller counts as zero, for denormal numbers are slow


class Seat(NamedTuple):
    treeplex: Treeplex
    payoffs: Payoffs
    start: int  # of its sequences
    end: int
    following_start: int  # of the next player's
    # A counter-strategy also meets a fixed opponent. Its values are `fixed + heed * payoffs`.
    fixed: Vector  # [own sequence], or empty
    heed: float
    locked: Vector  # [own sequence] its chance if that is fixed, and otherwise FREE; or empty


class Solution(NamedTuple):
    regret: Vector
    strategy: Vector
    plan: Vector
    average: Vector  # a weighted sum of plans
    values: Vector  # scratch


@kernel
def iterate(seats: tuple[Seat, ...], solution: Solution, rule: Rule, first: int, last: int) -> None:
    """The players update in turn, each against the others' latest strategies."""
    for iteration in range(first, last + 1):
        discount, weight = discount_at(rule, iteration), float(iteration) ** rule.average_exponent
        for seat in seats:
            own = slice(seat.start, seat.end)
            values, strategy = solution.values[own], solution.strategy[own]
            fill_values(seat, solution.plan, values)
            _update(seat, solution.regret[own], strategy, values, discount, rule.predictive)
            _add_scaled(solution.plan[own], weight, solution.average[own])
            fill_plan(seat.treeplex, strategy, solution.plan[own])


@kernel
def evaluate(seat: Seat, plans: Vector, values: Vector) -> tuple[float, float]:
    """The seat's payoff under the plans, and with a best response to the others'."""
    values = values[seat.start : seat.end]
    fill_values(seat, plans, values)
    plan, payoff = plans[seat.start : seat.end], 0.0
    for sequence in range(len(values)):
        payoff += plan[sequence] * values[sequence]
    parent, first = seat.treeplex
    for infoset in range(len(parent) - 1, -1, -1):
        is_locked = _is_locked(seat, infoset)
        best = 0.0 if is_locked else -np.inf
        for sequence in _actions(first, infoset):
            if is_locked:
                best += seat.locked[sequence] * values[sequence]
            else:
                best = max(best, values[sequence])
        values[parent[infoset]] += best
    return payoff, values[0]


@kernel
def fill_plan(treeplex: Treeplex, strategy: Vector, plan: Vector) -> None:
    plan[0] = 1.0
    for infoset in range(len(treeplex.parent)):
        reach = plan[treeplex.parent[infoset]]
        for sequence in _actions(treeplex.first, infoset):
            plan[sequence] = reach * strategy[sequence]


@kernel
def normalise(treeplex: Treeplex, weights: Vector, strategy: Vector) -> None:
    """In proportion to the weights at each infoset, and evenly where they are all zero."""
    for infoset in range(len(treeplex.parent)):
        total = 0.0
        for sequence in _actions(treeplex.first, infoset):
            strategy[sequence] = weights[sequence]
            total += weights[sequence]
        _share_out(_actions(treeplex.first, infoset), strategy, total)


@kernel
def fill_values(seat: Seat, plans: Vector, values: Vector) -> None:
    """What each own sequence earns from the terminals at which it is the player's last."""
    start, own, others, amount = seat.payoffs
    for sequence in range(len(values)):
        values[sequence] = 0.0
    for sequence in range(len(seat.fixed)):
        values[sequence] = seat.fixed[sequence]
    following = plans[seat.following_start :]
    for sequence in range(len(start) - 1):
        reach = seat.heed * following[sequence]
        if reach == 0:  # most are, once regret matching has dropped the bad actions
            continue
        if others.shape[1] == 0:
            for entry in range(start[sequence], start[sequence + 1]):
                values[own[entry]] += reach * amount[entry]
            continue
        for entry in range(start[sequence], start[sequence + 1]):
            value = reach * amount[entry]
            for other in range(others.shape[1]):
                value *= plans[others[entry, other]]
            values[own[entry]] += value


@routine
def _update(
    seat: Seat,
    regret: Vector,
    strategy: Vector,
    values: Vector,
    discount: Discount,
    predictive: bool,
) -> None:
    """From the last infoset up, so that an action's value is whole by the time it is needed."""
    treeplex = seat.treeplex
    for infoset in range(len(treeplex.parent) - 1, -1, -1):
        actions, expected, total = _actions(treeplex.first, infoset), 0.0, 0.0
        for sequence in actions:
            expected += strategy[sequence] * values[sequence]
        values[treeplex.parent[infoset]] += expected
        if len(actions) == 1 or _is_locked(seat, infoset):
            continue
        for sequence in actions:
            instant = values[sequence] - expected
            new = updated(regret[sequence], instant, discount)
            regret[sequence] = new if abs(new) > _TINY else 0.0
            strategy[sequence] = max(new + instant if predictive else new, 0.0)
            total += strategy[sequence]
        _share_out(actions, strategy, total)


@step
def _is_locked(seat: Seat, infoset: int) -> bool:
    return len(seat.locked) > 0 and seat.locked[seat.treeplex.first[infoset]] != FREE


@step
def _actions(first: NDArray[np.uint32], infoset: int) -> range:
    # Unsigned indices spare numba its test for negative ones.
    return range(np.uint64(first[infoset]), np.uint64(first[infoset + 1]))


@step
def _share_out(actions: range, strategy: Vector, total: float) -> None:
    scale, even = (1 / total, 0.0) if total > _TINY else (0.0, 1 / len(actions))
    for sequence in actions:
        strategy[sequence] = strategy[sequence] * scale + even


@step
def _add_scaled(source: Vector, weight: float, target: Vector) -> None:
    for index in range(len(source)):
        target[index] += weight * source[index]
