"""The hand-written Liar's Dice opponents, flaws included. docs/players.md describes each.

An honest bot is a function of a `View`, which holds nobody's dice but its own.
"""

import math
from typing import NamedTuple

from bluffkit.rules import dice, tally
from bluffkit.runtime.portable import Buffer, portable

TEACHER_THRESHOLDS = (0.25, 0.5)  # it draws evenly between these, once a match
_NO_MOVE = -1


class View(NamedTuple):
    ladder: dice.Ladder
    bid: int
    hand: int


class Guesses(NamedTuple):
    """What a gambler makes of this round's bids: tallies by seat, with a bit for each face."""

    one_die: int
    second_die: int


NO_GUESSES = Guesses(0, 0)
_EVERY_SEAT = tally.pack([1] * tally.SLOTS)


@portable
def fool(ladder: dice.Ladder, bid: int, moves: Buffer, chances: Buffer) -> int:
    """Fill in its moves and their chances. Returns how many there are."""
    most, count = ladder.dice // 4 + 1, 0
    for face in range(1, ladder.sides + 1):
        for quantity in range(dice.least_quantity(ladder, bid, face), most + 1):
            moves[count] = dice.bid_of(ladder, quantity, face)
            count += 1
    room = count / (ladder.sides * most)
    doubt = 0.0 if bid == dice.NO_BID else 0.12 / (0.12 + 0.88 * room)
    for index in range(count):
        chances[index] = (1 - doubt) / count
    if doubt:
        moves[count], chances[count] = dice.challenge(ladder), doubt
        count += 1
    return count


@portable
def sailor(view: View) -> int:
    quantity, face = _standing(view)
    held, move = _held(view, face), _NO_MOVE
    if face and quantity < held:
        move = _offer(view, quantity + 1, face)
    if move == _NO_MOVE:
        for higher in range(face + 1, view.ladder.sides + 1):
            if _held(view, higher) > 0:
                move = _offer(view, 1, higher)
                break
    if move == _NO_MOVE and face and quantity <= held + int(_expected(view, _unseen(view))):
        move = _offer(view, quantity + 1, face)
    if move == _NO_MOVE and face < view.ladder.sides:
        move = _offer(view, 1, face + 1)
    return _settled(view, move)


@portable
def teacher(view: View, threshold: float) -> int:
    quantity, face = _standing(view)
    unseen, move = _unseen(view), _NO_MOVE
    if face and chance_of_at_least(view.ladder, unseen, quantity - _held(view, face)) < threshold:
        return dice.challenge(view.ladder)
    expected = int(_expected(view, unseen))
    likely = _held(view, face) + expected
    if face and likely > quantity:
        move = _offer(view, likely, face)
    if move == _NO_MOVE:
        for higher in range(face + 1, view.ladder.sides + 1):
            if _held(view, higher) + expected > 0:
                move = _offer(view, _held(view, higher) + expected, higher)
                break
    if move == _NO_MOVE and face == view.ladder.sides and quantity == likely:
        move = _offer(view, quantity + 1, face)
    return _settled(view, move)


@portable
def gambler(view: View, guesses: Guesses) -> int:
    """The guesses must leave its own seat out."""
    quantity, face = _standing(view)
    by_face = _by_face(guesses)
    extra = round(_expected(view, _unseen(view) - tally.total(by_face)))
    known, move = _held(view, face) + tally.count(by_face, face), _NO_MOVE
    if face and quantity > known + extra:
        return dice.challenge(view.ladder)
    if face and quantity < known:
        move = _offer(view, known, face)
    if move == _NO_MOVE:
        for higher in range(face + 1, view.ladder.sides + 1):
            known_higher = _held(view, higher) + tally.count(by_face, higher)
            if known_higher > 0:
                move = _offer(view, known_higher, higher)
                break
    if move == _NO_MOVE and face and quantity < known + extra:
        move = _offer(view, known + extra, face)
    if move == _NO_MOVE and face < view.ladder.sides and extra > 0:
        move = _offer(view, extra, face + 1)
    return _settled(view, move)


