"""What a player at multiplayer Skull takes into account, and the moves that it weighs.

Everyone tracks a *doubt* that each seat has lost its skull. A rival's *stance* is whether it has
bid this round, has passed with no bid, or neither.
Stored tables depend on what each feature and abstract action means: add features, change none.
"""

from typing import NamedTuple

from bluffkit.abstractions.layers import (
    FINE,
    OWN,
    Abstraction,
    Scratch,
    Views,
    clipped,
    derive,
)
from bluffkit.rules import skull, tally
from bluffkit.rules.skull import Position
from bluffkit.rules.skull.words import ACTIONS, spell_action
from bluffkit.runtime.errors import InputError, shown
from bluffkit.runtime.portable import Buffer, portable, shared

CERTAIN = 240  # a chance of 1 in a tally
DOUBTS = 5
_RIVALS = skull.MAX_PLAYERS - 1
_STACKS = DOUBTS * 3 * skull.MAX_DISCS * 2  # the kinds of stack that can be turned
_SEATS = 1 + DOUBTS * 3 * (skull.MAX_DISCS + 1) * skull.MAX_DISCS * skull.MAX_WINS
_TABLE = skull.MAX_PLAYERS * skull.MAX_DISCS + 1

# Each with the number of its values. docs/abstractions.md says what they mean.
FEATURES = {
    "phase": skull.GIVING_UP + 1,
    "skull": skull.SECRETS,
    "stack": skull.MAX_DISCS + 1,
    "discs": skull.MAX_DISCS + 1,
    "score": skull.MAX_WINS,
    "doubt": DOUBTS,
    "has_bid": 2,
    "need": 8,
    "room": 4,
    "players": skull.MAX_PLAYERS + 1,
    "waiting": skull.MAX_PLAYERS,
    "threats": 3,
    "bidder_score": skull.MAX_WINS,
    "bidder_need": 6,
    "harmless": 4,
    "vouched": 5,
    "doubtful": 4,
    "on_table": _TABLE,
    "bid": _TABLE,
    "bids": 2 ** (_TABLE - 1),
    **{f"seat_{distance}": _SEATS for distance in range(1, _RIVALS + 1)},
    **{f"choice_{rank}": _STACKS + 1 for rank in range(3)},
    "danger": 4,
    "wary": 2,
    "backed": 4,
    "short": 4,
    "leaders": 3,
    "bidder_discs": skull.MAX_DISCS + 1,
    "heads_up": 2,
}
PHASE, SKULL, STACK, DISCS, SCORE, DOUBT, HAS_BID, NEED, ROOM, PLAYERS = range(10)
WAITING, THREATS, BIDDER_SCORE, BIDDER_NEED, HARMLESS, VOUCHED, DOUBTFUL = range(10, 17)
ON_TABLE, BID, BIDS, SEAT = range(17, 21)
CHOICE = SEAT + _RIVALS
DANGER, WARY, BACKED, SHORT, LEADERS, BIDDER_DISCS, HEADS_UP = range(CHOICE + 3, len(FEATURES))

LABELS = {
    "phase": ("laying", "opening", "bidding", "turning", "giving_up"),
    "skull": ("hand", "1", "2", "3", "4", "lost"),
    "need": tuple(map(str, range(-1, 7))),
    "room": ("1", "2", "3", "4+"),
}
SLOTS = (
    *map(spell_action, range(skull.TURN)),
    *(f"raise by {step}" for step in range(1, 5)),
    "bid everything",
    *(f"turn choice {rank}" for rank in range(_RIVALS)),
)
FIRST_TURN = SLOTS.index("turn choice 0")

