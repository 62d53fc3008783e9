"""Matches side by side, as the attacker sees them: a public state, and every rival's exact range.

The attacker has no range. Its values are vectors over its own secrets instead.
"""

from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from bluffkit.policies.policy import Memory
from bluffkit.policies.ranges import (
    Inference,
    Ranges,
    deal,
    new_inference,
    new_ranges,
    normalise,
    observe,
    ranges_at,
)
from bluffkit.policies.skull.policy import MEMORY_FIELDS, observe_end
from bluffkit.rules import skull, tally
from bluffkit.rules.skull import Position
from bluffkit.rules.skull.fields import POSITION_FIELDS, position_in, put_position
from bluffkit.rules.skull.parameters import SkullRules
from bluffkit.runtime.borrow import Borrowed, value_at
from bluffkit.runtime.jit import as_index, routine, step


class Matches(NamedTuple):
    """The last row is for trying a move."""

    inference: Inference
    public: NDArray[np.int64]  # [row, field] of its position, and then of the policy's memory
    ranges: Ranges
    spare: Ranges
    attacker: NDArray[np.int64]  # [row] its seat


def new_matches(rules: SkullRules, policy: Any, count: int, tremble: float = 0.0) -> Matches:
    game, parts = cast(Any, rules.public_game()), policy.most_privates()
    return Matches(
        new_inference(game, policy, tremble, compiled=True),
        np.zeros((count + 1, POSITION_FIELDS + MEMORY_FIELDS), np.int64),
        new_ranges(game, parts, (count + 1,)),
        new_ranges(game, parts),
        np.arange(count + 1) % rules.players,
    )


@step
def position_of(matches: Matches, row: int) -> Position:
    return position_in(matches.public[row])


@step
def memory_of(matches: Matches, row: int) -> Memory:
    policy: Any = matches.inference.policy
    return policy.memory_from(matches.public[row, POSITION_FIELDS:])


@step
def _store(matches: Matches, row: int, state: Position, memory: Memory) -> None:
    at = matches.public[row]
    put_position(at, state)
    for index in range(len(memory)):
        at[POSITION_FIELDS + index] = memory[index]


@step
def begin(matches: Matches, row: int) -> None:
    inference, ranges = matches.inference, ranges_at(matches.ranges, row)
    opening = inference.game.opening()
    memory = inference.policy.first_memory(opening)
    deal(inference, opening, memory, ranges)
    ranges.part_count[matches.attacker[row]] = 0
    normalise(ranges, matches.attacker[row])
    _store(matches, row, opening, memory)


@step
def copy_row(matches: Matches, source: int, target: int) -> None:
    weights, parts, private, part_count = matches.ranges
    matches.attacker[target] = matches.attacker[source]
    for index in range(matches.public.shape[1]):
        matches.public[target, index] = matches.public[source, index]
    for seat in range(matches.inference.game.seats):
        part_count[target, seat] = part_count[source, seat]
        for secret in range(skull.SECRETS):
            weights[target, seat, secret] = weights[source, seat, secret]
        for part in range(part_count[source, seat]):
            private[target, seat, part] = private[source, seat, part]
            for secret in range(skull.SECRETS):
                parts[target, seat, part, secret] = parts[source, seat, part, secret]


@routine
def see(at: Borrowed[Matches], row: int, outcome: int) -> bool:
    """Move on by one outcome. Returns whether that ended the round."""
    matches = value_at(at)
    inference, ranges = matches.inference, ranges_at(matches.ranges, row)
    before, memory = position_of(matches, row), memory_of(matches, row)
    after = inference.game.after(before, outcome)
    has_ended = after.phase >= skull.SUCCEEDED
    if not has_ended:
        observe(inference, before, memory, outcome, ranges)
    elif not skull.is_won(skull.standing_after(after)):
        observe_end(inference, before, memory, outcome, ranges, matches.spare)
    memory = inference.policy.remember(memory, before, after)
    _store(matches, row, skull.opening(skull.standing_after(after)) if has_ended else after, memory)
    return bool(has_ended)


@step
def is_decided(state: Position, attacker: int) -> bool:
    return skull.is_won(state.standing) or tally.count(state.standing.discs, attacker) == 0


@routine
def pass_hidden_moves(at: Borrowed[Matches], row: int) -> bool:
    """A rival's first disc, or its lost one, has one outcome and needs no value. As `see`."""
    matches, has_ended = value_at(at), False
    while True:
        state, attacker = position_of(matches, row), matches.attacker[row]
        is_hidden = state.phase == skull.LAYING or state.phase >= skull.GIVING_UP
        if not is_hidden or skull.mover(state) == attacker or is_decided(state, attacker):
            return has_ended
        outcome = skull.LAY_FLOWER if state.phase == skull.LAYING else skull.GIVE_UP_FLOWER
        has_ended |= see(at, row, as_index(outcome))
