"""The bidding of Liar's Dice. `showdowns` says what a call then does.

A hand is a tally of dice by face, and faces run from 1. A move is a bid's rank among this round's
bids, from 0, or a call, which ends the round. Calls come after the top bid, the challenge first.
"""

import functools
import itertools
from collections.abc import Iterable
from typing import NamedTuple

from bluffkit.rules import tally
from bluffkit.runtime.portable import Buffer, portable, shared

MAX_PLAYERS = 8
MAX_DICE = 5
MAX_SIDES = 6
MAX_TABLE = MAX_PLAYERS * MAX_DICE
MAX_LIVES = 5
CALLS = 2  # the challenge, and the call that a bid is exact
MAX_MOVES = MAX_TABLE * MAX_SIDES + CALLS
QUANTITY_FIRST, FACE_FIRST, PERUDO, BLUFF, ONES_HIGH = range(5)
ORDERS = {
    "face_first": FACE_FIRST,
    "quantity_first": QUANTITY_FIRST,
    "perudo": PERUDO,
    "bluff": BLUFF,
    "ones_high": ONES_HIGH,
}
CALZA_ROUNDS = 100  # after which it is not offered, so that a match is finite
NO_BID = NOBODY = -1
NO_WILD = 0
# The house rules are a tally. It has the face that is wild only until it is bid; whether every
# round has both calls; and for `showdowns`, each call's verdicts and who opens.
FLEETING, BOTH_CALLS, CHALLENGE_VERDICTS, EXACT_VERDICTS, OPENS = range(5)


class Ladder(NamedTuple):
    """The bids of one round, in order."""

    dice: int  # on the whole table
    sides: int
    order: int
    wild: int  # the face that counts for every bid
    is_palifico: int = 0
    calls: int = 1
    house: int = 0


class Ledger(NamedTuple):
    """What some rules carry from round to round. Without them it is all zeros."""

    palificos: int = 0  # a tally of the seats that have not had theirs
    calzas: int = 0  # the rounds that may still offer one, this one included
    full: int = 0  # a tally of the stock that each seat began with
    wild: int = NO_WILD  # outside a palifico round
    lives: int = 0  # a tally by seat
    opener: int = 0  # of this round


NO_LEDGER = Ledger()


class Position(NamedTuple):
    """What everyone at the table knows about the round in play."""

    ladder: Ladder
    dice: int  # a tally by seat
    seat: int  # to move
    bid: int
    bidder: int
    ledger: Ledger = NO_LEDGER


def hand_of(faces: Iterable[int]) -> int:
    return sum(tally.one(face) for face in faces)


def faces_of(hand: int) -> list[int]:
    return [face for face in range(1, MAX_SIDES + 1) for _ in range(tally.count(hand, face))]


@portable
def bid_count(ladder: Ladder) -> int:
    return ladder.dice * ladder.sides


@portable
def move_count(ladder: Ladder) -> int:
    return bid_count(ladder) + ladder.calls


@portable
def challenge(ladder: Ladder) -> int:
    return bid_count(ladder)


@portable
def exact(ladder: Ladder) -> int:
    """The call that the bid is exactly right: calza, or spot on."""
    return bid_count(ladder) + 1


@portable
def is_bid(ladder: Ladder, move: int) -> bool:
    return move < bid_count(ladder)


@portable
def resets_quantity(ladder: Ladder) -> bool:
    """Whether a bid on a higher face may be for fewer dice, and a lower face is closed."""
    return ladder.order == FACE_FIRST


@portable
def _rare_face(ladder: Ladder) -> tuple[int, int]:
    """The face whose bids count double, or 0. And its lag: k of it follow 2k - lag of the rest."""
    is_star = int(ladder.order == BLUFF)
    return (ladder.order == PERUDO) + is_star * ladder.sides, is_star


@portable
def _rank_of(ladder: Ladder, face: int) -> int:
    """From 0, among the faces that are not rare."""
    if ladder.order in (PERUDO, ONES_HIGH):
        return face - 2 + ladder.sides * (face == 1)
    return face - 1


@portable
def bid_of(ladder: Ladder, quantity: int, face: int) -> int:
    (rare, lag), rank = _rare_face(ladder), _rank_of(ladder, face)
    if ladder.order == FACE_FIRST:
        return rank * ladder.dice + quantity - 1
    if not rare:
        return (quantity - 1) * ladder.sides + rank
    if face == rare:  # those that have no place among the others come last
        return min(2 * quantity - lag, ladder.dice) * (ladder.sides - 1) + quantity - 1
    return (quantity - 1) * (ladder.sides - 1) + (quantity - 1 + lag >> 1) + rank


