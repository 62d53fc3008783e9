"""What a player at a full Liar's Dice table takes into account, and the moves that it weighs.

Stored tables depend on what each fact and each place on the menu means: add facts, change none.
"""

import math
from typing import NamedTuple

from bluffkit.abstractions.bid_trie import default_move
from bluffkit.abstractions.hands import MAX_HANDS, hand_index
from bluffkit.abstractions.layers import (
    EVERY_FACT,
    Abstraction,
    Scratch,
    Shelf,
    clipped,
    row_moves,
)
from bluffkit.abstractions.rows import Buffer
from bluffkit.rules import dice, tally
from bluffkit.rules.dice import Ladder, Position
from bluffkit.runtime.portable import portable

MOST_BIDS = 24  # that `exact` can tell apart
PLACES, QUANTITIES = 4, 6  # the faces on the menu, and the bids of each
_RISES = 5
_COUNTS = dice.MAX_DICE + 1

# Each with the number of its values. docs/full-tables.md defines them.
FACTS = {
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
}
FACE, HEIGHT, ODDS, CROWD, PLAYERS, DICE, OWN_DICE, HELD = range(8)
RISE, EARLIER_RISE, EARLIEST_RISE, SUPPORT = range(HELD + PLACES, HELD + PLACES + 4)
NEXT_DICE, BIDDER_DICE, EARLIER_BIDDER_DICE, SEATING, HAND, BIDS = range(SUPPORT + 1, len(FACTS))
_WHOLE_ROUND = 1 << SEATING | 1 << HAND | 1 << BIDS

_RISE_LABELS = ("none", "new_face", "1", "2", "3+")
LABELS = {
    "height": tuple(map(str, range(-6, 5))),
    "crowd": ("3", "4", "5", "6+"),
    **dict.fromkeys(("rise", "earlier_rise", "earliest_rise"), _RISE_LABELS),
}
SLOTS = (
    "challenge",
    *(
        f"choice {place}, {f'step {step}' if step else 'least'}"
        for place in range(PLACES)
        for step in range(QUANTITIES)
    ),
)

_COARSE = Abstraction((("face", "height", "odds"), ("crowd", "held_0", "held_1")))
ABSTRACTIONS = {
    "fine": _COARSE.plus(
        ("rise", "support"),
        ("players", "dice", "own_dice"),
        ("held_2", "held_3", "earlier_rise"),
        ("bidder_dice", "next_dice"),
    ),
    "coarse": _COARSE,
    "exact": Abstraction((("seating",), ("hand", "bids")), every_move=True),
}
# What a deviator sees beyond the finest table.
DEVIATOR = ABSTRACTIONS["fine"].plus(
    ("earliest_rise", "earlier_bidder_dice"), ("hand", "bids"), ("seating",)
)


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


@portable
def summarise(
    position: Position, trail: Trail, hand: int, every_move: bool, wanted: int, scratch: Scratch
) -> int:
    """Fill in the mover's menu, and at least the wanted facts. Returns a bit for each slot used."""
    facts, ladder, bid = scratch.facts, position.ladder, position.bid
    _fill_seating(position, facts)
    facts[HAND], facts[BIDS] = hand_index(hand) if wanted >> HAND & 1 else 0, trail.bids
    faces = 0
    if wanted & ~_WHOLE_ROUND or not every_move:
        faces = _menu_faces(ladder, bid, hand)
        _fill_bidding(position, trail, hand, faces, facts)
    if every_move:
        legal = dice.legal_moves(ladder, bid)
        for move in range(legal.stop):
            scratch.menu[move] = move
        return (1 << legal.stop) - (1 << legal.start)
    return _fill_menu(ladder, bid, faces, scratch.menu)


@portable
def _fill_bidding(position: Position, trail: Trail, hand: int, faces: int, facts: Buffer) -> None:
    ladder, bid = position.ladder, position.bid
    face = 0 if bid == dice.NO_BID else tally.count(faces, 0)
    quantity = 0 if bid == dice.NO_BID else dice.quantity_of(ladder, bid)
    for place in range(PLACES):
        shown = tally.count(faces, place)
        facts[HELD + place] = dice.matches(ladder, hand, shown) if shown else 0
    facts[FACE], facts[DICE] = face, ladder.dice
    facts[HEIGHT] = clipped(quantity - dice.usual_count(ladder, ladder.dice, face), -6, 4)
    unseen = ladder.dice - facts[OWN_DICE]
    facts[ODDS] = _odds(ladder, face, unseen, quantity - facts[HELD]) if face else 0
    for back in range(3):
        facts[RISE + back] = tally.count(trail.rises, back)
    facts[SUPPORT] = min(tally.count(trail.by_face, face), 4)


@portable
def book_moves(
    shelf: Shelf,
    book: int,
    position: Position,
    trail: Trail,
    hand: int,
    scratch: Scratch,
    moves: Buffer,
    chances: Buffer,
) -> tuple[int, bool]:
    """Fill in a table's moves and their chances. Returns how many, and if it is the fallback."""
    offered = summarise(position, trail, hand, shelf.every_move[book], EVERY_FACT, scratch)
    count = row_moves(shelf, book, scratch.facts, scratch.menu, offered, moves, chances)
    if count:
        return count, False
    moves[0], chances[0] = default_move(position.ladder, hand, position.bid), 1.0
    return 1, position.bid + 1 < dice.challenge(position.ladder)  # a forced move needs no row


@portable
def _fill_seating(position: Position, facts: Buffer) -> None:
    players = seating = earlier = last = 0
    for distance in range(tally.SLOTS):
        held = tally.count(position.dice, (position.seat + distance) % tally.SLOTS)
        if held:
            players, seating, earlier, last = players + 1, seating * _COUNTS + held, last, held
            if players == 2:
                facts[NEXT_DICE] = held
    facts[PLAYERS], facts[CROWD], facts[SEATING] = players, clipped(players, 3, 6), seating
    facts[OWN_DICE] = tally.count(position.dice, position.seat)
    facts[BIDDER_DICE], facts[EARLIER_BIDDER_DICE] = last, earlier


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
def _menu_faces(ladder: Ladder, bid: int, hand: int) -> int:
    """A tally of the face at each place on the menu, or 0.

    The standing face comes first. Then under face_first come the two highest, since they leave
    the next player the least room, and otherwise the best for this hand.
    """
    faces = standing = 0 if bid == dice.NO_BID else dice.face_of(ladder, bid)
    lowest, taken = standing + 1 if ladder.face_first else 1, 1 << standing
    for turn in range(1, PLACES + (standing == 0)):
        chosen, most = 0, -1
        for face in range(lowest, ladder.sides + 1):
            if not taken >> face & 1:
                promise = 2 * dice.matches(ladder, hand, face) + 16 * (face != ladder.wild)
                if promise >= most or (ladder.face_first and turn <= 2):
                    chosen, most = face, promise
        faces, taken = faces + chosen * tally.one(turn % PLACES), taken | 1 << chosen
    return faces


@portable
def _fill_menu(ladder: Ladder, bid: int, faces: int, menu: Buffer) -> int:
    """The challenge, and for each face its least bid and a run of those near the usual count."""
    menu[0], offered = dice.challenge(ladder), int(bid != dice.NO_BID)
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
            menu[1 + place * QUANTITIES + step] = dice.bid_of(ladder, quantity, face)
            offered |= 2 << place * QUANTITIES + step
    return offered
