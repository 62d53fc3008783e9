"""The rules of Skull.

All that a player hides is one number, their secret: the height of their skull in their stack,
from 1, or IN_HAND, or NO_SKULL. Everything else is in the public position.
"""

from typing import NamedTuple

from bluffkit.rules import tally
from bluffkit.rules.referee import CHANCE, TERMINAL
from bluffkit.runtime.portable import portable

MAX_PLAYERS = 6
MAX_DISCS = 4
MAX_WINS = 2
IN_HAND, NO_SKULL = 0, MAX_DISCS + 1
SECRETS = NO_SKULL + 1

# Actions. TURN + p turns seat p's top disc, and BID + n bids n. Chance also gives discs up.
LAY_FLOWER, LAY_SKULL, PASS, GIVE_UP_FLOWER, GIVE_UP_SKULL, TURN = range(6)
BID = TURN + MAX_PLAYERS - 1
MAX_ACTIONS = BID + MAX_PLAYERS * MAX_DISCS + 1

# Phases. In LOSING, chance moves. The last two end a round.
LAYING, OPENING, BIDDING, TURNING, GIVING_UP, LOSING, SUCCEEDED, FAILED = range(8)


class Standing(NamedTuple):
    """The match between rounds."""

    discs: int  # a tally by seat
    scores: int  # a tally by seat
    starter: int
    wins: int  # the score that wins


class Auction(NamedTuple):
    bid: int  # 0 before any
    bidder: int
    bids: int  # bit n - 1 is set if n was bid
    passed: int  # a tally by seat


class Position(NamedTuple):
    standing: Standing
    phase: int
    seat: int  # to move; once a skull is turned, its owner
    stacks: int  # a tally by seat
    auction: Auction
    turned: int  # a tally by seat


@portable
def opening(standing: Standing) -> Position:
    return Position(standing, LAYING, standing.starter, 0, Auction(0, standing.starter, 0, 0), 0)


@portable
def turn(position: Position) -> int:
    """A seat, CHANCE, or TERMINAL at the end of the round."""
    if position.phase >= LOSING:
        return CHANCE if position.phase == LOSING else TERMINAL
    return position.seat


@portable
def mover(position: Position) -> int:
    """The seat to move, or the one for which chance does."""
    return position.auction.bidder if position.phase == LOSING else position.seat


@portable
def must_turn_own(position: Position) -> bool:
    own_left = tally.count(position.stacks - position.turned, position.seat)
    return position.phase == TURNING and own_left > 0


@portable
def flowers_in_hand(position: Position, seat: int, secret: int) -> int:
    in_hand = tally.count(position.standing.discs - position.stacks, seat)
    return in_hand - (secret == IN_HAND)


@portable
def sure_flowers(position: Position, secret: int) -> int:
    """How many of its own discs the seat to move can turn safely."""
    stack = tally.count(position.stacks, position.seat)
    return stack if secret in (IN_HAND, NO_SKULL) else stack - secret


@portable
def has_poorer_rival(position: Position) -> bool:
    """Whether some player who is still in has fewer discs than the seat to move."""
    own, found = tally.count(position.standing.discs, position.seat), False
    for seat in range(MAX_PLAYERS):
        found |= 0 < tally.count(position.standing.discs, seat) < own
    return found


@portable
def legal_actions(position: Position, secret: int) -> int:
    """A bit for each action of the seat to move, whose secret this is."""
    phase, legal = position.phase, 0
    if phase in (LAYING, OPENING):
        legal |= (flowers_in_hand(position, position.seat, secret) > 0) << LAY_FLOWER
        legal |= (secret == IN_HAND) << LAY_SKULL
    if phase in (OPENING, BIDDING):
        legal |= (2 << BID + tally.total(position.stacks)) - (2 << BID + position.auction.bid)
        legal |= (phase == BIDDING) << PASS
    if phase == TURNING:
        for owner in range(MAX_PLAYERS):
            legal |= (tally.count(position.stacks - position.turned, owner) > 0) << TURN + owner
    if phase == GIVING_UP:
        legal |= (tally.count(position.standing.discs, position.seat) > 1) << GIVE_UP_FLOWER
        legal |= 1 << GIVE_UP_SKULL
    return legal


