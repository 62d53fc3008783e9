"""What a player at a full Liar's Dice table takes into account, and the moves that it weighs.

Stored tables depend on what each feature and abstract action means: add features, change none.
"""

import math
from numbers import Integral
from typing import NamedTuple

from bluffkit.abstractions import dice_counting
from bluffkit.abstractions.layers import (
    EVERY,
    FINE,
    MAX_SLOTS,
    NO_MOVE,
    OWN,
    PLAIN,
    Abstraction,
    Scratch,
    Views,
    clipped,
    derive,
)
from bluffkit.rules import dice, tally
from bluffkit.rules.dice import Ladder, Position
from bluffkit.rules.dice.hands import MAX_HANDS, hand_index
from bluffkit.runtime.errors import InputError, shown
from bluffkit.runtime.portable import Buffer, portable, shared

MOST_BIDS = 24  # that `exact` can tell apart
PLACES, QUANTITIES = 4, 6  # the faces among the abstract actions, and the bids of each
_RISES = 5
_COUNTS = dice.MAX_DICE + 1

# Each with the number of its values. docs/abstractions.md says what they mean.
FEATURES = {
    "face": dice.MAX_SIDES + 1,
    "height": 11,
    "odds": 16,
    "crowd": 4,
    "players": dice.MAX_PLAYERS + 1,
    "dice": dice.MAX_PLAYERS * dice.MAX_DICE + 1,
    "own_dice": _COUNTS,
    "held_0": _COUNTS,
    "held_1": _COUNTS,
    "held_2": _COUNTS,
    "held_3": _COUNTS,
    "rise": _RISES,
    "earlier_rise": _RISES,
    "earliest_rise": _RISES,
    "support": 5,
    "next_dice": _COUNTS,
    "bidder_dice": _COUNTS,
    "earlier_bidder_dice": _COUNTS,
    "seating": _COUNTS**dice.MAX_PLAYERS,
    "hand": MAX_HANDS,
    "bids": 2**MOST_BIDS,
    "palifico": 2,
    **dice_counting.FEATURES,
}
FACE, HEIGHT, ODDS, CROWD, PLAYERS, DICE, OWN_DICE, HELD = range(8)
RISE, EARLIER_RISE, EARLIEST_RISE, SUPPORT = range(HELD + PLACES, HELD + PLACES + 4)
NEXT_DICE, BIDDER_DICE, EARLIER_BIDDER_DICE, SEATING, HAND, BIDS = range(SUPPORT + 1, SUPPORT + 7)
PALIFICO, _COUNTING = BIDS + 1, BIDS + 2
_WHOLE_ROUND = 1 << SEATING | 1 << HAND | 1 << BIDS | 1 << PALIFICO
_OF_BIDDING = (1 << _COUNTING) - 1 & ~_WHOLE_ROUND
_CALLS = {"challenge": 0, "liar": 0, "calza": 1, "spot on": 1}  # codes; a bid's is 8q + f

_RISE_LABELS = ("none", "new_face", "1", "2", "3+")
LABELS = {
    "height": tuple(map(str, range(-6, 5))),
    "crowd": ("3", "4", "5", "6+"),
    **dict.fromkeys(("rise", "earlier_rise", "earliest_rise"), _RISE_LABELS),
    **dice_counting.LABELS,
}
SLOTS = (
    "challenge",
    *(
        f"choice {place}, {f'step {step}' if step else 'least'}"
        for place in range(PLACES)
        for step in range(QUANTITIES)
    ),
    "calza",
)
_CALZA = len(SLOTS) - 1
SLOTS_BY_SET = {"plain": dice_counting.SLOTS, "every": [f"move {n}" for n in range(MAX_SLOTS)]}

_COARSE = Abstraction((("face", "height", "odds"), ("crowd", "held_0", "held_1")), actions="fine")
ABSTRACTIONS = {
    "fine": _COARSE.plus(
        ("rise", "support"),
        ("players", "dice", "own_dice"),
        ("held_2", "held_3", "earlier_rise"),
        ("bidder_dice", "next_dice"),
    ),
    "coarse": _COARSE,
    "exact": Abstraction((("seating",), ("hand", "bids")), actions="every"),
    "counting": Abstraction(
        (
            ("facing", "heads_up", "palifico"),
            *((name,) for name in ("margin", "support", "wild_margin", "best_margin")),
            *((name,) for name in ("dice_up_to", "left_over", "wild_held", "best_held")),
            *((name,) for name in ("own_dice", "best_support", "held", "rise", "best_face")),
            *((name,) for name in ("face", "dice", "next_dice", "bidder_dice")),
        )
    ),
}


