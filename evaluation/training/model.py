"""The network in JAX, its loss, and one update of its weights."""

from typing import Any, NamedTuple, TypeAlias

import jax
import jax.numpy as jnp
import numpy as np
import optax

from bluffkit.evaluation.training.curriculum import COPYING_UPDATES
from bluffkit.evaluation.training.tape import BLANK, SPAN, Tape
from bluffkit.players.dice.policy import TABLE
from bluffkit.players.student.features import SLOTS
from bluffkit.players.student.network import LAYERS, MEMORY, Network, is_sound
from bluffkit.runtime.archive import Arrays, require

Weights: TypeAlias = dict[str, jax.Array]

_KINDS = TABLE + 1
# Weights in the loss, beside that of play. Naming the opponent gives the memory a head start.
_RECOGNITION, _EARLY_COPYING, _LATER_COPYING = 0.02, 0.2, 0.05
_IMPOSSIBLE = -1e9
_ADAM = optax.scale_by_adam(b2=0.99)


class Losses(NamedTuple):
    """Cross-entropies, in nats."""

    copying: Any  # against the solved tables' chances
    recognition: Any  # in naming each player from the memory of it


class State(NamedTuple):
    weights: Weights
    average: Weights  # over recent updates; it plays better than the latest, so it is the result
    gradient: Weights  # Adam's running mean, and mean square
    square: Weights


def _learning_rate(update: jax.Array) -> jax.Array:
    return 2e-3 * jnp.minimum((update + 1) / 10, 1) / jnp.sqrt(1 + update / 1000)


def _temperature(update: jax.Array) -> jax.Array:
    """The bonus for entropy, in chances of keeping a die."""
    return 0.01 + 0.02 / (1 + update / 3000)


def first_state(seed: int) -> State:
    draws = np.random.default_rng(seed)
    shapes = {name: layer[:2] for name, layer in LAYERS.items()} | {"kind": (MEMORY, _KINDS)}
    weights = {}
    for name, (inputs, outputs) in shapes.items():
        spread = 0.1 if name == "choice" else 1.4
        matrix = draws.normal(0, spread / np.sqrt(inputs), (inputs + 1, outputs))
        matrix[-1] = 0
        weights[name] = matrix
    weights["gates_from_move"][-1, MEMORY : 2 * MEMORY] = 1.5  # at first, it keeps what it knows
    first = {name: jnp.asarray(matrix, jnp.float32) for name, matrix in weights.items()}
    zeros = optax.tree.zeros_like(first)
    return State(first, first, zeros, zeros)


def network_of(weights: Weights) -> Network:
    return Network({name: np.asarray(weights[name]) for name in LAYERS})


def to_arrays(state: State) -> Arrays:
    parts = state._asdict().items()
    return {f"{part}/{name}": np.asarray(each[name]) for part, each in parts for name in each}


def from_arrays(arrays: Arrays) -> State:
    state = State({}, {}, {}, {})
    for key, like in to_arrays(first_state(0)).items():
        part, _, name = key.partition("/")
        array = arrays[key]
        require(array.dtype == like.dtype, array.shape == like.shape, is_sound(array))
        require(part != "square" or array >= 0)
        getattr(state, part)[name] = jnp.asarray(array)
    return state


def _linear(weights: jax.Array, inputs: Any) -> jax.Array:
    outputs: jax.Array = inputs @ weights[:-1] + weights[-1]
    return outputs


def memories(weights: Weights, tape: Tape) -> jax.Array:
    """[move, unit] after each. A span starts from the memory that the match itself had there."""

    def spans(array: Any) -> Any:
        return array.reshape(-1, SPAN, array.shape[-1]).swapaxes(0, 1)

    def after_move(memory: jax.Array, move: Any) -> tuple[jax.Array, jax.Array]:
        from_move, is_same_player = move
        memory = memory * is_same_player
        new = jnp.split(from_move, 3, axis=1)
        old = jnp.split(_linear(weights["gates_from_memory"], memory), 3, axis=1)
        reset, kept = jax.nn.sigmoid(new[0] + old[0]), jax.nn.sigmoid(new[1] + old[1])
        candidate = jnp.tanh(new[2] + reset * old[2])
        memory = candidate + kept * (memory - candidate)
        return memory, memory

    seen = jax.nn.relu(_linear(weights["move"], spans(tape.move_inputs)))
    is_same_player = spans((tape.mover == jnp.roll(tape.mover, 1))[:, None])
    moves = _linear(weights["gates_from_move"], seen), is_same_player
    _, after = jax.lax.scan(after_move, jnp.asarray(tape.memory[::SPAN]), moves)
    return after.swapaxes(0, 1).reshape(-1, MEMORY)


def log_chances(weights: Weights, tape: Tape, remembered: jax.Array) -> jax.Array:
    """[turn, slot]"""
    recalled = remembered[tape.recalled] * (tape.recalled != BLANK)[..., None]
    # In two products, so that no gradient is worked out for the inputs.
    seen, rest = jnp.split(weights["turn"], [tape.turn_inputs.shape[1]])
    hidden = jax.nn.relu(tape.turn_inputs @ seen + _linear(rest, recalled.reshape(-1, 2 * MEMORY)))
    hidden = jax.nn.relu(_linear(weights["hidden"], hidden))
    by_slot, by_stretch = jnp.split(_linear(weights["choice"], hidden), [SLOTS], axis=1)
    logits = by_slot + jnp.take_along_axis(by_stretch, jnp.maximum(tape.stretches, 0), axis=1)
    return jax.nn.log_softmax(jnp.where(tape.stretches == BLANK, _IMPOSSIBLE, logits))


def _loss(weights: Weights, tape: Tape, number: jax.Array) -> tuple[jax.Array, Losses]:
    remembered = memories(weights, tape)
    logs = log_chances(weights, tape, remembered)
    credited = -(tape.credit * logs).sum(axis=1)
    is_played = ~tape.is_copied & (tape.stretches != BLANK).any(axis=1)
    negative_entropy = (jnp.exp(logs) * logs).sum(axis=1)
    play = (credited + _temperature(number) * negative_entropy) * is_played
    copying = credited * tape.is_copied

    guesses = jax.nn.log_softmax(_linear(weights["kind"], remembered))
    missed = -(guesses * jax.nn.one_hot(tape.kind, _KINDS)).sum()
    recognition = missed / (tape.kind != BLANK).sum()
    copying_weight = jnp.where(number < COPYING_UPDATES, _EARLY_COPYING, _LATER_COPYING)
    loss = (play + copying_weight * copying).mean() + _RECOGNITION * recognition
    return loss, Losses(copying.sum() / jnp.maximum(tape.is_copied.sum(), 1), recognition)


@jax.jit
def update(state: State, tape: Tape, number: jax.Array) -> tuple[State, Losses]:
    gradient, losses = jax.grad(_loss, has_aux=True)(state.weights, tape, number)
    moments = optax.ScaleByAdamState(number, state.gradient, state.square)
    slope, moments = _ADAM.update(gradient, moments)
    weights = optax.tree.add_scale(state.weights, -_learning_rate(number), slope)
    average = optax.incremental_update(weights, state.average, 30 / (number + 30))
    return State(weights, average, moments.mu, moments.nu), losses
