"""What a table of scores knows about each move at a full Liar's Dice table. All of it is public.

A bid that does not come round again is worth the same to every hand with as many dice of its face.
So a move needs no more of the hand than that count, and what is learned of one face serves all.
Stored tables depend on what each feature means: add features, change none.
"""

from typing import NamedTuple

from bluffkit.abstractions.layers import Abstraction, clipped
from bluffkit.rules import dice, tally
from bluffkit.rules.dice import Position
from bluffkit.runtime.portable import Buffer, portable

LOWEST, HIGHEST = -6, 5  # of a bid's height: its quantity less the expected count
HEIGHTS = HIGHEST - LOWEST + 1
COUNTS = dice.MAX_DICE + 1
MOST_QUANTITIES = 9  # on offer for one face
MOST_MOVES = MOST_QUANTITIES * dice.MAX_SIDES + dice.CALLS  # on offer at once
_SIZES = (3, 4, 5, 6, 8, 11, 15, 21, 29)  # the most dice in each size of table but the last
_FRACTIONS = 6

# A clue says how many more dice than usual count for a face, in the range of a seat that has bid.
CLUE_UNIT = 24  # to a die
CLUE_PARTS = 4  # for the face that it bid, the wild one, the one that it bid before, and the rest
_CLUE_SIZES, _CONTEXTS = 5, 72
CLUES = 4 * _CLUE_SIZES * dice.MAX_DICE * _CONTEXTS * HEIGHTS
_SURPLUS_EDGES, _ELSEWHERE_EDGES = (-7, -2, 3, 9, 16, 24, 34, 48), (4, 14, 28)

# Each with the number of its values. docs/dice-solver.md defines them.
FEATURES = {
    "dice": dice.MAX_TABLE + 1,
    "size": len(_SIZES) + 1,
    "few_dice": 8,
    "crowd": 5,
    "own_dice": dice.MAX_DICE,
    "next_dice": dice.MAX_DICE,
    "bidder_dice": dice.MAX_DICE,
    "palifico": 2,
    "standing_face": dice.MAX_SIDES + 1,
    "standing_height": 8,
    "under_face": dice.MAX_SIDES + 1,
    "under_height": 8,
    "rise": 5,
    "move": 3,
    "face": dice.MAX_SIDES,
    "kind": 4,
    "fraction": _FRACTIONS,
    "room": 9,
    "surplus": len(_SURPLUS_EDGES) + 1,
    "elsewhere": len(_ELSEWHERE_EDGES) + 1,
    "said": 3,
    "next_said": 3,
}
DICE, SIZE, FEW_DICE, CROWD, OWN_DICE, NEXT_DICE, BIDDER_DICE, PALIFICO = range(8)
STANDING_FACE, STANDING_HEIGHT, UNDER_FACE, UNDER_HEIGHT, RISE = range(8, 13)
MOVE, FACE, KIND, FRACTION, ROOM, SURPLUS, ELSEWHERE, SAID, NEXT_SAID = range(13, len(FEATURES))
_SURPLUSES = len(FEATURES)  # plus a face: scratch, after the features

RAISE_LAYERS = Abstraction(
    (
        ("kind", "size"),
        ("kind", "size", "fraction", "own_dice"),
        ("kind", "size", "fraction", "move", "crowd"),
        ("palifico", "dice", "face", "own_dice"),
        ("kind", "size", "crowd", "move", "room"),
        ("kind", "size", "own_dice", "next_dice", "next_said"),
        ("kind", "size", "own_dice", "surplus", "said"),
        ("kind", "size", "move", "elsewhere", "surplus"),
        ("palifico", "size", "face", "standing_face", "standing_height"),
        ("kind", "dice", "crowd", "move", "next_dice"),
        ("palifico", "few_dice", "face", "standing_face", "room", "own_dice"),
        ("kind", "size", "crowd", "own_dice", "next_dice"),
    )
)
CALL_LAYERS = Abstraction(
    (
        ("move", "kind", "size"),
        ("move", "kind", "size", "fraction", "own_dice"),
        ("move", "kind", "size", "fraction", "face"),
        ("move", "palifico", "dice", "face", "own_dice"),
        ("move", "kind", "size", "bidder_dice", "rise", "own_dice"),
        ("move", "kind", "size", "surplus", "said", "elsewhere"),
        ("move", "kind", "size", "crowd", "own_dice", "bidder_dice"),
        ("move", "kind", "dice", "rise", "crowd"),
        ("move", "kind", "size", "rise", "under_height"),
        ("move", "few_dice", "face", "under_face", "rise", "own_dice"),
    )
)


