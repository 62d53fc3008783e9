"""Each seat's chance of winning a Liar's Dice match, between rounds.

With three or more it is a softmax over the seats' strengths, each a sum of a few learned numbers.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.rules import dice, tally
from bluffkit.rules.dice import Position, showdowns
from bluffkit.runtime.portable import Buffer, portable

_COUNTS = dice.MAX_DICE + 1
STRENGTHS = 4, _COUNTS * (tally.SLOTS + 1) * (dice.MAX_TABLE + 1)  # kinds of key, and keys
_POWER = 1.4  # before anything is learned, a seat's chance is in step with its dice to this power


class Prospects(NamedTuple):
    strength: NDArray[np.float64]  # [kind of key, key]
    duel: NDArray[np.float64]  # [opener's stock, other's stock] the opener's chance


def blank_prospects() -> Prospects:
    weights = np.maximum(np.arange(_COUNTS), 1) ** _POWER
    return Prospects(np.zeros(STRENGTHS), weights[:, None] / np.add.outer(weights, weights))


@portable
def _keys(opening: Position, before: int, seat: int, place: int) -> tuple[int, int, int, int]:
    """`place` counts from the opener."""
    held, players = dice.stock_of(opening), tally.occupied(opening.dice)
    own, palifico = tally.count(held, seat), opening.ladder.is_palifico
    after = tally.count(held, tally.next_seat(held, seat))
    neighbours = (own * _COUNTS + tally.count(held, before)) * _COUNTS + after
    among = own * (tally.SLOTS + 1) + players
    return (
        among * (dice.MAX_TABLE + 1) + tally.total(held),
        neighbours * 3 + min(players - 3, 2),
        (among * tally.SLOTS + place) * 2 + palifico,
        (neighbours * 3 + place) * 2 + palifico if players == 3 else 0,
    )


@portable
def fill_chances(prospects: Prospects, opening: Position, chances: Buffer) -> None:
    """[seat]"""
    players, seat, before = (
        tally.occupied(opening.dice),
        opening.seat,
        tally.previous_seat(opening.dice, opening.seat),
    )
    stock = dice.stock_of(opening)
    for each in range(tally.SLOTS):
        chances[each] = 0.0
    if players <= 2:
        own, other = tally.count(stock, seat), tally.count(stock, before)
        chances[before] = 1 - prospects.duel[own, other]
        chances[seat] = prospects.duel[own, other] if players == 2 else 1.0
        return
    whole = 0.0
    for place in range(players):
        strength = _POWER * math.log(tally.count(stock, seat))
        for kind, key in enumerate(_keys(opening, before, seat, place)):
            strength += prospects.strength[kind, key]
        chances[seat] = math.exp(strength)
        whole, before, seat = whole + chances[seat], seat, tally.next_seat(opening.dice, seat)
    for each in range(tally.SLOTS):
        chances[each] /= whole


@portable
def fill_endings(
    prospects: Prospects, opening: Position, single_round: bool, chances: Buffer
) -> None:
    """[ending, seat] for each way in which the round can end."""
    for ending in range(showdowns.ending_count(opening.ladder)):
        if showdowns.can_end_so(opening, ending) and single_round:
            for seat in range(tally.SLOTS):
                chances[ending, seat] = showdowns.loss_of(ending, seat) <= 0
        elif showdowns.can_end_so(opening, ending):
            fill_chances(prospects, showdowns.after_round(opening, ending), chances[ending])


@portable
def strengthen(prospects: Prospects, opening: Position, steps: Buffer) -> None:
    """Add [seat] to every number that goes into its strength."""
    seat, before = opening.seat, tally.previous_seat(opening.dice, opening.seat)
    for place in range(tally.occupied(opening.dice)):
        for kind, key in enumerate(_keys(opening, before, seat, place)):
            # Key 0 stands for none. All the seats would share it, and it would drift without end.
            prospects.strength[kind, key] += steps[seat] * (key > 0)
        before, seat = seat, tally.next_seat(opening.dice, seat)
