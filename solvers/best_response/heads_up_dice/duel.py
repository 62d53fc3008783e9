"""The exact result of two known players meeting, in a round and over a match."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.rounds import (
    OPENER,
    RESPONDER,
    Seat,
    chances_in_match,
    first_seat,
    rounds_of,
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


def round_chance(
    rules: DiceRules,
    seat: Seat,
    player: DicePolicy,
    opponent: DicePolicy,
    draws: Draws,
    least: float = 0.0,
) -> float:
    """The chance that the player at this seat wins. The draws are the opponent's.

    A line that is rarer than `least` counts as even.
    """
    round_, role = seat
    start = start_of(rules, round_)
    ours, everyone = new_range_stack(player, start, role)
    theirs, rivals = new_range_stack(opponent, start, 1 - role, draws)
    us = _Side(everyone, player.first_memory(start), everyone.end)
    them = _Side(rivals, opponent.first_memory(start), rivals.end)
    chance = _mover_wins(ours, us, theirs, them, start, 0, least)
    return chance if role == OPENER else 1 - chance


def match_chances(
    rules: DiceRules, opponent: DicePolicy, in_round: Callable[[Seat, Draws], float]
) -> tuple[float, float]:
    """Each first seat's chance to win the match, from its chances in the rounds."""
    first = second = 0.0
    for drawn, share in draw_classes(rules, opponent):
        known = ((drawn, 1.0),)
        chances = chances_in_match(
            rules,
            lambda seat, won, lost, known=known: lost + in_round(seat, known) * (won - lost),  # type: ignore[misc]
        )
        first += share * chances[first_seat(rules, OPENER)]
        second += share * chances[first_seat(rules, RESPONDER)]
    return first, second


def fill_duels(rules: DiceRules, player: DicePolicy, duel: NDArray[np.float64]) -> None:
    """[opener's dice, other's dice] the opener's chance to win the match, if both play so."""
    opens = {
        round_: round_chance(rules, (round_, OPENER), player, player, ANY_DRAW, _RARE)
        for round_ in rounds_of(rules)
    }

    def blend(seat: Seat, won: float, lost: float) -> float:
        round_, role = seat
        return lost + (opens[round_] if role == OPENER else 1 - opens[round_]) * (won - lost)

    chances = chances_in_match(rules, blend)
    for round_ in opens:
        duel[round_] = chances[round_, OPENER]


@kernel
def _mover_wins(
    ours: RangeStack,
    us: _Side,
    theirs: RangeStack,
    them: _Side,
    position: dice.Position,
    depth: int,
    least: float,
) -> float:
    """The joint mass with which the player to move goes on to win.

    The two policies may differ in type, so the recursion must not swap them.
    """
    our_turn, our_top, their_top, wins = position.seat == ours.seat, us.top, them.top, 0.0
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
        wins += mass
        if mass < least:
            wins -= mass / 2
        elif dice.is_bid(position.ladder, move):
            we = _Side(own, remember(ours, us.memory, position, move), our_top)
            they = _Side(opposing, remember(theirs, them.memory, position, move), their_top)
            wins -= _mover_wins(
                ours, we, theirs, they, dice.after_bid(position, move), depth + 1, least
            )
        elif our_turn:
            wins -= _mass_that_holds(ours, own, theirs, opposing, position)
        else:
            wins -= _mass_that_holds(theirs, opposing, ours, own, position)
    return wins


@step
def _mass_that_holds(
    mover: RangeStack, movers: Group, other: RangeStack, others: Group, position: dice.Position
) -> float:
    ladder, holds = position.ladder, np.float64(0)
    quantity, face = dice.quantity_of(ladder, position.bid), dice.face_of(ladder, position.bid)
    fill_tails(other, others, ladder, face, other.tails)
    for place in range(movers.first, movers.end):
        held = dice.matches(ladder, mover.hand[mover.member[place]], face)
        holds += mover.mass[place] * other.tails[max(quantity - held, 0)]
    return holds
