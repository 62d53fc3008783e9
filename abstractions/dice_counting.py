"""The features and abstract actions of Liar's Dice that need only counting.

A seat *expects* of a face its own dice that count for it, and the usual share of the others. A
*margin* is that count less a bid's quantity. docs/abstractions.md defines them all.
"""

from bluffkit.abstractions.layers import Scratch, clipped
from bluffkit.rules import dice, tally
from bluffkit.rules.dice import Ladder, Position
from bluffkit.runtime.portable import Buffer, portable

_WIDEST = 4  # of a margin
_MARGINS = tuple(map(str, range(-_WIDEST, _WIDEST + 1)))
_SIZES = (2, 3, 4, 6, 8, 11, 15, 21, 29, dice.MAX_TABLE)
_COUNTS = dice.MAX_DICE + 1
FACE_NAMES = ("ones", "twos", "threes", "fours", "fives", "sixes")
LABELS = {
    "facing": ("nothing", "bid", "wild_bid"),
    **dict.fromkeys(("margin", "best_margin", "wild_margin"), _MARGINS),
    "dice_up_to": tuple(map(str, _SIZES)),
}
FEATURES = {
    **{name: len(labels) for name, labels in LABELS.items()},
    **dict.fromkeys(("held", "best_held", "wild_held"), _COUNTS),
    "left_over": 3,
    "best_support": 3,
    "heads_up": 2,
    "quantity": dice.MAX_TABLE + 1,
    "best_face": dice.MAX_SIDES + 1,
    **dict.fromkeys(FACE_NAMES, _COUNTS),
}
_FACES = ("same", "best", "second", "wild")
_SAME, _BEST, _SECOND, _WILD = range(len(_FACES))
_HEIGHTS = ("least", "under_2", "under_1", "expected", "over_1")
_STEPS, _EXPECTED = len(_HEIGHTS), _HEIGHTS.index("expected")
SLOTS = ("challenge", *(f"{face}_{height}" for face in _FACES for height in _HEIGHTS), "calza")
_CALZA = len(SLOTS) - 1


@portable
def expected(position: Position, hand: int, face: int) -> int:
    unseen = position.ladder.dice - tally.count(position.dice, position.seat)
    return dice.matches(position.ladder, hand, face) + dice.usual_count(
        position.ladder, unseen, face
    )


@portable
def faces_of(position: Position, made: int, hand: int) -> int:
    """A tally of the face that each of _FACES stands for, or 0 if there is none."""
    ladder, bid = position.ladder, position.bid
    same = 0 if bid == dice.NO_BID else dice.face_of(ladder, bid)
    best = second = 0
    highest = next_highest = -4 * dice.MAX_TABLE
    for face in range(1, ladder.sides + 1):
        least = dice.least_quantity(ladder, bid, face)
        merit = 2 * (dice.matches(ladder, hand, face) - least) + min(tally.count(made, face), 2)
        if face != same and face != ladder.wild and least <= ladder.dice:
            if merit >= highest:
                best, highest, second, next_highest = face, merit, best, highest
            elif merit >= next_highest:
                second, next_highest = face, merit
    faces = same + best * tally.one(_BEST) + second * tally.one(_SECOND)
    return faces + ladder.wild * (ladder.wild != same) * tally.one(_WILD)


@portable
def fill_features(
    position: Position, made: int, hand: int, faces: int, features: Buffer, first: int
) -> None:
    """In the order of FEATURES, from `first` on. `made` is a tally of the bids by face."""
    ladder, same = position.ladder, tally.count(faces, _SAME)
    best, wild = tally.count(faces, _BEST), tally.count(faces, _WILD)
    quantity, size = dice.quantity_of(ladder, position.bid) if same else 0, 0
    for most in _SIZES:
        size += ladder.dice > most
    found = (
        int(same > 0) + int(same > 0 and same == ladder.wild),
        clipped(expected(position, hand, same) - quantity if same else 0, -_WIDEST, _WIDEST),
        _margin_of_raise(position, hand, best),
        _margin_of_raise(position, hand, wild),
        size,
        _held(ladder, hand, same),
        _held(ladder, hand, best),
        _held(ladder, hand, ladder.wild),
        (ladder.dice - tally.count(position.dice, position.seat)) % 3,
        min(tally.count(made, best), 2),
        int(tally.occupied(position.dice) == 2),
        quantity,
        best,
    )
    for place, value in enumerate(found):
        features[first + place] = value
    for face in range(1, dice.MAX_SIDES + 1):
        features[first + len(found) + face - 1] = tally.count(hand, face)


@portable
def _held(ladder: Ladder, hand: int, face: int) -> int:
    return dice.matches(ladder, hand, face) if face else 0


@portable
def _margin_of_raise(position: Position, hand: int, face: int) -> int:
    """The least one on the face. Where there is none, it is the lowest margin."""
    least = dice.least_quantity(position.ladder, position.bid, max(face, 1))
    if face == 0 or least > position.ladder.dice:
        return 0
    return clipped(expected(position, hand, face) - least, -_WIDEST, _WIDEST)


@portable
def fill_abstract_actions(position: Position, hand: int, faces: int, scratch: Scratch) -> int:
    """A bid is held between its face's least raise and all the dice, so two may be the same."""
    ladder, bid, moves = position.ladder, position.bid, scratch.abstract_actions
    moves[0], moves[_CALZA] = dice.challenge(ladder), dice.exact(ladder)
    offered = int(bid != dice.NO_BID) | dice.is_legal(ladder, bid, dice.exact(ladder)) << _CALZA
    for place in range(len(_FACES)):
        face = tally.count(faces, place)
        least = dice.least_quantity(ladder, bid, max(face, 1))
        if face and least <= ladder.dice:
            count = expected(position, hand, face)
            for step in range(_STEPS):
                quantity = min(max(least, (count + step - _EXPECTED) * (step > 0)), ladder.dice)
                moves[1 + place * _STEPS + step] = dice.bid_of(ladder, quantity, face)
                offered |= 2 << place * _STEPS + step
    return offered
