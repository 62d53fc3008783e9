"""What a network is told at a full Liar's Dice table, and the moves that it scores. All is public.

A bid that does not come round again is worth the same to every hand with as many dice of its face.
So a move needs no more of the hand than that count, and what is learned of one face serves all.

A seat's *surplus* for a face is the dice over the usual number that its bids have shown, wild ones
included. A face's *expected* count is the usual one plus the other seats' surplus. *Next* is the
next player, *third* the one after, and *bidder* the one before the mover.
Stored tables depend on what each input means.
"""

import math
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.layers import clipped
from bluffkit.rules import dice, tally
from bluffkit.rules.dice import Position
from bluffkit.runtime.portable import Buffer, portable, shared

LOWEST, HIGHEST = -5, 4  # of a bid's height: its quantity less the expected count
COUNTS = dice.MAX_DICE + 1
WIDTH = 64  # of every layer; the last has a score for each height and count, and four to spare
OPTIONS = dice.MAX_SIDES + dice.CALLS  # an option is the raises on one face, or one call
_BELOW, _ABOVE = 4, 3  # the heights on offer, beside the least raise
MOST_ACTIONS = (_BELOW + _ABOVE + 2) * dice.MAX_SIDES + dice.CALLS
MOVE, FACE, PLACE = range(3)  # an action's fields; the last is that of its scores among the outputs

# A range summary is a tally of what a seat's bids have shown: by face, the dice over the usual
# number that its range holds. Below those are its last bid's face and rise, and above them its
# surprise, which stored files call its oddness.
UNIT, _USUAL, _SURPRISE = 32, 96, tally.SLOTS - 1  # to a die; the count that stands for no surplus
_ODDEST = 48  # in quarters of a doubling
_RISES = 8
NO_SUMMARY = tally.pack([0, *[_USUAL] * dice.MAX_SIDES])
Summaries: TypeAlias = tuple[int, ...]  # after the last bid, the one before it, and so on
NO_SUMMARIES: Summaries = (NO_SUMMARY,) * tally.SLOTS

_OWN, _NEXT, _THIRD, _BIDDER, _OTHERS = range(5)
_SIZES = (3, 4, 5, 6, 8, 11, 15, 21, 29)  # the most dice in each size of table but the last

# Each feature with the number of its values, which have an input apiece. The measures have one.
POSITION_FEATURES = {
    "own_dice": dice.MAX_DICE,
    "next_dice": dice.MAX_DICE,
    "bidder_dice": dice.MAX_DICE,
    "crowd": tally.SLOTS - 1,
    "size": len(_SIZES) + 1,
    "palifico": 2,
    "standing_face": dice.MAX_SIDES + 1,
    "standing_height": 8,
    "rise": 5,
}
POSITION_MEASURES = (
    *("dice", "third_dice", "excess", "standing_own", "standing_next", "standing_bidder"),
    *("wild_own", "wild_next", "wild_others", "bidder_oddness", "oddness"),
)
OPTION_FEATURES = {
    "face": dice.MAX_SIDES,
    "move": 6,
    "room": 9,
    "expected": 8,
    "parity": 2,
    "said": 3,
    "next_said": 3,
}
OPTION_MEASURES = (
    *("fraction", "own", "next", "third", "bidder", "others", "own_elsewhere", "others_elsewhere"),
    *("next_lower", "next_higher", "table_lower", "table_higher", "total"),
)
TERMS = len(POSITION_FEATURES) + len(POSITION_MEASURES)  # an option has as many
INPUT_NAMES = [
    name
    for features, measures in (
        (POSITION_FEATURES, POSITION_MEASURES),
        (OPTION_FEATURES, OPTION_MEASURES),
    )
    for name in (*(f"{key}={n}" for key, size in features.items() for n in range(size)), *measures)
]
INPUTS = len(INPUT_NAMES)
_FIRST_INPUT = np.array(
    [number for number, name in enumerate(INPUT_NAMES) if "=" not in name or name.endswith("=0")]
).reshape(2, TERMS)


class Inputs(NamedTuple):
    """Those that may not be zero. An option has its own row's, and the last row's too."""

    number: NDArray[np.int64]  # [option + 1, term]
    value: NDArray[np.float64]  # likewise
    surplus: NDArray[np.int64]  # scratch: [whose, face] in units, and 0 for no face


def new_inputs() -> Inputs:
    shape, surplus = (OPTIONS + 1, TERMS), np.zeros((_OTHERS + 1, dice.MAX_SIDES + 1), np.int64)
    return Inputs(np.zeros(shape, np.int64), np.zeros(shape), surplus)


