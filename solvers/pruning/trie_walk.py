"""What a best response gets at each node of one dice trie, for each hand that it may hold.

A walk carries the table's own reach, as a list of hands, and nothing of the opponent's: a row that
self-play never meets counts for as much as any.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.rounds import OPENER, WINNING, Payoffs, Seat, fill_by_count, start_of
from bluffkit.policies.dice.trie import OFF_TREE, BidTrie, child_of, list_moves
from bluffkit.rules import dice
from bluffkit.rules.dice import Ladder, Position
from bluffkit.rules.dice.hands import Hands, all_hands
from bluffkit.rules.parameters import DiceRules
from bluffkit.runtime.borrow import Borrowed, borrow, value_at
from bluffkit.runtime.jit import as_index, kernel, routine, step

COUNTS = dice.MAX_DICE + 2  # of a hand's dice that count for a face, and one that none has


class Reach(NamedTuple):
    """At each depth, a list of the table's hands, each with the move that it came by."""

    length: NDArray[np.int64]  # [depth]
    hand: NDArray[np.int32]  # [depth, item]
    move: NDArray[np.int32]  # [depth, item]
    mass: NDArray[np.float64]  # [depth, item]


class TrieWalk(NamedTuple):
    trie: BidTrie
    start: Position
    payoffs: Payoffs  # the opponent's
    opens: bool
    own: Hands
    opposing: Hands
    held: Reach  # the hands that get to the node
    moved: Reach  # the same, split between their moves
    tails: NDArray[np.float64]  # [face, dice needed] the mass of the hands that have as many
    by_count: NDArray[np.float64]
    won: NDArray[np.float32]  # [depth, opposing hand] its payoff times the mass
    chance: NDArray[np.float32]  # [node, opposing hand] the same, as a share of the node's mass
    moves: NDArray[np.int64]  # one hand's
    chances: NDArray[np.float64]


def appraised(rules: DiceRules, seat: Seat, trie: BidTrie, payoffs: Payoffs = WINNING) -> TrieWalk:
    """A walk with its `chance` filled in."""
    round_, role = seat
    start = start_of(rules, round_)
    ladder = start.ladder
    own, opposing = (all_hands(ladder, round_[side]) for side in (role, 1 - role))
    moves, hands = dice.move_count(ladder), len(own.chances)
    held, moved = (
        Reach(
            np.zeros(moves + 3, np.int64),
            *(np.zeros((moves + 3, items), kind) for kind in (np.int32, np.int32, np.float64)),
        )
        for items in (hands, hands * moves)
    )
    held.length[0], held.hand[0], held.mass[0] = hands, np.arange(hands), own.chances
    walk = TrieWalk(
        trie,
        start,
        payoffs,
        role == OPENER,
        own,
        opposing,
        held,
        moved,
        np.zeros((ladder.sides + 1, COUNTS)),
        np.zeros(COUNTS),
        np.zeros((moves + 3, len(opposing.chances)), np.float32),
        np.zeros((len(trie.node_bid), len(opposing.chances)), np.float32),
        np.zeros(moves, np.int64),
        np.zeros(moves),
    )
    _appraise_from_root(walk)
    return walk


@kernel
def _appraise_from_root(walk: TrieWalk) -> None:
    root = as_index(0)
    _appraise(borrow(walk), root, walk.start, walk.opens, root)


@routine
def _appraise(at: Borrowed[TrieWalk], node: int, now: Position, own_turn: bool, depth: int) -> int:
    walk = value_at(at)
    trie = walk.trie
    if own_turn:
        made = split_by_move(walk, node, now, depth)
        settle_calls(walk, now, depth)
        for move in range(now.bid + 1, dice.bid_count(now.ladder)):
            if made >> move & 1:
                follow(walk, move, depth)
                child = as_index(child_of(trie, node, move))
                _appraise(at, child, dice.after_bid(now, move), not own_turn, depth + 1)
                add_child(walk, depth)
    else:
        answered = passed_at(trie, node)
        clear(walk, depth)
        for child in children_of(trie, node):
            move = as_index(trie.node_bid[child])
            stay(walk, depth)
            _appraise(at, as_index(child), dice.after_bid(now, move), not own_turn, depth + 1)
            prefer_child(walk, depth)
            answered |= 1 << move
        prefer_leaving(walk, now, answered, depth)
    if node != OFF_TREE:
        scale = np.float32(1 / mass_at(walk, depth))
        for hand in range(walk.won.shape[1]):
            walk.chance[node, hand] = walk.won[depth, hand] * scale
    return 0


@step
def children_of(trie: BidTrie, node: int) -> range:
    if node == OFF_TREE:
        return range(0, 0)
    return range(as_index(trie.first_child[node]), as_index(trie.first_child[node + 1]))


@step
def passed_at(trie: BidTrie, node: int) -> int:
    """A bit for each bid below the node's own. Only at a root with a pass can those be made."""
    return 0 if node == OFF_TREE else (1 << as_index(trie.node_bid[node])) - 1


@step
def mass_at(walk: TrieWalk, depth: int) -> float:
    mass = 0.0
    for item in range(walk.held.length[depth]):
        mass += walk.held.mass[depth, item]
    return mass


@step
def append(reach: Reach, depth: int, hand: int, move: int, mass: float) -> None:
    item = reach.length[depth]
    reach.hand[depth, item], reach.move[depth, item], reach.mass[depth, item] = hand, move, mass
    reach.length[depth] += 1


