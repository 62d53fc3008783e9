"""What the attacker's network is shown. Its own seat comes first, then those still in."""

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.layers import clipped
from bluffkit.policies.policy import Memory
from bluffkit.policies.skull.policy import MEMORY_INPUTS, SkullPolicy
from bluffkit.rules import skull, tally
from bluffkit.rules.skull import Position
from bluffkit.runtime.jit import step

_SEAT_INPUTS, _TABLE_INPUTS = 22 + MEMORY_INPUTS, 44
_AHEAD = 6  # discs for which it is told the odds


def input_count(seats: int) -> int:
    return _TABLE_INPUTS + seats * _SEAT_INPUTS


@step
def describe(
    policy: SkullPolicy,
    state: Position,
    memory: Memory,
    weights: NDArray[np.float64],
    attacker: int,
    inputs: NDArray[np.float32],
) -> None:
    for unit in range(len(inputs)):
        inputs[unit] = 0
    _describe_table(state, attacker, inputs)
    _describe_odds(state, weights, attacker, inputs[_TABLE_INPUTS - _AHEAD :])
    seat = attacker
    for place in range(tally.occupied(state.standing.discs)):
        own = inputs[_TABLE_INPUTS + place * _SEAT_INPUTS :]
        _describe_seat(state, weights, seat, own)
        policy.describe_memory(memory, seat, own[_SEAT_INPUTS - MEMORY_INPUTS :])
        seat = tally.next_seat(state.standing.discs, seat)


@step
def _describe_table(state: Position, attacker: int, inputs: NDArray[np.float32]) -> None:
    bid, on_table = state.auction.bid, tally.total(state.stacks)
    inputs[state.phase] = 1
    inputs[6 + clipped(bid, 0, 7)] = 1
    inputs[14 + clipped(on_table - bid, 0, 4)] = 1
    inputs[19 + clipped(bid - tally.count(state.stacks, attacker), -2, 4)] = 1
    inputs[26 + clipped(bid - tally.count(state.stacks, state.auction.bidder), 0, 4)] = bid > 0
    inputs[31 + clipped(bid - tally.total(state.turned), 1, 4)] = state.phase == skull.TURNING
    inputs[35], inputs[36] = bid / 6, on_table / 8
    inputs[37] = tally.occupied(state.standing.discs) == 2


@step
def _describe_seat(
    state: Position, weights: NDArray[np.float64], seat: int, inputs: NDArray[np.float32]
) -> None:
    stack, turned = tally.count(state.stacks, seat), tally.count(state.turned, seat)
    inputs[tally.count(state.standing.discs, seat) - 1] = 1
    for height in range(stack):
        inputs[4 + height] = 1
    inputs[8], inputs[9] = tally.count(state.standing.scores, seat), turned
    inputs[10], inputs[11] = tally.count(state.auction.passed, seat), seat == state.seat
    inputs[12] = seat == state.auction.bidder and state.auction.bid > 0
    inputs[13] = seat == state.standing.starter
    inputs[14], inputs[15] = stack == turned, weights[seat, stack - turned] * (stack > turned)
    for secret in range(skull.SECRETS):
        inputs[16 + secret] = weights[seat, secret]


@step
def _describe_odds(
    state: Position, weights: NDArray[np.float64], attacker: int, inputs: NDArray[np.float32]
) -> None:
    """The chances of turning one more of the rivals' discs safely, or two, the safest first."""
    left, odds = tally.with_count(state.stacks - state.turned, attacker, 0), 1.0
    for ahead in range(min(_AHEAD, tally.total(left))):
        safest, best = 0, -1.0
        for seat in range(len(weights)):
            height = tally.count(left, seat)
            if height:
                unseen = 1.0
                for above in range(height + 1, skull.NO_SKULL):
                    unseen -= weights[seat, above]
                safe = max(1 - weights[seat, height] / max(unseen, 1e-9), 0.0)
                if safe > best:
                    safest, best = seat, safe
        left, odds = left - tally.one(safest), odds * best
        inputs[ahead] = odds