@portable
def own_summary(position: Position, summaries: Summaries) -> int:
    return summaries[tally.occupied(position.dice) - 1]


@portable
def weight_of_face(position: Position, summary: int, face: int) -> float:
    """The mover's range is taken to be that of loaded dice, with these weights."""
    usual = UNIT * tally.count(position.dice, position.seat) / position.ladder.sides
    return max(usual + tally.count(summary, face) - _USUAL, 0.5)


@portable
def summary_of(position: Position, before: int, bid: int, chance: float, held: Buffer) -> int:
    """The mover's, after a bid with this chance, from a range with so many dice of each face."""
    ladder, face, rise = position.ladder, dice.face_of(position.ladder, bid), 0
    if position.bid != dice.NO_BID:
        jumps = dice.quantity_of(ladder, bid) > dice.least_quantity(ladder, position.bid, face)
        rise = 1 + 2 * (face == dice.face_of(ladder, position.bid)) + jumps
    surprise = max(min(int(-4 * math.log2(chance)), _ODDEST), tally.count(before, _SURPRISE))
    summary = NO_SUMMARY + face + _RISES * rise + surprise * tally.one(_SURPRISE)
    usual = tally.count(position.dice, position.seat) / ladder.sides
    for each in range(1, ladder.sides + 1):
        summary += math.floor(UNIT * (held[each] - usual) + 0.5) * tally.one(each)
    return summary


@portable
def with_summary(summaries: Summaries, summary: int) -> Summaries:
    return (
        summary,
        summaries[0],
        summaries[1],
        summaries[2],
        summaries[3],
        summaries[4],
        summaries[5],
        summaries[6],
    )


@portable
def surprise_of(summary: int) -> float:
    """How often the chance of the seat's rarest bid must be doubled to come to 1."""
    return tally.count(summary, _SURPRISE) / 4


def spell_summary(summary: int) -> dict[str, object]:
    rise, face = divmod(tally.count(summary, 0), _RISES)
    surplus = [count - _USUAL for count in tally.unpack(summary, _SURPRISE)[1:]]
    return {
        "face": face,
        "rise": rise,
        "oddness": tally.count(summary, _SURPRISE),
        "surplus": surplus,
    }


@shared
def describe(
    position: Position, summaries: Summaries, inputs: Inputs, actions: Buffer
) -> tuple[int, int]:
    """Fill in the inputs, and [action, field] with the calls last. Returns how many of each."""
    ladder, options, count = position.ladder, 0, 0
    _fill_surplus(position, summaries, inputs.surplus)
    _describe_position(position, summaries, inputs)
    standing = _last_face(summaries[0])
    for number in range(ladder.sides + ladder.calls * (position.bid != dice.NO_BID)):
        call = number - ladder.sides
        if call < 0:
            face, move = number + 1, 0 if standing == 0 else 1 + (number + 1 != standing)
            least = dice.least_quantity(ladder, position.bid, face)
        else:
            held = tally.count(dice.stock_of(position), position.seat)
            is_full = held == tally.count(position.ledger.full, position.seat)
            face, move = standing, 3 + call * (1 + is_full)
            least = dice.quantity_of(ladder, position.bid)
        if least > ladder.dice:
            continue
        expected = _expected(ladder, inputs.surplus, face) // UNIT
        _describe_option(position, summaries, inputs, options, face, move, least)
        quantity, last = least, min(expected + _ABOVE, ladder.dice) if call < 0 else least
        while quantity == least or quantity <= last:
            actions[count, MOVE] = (
                dice.bid_of(ladder, quantity, face) if call < 0 else dice.challenge(ladder) + call
            )
            height = clipped(quantity - expected, LOWEST, HIGHEST)
            actions[count, FACE], actions[count, PLACE] = face, options * WIDTH + height * COUNTS
            quantity, count = max(quantity + 1, expected - _BELOW), count + 1
        options += 1
    return options, count


@portable
def height_at(place: int) -> int:
    return LOWEST + place % WIDTH // COUNTS


@portable
def _last_face(summary: int) -> int:
    return summary % _RISES


@portable
def _fill_surplus(position: Position, summaries: Summaries, surplus: Buffer) -> None:
    ladder, players = position.ladder, tally.occupied(position.dice)
    for face in range(1, ladder.sides + 1):
        usual, others = _USUAL * dice.faces_that_count(ladder, face), 0
        for back in range(players - 1):
            others += dice.matches(ladder, summaries[back], face) - usual
        surplus[_OTHERS, face] = others
        for whose in range(_BIDDER + 1):
            back = 0 if whose == _BIDDER else players - 1 - whose % players
            surplus[whose, face] = dice.matches(ladder, summaries[back], face) - usual