def for_start(abstraction: Abstraction, start: Position) -> Abstraction:
    """A round that has lost its wild face is another game, so it gets rows of its own."""
    bids = dice.bid_count(start.ladder)
    if abstraction.action_set == EVERY and bids > MOST_BIDS:
        raise InputError(
            f"an abstraction with every move, such as exact, is for at most {MOST_BIDS} bids, and "
            f"this game has {bids}; try fewer dice or sides"
        )
    can_lose_it = start.ledger.palificos or dice.fleeting_wild(start.ladder)
    return abstraction.led_by("palifico") if can_lose_it else abstraction


def code_of(move: object) -> int:
    """For an abstract action of a user's own. A bid that no table has is never on offer."""
    match move:
        case str() if move in _CALLS:
            return _CALLS[move]
        case (Integral() as quantity, Integral() as face):
            is_bid = 0 < int(quantity) <= dice.MAX_TABLE and 0 < int(face) <= dice.MAX_SIDES
            return 8 * int(quantity) + int(face) if is_bid else NO_MOVE
    raise InputError(f'a move is (quantity, face), "challenge", "calza" or None, not {shown(move)}')


class Trail(NamedTuple):
    """What is kept of this round's bids."""

    rises: int  # a tally, from the standing bid back
    by_face: int  # a tally of the bids made
    bids: int  # a bit for each


NO_TRAIL = Trail(0, 0, 0)


@portable
def trail_after(trail: Trail, ladder: Ladder, standing: int, bid: int) -> Trail:
    """A rise is 0 for an opening, 1 for a change of face, or 1 more than the dice added."""
    face, rise = dice.face_of(ladder, bid), 0
    if standing != dice.NO_BID:
        added = dice.quantity_of(ladder, bid) - dice.quantity_of(ladder, standing)
        rise = min(1 + added, _RISES - 1) if face == dice.face_of(ladder, standing) else 1
    return Trail(
        (trail.rises & 0xFFFF) << 8 | rise,
        trail.by_face + tally.one(face),
        trail.bids | 1 << bid % MOST_BIDS,
    )


@shared
def summarise(
    position: Position, trail: Trail, hand: int, views: Views, view: int, scratch: Scratch
) -> int:
    """Fill in at least the view's features, and the abstract actions. Returns a bit for each."""
    (features, moves), ladder, bid = scratch, position.ladder, position.bid
    actions, wanted, choices, faces, offered = views.actions[view], views.wanted[view], 0, 0, 0
    _fill_seating(position, features)
    features[HAND], features[BIDS] = hand_index(hand) if wanted >> HAND & 1 else 0, trail.bids
    features[PALIFICO] = int(dice.has_lost_its_wild(ladder))
    if wanted & _OF_BIDDING or actions == FINE:
        choices = _abstract_faces(ladder, bid, hand)
        _fill_bidding(position, trail, hand, choices, features)
    if wanted >> _COUNTING or actions == PLAIN:
        faces = dice_counting.faces_of(position, trail.by_face, hand)
        dice_counting.fill_features(position, trail.by_face, hand, faces, features, _COUNTING)
    own = derive(views, view, scratch)
    if actions == FINE:
        return _fill_abstract_actions(ladder, bid, choices, moves)
    if actions == PLAIN:
        return dice_counting.fill_abstract_actions(position, hand, faces, scratch)
    for slot in range(own if actions == OWN else dice.move_count(ladder)):
        moves[slot] = _move_of(ladder, moves[slot]) if actions == OWN else slot
        offered |= (moves[slot] > bid and dice.is_legal(ladder, bid, moves[slot])) << slot
    return offered


@portable
def _move_of(ladder: Ladder, code: int) -> int:
    quantity, face = code >> 3, code & 7
    if quantity == 0 and face < dice.CALLS:
        return dice.challenge(ladder) + face
    is_bid = 0 < quantity <= ladder.dice and 0 < face <= ladder.sides
    return dice.bid_of(ladder, quantity, face) if is_bid else NO_MOVE