class Evidence(NamedTuple):
    """Each seat's last bid in this round. The first three are tallies by seat."""

    bids: int  # its face times HEIGHTS, plus its height; 0 for none
    contexts: int  # how it came to be made
    older: int  # the last other face that the seat bid, or 0
    under: int  # the bid before the standing one


NO_EVIDENCE = Evidence(0, 0, 0, dice.NO_BID)


class Option(NamedTuple):
    """The raises on one face, or one call. The quantities are `least`, and `first` to `last`."""

    is_call: int
    face: int
    least: int
    first: int
    last: int
    usual: int


@portable
def evidence_after(evidence: Evidence, position: Position, bid: int) -> Evidence:
    (bids, contexts, older, _), ladder, seat = evidence, position.ladder, position.seat
    quantity, face = dice.quantity_of(ladder, bid), dice.face_of(ladder, bid)
    standing = 0 if position.bid == dice.NO_BID else dice.face_of(ladder, position.bid)
    own, backers = tally.count(bids, seat) // HEIGHTS, 0
    for other in range(tally.SLOTS):
        backers += other != seat and tally.count(bids, other) // HEIGHTS == face
    turn = 0 if standing == 0 else 1 + (face != standing) + (face < standing)
    context = (turn * 3 + (own > 0) + (own == face)) * 3 + min(backers, 2)
    jumps = quantity > dice.least_quantity(ladder, position.bid, face)
    height = clipped(quantity - dice.usual_count(ladder, ladder.dice, face), LOWEST, HIGHEST)
    return Evidence(
        tally.with_count(bids, seat, face * HEIGHTS + height),
        tally.with_count(contexts, seat, 2 * context + jumps),
        older if own == face else tally.with_count(older, seat, own),
        position.bid,
    )


@portable
def clue_key(position: Position, evidence: Evidence, seat: int) -> int:
    """For a seat that has bid."""
    ladder, (face, height) = position.ladder, divmod(tally.count(evidence.bids, seat), HEIGHTS)
    key = _kind(ladder, face) * _CLUE_SIZES + _bucket(ladder.dice, _SIZES) // 2
    key = key * dice.MAX_DICE + tally.count(position.dice, seat) - 1
    return (key * _CONTEXTS + tally.count(evidence.contexts, seat)) * HEIGHTS + height


@portable
def clue_part(position: Position, evidence: Evidence, seat: int, face: int) -> int:
    """Which of a clue's numbers is about this face."""
    if face == tally.count(evidence.bids, seat) // HEIGHTS:
        return 0
    return 1 if face == position.ladder.wild else 2 + (face != tally.count(evidence.older, seat))


@portable
def option_count(position: Position) -> int:
    return position.ladder.sides + position.ladder.calls * (position.bid != dice.NO_BID)