@routine
def split_by_move(walk: TrieWalk, node: int, now: Position, depth: int) -> int:
    """Fill `moved`. Returns a bit for each move that is made."""
    held, made = walk.held, 0
    walk.moved.length[depth] = 0
    for item in range(held.length[depth]):
        hand = held.hand[depth, item]
        tally = walk.own.tallies[hand]
        count = list_moves(walk.trie, node, now.ladder, now.bid, tally, walk.moves, walk.chances)
        for index in range(count):
            move, mass = walk.moves[index], held.mass[depth, item] * walk.chances[index]
            if mass > 0:
                append(walk.moved, depth, hand, move, mass)
                made |= 1 << move
    return made


@step
def follow(walk: TrieWalk, move: int, depth: int) -> None:
    """Pass down the hands that make this move."""
    moved = walk.moved
    walk.held.length[depth + 1] = 0
    for item in range(moved.length[depth]):
        if moved.move[depth, item] == move and moved.mass[depth, item] > 0:
            append(walk.held, depth + 1, moved.hand[depth, item], move, moved.mass[depth, item])


@step
def stay(walk: TrieWalk, depth: int) -> None:
    """Pass down every hand, since the move is the opponent's."""
    held = walk.held
    held.length[depth + 1] = held.length[depth]
    for item in range(held.length[depth]):
        held.hand[depth + 1, item] = held.hand[depth, item]
        held.mass[depth + 1, item] = held.mass[depth, item]


@step
def clear(walk: TrieWalk, depth: int) -> None:
    for hand in range(walk.won.shape[1]):
        walk.won[depth, hand] = 0


@step
def add_child(walk: TrieWalk, depth: int) -> None:
    won, below = walk.won[depth], walk.won[depth + 1]
    for hand in range(len(won)):
        won[hand] += below[hand]


@step
def prefer_child(walk: TrieWalk, depth: int) -> None:
    won, below = walk.won[depth], walk.won[depth + 1]
    for hand in range(len(won)):
        won[hand] = max(won[hand], below[hand])


@step
def settle_calls(walk: TrieWalk, now: Position, depth: int) -> None:
    """Begin the table's turn with what its calls lose."""
    clear(walk, depth)
    for call in range(now.ladder.calls * (now.bid != dice.NO_BID)):
        follow(walk, dice.challenge(now.ladder) + call, depth)
        clear(walk, depth + 1)
        show_down(walk, now.ladder, now.bid, walk.payoffs[0, call], depth + 1, depth + 1)
        add_child(walk, depth)


@step
def _prefer_calls(walk: TrieWalk, now: Position, depth: int) -> None:
    for call in range(now.ladder.calls * (now.bid != dice.NO_BID)):
        show_down(walk, now.ladder, now.bid, walk.payoffs[1, call], depth, depth)


@routine
def prefer_leaving(walk: TrieWalk, now: Position, answered: int, depth: int) -> None:
    """End the opponent's turn: it may call, or make a bid that the trie has no answer to."""
    ladder = now.ladder
    _prefer_calls(walk, now, depth)
    for face in range(1, ladder.sides + 1):
        for quantity in range(dice.least_quantity(ladder, now.bid, face), ladder.dice + 1):
            move = dice.bid_of(ladder, quantity, face)
            if answered >> move & 1:
                continue
            clear(walk, depth + 1)
            # No answer can lose more than a challenge.
            show_down(walk, ladder, move, walk.payoffs[0, 0], depth, depth + 1)
            if not _child_is_better(walk, depth):
                break
            if quantity < COUNTS and walk.tails[face, quantity] > 0:  # some hand proves it
                stay(walk, depth)
                play_default(walk, dice.after_bid(now, move), depth + 1)
            prefer_child(walk, depth)


@step
def _child_is_better(walk: TrieWalk, depth: int) -> bool:
    won, below, is_better = walk.won[depth], walk.won[depth + 1], False
    for hand in range(len(won)):
        is_better |= below[hand] > won[hand]
    return is_better


@routine
def play_default(walk: TrieWalk, now: Position, depth: int) -> None:
    """The table's turn off its trie. It challenges whatever follows a raise of its own."""
    made = split_by_move(walk, as_index(OFF_TREE), now, depth)
    settle_calls(walk, now, depth)
    for move in range(now.bid + 1, dice.bid_count(now.ladder)):
        if made >> move & 1:
            after = dice.after_bid(now, move)
            follow(walk, move, depth)
            clear(walk, depth + 1)
            _prefer_calls(walk, after, depth + 1)
            for face in range(1, after.ladder.sides + 1):
                quantity = dice.least_quantity(after.ladder, move, face)
                if quantity <= after.ladder.dice:
                    bid = dice.bid_of(after.ladder, quantity, face)
                    show_down(walk, after.ladder, bid, walk.payoffs[0, 0], depth + 1, depth + 1)
            add_child(walk, depth)


@routine
def show_down(
    walk: TrieWalk, ladder: Ladder, bid: int, payoffs: NDArray[np.float64], depth: int, out: int
) -> None:
    """Raise `won[out]` to what the opponent gets from these hands by one call of this bid."""
    quantity, face = dice.quantity_of(ladder, bid), dice.face_of(ladder, bid)
    held, tails, won = walk.held, walk.tails[face], walk.won[out]
    for count in range(COUNTS):
        tails[count] = 0
    for item in range(held.length[depth]):
        hand = walk.own.tallies[held.hand[depth, item]]
        tails[dice.matches(ladder, hand, face)] += held.mass[depth, item]
    for count in range(COUNTS - 2, -1, -1):
        tails[count] += tails[count + 1]
    fill_by_count(payoffs, tails, quantity, walk.by_count)
    for hand in range(len(won)):
        payoff = walk.by_count[dice.matches(ladder, walk.opposing.tallies[hand], face)]
        won[hand] = max(won[hand], np.float32(payoff))
