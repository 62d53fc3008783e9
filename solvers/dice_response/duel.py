"""The exact result of two known players meeting, in a round and over a match."""

from collections.abc import Callable

import numpy as np

from bluffkit.abstractions.bid_trie import OPENER, RESPONDER
from bluffkit.abstractions.rounds import Seat, chances_in_match, first_seat, start_of
from bluffkit.bots.dice_players import DicePlayer, Memory, first_memory
from bluffkit.rules import dice
from bluffkit.rules.parameters import DiceRules
from bluffkit.runtime.jit import kernel, step
from bluffkit.solvers.dice_response.crowd import (
    Crowd,
    Group,
    Thresholds,
    fill_tails,
    group_that,
    mass_of,
    new_crowd,
    part,
    recall,
    threshold_classes,
)


def round_chance(
    rules: DiceRules, seat: Seat, player: DicePlayer, opponent: DicePlayer, thresholds: Thresholds
) -> float:
    """The chance that the player at this seat wins. The thresholds are the opponent's."""
    round_, role = seat
    start = start_of(rules, round_)
    sides = [
        (*new_crowd(player, start, role), first_memory(player, start, role)),
        (
            *new_crowd(opponent, start, 1 - role, thresholds),
            first_memory(opponent, start, 1 - role),
        ),
    ]
    opener, other = sides[role], sides[1 - role]
    chance = _mover_wins(*opener, opener[1].end, *other, other[1].end, start, 0)
    return chance if role == OPENER else 1 - chance


def match_chances(
    rules: DiceRules, opponent: DicePlayer, in_round: Callable[[Seat, Thresholds], float]
) -> tuple[float, float]:
    """Each first seat's chance to win the match, from its chances in the rounds."""
    first = second = 0.0
    for threshold, share in threshold_classes(rules, opponent):
        known = ((threshold, 1.0),)
        chances = chances_in_match(
            rules,
            lambda seat, won, lost, known=known: lost + in_round(seat, known) * (won - lost),  # type: ignore[misc]
        )
        first += share * chances[first_seat(rules, OPENER)]
        second += share * chances[first_seat(rules, RESPONDER)]
    return first, second


@kernel
def _mover_wins(
    mover: Crowd,
    movers: Group,
    movers_memory: Memory,
    movers_top: int,
    other: Crowd,
    others: Group,
    others_memory: Memory,
    others_top: int,
    position: dice.Position,
    depth: int,
) -> float:
    """The joint mass with which the player to move goes on to win."""
    top = part(mover, movers, position, movers_memory, depth, movers_top)
    challenge, wins = dice.challenge(position.ladder), 0.0
    for move in dice.legal_moves(position.ladder, position.bid):
        group = group_that(mover, depth, move)
        if group.first == group.end:
            continue
        wins += mass_of(mover, group) * mass_of(other, others)
        if move == challenge:
            wins -= _mass_that_holds(mover, group, other, others, position)
        else:
            wins -= _mover_wins(
                other,
                others,
                recall(other, others_memory, position, move),
                others_top,
                mover,
                group,
                recall(mover, movers_memory, position, move),
                top,
                dice.after_bid(position, move),
                depth + 1,
            )
    return wins


@step
def _mass_that_holds(
    mover: Crowd, movers: Group, other: Crowd, others: Group, position: dice.Position
) -> float:
    ladder, holds = position.ladder, np.float64(0)
    quantity, face = dice.quantity_of(ladder, position.bid), dice.face_of(ladder, position.bid)
    fill_tails(other, others, ladder, face, other.tails)
    for place in range(movers.first, movers.end):
        held = dice.matches(ladder, mover.hand[mover.member[place]], face)
        holds += mover.mass[place] * other.tails[max(quantity - held, 0)]
    return holds