@portable
def describe_position(
    position: Position, evidence: Evidence, clues: Buffer, first_clue: int, features: Buffer
) -> None:
    ladder, bid, under, held = position.ladder, position.bid, evidence.under, position.dice
    for face in range(1, ladder.sides + 1):
        features[_SURPLUSES + face] = 0
    for seat in range(tally.SLOTS):
        if seat != position.seat and tally.count(evidence.bids, seat):
            key = first_clue + clue_key(position, evidence, seat)
            for face in range(1, ladder.sides + 1):
                features[_SURPLUSES + face] += round(
                    clues[key, clue_part(position, evidence, seat, face)]
                )
    features[DICE], features[FEW_DICE] = ladder.dice, clipped(ladder.dice, 2, 9)
    features[SIZE] = _bucket(ladder.dice, _SIZES)
    features[CROWD], features[PALIFICO] = clipped(tally.occupied(held), 2, 6), ladder.is_palifico
    features[OWN_DICE] = tally.count(held, position.seat) - 1
    features[NEXT_DICE] = tally.count(held, tally.next_seat(held, position.seat)) - 1
    features[BIDDER_DICE] = tally.count(held, position.bidder) - 1
    features[STANDING_FACE], features[STANDING_HEIGHT] = _face_and_height(ladder, bid)
    features[UNDER_FACE], features[UNDER_HEIGHT] = _face_and_height(ladder, under)
    features[RISE] = 0
    if under != dice.NO_BID:
        face = features[STANDING_FACE]
        jumps = dice.quantity_of(ladder, bid) > dice.least_quantity(ladder, under, face)
        features[RISE] = 1 + 2 * (face == features[UNDER_FACE]) + jumps


@portable
def describe_option(
    position: Position, evidence: Evidence, number: int, features: Buffer
) -> Option:
    """After `describe_position`. The faces come first, and then the calls."""
    ladder, seat, standing = position.ladder, position.seat, features[STANDING_FACE]
    is_call, own = int(number >= ladder.sides), tally.count(position.dice, seat)
    face = standing if is_call else number + 1
    surplus, others = features[_SURPLUSES + face], 0
    expected = (
        CLUE_UNIT * ladder.dice * dice.faces_that_count(ladder, face) // ladder.sides + surplus
    )
    usual, features[FRACTION] = divmod(max(expected + 2, 0) * _FRACTIONS // CLUE_UNIT, _FRACTIONS)
    if is_call:
        least = last = dice.quantity_of(ladder, position.bid)
        is_full = own == tally.count(position.ledger.full, seat)
        features[MOVE] = (number - ladder.sides) * (1 + is_full)
    else:
        least = dice.least_quantity(ladder, position.bid, face)
        last = min(max(least + 1, usual + 3), ladder.dice)
        features[MOVE] = 0 if standing == 0 else 1 + (face != standing)
    features[FACE], features[ROOM] = face - 1, clipped(least - usual, -5, 3)
    for other in range(1, ladder.sides + 1):
        others = max(others, features[_SURPLUSES + other] * (other != face))
    features[KIND], features[SURPLUS] = _kind(ladder, face), _bucket(surplus, _SURPLUS_EDGES)
    features[ELSEWHERE] = _bucket(others, _ELSEWHERE_EDGES)
    features[SAID] = _said(evidence, seat, face)
    features[NEXT_SAID] = _said(evidence, tally.next_seat(position.dice, seat), face)
    return Option(is_call, face, least, max(least + 1, usual - 4), last, usual)


@portable
def move_of(position: Position, number: int, option: Option, quantity: int) -> int:
    ladder = position.ladder
    if option.is_call:
        return dice.challenge(ladder) + number - ladder.sides
    return dice.bid_of(ladder, quantity, option.face)


@portable
def height_of(option: Option, quantity: int) -> int:
    return clipped(quantity - option.usual, LOWEST, HIGHEST)


@portable
def _kind(ladder: dice.Ladder, face: int) -> int:
    return 3 if ladder.is_palifico else 2 if face == ladder.wild else int(ladder.wild > 0)


@portable
def _said(evidence: Evidence, seat: int, face: int) -> int:
    last = tally.count(evidence.bids, seat) // HEIGHTS
    return (last > 0) + (last == face)


@portable
def _face_and_height(ladder: dice.Ladder, bid: int) -> tuple[int, int]:
    if bid == dice.NO_BID:
        return 0, 0
    face = dice.face_of(ladder, bid)
    height = dice.quantity_of(ladder, bid) - dice.usual_count(ladder, ladder.dice, face)
    return face, clipped(height, -4, 3)


@portable
def _bucket(number: int, edges: tuple[int, ...]) -> int:
    bucket = 0
    for edge in edges:
        bucket += number > edge
    return bucket