_FIRST = ("phase", "skull", "need", "room")
_OWN = ("discs", "stack", "score", "bidder_score", "choice_0")
_TABLE_SIZE = ("waiting", "players", "choice_1")
_RIVALS_SUMMARY = (
    "harmless",
    "doubt",
    "vouched",
    "bidder_need",
    "has_bid",
    "choice_2",
    "doubtful",
    "on_table",
)
ABSTRACTIONS = {
    "fine": Abstraction(
        (
            (*_FIRST, "wary"),
            (*_OWN, *_TABLE_SIZE, "threats", "danger"),
            _RIVALS_SUMMARY,
            ("seat_1", "seat_2"),
        ),
        actions="fine",
    ),
    "coarse": Abstraction((_FIRST, _OWN, _TABLE_SIZE), actions="fine"),
    "counting": Abstraction(
        (
            ("phase", "skull"),
            *((name,) for name in ("need", "room", "bidder_score", "score", "waiting", "backed")),
            *((name,) for name in ("discs", "short", "bidder_need", "players", "stack", "leaders")),
            *((name,) for name in ("bidder_discs", "has_bid", "threats", "on_table")),
        )
    ),
}


def code_of(move: object) -> int:
    """For an abstract action of a user's own, which is on offer wherever it is legal."""
    if str(move) in ACTIONS and not str(move).startswith("turn"):
        return ACTIONS[str(move)]
    if str(move).removeprefix("bid ").lstrip("-").isdigit() and isinstance(move, str):
        return -1
    if move in SLOTS[FIRST_TURN:]:
        return skull.TURN + SLOTS.index(str(move)) - FIRST_TURN
    raise InputError(
        f'a move is as in "flower", "pass", "bid 3", "turn choice 0" or None, not {shown(move)}'
    )


class RangeSummary(NamedTuple):
    """What anyone at the table could have noticed."""

    doubt: int  # a tally of the chance that each seat has lost its skull, out of CERTAIN
    has_bid: int  # a tally, for this round
    surplus: int  # skulls turned in the match, less the flowers that were not the challenger's


@portable
def likely_summary(standing: skull.Standing, full_hand: int) -> RangeSummary:
    """For a standing with no history, as if every disc had been lost at random."""
    doubt = 0
    for seat in range(skull.MAX_PLAYERS):
        lost = full_hand - tally.count(standing.discs, seat)
        doubt += CERTAIN * lost // full_hand * tally.one(seat)
    return RangeSummary(doubt, 0, 0)


@portable
def summary_after(summary: RangeSummary, before: Position, after: Position) -> RangeSummary:
    """It takes the positions around a move, and so cannot learn which disc was laid or lost."""
    doubt, has_bid, surplus = summary
    if after.auction.bid > before.auction.bid:
        has_bid |= tally.one(before.seat)
    if after.turned != before.turned:
        for owner in range(skull.MAX_PLAYERS):
            if tally.count(after.turned - before.turned, owner):
                doubt = tally.with_count(doubt, owner, _doubt_once_turned(doubt, after, owner))
                surplus += 1 if _shows_skull(after, owner) else -int(owner != after.auction.bidder)
    if after.phase == skull.FAILED:
        loser = after.auction.bidder
        # Someone who can choose is taken to part with the skull half as often as chance would.
        ways = tally.count(after.standing.discs, loser) * (1 + (before.phase == skull.GIVING_UP))
        doubt += (CERTAIN - tally.count(doubt, loser)) // ways * tally.one(loser)
    return RangeSummary(doubt, has_bid if after.phase < skull.SUCCEEDED else 0, surplus)


@portable
def _shows_skull(after: Position, owner: int) -> bool:
    return after.phase in (skull.GIVING_UP, skull.LOSING) and after.seat == owner


@portable
def _doubt_once_turned(doubts: int, after: Position, owner: int) -> int:
    doubt = tally.count(doubts, owner)
    if _shows_skull(after, owner):
        return 0
    if tally.count(after.turned, owner) == tally.count(after.standing.discs, owner):
        return CERTAIN
    is_telling = owner != after.auction.bidder  # a challenger's own flowers surprise nobody
    return doubt + is_telling * doubt * (CERTAIN - doubt) // (2 * CERTAIN)