@portable
def _spelled(ladder: Ladder, bid: int) -> tuple[int, int]:
    """Its quantity and face."""
    (rare, lag), others = _rare_face(ladder), ladder.sides - 1
    # With a rare face, two quantities of the others and then one of it repeat.
    period = ladder.dice if ladder.order == FACE_FIRST else ladder.sides + others * (rare > 0)
    cycle = (bid + lag * others) // period
    place = bid + lag * others - cycle * period
    if ladder.order == FACE_FIRST:
        return 1 + place, 1 + cycle
    if not rare:
        face = 1 + place + (ladder.order == ONES_HIGH)
        return 1 + cycle, 1 if face > ladder.sides else face
    if bid >= ladder.dice * others + (ladder.dice + lag >> 1):
        return bid - ladder.dice * others + 1, rare
    if place == 2 * others:
        return cycle + 1, rare
    is_second = place >= others
    return 2 * cycle + 1 + is_second - lag, 1 + (rare == 1) + place - others * is_second


@portable
def quantity_of(ladder: Ladder, bid: int) -> int:
    return _spelled(ladder, bid)[0]


@portable
def face_of(ladder: Ladder, bid: int) -> int:
    return _spelled(ladder, bid)[1]


def translate(ladder: Ladder, move: int, other: Ladder) -> int:
    """The same move on another round's ladder."""
    if not is_bid(ladder, move):
        return move - bid_count(ladder) + bid_count(other)
    return bid_of(other, quantity_of(ladder, move), face_of(ladder, move))


@portable
def is_legal(ladder: Ladder, bid: int, move: int) -> bool:
    """A legal move is above the standing bid, but nothing else may take the converse to hold."""
    if not is_bid(ladder, move):
        return move < move_count(ladder) and bid != NO_BID
    if bid == NO_BID:
        return move > bid and can_open_on(ladder, face_of(ladder, move))
    return move > bid and not (ladder.is_palifico and face_of(ladder, move) != face_of(ladder, bid))


@portable
def can_open_on(ladder: Ladder, face: int) -> bool:
    return face != 1 or ladder.order != PERUDO or ladder.is_palifico != 0


@portable
def list_legal(ladder: Ladder, bid: int, moves: Buffer) -> int:
    """Fill in the legal moves, in order. Returns how many there are."""
    count = 0
    for move in range(bid + 1, move_count(ladder)):
        moves[count] = move
        count += is_legal(ladder, bid, move)
    return count


@portable
def top_opening(ladder: Ladder) -> int:
    bid = bid_count(ladder) - 1
    while not is_legal(ladder, NO_BID, bid):
        bid -= 1
    return bid


@portable
def can_raise(ladder: Ladder, bid: int) -> bool:
    higher = bid + 1
    while is_bid(ladder, higher) and not is_legal(ladder, bid, higher):
        higher += 1
    return is_bid(ladder, higher)


@portable
def least_quantity(ladder: Ladder, bid: int, face: int) -> int:
    """The least quantity of this face that raises the bid; above the table's dice if none does."""
    if bid == NO_BID:
        return 1 if can_open_on(ladder, face) else ladder.dice + 1
    (quantity, standing_face), (rare, lag) = _spelled(ladder, bid), _rare_face(ladder)
    if face != standing_face and ladder.is_palifico:
        return ladder.dice + 1
    if face != standing_face and face == rare:
        return quantity + 1 + lag >> 1
    if face != standing_face and standing_face == rare:
        return min(2 * quantity - lag, ladder.dice) + 1
    if _rank_of(ladder, face) > _rank_of(ladder, standing_face):
        return 1 if ladder.order == FACE_FIRST else quantity
    is_closed = ladder.order == FACE_FIRST and face < standing_face
    return ladder.dice + 1 if is_closed else quantity + 1


@portable
def matches(ladder: Ladder, hand: int, face: int) -> int:
    """How many of these dice count for a bid on this face."""
    wilds = 0 if ladder.wild in (NO_WILD, face) else tally.count(hand, ladder.wild)
    return tally.count(hand, face) + wilds


@portable
def faces_that_count(ladder: Ladder, face: int) -> int:
    """How many of a die's sides count for a bid on this face."""
    return 1 if ladder.wild in (NO_WILD, face) else 2


@portable
def usual_count(ladder: Ladder, among: int, face: int) -> int:
    """How many of that many dice are expected to count for the face, rounded down."""
    return among * faces_that_count(ladder, face) // ladder.sides


@portable
def chances_of_call(position: Position, call: int, held: int) -> tuple[bool, bool]:
    """Whether it may be right, and whether it may be wrong, if the caller holds so many."""
    most = held + position.ladder.dice - tally.count(position.dice, position.seat)
    winning = winning_counts(position, call)
    return (
        held < winning.stop and most >= winning.start,
        held < winning.start or most >= winning.stop,
    )


@portable
def refutes(ladder: Ladder, hand: int, bid: int) -> bool:
    unseen = ladder.dice - tally.total(hand)
    return matches(ladder, hand, face_of(ladder, bid)) + unseen < quantity_of(ladder, bid)