@portable
def _expected(ladder: dice.Ladder, surplus: Buffer, face: int) -> int:
    """In units, and a little over, so that rounding does not take a whole count below itself."""
    usual = dice.usual_count(ladder, UNIT * ladder.dice, face)
    return max(usual + int(surplus[_OTHERS, face]), 0) + 3


@portable
def _describe_position(position: Position, summaries: Summaries, inputs: Inputs) -> None:
    ladder, held, surplus = position.ladder, position.dice, inputs.surplus
    face, following, players = (
        _last_face(summaries[0]),
        tally.next_seat(held, position.seat),
        tally.occupied(held),
    )
    size, excess, surprise = 0, 0.0, 0.0
    for most in _SIZES:
        size += ladder.dice > most
    if face:
        excess = dice.quantity_of(ladder, position.bid) - _expected(ladder, surplus, face) / UNIT
    for back in range(players - 1):
        surprise = max(surprise, surprise_of(summaries[back]))
    features = (
        tally.count(held, position.seat) - 1,
        tally.count(held, following) - 1,
        tally.count(held, position.bidder) - 1,
        players - 2,
        size,
        int(dice.has_lost_its_wild(ladder)),
        face,
        clipped(math.ceil(excess), -4, 3),
        tally.count(summaries[0], 0) // _RISES,
    )
    measures = (
        math.log2(ladder.dice / 10),
        (tally.count(held, tally.next_seat(held, following)) - 3) / 2,
        min(max(excess / math.sqrt(ladder.dice / 5), -3.0), 3.0),
        surplus[_OWN, face] / UNIT,
        surplus[_NEXT, face] / UNIT,
        surplus[_BIDDER, face] / UNIT,
        2 * surplus[_OWN, ladder.wild] / UNIT,
        2 * surplus[_NEXT, ladder.wild] / UNIT,
        2 * surplus[_OTHERS, ladder.wild] / UNIT,
        surprise_of(summaries[0]) / 6,
        surprise / 6,
    )
    _put(inputs, OPTIONS, _FIRST_INPUT[0], features, measures)


@portable
def _describe_option(
    position: Position,
    summaries: Summaries,
    inputs: Inputs,
    option: int,
    face: int,
    move: int,
    least: int,
) -> None:
    ladder, surplus, players = position.ladder, inputs.surplus, tally.occupied(position.dice)
    expected, fraction = divmod(_expected(ladder, surplus, face), UNIT)
    own = others = next_lower = next_higher = table_lower = table_higher = 0
    for other in range(1, ladder.sides + 1):
        if other in (face, ladder.wild):
            continue
        own, others = max(own, surplus[_OWN, other]), max(others, surplus[_OTHERS, other])
        # Where the next player could go from here, and what the table seems to hold to that player.
        held = surplus[_NEXT, other]
        seen = surplus[_OTHERS, other] + surplus[_OWN, other] - held
        if other < face:
            next_lower, table_lower = max(next_lower, held), max(table_lower, seen)
        else:
            next_higher, table_higher = max(next_higher, held), max(table_higher, seen)
    said, next_said = _last_face(summaries[players - 1]), _last_face(summaries[players - 2])
    features = (
        face - 1,
        move,
        clipped(least - expected, -5, 3),
        min(expected, 7),
        expected % 2,
        (said > 0) + (said == face),
        (next_said > 0) + (next_said == face),
    )
    measures = (
        2 * fraction / UNIT - 1,
        surplus[_OWN, face] / UNIT,
        surplus[_NEXT, face] / UNIT,
        surplus[_THIRD, face] / UNIT,
        surplus[_BIDDER, face] / UNIT,
        surplus[_OTHERS, face] / UNIT,
        own / UNIT,
        others / UNIT,
        next_lower / UNIT,
        next_higher / UNIT,
        table_lower / UNIT,
        table_higher / UNIT,
        expected / 8,
    )
    _put(inputs, option, _FIRST_INPUT[1], features, measures)


@portable
def _put(
    inputs: Inputs, row: int, first: Buffer, features: tuple[int, ...], measures: tuple[float, ...]
) -> None:
    for term, feature in enumerate(features):
        inputs.number[row, term], inputs.value[row, term] = first[term] + feature, 1.0
    for term, measure in enumerate(measures, len(features)):
        inputs.number[row, term], inputs.value[row, term] = first[term], measure