@portable
def doubt_level(summary: RangeSummary, seat: int) -> int:
    """From 0, sure to hold its skull, to 4, sure not to."""
    doubt = tally.count(summary.doubt, seat)
    return int(doubt > 0) + int(doubt > 70) + int(doubt > 130) + int(doubt == CERTAIN)


@shared
def summarise(
    position: Position,
    summary: RangeSummary,
    secret: int,
    views: Views,
    view: int,
    scratch: Scratch,
) -> int:
    """Fill in the mover's features and abstract actions. Returns a bit for each that is legal."""
    features, seat, (bid, bidder, bids, _) = scratch.features, position.seat, position.auction
    standing, on_table = position.standing, tally.total(position.stacks)
    stack = tally.count(position.stacks, seat)
    features[PHASE], features[SKULL], features[STACK] = position.phase, secret, stack
    features[DISCS], features[SCORE] = (
        tally.count(standing.discs, seat),
        tally.count(standing.scores, seat),
    )
    features[DOUBT], features[HAS_BID] = (
        doubt_level(summary, seat),
        tally.count(summary.has_bid, seat),
    )
    features[ON_TABLE], features[BID], features[BIDS] = on_table, bid, bids
    features[NEED], features[ROOM] = clipped(bid + 1 - stack, -1, 6), clipped(on_table - bid, 1, 4)
    is_bidding = position.phase == skull.BIDDING
    features[BIDDER_SCORE] = is_bidding * tally.count(standing.scores, bidder)
    features[BIDDER_NEED] = is_bidding * clipped(bid - tally.count(position.stacks, bidder), 0, 5)
    features[BIDDER_DISCS] = is_bidding * tally.count(standing.discs, bidder)
    features[WARY] = int(summary.surplus > 1)
    features[DANGER] = int(summary.surplus > 0) + features[WARY] + int(summary.surplus > 3)
    _fill_rivals(position, summary, features)
    for rank in range(3):
        features[CHOICE + rank] = 0
    if position.phase > skull.BIDDING:  # its own stack is turned, and no longer matters
        features[SKULL] = features[STACK] = features[ROOM] = features[WAITING] = 0
        features[NEED] = clipped(bid - tally.total(position.turned), 0, 3)
    if position.phase == skull.TURNING:
        offered = _fill_turns(position, summary, views.actions[view] == FINE, scratch)
    else:
        offered = fill_abstract_actions(position, secret, scratch.abstract_actions)
    owners = 0  # a tally by rank
    for rank in range(_RIVALS):
        if offered >> FIRST_TURN + rank & 1:
            owners += scratch.abstract_actions[FIRST_TURN + rank] * tally.one(rank)
    own, legal, moves = derive(views, view, scratch), skull.legal_actions(position, secret), 0
    for slot in range(own):
        action = scratch.abstract_actions[slot]
        if skull.TURN <= action <= skull.BID:
            action = scratch.abstract_actions[slot] = tally.count(owners, action - skull.TURN) or -1
        moves |= (action >= 0 and legal >> max(action, 0) & 1 > 0) << slot
    return moves if views.actions[view] == OWN else offered


@portable
def _stance(position: Position, summary: RangeSummary, seat: int) -> int:
    """0 if it has bid, 1 if it has not spoken, and 2 if it passed with no bid."""
    if tally.count(summary.has_bid, seat):
        return 0
    return 1 + tally.count(position.auction.passed, seat)