@portable
def proves(ladder: Ladder, hand: int, bid: int) -> bool:
    return matches(ladder, hand, face_of(ladder, bid)) >= quantity_of(ladder, bid)


@portable
def is_blunder(position: Position, hand: int, move: int) -> bool:
    """Whether the hand shows that the move cannot be right, or that a challenge cannot be wrong."""
    ladder, bid = position.ladder, position.bid
    if bid != NO_BID and refutes(ladder, hand, bid):
        return move != challenge(ladder)
    if is_bid(ladder, move):
        return refutes(ladder, hand, move)
    return not chances_of_call(position, move, matches(ladder, hand, face_of(ladder, bid)))[0]


def sensible_moves(position: Position, hand: int, moves: list[int]) -> list[int]:
    """Those that are no blunder. If all are, a bluff is still better than a call."""
    sensible = [move for move in moves if not is_blunder(position, hand, move)]
    return sensible or [move for move in moves if is_bid(position.ladder, move)] or moves


@functools.cache
def tail_chances(hit: float) -> list[list[float]]:
    """[n][k] the chance that at least k of n unseen dice count, if each does with this chance."""
    tails = [[1.0] + [0.0] * (MAX_TABLE + 1)]
    for _ in range(MAX_TABLE):
        tails.append([1.0] + [hit * a + (1 - hit) * b for a, b in itertools.pairwise(tails[-1])])
    return tails


def chances_of_bids(ladder: Ladder) -> list[float]:
    """[bid] before any dice are seen."""
    chances = []
    for bid in range(bid_count(ladder)):
        hit = faces_that_count(ladder, face_of(ladder, bid)) / ladder.sides
        chances.append(tail_chances(hit)[ladder.dice][quantity_of(ladder, bid)])
    return chances


@portable
def with_wild(ladder: Ladder, wild: int) -> Ladder:
    dice, sides, order, _, is_palifico, calls, house = ladder
    return Ladder(dice, sides, order, wild, is_palifico, calls, house)


@portable
def fleeting_wild(ladder: Ladder) -> int:
    """The face that is wild only until it is bid, or NO_WILD."""
    return tally.count(ladder.house, FLEETING)


@portable
def has_lost_its_wild(ladder: Ladder) -> bool:
    return ladder.is_palifico != 0 or ladder.wild < fleeting_wild(ladder)


@portable
def has_varied_losses(ladder: Ladder) -> bool:
    """Whether it matters by how much a bid is out."""
    return tally.count(ladder.house, CHALLENGE_VERDICTS) > 0


@portable
def opening_with(
    ladder: Ladder, ledger: Ledger, dice: int, opener: int, is_palifico: int
) -> Position:
    """The start of any round of a match in which some round has this ladder."""
    palificos, calzas, full, usual_wild, lives, _ = ledger
    wild = NO_WILD if is_palifico else max(usual_wild, ladder.wild, fleeting_wild(ladder))
    has_calza = calzas > 0 and not is_palifico and tally.occupied(dice) > 2
    calls, house = 1 + max(int(has_calza), tally.count(ladder.house, BOTH_CALLS)), ladder.house
    now = Ladder(tally.total(dice), ladder.sides, ladder.order, wild, is_palifico, calls, house)
    noted = opener * (tally.count(house, OPENS) > 0)
    ledger = Ledger(palificos, calzas, full, usual_wild, lives, noted)
    return Position(now, dice, opener, NO_BID, opener, ledger)


@portable
def rewound(position: Position, opener: int) -> Position:
    """The start of this round."""
    ladder = position.ladder
    return opening_with(ladder, position.ledger, position.dice, opener, ladder.is_palifico)


@portable
def after_bid(position: Position, bid: int) -> Position:
    ladder, following = position.ladder, tally.next_seat(position.dice, position.seat)
    if fleeting_wild(ladder) and _is_on_wild(ladder, bid):
        ladder = with_wild(ladder, NO_WILD)
    return Position(ladder, position.dice, following, bid, position.seat, position.ledger)


@shared
def _is_on_wild(ladder: Ladder, bid: int) -> bool:
    return face_of(ladder, bid) == ladder.wild


@portable
def stock_of(position: Position) -> int:
    """A tally of what each seat has left to lose: its lives if it has any, or else its dice."""
    return position.ledger.lives or position.dice


@portable
def winning_counts(position: Position, call: int) -> range:
    """The numbers of dice that count for the standing bid with which this call is right."""
    quantity = quantity_of(position.ladder, position.bid)
    return range(quantity, quantity + 1) if call == exact(position.ladder) else range(quantity)


@portable
def is_won(position: Position) -> bool:
    """Whether the seat to move is the last one with dice."""
    return tally.count(position.dice, position.seat) == position.ladder.dice
