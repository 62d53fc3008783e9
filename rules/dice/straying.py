"""Bids that some opponent might make, so that a solver learns an answer to them."""

from bluffkit.rules import dice
from bluffkit.runtime.portable import portable


@portable
def stray_move(position: dice.Position, first_draw: float, second_draw: float) -> int:
    ladder, bid = position.ladder, position.bid
    lowest, highest = 1, ladder.sides
    if bid != dice.NO_BID and (ladder.is_palifico or dice.resets_quantity(ladder)):
        lowest = dice.face_of(ladder, bid)
        highest = lowest if ladder.is_palifico else highest
    elif bid == dice.NO_BID and not dice.can_open_on(ladder, 1):
        lowest = 2
    face = lowest + int(first_draw * (highest + 1 - lowest))
    least = dice.least_quantity(ladder, bid, face)
    if least > ladder.dice:
        return dice.challenge(ladder)
    daring = dice.usual_count(ladder, ladder.dice, face) + 5
    quantity = least + int(second_draw * max(daring - least, 3))
    return dice.bid_of(ladder, min(quantity, ladder.dice), face)
