"""The chance that the standing bid holds, from one seat."""

import math
from collections.abc import Sequence
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from bluffkit.policies.dice.table import DiceTable
from bluffkit.policies.ranges import (
    Inference,
    Ranges,
    deal,
    fill_strategy,
    new_inference,
    new_ranges,
    normalise,
    observe,
    observe_seat,
)
from bluffkit.policies.skull.following import InformationState
from bluffkit.policies.skull.table import SkullTable
from bluffkit.rules import dice, skull, tally
from bluffkit.rules.dice.hands import hand_index
from bluffkit.rules.dice.public import public_dice
from bluffkit.rules.skull.words import read_move

_TREMBLE = 0.002  # any move is given this chance, since the others need not play the table


def dice_odds(
    table: DiceTable,
    hand: Sequence[int],
    others: Sequence[int],
    bids: Sequence[tuple[int, int]],
    believing: bool,
    palifico: bool,
) -> float:
    """By the dice alone, or `believing` that the others' bids came from the table."""
    counts, policy = (len(hand), *others), cast(Any, table._policy)
    state = table._opening(counts, -len(bids) % len(counts), palifico)
    game = cast(Any, public_dice(state))
    inference, ranges = new_inference(game, policy, _TREMBLE), new_ranges(game)
    memory = inference.policy.first_memory(state)
    deal(inference, state, memory, ranges)
    for quantity, face in bids:
        bid = dice.bid_of(state.ladder, quantity, face)
        if believing and state.seat != 0:
            observe_seat(inference, state, memory, bid, ranges, state.seat)
        before, state = state, game.after(state, bid)
        memory = inference.policy.remember(memory, before, state)
    ranges.weights[0] = np.arange(game.secrets) == hand_index(dice.hand_of(hand))
    holds = game.chance_of_showdown(state, dice.challenge(state.ladder), ranges.weights)
    return min(max(float(holds), 0.0), 1.0)


def skull_odds(table: SkullTable, first: InformationState, moves: Sequence[str]) -> float | None:
    """If the bidding ended now and all played the table; None unless some bid is open.

    The bidder turns the stack that looks safest to it, until it has enough.
    """
    start, state, this_round = _round_so_far(table, first, moves)
    position, bidder = state.position, state.position.auction.bidder
    if position.phase != skull.BIDDING:
        return None
    stacks, public = (
        tally.unpack(position.stacks, table._rules.players),
        _ranges(table, start, this_round)[1].weights,
    )
    known = public.copy()
    known[state.seat] = np.arange(skull.SECRETS) == state.secret

    def is_safe(weights: NDArray[np.float64], seat: int, depth: int) -> float:
        return 1 - float(weights[seat, stacks[seat] - depth + 1 : stacks[seat] + 1].sum())

    depths = [0] * len(stacks)
    depths[bidder] = min(stacks[bidder], position.auction.bid)
    while sum(depths) < position.auction.bid:
        safest = max(
            (seat for seat, depth in enumerate(depths) if depth < stacks[seat]),
            key=lambda s: is_safe(public, s, depths[s] + 1) / (is_safe(public, s, depths[s]) or 1),
        )
        depths[safest] += 1
    return max(math.prod(is_safe(known, seat, depth) for seat, depth in enumerate(depths)), 0.0)


def mixes_by_secret(
    table: SkullTable, first: InformationState, moves: Sequence[str]
) -> dict[int, dict[int, float]]:
    """What the seat to move would do with each secret that it might have."""
    start, state, this_round = _round_so_far(table, first, moves)
    inference, ranges = _ranges(table, start, this_round)
    strategy = np.zeros((skull.SECRETS, skull.MAX_ACTIONS))
    fill_strategy(inference._replace(tremble=0.0), state.position, state.memory, ranges, strategy)
    return {
        secret: {int(action): float(row[action]) for action in np.flatnonzero(row)}
        for secret, row in enumerate(strategy)
        if row.any()
    } | {state.secret: table._follower.answer(state).moves}


def _round_so_far(
    table: SkullTable, first: InformationState, moves: Sequence[str]
) -> tuple[InformationState, InformationState, list[str]]:
    """The states at the start of the last round and after its moves, and those moves."""
    state, start, this_round = first, first, []
    for move in moves:
        state = table._follower.after(state, move)
        this_round.append(move)
        if state.position.stacks == 0:
            start, this_round = state, []
    return start, state, this_round


def _ranges(
    table: SkullTable, start: InformationState, moves: Sequence[str]
) -> tuple[Inference, Ranges]:
    """After a round's moves. It begins with what the table itself believes about lost skulls."""
    game, state, memory = cast(Any, table._rules.public_game()), start.position, start.memory
    inference = new_inference(game, table._policy, _TREMBLE)
    ranges = new_ranges(game, len(start.subgames))
    deal(inference, state, memory, ranges)
    for seat in range(game.seats):
        doubt = 1 - table._policy.chance_of_skull(memory, seat)
        subgames = start.subgames if seat == start.seat else {ranges.private[seat, 0]: 1.0}
        ranges.part_count[seat] = len(subgames)
        for part, (subgame, share) in enumerate(subgames.items()):
            ranges.private[seat, part] = subgame
            ranges.parts[seat, part, [skull.IN_HAND, skull.NO_SKULL]] = (
                share * (1 - doubt),
                share * doubt,
            )
        normalise(ranges, seat)
    for move in moves:
        outcome = read_move(move).outcome
        observe(inference, state, memory, outcome, ranges)
        before, state = state, game.after(state, outcome)
        memory = inference.policy.remember(memory, before, state)
    return inference, ranges
