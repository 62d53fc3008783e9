"""The chance that the standing bid holds, from one seat."""

import contextlib
import itertools
from collections.abc import Sequence

import numpy as np

from bluffkit.abstractions.hands import all_hands
from bluffkit.abstractions.skull_summary import CERTAIN, page_for
from bluffkit.lookup.dice_table import DiceTable
from bluffkit.lookup.skull_table import Sight, SkullTable
from bluffkit.rules import dice, skull, tally
from bluffkit.rules.skull_words import HIDDEN_LAY, read_move
from bluffkit.runtime.errors import InputError

_SURPRISE = 0.002  # any move is given this chance, since the others need not play the table

Bids = Sequence[tuple[int, int]]


def dice_odds(
    table: DiceTable, hand: Sequence[int], others: Sequence[int], bids: Bids, believing: bool
) -> float:
    """By the dice alone, or `believing` that the others' bids came from the table."""
    counts, (quantity, face) = [len(hand), *others], bids[-1]
    ladder, spread = table._rules.start.ladder, np.ones(1)
    for seat in range(1, len(counts)):
        hands = all_hands(ladder, counts[seat])
        weights, rest = hands.chances.copy(), counts[seat + 1 :] + counts[:seat]
        for turn in range(
            len(bids) - len(counts) + seat, -1 if believing else len(bids), -len(counts)
        ):
            weights *= [
                _SURPRISE + table.lookup(faces, rest, bids[:turn]).moves.get(tuple(bids[turn]), 0.0)
                for faces in map(dice.faces_of, hands.tallies.tolist())
            ]
        spread = np.convolve(spread, np.bincount(hands.matches[face], weights) / weights.sum())
    needed = quantity - dice.matches(ladder, dice.hand_of(hand), face)
    return min(float(spread[max(needed, 0) :].sum()), 1.0)


def skull_odds(table: SkullTable, first: Sight, moves: Sequence[str]) -> float | None:
    """If the bidding ended now and all played the table; None unless some bid is open.

    The bidder turns the stack that looks safest to it, until it has enough.
    """
    start, sight, this_round = round_so_far(table, first, moves)
    position, bidder = sight.position, sight.position.auction.bidder
    if position.phase != skull.BIDDING:
        return None
    stacks = tally.unpack(position.stacks, table._rules.players)
    public = {s: _secrets(table, start, s, this_round) for s, stack in enumerate(stacks) if stack}
    known = public | {sight.seat: {sight.secret: 1.0}}

    def is_safe(beliefs: dict[int, dict[int, float]], seat: int, depth: int) -> float:
        turned = range(stacks[seat] - depth + 1, stacks[seat] + 1)
        return 1 - sum(beliefs[seat].get(height, 0.0) for height in turned)

    depths = dict.fromkeys(public, 0) | {bidder: min(stacks[bidder], position.auction.bid)}
    while sum(depths.values()) < position.auction.bid:
        depths[
            max(
                (seat for seat in depths if depths[seat] < stacks[seat]),
                key=lambda s: (
                    is_safe(public, s, depths[s] + 1) / (is_safe(public, s, depths[s]) or 1)
                ),
            )
        ] += 1
    return max(float(np.prod([is_safe(known, seat, depth) for seat, depth in depths.items()])), 0.0)


def round_so_far(
    table: SkullTable, first: Sight, moves: Sequence[str]
) -> tuple[Sight, Sight, list[str]]:
    """The sights at the start of the last round and after its moves, and those moves."""
    sight, start, this_round = first, first, []
    for move in moves:
        sight = table._after(sight, move)
        this_round.append(move)
        if sight.position.stacks == 0:
            start, this_round = sight, []
    return start, sight, this_round


def sights_by_secret(
    table: SkullTable, start: Sight, seat: int, moves: Sequence[str]
) -> dict[int, tuple[Sight, float]]:
    """For each secret that the seat could have after this round's moves: a sight and a weight."""
    standing, holds = start.position.standing, 1 - tally.count(start.reads.doubt, seat) / CERTAIN
    pages = {page_for(table._quick_pages, standing, start.reads, seat): 1.0}
    worlds = [
        (
            start._replace(
                seat=seat, secret=secret, pages=start.pages if seat == start.seat else pages
            ),
            weight,
        )
        for secret, weight in ((skull.IN_HAND, holds), (skull.NO_SKULL, 1 - holds))
        if weight or secret == (start.secret if seat == start.seat else None)
    ]
    for move in moves:
        position, action = worlds[0][0].position, read_move(move).action
        is_lay = action <= skull.LAY_SKULL
        if position.seat != seat or position.phase > skull.BIDDING:
            worlds = _those_that_allow(table, worlds, HIDDEN_LAY if is_lay else move)
            continue
        options = (
            {"flower": skull.LAY_FLOWER, "skull": skull.LAY_SKULL} if is_lay else {move: action}
        )
        worlds = [
            (
                table._after(sight, text),
                weight * (_SURPRISE + table._answer(sight).moves.get(own, 0)),
            )
            for (sight, weight), (text, own) in itertools.product(worlds, options.items())
            if skull.legal_actions(position, sight.secret) >> own & 1
        ]
    return {sight.secret: (sight, weight) for sight, weight in worlds}


def _those_that_allow(
    table: SkullTable, worlds: list[tuple[Sight, float]], move: str
) -> list[tuple[Sight, float]]:
    allowed = []
    for sight, weight in worlds:
        with contextlib.suppress(InputError):
            allowed.append((table._after(sight, move), weight))
    return allowed


def _secrets(table: SkullTable, start: Sight, seat: int, moves: Sequence[str]) -> dict[int, float]:
    worlds = sights_by_secret(table, start, seat, moves)
    whole = sum(weight for _, weight in worlds.values())
    return {secret: weight / whole for secret, (_, weight) in worlds.items()}
