"""Prune one dice trie: round its rows, and cut the lines that are not worth their bytes.

An opposing hand's slack at a node is what it gave up to get there. The table may play worse by
that much for nothing, so only the harm beyond the slack is weighed against the bytes.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.policies.dice.trie import NO_PASS, BidTrie, child_of, default_move
from bluffkit.policies.rows import FULL_WEIGHT
from bluffkit.rules import dice
from bluffkit.rules.dice import Position
from bluffkit.runtime.borrow import Borrowed, borrow, value_at
from bluffkit.runtime.jit import as_index, kernel, routine, step
from bluffkit.solvers.pruning.trie_walk import (
    COUNTS,
    TrieWalk,
    add_child,
    children_of,
    clear,
    follow,
    mass_at,
    passed_at,
    play_default,
    prefer_child,
    prefer_leaving,
    settle_calls,
    split_by_move,
    stay,
)
from bluffkit.solvers.trie_draft import Draft, add_entry, add_node, draft_trie

# These were tuned together, on whole matches under Perudo's order of bids and the default one.
_NODE_COST = 2  # entries
_GRACE = 0.003  # slack that every hand is granted from the start
_GRAIN, _RAREST = 3000, 3000  # prices: the mass of a step of rounding, and of the rarest raise
_DETERRENT = 0.2  # the slack at which a hand is a quarter as likely to come to a node
_LEAST_TEMPTATION = 0.1
_RAISED_FACE = 6  # its weight in rounding, beside another face's
_SWEEPS = 3


class _Pruning(NamedTuple):
    walk: TrieWalk
    draft: Draft
    price: float  # of an entry, in the chance to win the round
    finest: int  # the most steps in a row
    slack: NDArray[np.float32]  # [depth, opposing hand] as a share of the node's mass
    share: NDArray[np.float64]  # [item] of the hand's mass, before rounding
    steps: NDArray[np.int64]  # [item] after it
    usage: NDArray[np.float64]  # [move] the mass that makes it
    owed: NDArray[np.float64]  # [move, face, dice that count] mass that rounding has taken away


def pruned_trie(walk: TrieWalk, price: float, finest: int) -> BidTrie:
    moves, items = dice.move_count(walk.start.ladder), walk.moved.mass.shape[1]
    slack = np.full(walk.won.shape, _GRACE, np.float32)

    def fill(draft: Draft) -> None:
        share, steps = np.zeros(items), np.zeros(items, np.int64)
        owed = np.zeros((moves, walk.start.ladder.sides + 1, COUNTS))
        _prune_from_root(
            _Pruning(walk, draft, price, finest, slack, share, steps, np.zeros(moves), owed)
        )

    pruned = draft_trie(fill, len(walk.trie.node_bid) + 1, len(walk.trie.entry_hand) + items)
    pruned.node_bid[0] = walk.trie.node_bid[0]
    return pruned


@kernel
def _prune_from_root(pruning: _Pruning) -> None:
    root = as_index(0)
    _prune(borrow(pruning), root, root, pruning.walk.start, pruning.walk.opens, root)


@routine
def _prune(
    at: Borrowed[_Pruning], node: int, drafted: int, now: Position, own_turn: bool, depth: int
) -> int:
    """Draft what is kept under this node, and leave what the opponent then wins in `won`."""
    pruning = value_at(at)
    walk, draft, slack = pruning.walk, pruning.draft, pruning.slack
    trie, used = walk.trie, draft.used
    if own_turn:
        split_by_move(walk, node, now, depth)
        made = _round_rows(pruning, drafted, now, depth)
        settle_calls(walk, now, depth)
        for hand in range(slack.shape[1]):
            slack[depth + 1, hand] = slack[depth, hand]
        for move in range(now.bid + 1, dice.bid_count(now.ladder)):
            if made >> move & 1:
                follow(walk, move, depth)
                nodes, entries = used[0], used[1]
                child, below = as_index(child_of(trie, node, move)), add_node(draft, drafted, move)
                _prune(at, child, below, dice.after_bid(now, move), not own_turn, depth + 1)
                add_child(walk, depth)
                if used[1] == entries:
                    used[0] = nodes
        return 0
    answered = passed_at(trie, node)
    clear(walk, depth)
    for child in children_of(trie, node):
        move, nodes, entries = as_index(trie.node_bid[child]), used[0], used[1]
        stay(walk, depth)
        for hand in range(slack.shape[1]):
            given_up = walk.chance[node, hand] - walk.chance[child, hand]
            slack[depth + 1, hand] = slack[depth, hand] + given_up
        below, after = add_node(draft, drafted, move), dice.after_bid(now, move)
        _prune(at, as_index(child), below, after, not own_turn, depth + 1)
        cost = pruning.price * (_NODE_COST * (used[0] - nodes) + used[1] - entries)
        if _is_pass(walk, move, depth + 1) or (
            used[1] > entries and _harm_of_cutting(pruning, child, after, depth + 1) > cost
        ):
            prefer_child(walk, depth)
            answered |= 1 << move
        else:
            # Below a pass, the bare node stays, or the opening would no longer be challenged.
            used[0], used[1] = nodes + (answered >> move & 1), entries
            answered &= ~(1 << move)
    prefer_leaving(walk, now, answered, depth)
    return 0


@step
def _is_pass(walk: TrieWalk, bid: int, depth: int) -> bool:
    return depth == 1 and bool(NO_PASS != bid == walk.trie.node_bid[0])


@routine
def _harm_of_cutting(pruning: _Pruning, node: int, now: Position, depth: int) -> float:
    """What the opponent gains if this bid of its own gets the default move."""
    walk, harm = pruning.walk, 0.0
    stay(walk, depth)
    play_default(walk, now, depth + 1)
    mass = mass_at(walk, depth)
    for hand in range(walk.won.shape[1]):
        allowed = mass * (walk.chance[node, hand] + pruning.slack[depth, hand])
        gain = max(walk.won[depth + 1, hand], allowed) - max(walk.won[depth, hand], allowed)
        harm += walk.opposing.chances[hand] * gain
    return harm


@step
def _temptation(pruning: _Pruning, depth: int) -> float:
    """The share of opposing hands that lose little by coming here."""
    tempted = _LEAST_TEMPTATION
    for hand in range(pruning.slack.shape[1]):
        slack = max(pruning.slack[depth, hand] - _GRACE, 0.0)
        tempted += pruning.walk.opposing.chances[hand] / (1 + slack / _DETERRENT) ** 2
    return tempted


@routine
def _round_rows(pruning: _Pruning, drafted: int, now: Position, depth: int) -> int:
    """Round `moved`, and draft it. Returns a bit for each move that is still made.

    One hand's error is made up by hands like it, so that each move says what it did before.
    """
    walk, usage = pruning.walk, pruning.usage
    moved, items = walk.moved, walk.moved.length[depth]
    unit = pruning.price / _temptation(pruning, depth)
    for move in range(len(usage)):
        usage[move] = 0
    for item in range(items):
        usage[moved.move[depth, item]] += moved.mass[depth, item]
    for move in range(len(usage)):
        for face in range(pruning.owed.shape[1] * (usage[move] > 0)):
            for count in range(COUNTS):
                pruning.owed[move, face, count] = 0
    made = 0
    for sweep in range(_SWEEPS + 1):
        end = 0
        for held in range(walk.held.length[depth]):
            start, hand, mass = end, walk.held.hand[depth, held], walk.held.mass[depth, held]
            while end < items and moved.hand[depth, end] == hand:
                end += 1
            levels = min(_levels(mass / (_GRAIN * unit)), pruning.finest)
            if sweep == 0:
                _share_out(pruning, depth, start, end, mass, _RAREST * unit)
            if sweep < _SWEEPS and (sweep == 0 or end - start > 1):
                _round_row(pruning, now.bid, depth, start, end, mass, levels)
            if sweep == _SWEEPS:
                made |= _draft_row(pruning, drafted, now, depth, start, end, mass, levels)
    return made


@step
def _levels(grains: float) -> int:
    """Few distinct weights, each of which divides the full one, pack well."""
    for levels in (1, 3, 15, 255):
        if grains < levels:
            return levels
    return 3855


@step
def _share_out(
    pruning: _Pruning, depth: int, start: int, end: int, mass: float, rarest: float
) -> None:
    """Leave out the raises that are too rare to pay for their lines, if the hand has others."""
    moved, challenge = pruning.walk.moved, dice.challenge(pruning.walk.start.ladder)
    most = kept = 0.0
    for item in range(start, end):
        most = max(most, pruning.usage[moved.move[depth, item]])
    for item in range(start, end):
        move = moved.move[depth, item]
        is_kept = move == challenge or pruning.usage[move] >= min(rarest, most)
        pruning.share[item], pruning.steps[item] = moved.mass[depth, item] * is_kept, 0
        kept += pruning.share[item]
    for item in range(start, end):
        pruning.share[item] /= kept
        _owe(pruning, depth, item, pruning.share[item] * mass)


@step
def _owe(pruning: _Pruning, depth: int, item: int, mass: float) -> None:
    walk = pruning.walk
    hand, move = walk.moved.hand[depth, item], walk.moved.move[depth, item]
    for face in range(1, walk.start.ladder.sides + 1):
        pruning.owed[move, face, walk.own.matches[face, hand]] += mass


@step
def _owed(pruning: _Pruning, bid: int, depth: int, item: int) -> float:
    """To hands like this one, of which the faces that were just bid say the most."""
    walk, owed, weights = pruning.walk, 0.0, 0.0
    hand, move = walk.moved.hand[depth, item], walk.moved.move[depth, item]
    standing = dice.face_of(walk.start.ladder, bid) if bid != dice.NO_BID else 0
    raised = (
        dice.face_of(walk.start.ladder, move) if dice.is_bid(walk.start.ladder, move) else standing
    )
    for face in range(1, walk.start.ladder.sides + 1):
        weight = _RAISED_FACE if face == raised else 1
        owed += weight * pruning.owed[move, face, walk.own.matches[face, hand]]
        weights += weight
    return owed / weights


@routine
def _round_row(
    pruning: _Pruning, bid: int, depth: int, start: int, end: int, mass: float, levels: int
) -> None:
    """Round each share down, and give the steps that are left where most is owed."""
    steps, left = pruning.steps, levels
    for item in range(start, end):
        least = math.floor(pruning.share[item] * levels + 1e-9)
        _owe(pruning, depth, item, (steps[item] - least) * mass / levels)
        steps[item], left = least, left - least
    for _ in range(left):
        best, most = start, -np.inf
        for item in range(start, end):
            if steps[item] < pruning.share[item] * levels:
                owed = _owed(pruning, bid, depth, item)
                if owed > most:
                    best, most = item, owed
        steps[best] += 1
        _owe(pruning, depth, best, -mass / levels)


@step
def _draft_row(
    pruning: _Pruning,
    drafted: int,
    now: Position,
    depth: int,
    start: int,
    end: int,
    mass: float,
    levels: int,
) -> int:
    walk, made = pruning.walk, 0
    hand = walk.moved.hand[depth, start]
    default = default_move(now.ladder, walk.own.tallies[hand], now.bid)
    for item in range(start, end):
        move, steps = walk.moved.move[depth, item], pruning.steps[item]
        walk.moved.mass[depth, item] = mass * steps / levels
        made |= (steps > 0) << move
        if steps and (move != default or _is_pass(walk, now.bid, depth)):
            add_entry(pruning.draft, drafted, hand, move, steps * (FULL_WEIGHT // levels))
    return made
