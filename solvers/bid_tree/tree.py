"""The arrays of one round's tree.

A node is a sequence of moves. Its rows run over the hands of the player who made the last one.
Children are consecutive nodes: the challenge, and then the rest from the highest move down. The
first is the default for a hand with no preference. A bid with no children is challenged, and an
opening with children but no challenge among them is a pass.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.rounds import MARGIN, WINNING, Payoffs, to_opponent
from bluffkit.rules import dice, tally
from bluffkit.rules.dice.hands import all_hands
from bluffkit.runtime.aligned import LANES, LaneRows, padded, spare_rows, zero_rows

ROOT = 0
FACES = dice.MAX_SIDES + 1
FACE_ROWS = 2 * FACES  # the faces come again, for when a wild face has been bid and is wild no more


class Deal(NamedTuple):
    """What a round's kernels know of its rules. Player 0 moves first."""

    ladder: dice.Ladder
    width: tuple[int, int]  # [player] hands, padded with impossible ones
    free: tuple[int, int]  # [player] of those, the ones whose moves are to be found
    prior: LaneRows  # [player, hand]
    matches: LaneRows  # [player * FACE_ROWS + face, hand]
    # [((player * 2 + is_caller) * CALLS + call) * 2, as in `Payoffs`]; the next row has its steps
    payoffs: LaneRows
    quantity: NDArray[np.int64]  # [bid] looked up, which is quicker than dividing
    face: NDArray[np.int64]  # [bid]
    hardness: NDArray[np.int32]  # the moves but for the challenge, hardest first
    barred: tuple[int, int] = (0, 0)  # [player] a bit for each raise that the tree must not gain
    standing: int = dice.NO_BID  # at the root, where player 0 is to move


class Tree(NamedTuple):
    move: NDArray[np.int32]  # [node]
    first_child: NDArray[np.int32]  # [node]
    child_count: NDArray[np.int32]  # [node]
    first_face: NDArray[np.int32]  # [node] 0, or FACES once the wild face is spent
    live: NDArray[np.int64]  # [node] the blocks in which some hand now makes this move
    regret: LaneRows  # [node, hand]
    preference: LaneRows  # [node, hand] what play follows: `regret`, unless the rule predicts
    average: LaneRows  # [node, hand] the weighted sum of past reaches
    lock: NDArray[np.int32]  # [node] a number if it is on a line with fixed rows, or else 0
    # [2 * number + (0 or 1), hand] 1 if the hand's row there is fixed; its fixed chance to go there
    locks: LaneRows


def live_blocks(preference: LaneRows) -> NDArray[np.int64]:
    is_live = (preference > 0).reshape(len(preference), preference.shape[1] // LANES, LANES)
    return np.asarray(is_live.any(axis=2) @ (1 << np.arange(is_live.shape[1])))


def make_deal(start: dice.Position, payoffs: Payoffs = WINNING) -> Deal:
    """The payoffs are player 0's."""
    ladder, bids = start.ladder, range(dice.bid_count(start.ladder))
    counts = tally.count(start.dice, 0), tally.count(start.dice, 1)
    hands = [all_hands(ladder, count) for count in counts]
    width = padded(len(hands[0].chances)), padded(len(hands[1].chances))
    prior = zero_rows(2, max(width))
    matches = zero_rows(2, FACE_ROWS, max(width))
    for player, own in enumerate(hands):
        prior[player, : len(own.chances)] = own.chances
        matches[player, : ladder.sides + 1, : len(own.chances)] = own.matches
        plain = all_hands(dice.with_wild(ladder, dice.NO_WILD), counts[player]).matches
        matches[player, FACES : FACES + ladder.sides + 1, : len(own.chances)] = plain
    return Deal(
        ladder,
        width,
        width,
        prior,
        matches.reshape(-1, max(width)),
        payoff_rows(payoffs),
        np.array([dice.quantity_of(ladder, bid) for bid in bids]),
        np.array([dice.face_of(ladder, bid) for bid in bids]),
        _hardness(ladder),
        (0, 0),
        start.bid,
    )


def payoff_rows(payoffs: Payoffs) -> LaneRows:
    """From player 0's. No bid is worth less to its maker for being truer, as `response` needs."""
    both = np.array([payoffs, to_opponent(payoffs)])
    both[:, 0, 0] = np.maximum.accumulate(both[:, 0, 0], axis=-1)
    rows = zero_rows(4 * dice.CALLS, 2, 3 * LANES)
    rows[:, 0, : 2 * MARGIN + 1] = both.reshape(len(rows), -1)
    rows[:, 1, 1 : 2 * MARGIN + 1] = np.diff(both).reshape(len(rows), -1)
    return rows.reshape(-1, 3 * LANES)


def with_known_opponent(deal: Deal, player: int, trust: float) -> Deal:
    """Give the player a second copy of each hand, dealt with the chance `trust`."""
    free = deal.width[player]
    width = (2 * free, deal.width[1]) if player == 0 else (deal.width[0], 2 * free)
    prior, matches = zero_rows(2, max(width)), zero_rows(2, FACE_ROWS, max(width))
    prior[:, : max(deal.width)] = deal.prior
    matches[..., : max(deal.width)] = deal.matches.reshape(2, FACE_ROWS, -1)
    prior[player, : 2 * free] = np.outer([1 - trust, trust], deal.prior[player, :free]).ravel()
    matches[player, :, free : 2 * free] = matches[player, :, :free]
    return deal._replace(width=width, prior=prior, matches=matches.reshape(-1, max(width)))


def _hardness(ladder: dice.Ladder) -> NDArray[np.int32]:
    """Harder bids have smaller subtrees: the unlikely under face_first, otherwise the high."""
    bids = list(range(dice.bid_count(ladder)))[::-1]
    if dice.resets_quantity(ladder):
        bids.sort(key=dice.chances_of_bids(ladder).__getitem__)
    return np.array([dice.exact(ladder)] * (ladder.calls - 1) + bids, np.int32)


def bids_likelier_than(ladder: dice.Ladder, limit: float) -> int:
    """A bit for each."""
    return sum(
        1 << bid for bid, chance in enumerate(dice.chances_of_bids(ladder)) if chance > limit
    )


def new_stack(deal: Deal) -> LaneRows:
    """Working rows for one walk: at worst, two for every sibling of every move on a path."""
    moves = dice.move_count(deal.ladder) + 1
    return spare_rows(moves * (moves + 8) + 2 * FACES, max(*deal.width, LANES))
