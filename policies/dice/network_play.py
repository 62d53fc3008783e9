"""How a network plays, and what it makes of a bid. This needs only NumPy."""

import functools
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.dice_inputs import (
    COUNTS,
    FACE,
    MOST_ACTIONS,
    MOVE,
    PLACE,
    Summaries,
    describe,
    new_inputs,
    own_summary,
    summary_of,
    weight_of_face,
)
from bluffkit.policies.dice.network import ROWS, Networks, layers_in
from bluffkit.policies.policy import Mix
from bluffkit.policies.rows import normalised
from bluffkit.rules import dice, tally
from bluffkit.rules.dice import Position
from bluffkit.rules.dice.hands import all_hands
from bluffkit.runtime.aligned import LaneRows
from bluffkit.runtime.networks.layers import forward
from bluffkit.runtime.portable import Buffer, portable, twinned

WIDEST = 50.0  # of a score, in doublings, so that float32 holds any hand's weights
TREMBLE = 3e-4  # any bid has this chance, times one more than the dice that count for it
_SURE = 1e30  # the weight of a call that cannot be wrong
_RAREST = 2.0**-9  # of a move that is made, beside the hand's commonest
_REMEMBERED = 4096  # public states


@dataclass(frozen=True)
class _State:
    checksum: int
    position: Position
    summaries: Summaries
    rows: LaneRows = field(compare=False)


@twinned("bluffkit.policies.dice.network_nodes")
def network_moves(
    networks: Networks,
    blueprint: int,
    position: Position,
    summaries: Summaries,
    hand: int,
    mix: Mix,
) -> int:
    """Fill in the hand's moves. Returns how many there are."""
    actions, weight = _node(_state(networks, blueprint, position, summaries))
    return moves_of_hand(position.ladder, actions, weight, hand, mix)


@twinned("bluffkit.policies.dice.network_nodes")
def summary_after(
    networks: Networks, blueprint: int, position: Position, summaries: Summaries, bid: int
) -> int:
    """The mover's, by Bayes' rule, for any legal bid."""
    return _summary(_state(networks, blueprint, position, summaries), int(bid))


@portable
def moves_of_hand(ladder: dice.Ladder, actions: Buffer, weight: Buffer, hand: int, mix: Mix) -> int:
    best, kept = 0.0, 0
    for action in range(len(actions)):
        held = dice.matches(ladder, hand, int(actions[action, FACE]))
        mix.chances[action] = float(weight[actions[action, PLACE] + held])
        best = max(best, mix.chances[action])
    for action in range(len(actions)):
        mix.moves[kept], mix.chances[kept] = int(actions[action, MOVE]), mix.chances[action]
        kept += mix.chances[action] >= _RAREST * best
    return normalised(mix.chances, kept)


@portable
def settle_calls(position: Position, actions: Buffer, weight: Buffer) -> None:
    """A call that cannot be right is never made, and one that cannot be wrong always is."""
    for action in range(max(len(actions) - dice.CALLS, 0), len(actions)):
        call = int(actions[action, MOVE])
        for held in range(0 if dice.is_bid(position.ladder, call) else COUNTS):
            may_be_right, may_be_wrong = dice.chances_of_call(position, call, held)
            if not (may_be_right and may_be_wrong):
                weight[actions[action, PLACE] + held] = _SURE * may_be_right


def _state(networks: Networks, blueprint: int, position: Position, summaries: Summaries) -> _State:
    rows = networks.rows[networks.first_row[blueprint] :][:ROWS]
    return _State(networks.checksum[blueprint], position, summaries, rows)


@functools.lru_cache(_REMEMBERED)
def _node(state: _State) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """[action, field], and the weight of each output."""
    inputs, actions = new_inputs(), np.zeros((MOST_ACTIONS, 3), np.int64)
    options, count = describe(state.position, state.summaries, inputs, actions)
    first, *others = layers_in(state.rows)
    sums = np.einsum("ot,otu->ou", inputs.value, first[inputs.number])
    scores = forward(others, np.maximum(sums[:options] + sums[-1] + first[-1], 0))[-1]
    weight = np.exp2(scores.ravel().clip(-WIDEST, WIDEST))
    settle_calls(state.position, actions[:count], weight)
    return actions[:count], weight


@functools.lru_cache(_REMEMBERED)
def _summary(state: _State, bid: int) -> int:
    (actions, weight), position = _node(state), state.position
    ladder, held = position.ladder, tally.count(position.dice, position.seat)
    hands, before = all_hands(ladder, held), own_summary(position, state.summaries)
    by_face = all_hands(ladder._replace(wild=dice.NO_WILD), held).matches
    loads = [weight_of_face(position, before, face) for face in range(1, ladder.sides + 1)]
    prior = hands.chances * np.exp(np.log(loads) @ by_face[1:])
    weights = weight[actions[:, PLACE, None] + hands.matches[actions[:, FACE]]]
    chances = (actions[:, MOVE] == bid) @ weights / weights.sum(axis=0)
    after = prior * (chances + TREMBLE * (1 + hands.matches[dice.face_of(ladder, bid)]))
    return summary_of(
        position, before, bid, after.sum() / prior.sum(), by_face @ after / after.sum()
    )
