"""The exact result of two known players meeting, in a round and over a match."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.rounds import (
    OPENER,
    ROLES,
    WINNING,
    Payoffs,
    Place,
    Round,
    Seat,
    Stakes,
    chances_in_match,
    fill_by_count,
    first_place,
    start_of,
)
from bluffkit.policies.dice.policy import DicePolicy
from bluffkit.policies.policy import Memory
from bluffkit.rules import dice
from bluffkit.rules.parameters import DiceRules
from bluffkit.runtime.jit import kernel, step
from bluffkit.solvers.best_response.range_stack import (
    ANY_DRAW,
    Draws,
    Group,
    RangeStack,
    draw_classes,
    fill_tails,
    group_that,
    mass_of,
    new_range_stack,
    part,
    remember,
)

_RARE = 3e-6


class _Side(NamedTuple):
    group: Group
    memory: Memory
    top: int


def round_payoff(
    rules: DiceRules,
    seat: Seat,
    player: DicePolicy,
    opponent: DicePolicy,
    draws: Draws,
    payoffs: Payoffs = WINNING,
    least: float = 0.0,
) -> float:
    """That of the player at this seat. The draws are the opponent's.

    A line that is rarer than `least` counts as even.
    """
    round_, role = seat
    start = start_of(rules, round_)
    ours, everyone = new_range_stack(player, start, role)
    theirs, rivals = new_range_stack(opponent, start, 1 - role, draws)
    us = _Side(everyone, player.first_memory(start), everyone.end)
    them = _Side(rivals, opponent.first_memory(start), rivals.end)
    return _payoff(ours, us, theirs, them, payoffs, start, 0, least)


def _in_match(rules: DiceRules, payoff: Callable[[Seat, Payoffs], float]) -> dict[Place, float]:
    known: dict[tuple[Seat, tuple[float, ...]], float] = {}

    def blend(seat: Seat, stakes: Stakes) -> float:
        if (seat, stakes.worths) not in known:
            known[seat, stakes.worths] = payoff(seat, stakes.payoffs)
        return stakes.in_match(known[seat, stakes.worths])

    return chances_in_match(rules, blend)


def match_chances(rules: DiceRules, player: DicePolicy, opponent: DicePolicy) -> list[float]:
    """The player's chance to win the match from each first seat."""
    chances = np.zeros(len(ROLES))
    for drawn, share in draw_classes(rules, opponent):

        def payoff(seat: Seat, payoffs: Payoffs, known: Draws = ((drawn, 1.0),)) -> float:
            return round_payoff(rules, seat, player, opponent, known, payoffs)

        found = _in_match(rules, payoff)
        chances += [share * found[first_place(rules, role)] for role in ROLES]
    return list(map(float, chances))


def fill_duels(rules: DiceRules, player: DicePolicy, duel: NDArray[np.float64]) -> None:
    """[opener's stock, other's stock] the opener's chance to win the match, if both play so."""
    opens: dict[Round, float] = {}

    def payoff(seat: Seat, payoffs: Payoffs) -> float:
        round_, role = seat
        if role == OPENER:  # which comes first
            opens[round_] = round_payoff(rules, seat, player, player, ANY_DRAW, payoffs, _RARE)
        return opens[round_] if role == OPENER else 1 - opens[round_]

    for (standing, role), chance in _in_match(rules, payoff).items():
        if role == OPENER:
            duel[standing[-2:]] = chance


@kernel
def _payoff(
    ours: RangeStack,
    us: _Side,
    theirs: RangeStack,
    them: _Side,
    payoffs: Payoffs,
    position: dice.Position,
    depth: int,
    least: float,
) -> float:
    """Ours, times the joint mass. The two policies may differ in type, so it never swaps them."""
    our_turn, our_top, their_top, payoff = position.seat == ours.seat, us.top, them.top, 0.0
    if our_turn:
        our_top = part(ours, us.group, position, us.memory, depth, our_top)
    else:
        their_top = part(theirs, them.group, position, them.memory, depth, their_top)
    for move in range(position.bid + 1, dice.move_count(position.ladder)):
        own = group_that(ours, depth, move) if our_turn else us.group
        opposing = them.group if our_turn else group_that(theirs, depth, move)
        if own.first == own.end or opposing.first == opposing.end:
            continue
        mass = mass_of(ours, own) * mass_of(theirs, opposing)
        if mass < least:
            payoff += mass / 2
        elif dice.is_bid(position.ladder, move):
            we = _Side(own, remember(ours, us.memory, position, move), our_top)
            they = _Side(opposing, remember(theirs, them.memory, position, move), their_top)
            after = dice.after_bid(position, move)
            payoff += _payoff(ours, we, theirs, they, payoffs, after, depth + 1, least)
        else:
            of_call = payoffs[int(our_turn), move - dice.challenge(position.ladder)]
            payoff += _shown(ours, own, theirs, opposing, position, of_call)
    return payoff


@step
def _shown(
    ours: RangeStack,
    own: Group,
    theirs: RangeStack,
    opposing: Group,
    position: dice.Position,
    payoffs: NDArray[np.float64],
) -> float:
    ladder, by_count, payoff = position.ladder, ours.tails, np.float64(0)
    quantity, face = dice.quantity_of(ladder, position.bid), dice.face_of(ladder, position.bid)
    fill_tails(theirs, opposing, ladder, face, theirs.tails)
    fill_by_count(payoffs, theirs.tails, quantity, by_count)
    for place in range(own.first, own.end):
        payoff += (
            ours.mass[place] * by_count[dice.matches(ladder, ours.hand[ours.member[place]], face)]
        )
    return payoff