@portable
def chance_of_losing_skull(position: Position, secret: int) -> float:
    """When the challenger, whose secret this is, loses a disc at random."""
    return (secret != NO_SKULL) / tally.count(position.standing.discs, position.auction.bidder)


@portable
def disc_lost(position: Position, secrets: int, drawn: float) -> int:
    """Chance's action, for a number drawn evenly from 0 up to 1."""
    secret = tally.count(secrets, position.auction.bidder)
    return GIVE_UP_SKULL if drawn < chance_of_losing_skull(position, secret) else GIVE_UP_FLOWER


@portable
def after(position: Position, secrets: int, action: int) -> tuple[Position, int]:
    """The position and the tally of secrets after a legal action."""
    standing, _, seat, stacks, auction, turned = position
    if action in (LAY_FLOWER, LAY_SKULL):
        stacks += tally.one(seat)
        if action == LAY_SKULL:
            secrets = tally.with_count(secrets, seat, tally.count(stacks, seat))
        following = tally.next_seat(standing.discs, seat)
        phase = OPENING if tally.count(stacks, following) else LAYING
        return Position(standing, phase, following, stacks, auction, turned), secrets
    if action in (GIVE_UP_FLOWER, GIVE_UP_SKULL):
        if action == GIVE_UP_SKULL:
            secrets = tally.with_count(secrets, auction.bidder, NO_SKULL)
        return Position(standing, FAILED, seat, stacks, auction, turned), secrets
    if TURN <= action <= BID:
        return after_turning(position, secrets, action - TURN), secrets
    position = after_bid_or_pass(position, action)
    for _ in range(tally.count(stacks, position.auction.bidder)):
        if position.phase == TURNING:
            position = after_turning(position, secrets, position.auction.bidder)
    return position, secrets


@portable
def after_bid_or_pass(position: Position, action: int) -> Position:
    """If that ends the bidding, the challenger has yet to turn its own discs."""
    standing, _, seat, stacks, (bid, bidder, bids, passed), turned = position
    if action == PASS:
        passed += tally.one(seat)
    else:
        bid, bidder = action - BID, seat
        bids |= 1 << bid - 1
    auction = Auction(bid, bidder, bids, passed)
    following = tally.next_seat(standing.discs & ~(passed * 0xFF), seat)
    if following != bidder and bid < tally.total(stacks):
        return Position(standing, BIDDING, following, stacks, auction, turned)
    return Position(standing, TURNING, bidder, stacks, auction, turned)


@portable
def after_turning(position: Position, secrets: int, owner: int) -> Position:
    standing, phase, seat, stacks, auction, turned = position
    is_skull = tally.count(secrets, owner) == tally.count(stacks - turned, owner)
    turned += tally.one(owner)
    if is_skull:
        phase, seat = GIVING_UP if owner == auction.bidder else LOSING, owner
    elif tally.total(turned) == auction.bid:
        phase = SUCCEEDED
    return Position(standing, phase, seat, stacks, auction, turned)


@portable
def standing_after(position: Position) -> Standing:
    """For a round that has ended."""
    (discs, scores, _, wins), challenger = position.standing, position.auction.bidder
    if position.phase == SUCCEEDED:
        return Standing(discs, scores + tally.one(challenger), challenger, wins)
    discs -= tally.one(challenger)
    if tally.count(discs, challenger):
        return Standing(discs, scores, challenger, wins)
    own_skull = position.seat == challenger
    starter = tally.next_seat(discs, challenger) if own_skull else position.seat
    return Standing(discs, scores, starter, wins)


@portable
def picked_up(secrets: int) -> int:
    """The secrets once every disc is back in its owner's hand."""
    for seat in range(MAX_PLAYERS):
        if tally.count(secrets, seat) != NO_SKULL:
            secrets = tally.with_count(secrets, seat, IN_HAND)
    return secrets


@portable
def is_won_by_score(standing: Standing) -> bool:
    return tally.count(standing.scores, standing.starter) == standing.wins


@portable
def is_won(standing: Standing) -> bool:
    """Either way of winning leaves the winner as the starter."""
    is_last = tally.count(standing.discs, standing.starter) == tally.total(standing.discs)
    return is_last or is_won_by_score(standing)


def actions_in(legal: int) -> list[int]:
    return [action for action in range(legal.bit_length()) if legal >> action & 1]