@portable
def _fill_rivals(position: Position, summary: RangeSummary, features: Buffer) -> None:
    standing = position.standing
    rivals = waiting = threats = harmless = vouched = doubtful = backed = short = leaders = 0
    for distance in range(1, skull.MAX_PLAYERS):
        features[SEAT + distance - 1] = 0
        seat = position.seat + distance
        seat -= skull.MAX_PLAYERS * (seat >= skull.MAX_PLAYERS)
        discs, stack = tally.count(standing.discs, seat), tally.count(position.stacks, seat)
        if discs == 0:
            continue
        doubt, stance = doubt_level(summary, seat), _stance(position, summary, seat)
        score = tally.count(standing.scores, seat)
        kind = ((doubt * 3 + stance) * (skull.MAX_DISCS + 1) + stack) * skull.MAX_DISCS + discs - 1
        features[SEAT + rivals] = 1 + kind * skull.MAX_WINS + score
        rivals += 1
        is_in = not tally.count(position.auction.passed, seat)
        waiting += stack == 0 if position.phase == skull.LAYING else is_in
        threats += is_in and score == standing.wins - 1
        at_stake = max(stack, 1)
        harmless += at_stake * (doubt == DOUBTS - 1)
        vouched += at_stake * (stance == 0 and doubt < DOUBTS - 1)
        doubtful += at_stake * (1 < doubt < DOUBTS - 1)
        down = stack - tally.count(position.turned, seat)
        backed, short = backed + down * (stance == 0), short + down * (discs <= 2)
        leaders += score == standing.wins - 1
    features[BACKED], features[SHORT] = min(backed, 3), min(short, 3)
    features[LEADERS], features[HEADS_UP] = min(leaders, 2), int(rivals == 1)
    features[PLAYERS], features[WAITING], features[THREATS] = rivals + 1, waiting, min(threats, 2)
    features[HARMLESS], features[VOUCHED] = min(harmless, 3), min(vouched, 4)
    features[DOUBTFUL] = min(doubtful, 3)


@portable
def _fill_turns(position: Position, summary: RangeSummary, is_fine: bool, scratch: Scratch) -> int:
    """The stacks that can be turned, the likeliest to be safe first: by kind, or by counting."""
    abstract_actions, count = scratch.abstract_actions, 0
    for distance in range(1, skull.MAX_PLAYERS):
        owner = (position.seat + distance) % skull.MAX_PLAYERS
        left = tally.count(position.stacks - position.turned, owner)
        if left:
            kind = (DOUBTS - 1 - doubt_level(summary, owner)) * 3 + _stance(
                position, summary, owner
            )
            kind = kind * 2 + (tally.count(position.turned, owner) == 0)
            entry = ((kind + 1) * skull.MAX_DISCS - left) << 8 | distance << 4 | owner
            if not is_fine:
                discs = tally.count(position.standing.discs, owner)
                order = (1 - tally.count(summary.has_bid, owner)) * 8 + discs
                entry |= (order * 8 + distance) << 16
            place = count
            while place and abstract_actions[place - 1] > entry:
                abstract_actions[place] = abstract_actions[place - 1]
                place -= 1
            abstract_actions[place], count = entry, count + 1
    for rank in range(count):
        if rank < 3:
            scratch.features[CHOICE + rank] = 1 + (abstract_actions[rank] >> 8 & 0xFF)
        abstract_actions[FIRST_TURN + rank] = skull.TURN + (abstract_actions[rank] & 0xF)
    return (1 << count) - 1 << FIRST_TURN


@portable
def fill_abstract_actions(position: Position, secret: int, abstract_actions: Buffer) -> int:
    """The five plain actions, the four least bids, and everything on the table."""
    legal, everything = skull.legal_actions(position, secret), tally.total(position.stacks)
    for action in range(skull.TURN):
        abstract_actions[action] = action
    offered = legal & (1 << skull.TURN) - 1
    if position.phase not in (skull.OPENING, skull.BIDDING):
        return offered
    for step in range(min(4, everything - position.auction.bid - 1)):
        abstract_actions[skull.TURN + step] = skull.BID + position.auction.bid + 1 + step
        offered |= 1 << skull.TURN + step
    abstract_actions[skull.TURN + 4] = skull.BID + everything
    return offered | 1 << skull.TURN + 4
