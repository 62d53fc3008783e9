"""The network's forward pass, compiled. `evaluation/training/model.py` has the same in JAX."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.players.student import features
from bluffkit.players.student.features import MOVE_INPUTS, NO_MOVE, SLOTS, TURN_INPUTS
from bluffkit.players.student.network import LAYERS, MEMORY
from bluffkit.rules import dice, tally
from bluffkit.runtime.aligned import LANES, LaneRows, zero_rows
from bluffkit.runtime.jit import as_index, kernel, routine, step
from bluffkit.runtime.lanes import store
from bluffkit.runtime.networks.kernels import apply_layer
from bluffkit.runtime.networks.panels import Activations, Layer

_MOVE, _FROM_MOVE, _FROM_MEMORY, _TURN, _HIDDEN, _CHOICE = LAYERS.values()
INPUTS, _FIRST, _SECOND, _THIRD = range(4)  # rows of the activations
ABSTRACT_ACTIONS, STRETCH, _ACTIVE = range(3)  # rows of the indices

Memories = NDArray[np.float32]  # [seat, MEMORY] what one student has made of each player


class NetworkState(NamedTuple):
    """Room to think in."""

    activations: LaneRows
    indices: NDArray[np.int64]


def new_network_state() -> NetworkState:
    return NetworkState(zero_rows(4, _TURN.inputs), np.zeros((3, _TURN.inputs), np.int64))


def blank_memories(*students: int) -> Memories:
    return np.zeros((*students, tally.SLOTS, MEMORY), np.float32)


@step
def forget(memories: Memories) -> None:
    for seat in range(tally.SLOTS):
        for column in range(0, MEMORY, LANES):
            store(memories, seat, column, 0)


@kernel
def list_moves(
    network_state: NetworkState,
    network: LaneRows,
    memories: Memories,
    opening: dice.Position,
    bids: NDArray[np.int64],
    hand: int,
    moves: NDArray[np.int64],
    chances: NDArray[np.float64],
) -> int:
    """Fill in the legal abstract actions, in order, and their chances. Returns how many."""
    position = look(network_state, opening, bids, hand)
    rows, abstract_actions, stretches = (
        network_state.activations,
        network_state.indices[ABSTRACT_ACTIONS],
        network_state.indices[STRETCH],
    )
    following = tally.next_seat(position.dice, position.seat)
    for unit in range(MEMORY):
        rows[INPUTS, TURN_INPUTS + unit] = memories[position.bidder, unit] if len(bids) else 0
        rows[INPUTS, TURN_INPUTS + MEMORY + unit] = memories[following, unit]
    _apply(network_state, network, _TURN, as_index(INPUTS), as_index(_FIRST), 0.0)
    _apply(network_state, network, _HIDDEN, as_index(_FIRST), as_index(_SECOND), 0.0)
    _apply(network_state, network, _CHOICE, as_index(_SECOND), as_index(_THIRD), -math.inf)
    count, highest, total = 0, -math.inf, 0.0
    for slot in range(SLOTS):
        if abstract_actions[slot] != NO_MOVE:
            moves[count] = abstract_actions[slot]
            chances[count] = rows[_THIRD, slot] + rows[_THIRD, SLOTS + stretches[slot]]
            count, highest = count + 1, max(highest, chances[count])
    for index in range(count):
        chances[index] = math.exp(chances[index] - highest)
        total += chances[index]
    for index in range(count):
        chances[index] /= total
    return count


@routine
def look(
    network_state: NetworkState, opening: dice.Position, bids: NDArray[np.int64], hand: int
) -> dice.Position:
    """Fill in the inputs and the abstract actions of the player to move."""
    for column in range(0, TURN_INPUTS, LANES):
        store(network_state.activations, INPUTS, column, 0)
    position = features.describe_turn(opening, bids, hand, network_state.activations[INPUTS])
    features.fill_abstract_actions(
        position, hand, network_state.indices[ABSTRACT_ACTIONS], network_state.indices[STRETCH]
    )
    return position


@routine
def note_move(
    network_state: NetworkState,
    network: LaneRows,
    memories: Memories,
    position: dice.Position,
    hand: int,
    move: int,
) -> None:
    """One step of the GRU (Cho et al. 2014), on the memory of the player who made the move."""
    rows, memory = network_state.activations, memories[position.seat]
    for column in range(0, MOVE_INPUTS, LANES):
        store(rows, INPUTS, column, 0)
    features.describe_move(position, hand, move, rows[INPUTS])
    _apply(network_state, network, _MOVE, as_index(INPUTS), as_index(_FIRST), 0.0)
    _apply(network_state, network, _FROM_MOVE, as_index(_FIRST), as_index(_SECOND), -math.inf)
    for unit in range(MEMORY):
        rows[_FIRST, unit] = memory[unit]
    _apply(network_state, network, _FROM_MEMORY, as_index(_FIRST), as_index(_THIRD), -math.inf)
    new, old = rows[_SECOND], rows[_THIRD]
    for unit in range(MEMORY):
        reset = _sigmoid(new[unit] + old[unit])
        kept = _sigmoid(new[MEMORY + unit] + old[MEMORY + unit])
        candidate = 2 * _sigmoid(2 * (new[2 * MEMORY + unit] + reset * old[2 * MEMORY + unit])) - 1
        memory[unit] = candidate + kept * (memory[unit] - candidate)


@kernel
def note_showdown(
    network_state: NetworkState,
    network: LaneRows,
    memories: Memories,
    opening: dice.Position,
    bids: NDArray[np.int64],
    hands: NDArray[np.int64],
    unwatched: int,
) -> None:
    """Go through a round's moves with the dice face up, but for those of one seat."""
    position = opening
    for index in range(len(bids) + 1):
        move = bids[index] if index < len(bids) else dice.challenge(opening.ladder)
        if position.seat != unwatched:
            note_move(network_state, network, memories, position, hands[position.seat], move)
        position = dice.after_bid(position, move)


@routine
def _apply(
    network_state: NetworkState,
    network: LaneRows,
    layer: Layer,
    source: int,
    target: int,
    floor: float,
) -> None:
    activations = Activations(network_state.activations, network_state.indices[_ACTIVE])
    apply_layer(network, layer, activations, source, target, floor)


@step
def _sigmoid(x: float) -> float:
    return 1 / (1 + math.exp(-x))
