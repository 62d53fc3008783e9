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

LOWEST, HIGHEST = -6, 5  # of a bid's height: its quantity less the usual count
HEIGHTS = HIGHEST - LOWEST + 1
COUNTS = dice.MAX_DICE + 1
MOST_QUANTITIES = 9  # on offer for one face
MOST_MOVES = MOST_QUANTITIES * dice.MAX_SIDES + dice.CALLS  # on offer at once
_SIZES = (3, 4, 5, 6, 8, 11, 15, 21, 29)  # the most dice in each size of table but the last
_BACKINGS = (0, 2, 4, 6, 9, 12, 16)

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
    "fraction": dice.MAX_SIDES,
    "room": 9,
    "backing": len(_BACKINGS) + 1,
    "elsewhere": 4,
    "said": 2,
    "next_said": 3,
}
DICE, SIZE, FEW_DICE, CROWD, OWN_DICE, NEXT_DICE, BIDDER_DICE, PALIFICO = range(8)
STANDING_FACE, STANDING_HEIGHT, UNDER_FACE, UNDER_HEIGHT, RISE = range(8, 13)
MOVE, FACE, KIND, FRACTION, ROOM, BACKING, ELSEWHERE, SAID, NEXT_SAID = range(13, len(FEATURES))

RAISE_LAYERS = Abstraction(
    (
        ("kind", "size"),
        ("kind", "size", "fraction", "own_dice"),
        ("palifico", "dice", "face", "own_dice"),
        ("kind", "size", "crowd", "move", "room"),
        ("kind", "size", "own_dice", "next_dice", "next_said"),
        ("kind", "size", "own_dice", "backing", "said"),
        ("kind", "size", "move", "elsewhere", "backing"),
        ("palifico", "size", "face", "standing_face", "standing_height"),
        ("kind", "dice", "crowd", "move", "next_dice"),
        ("palifico", "few_dice", "face", "standing_face", "room", "own_dice"),
    )
)
CALL_LAYERS = Abstraction(
    (
        ("move", "kind", "size"),
        ("move", "kind", "size", "fraction", "own_dice"),
        ("move", "palifico", "dice", "face", "own_dice"),
        ("move", "kind", "size", "bidder_dice", "rise", "own_dice"),
        ("move", "kind", "size", "backing", "said", "elsewhere"),
        ("move", "kind", "size", "crowd", "next_dice"),
        ("move", "kind", "dice", "rise", "crowd"),
        ("move", "kind", "size", "rise", "under_height"),
        ("move", "few_dice", "face", "under_face", "rise", "own_dice"),
    )
)


class Evidence(NamedTuple):
    """Who has bid which face in this round."""

    led: int  # a tally by seat, with a bit for each face that it opened on or changed to
    bid_on: int  # likewise, for each that it has bid at all
    backing: int  # a tally by face: the dice of those who have bid it, doubled if they led it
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
    led, bid_on, backing, _ = evidence
    ladder, face = position.ladder, dice.face_of(position.ladder, bid)
    mark = tally.one(position.seat) << face - 1
    leads = position.bid == dice.NO_BID or dice.face_of(ladder, position.bid) != face
    added = (bid_on & mark == 0) + (leads and led & mark == 0)
    backing += added * tally.count(position.dice, position.seat) * tally.one(face)
    return Evidence(led | mark * leads, bid_on | mark, backing, position.bid)


@portable
def option_count(position: Position) -> int:
    return position.ladder.sides + position.ladder.calls * (position.bid != dice.NO_BID)


@portable
def describe_position(position: Position, evidence: Evidence, features: Buffer) -> None:
    ladder, bid, under, held = position.ladder, position.bid, evidence.under, position.dice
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
    hits = dice.faces_that_count(ladder, face)
    usual, features[FRACTION] = divmod(ladder.dice * hits, ladder.sides)
    if is_call:
        least = last = dice.quantity_of(ladder, position.bid)
        is_full = own == tally.count(position.ledger.full, seat)
        features[MOVE] = (number - ladder.sides) * (1 + is_full)
    else:
        least = dice.least_quantity(ladder, position.bid, face)
        last = min(max(least + 1, usual + 3), ladder.dice)
        features[MOVE] = 0 if standing == 0 else 1 + (face != standing)
    features[FACE], features[ROOM] = face - 1, clipped(least - usual, -5, 3)
    features[KIND] = 3 if ladder.is_palifico else 2 if face == ladder.wild else hits - 1
    led, said = (
        tally.count(evidence.led, seat) >> face - 1 & 1,
        tally.count(evidence.bid_on, seat) >> face - 1 & 1,
    )
    backing, others = tally.count(evidence.backing, face), 0
    for other in range(1, ladder.sides + 1):
        others += tally.count(evidence.backing, other) > 0 and other != face
    features[BACKING] = _bucket(backing - own * (led + said), _BACKINGS)
    features[SAID], features[ELSEWHERE] = said, min(others, 3)
    theirs = tally.count(evidence.bid_on, tally.next_seat(position.dice, seat))
    features[NEXT_SAID] = (theirs > 0) + (theirs >> face - 1 & 1)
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