@portable
def guesses_after(guesses: Guesses, position: dice.Position, bid: int) -> Guesses:
    """Once the player to move has made this bid."""
    ladder, seat = position.ladder, position.seat
    mark = tally.one(seat) << dice.face_of(ladder, bid) - 1
    own = Guesses(tally.count(guesses.one_die, seat), tally.count(guesses.second_die, seat))
    if guesses.one_die & mark or tally.total(_by_face(own)) >= tally.count(position.dice, seat):
        return guesses
    usual = ladder.dice * _faces_that_count(ladder) // ladder.sides
    is_high = dice.quantity_of(ladder, bid) > usual
    return Guesses(guesses.one_die | mark, guesses.second_die | mark * is_high)


@portable
def about_others(guesses: Guesses, seat: int) -> Guesses:
    one_die, second_die = guesses
    return Guesses(tally.with_count(one_die, seat, 0), tally.with_count(second_die, seat, 0))


@portable
def _by_face(guesses: Guesses) -> int:
    """A tally of the dice guessed."""
    by_face = 0
    for bit in range(dice.MAX_SIDES):
        by_seat = (guesses.one_die >> bit & _EVERY_SEAT) + (guesses.second_die >> bit & _EVERY_SEAT)
        by_face += tally.total(by_seat) * tally.one(bit + 1)
    return by_face


@portable
def captain(ladder: dice.Ladder, bid: int, all_dice: int, moves: Buffer, chances: Buffer) -> int:
    """The cheat, who sees every die. Fills in its moves as `fool` does."""
    moves[0], chances[0] = dice.challenge(ladder), 1.0
    if bid != dice.NO_BID and not dice.proves(ladder, all_dice, bid):
        return 1
    count = 0
    for face in range(1, ladder.sides + 1):
        present = dice.matches(ladder, all_dice, face)
        for quantity in range(dice.least_quantity(ladder, bid, face), present + 1):
            moves[count] = dice.bid_of(ladder, quantity, face)
            count += 1
    for index in range(count):
        chances[index] = 1 / count
    if count == 0:
        face = min(dice.face_of(ladder, bid) + 1, ladder.sides)
        quantity = dice.least_quantity(ladder, bid, face)
        if quantity <= ladder.dice:
            moves[0] = dice.bid_of(ladder, quantity, face)
    return max(count, 1)


@portable
def chance_of_at_least(ladder: dice.Ladder, unseen: int, needed: int) -> float:
    """As the teacher reckons it: with wilds it doubles the odds even for the wild face."""
    hits = _faces_that_count(ladder)
    # Whole numbers of rolls, held as floats, keep a chance such as 1/4 exact.
    rolls = ways = 1.0
    for _ in range(unseen):
        rolls, ways = rolls * ladder.sides, ways * hits
    enough = 0.0
    for count in range(unseen, max(needed, 0) - 1, -1):
        enough += ways
        ways = ways * count * (ladder.sides - hits) / ((unseen - count + 1) * hits)
    return enough / rolls


@portable
def _offer(view: View, quantity: int, face: int) -> int:
    """The move for a step's bid, or _NO_MOVE if the bot must go on to its next step."""
    if quantity > view.ladder.dice:
        return dice.challenge(view.ladder)
    least = dice.least_quantity(view.ladder, view.bid, face)
    if quantity < least and least > _held(view, face) + math.ceil(_expected(view, _unseen(view))):
        return _NO_MOVE
    return dice.bid_of(view.ladder, max(quantity, least), face)


@portable
def _settled(view: View, move: int) -> int:
    if move != _NO_MOVE:
        return move
    return 0 if view.bid == dice.NO_BID else dice.challenge(view.ladder)


@portable
def _standing(view: View) -> tuple[int, int]:
    if view.bid == dice.NO_BID:
        return 0, 0
    return dice.quantity_of(view.ladder, view.bid), dice.face_of(view.ladder, view.bid)


@portable
def _held(view: View, face: int) -> int:
    return dice.matches(view.ladder, view.hand, face)


@portable
def _unseen(view: View) -> int:
    return view.ladder.dice - tally.total(view.hand)


@portable
def _faces_that_count(ladder: dice.Ladder) -> int:
    return 1 if ladder.wild == dice.NO_WILD else 2


@portable
def _expected(view: View, count: int) -> float:
    """How many of that many dice the bots expect to count for a bid."""
    return count * _faces_that_count(view.ladder) / view.ladder.sides