@portable
def _fill_bidding(
    position: Position, trail: Trail, hand: int, faces: int, features: Buffer
) -> None:
    ladder, bid = position.ladder, position.bid
    face = 0 if bid == dice.NO_BID else tally.count(faces, 0)
    quantity = 0 if bid == dice.NO_BID else dice.quantity_of(ladder, bid)
    for place in range(PLACES):
        shown = tally.count(faces, place)
        features[HELD + place] = dice.matches(ladder, hand, shown) if shown else 0
    features[FACE], features[DICE] = face, ladder.dice
    features[HEIGHT] = clipped(quantity - dice.usual_count(ladder, ladder.dice, face), -6, 4)
    unseen = ladder.dice - features[OWN_DICE]
    features[ODDS] = _odds(ladder, face, unseen, quantity - features[HELD]) if face else 0
    for back in range(3):
        features[RISE + back] = tally.count(trail.rises, back)
    features[SUPPORT] = min(tally.count(trail.by_face, face), 4)


@portable
def _fill_seating(position: Position, features: Buffer) -> None:
    players = seating = earlier = last = 0
    for distance in range(tally.SLOTS):
        seat = (position.seat + distance) % tally.SLOTS
        held = tally.count(position.dice, seat)
        if held:
            players, earlier, last = players + 1, last, held
            seating = seating * _COUNTS + tally.count(dice.stock_of(position), seat)
            if players == 2:
                features[NEXT_DICE] = held
    features[PLAYERS], features[CROWD], features[SEATING] = players, clipped(players, 3, 6), seating
    features[OWN_DICE] = tally.count(position.dice, position.seat)
    features[BIDDER_DICE], features[EARLIER_BIDDER_DICE] = last, earlier


@portable
def _odds(ladder: Ladder, face: int, unseen: int, needed: int) -> int:
    """How far the unseen dice are expected to exceed the need, in quarters of a deviation."""
    hits = dice.faces_that_count(ladder, face)
    if needed <= 0 or needed > unseen or hits == ladder.sides:
        return 0 if needed > unseen else 15
    spare = unseen * hits - (needed - 0.5) * ladder.sides
    return 1 + clipped(
        math.floor(4 * spare / math.sqrt(unseen * hits * (ladder.sides - hits))), -7, 6
    )


@portable
def _abstract_faces(ladder: Ladder, bid: int, hand: int) -> int:
    """A tally of the face at each place among the abstract actions, or 0.

    The standing face comes first. Then under face_first come the two highest, since they leave
    the next player the least room, and otherwise the best for this hand.
    """
    faces = standing = 0 if bid == dice.NO_BID else dice.face_of(ladder, bid)
    lowest, taken = standing + 1 if dice.resets_quantity(ladder) else 1, 1 << standing
    for turn in range(1, PLACES + (standing == 0)):
        chosen, most = 0, -1
        for face in range(lowest, ladder.sides + 1):
            if not taken >> face & 1:
                promise = 2 * dice.matches(ladder, hand, face) + 16 * (face != ladder.wild)
                if promise >= most or (dice.resets_quantity(ladder) and turn <= 2):
                    chosen, most = face, promise
        faces, taken = faces + chosen * tally.one(turn % PLACES), taken | 1 << chosen
    return faces


@portable
def _fill_abstract_actions(ladder: Ladder, bid: int, faces: int, abstract_actions: Buffer) -> int:
    """The calls, and for each face its least bid and a run of those near the usual count."""
    abstract_actions[0], offered = dice.challenge(ladder), int(bid != dice.NO_BID)
    abstract_actions[_CALZA] = dice.exact(ladder)
    offered |= dice.is_legal(ladder, bid, dice.exact(ladder)) << _CALZA
    for place in range(PLACES):
        face = tally.count(faces, place)
        if face == 0:
            continue
        least = dice.least_quantity(ladder, bid, face)
        usual = dice.usual_count(ladder, ladder.dice, face)
        base, most = max(least, usual - 4), min(max(least + 1, usual + 3), ladder.dice)
        for step in range(QUANTITIES):
            quantity = base + step if step else least
            if quantity > most:
                break
            abstract_actions[1 + place * QUANTITIES + step] = dice.bid_of(ladder, quantity, face)
            offered |= 2 << place * QUANTITIES + step
    return offered
