"""How `search` plays a table of naive players: by a network that reads what they have shown."""

from typing import NamedTuple

from bluffkit.abstractions.skull_inputs import POLICY_OUTPUTS, input_count
from bluffkit.rules import skull, tally
from bluffkit.rules.skull import Position
from bluffkit.rules.skull.fields import put_position
from bluffkit.rules.skull.public import PublicSkull
from bluffkit.runtime.jit import kernel, step
from bluffkit.runtime.networks.kernels import evaluate
from bluffkit.runtime.networks.layers import Matrix, new_layers
from bluffkit.runtime.networks.panels import Panels
from bluffkit.runtime.portable import Buffer, portable
from bluffkit.solvers.search.habits import QUESTIONS, Habits, habits_after, leaning
from bluffkit.solvers.search.lookahead import Buffers
from bluffkit.solvers.search.shown import (
    Shown,
    fill_shown_ranges,
    nothing_shown,
    shown_after,
    skull_rate,
)
from bluffkit.solvers.self_play.skull.nodes import describe_node, set_strategy

_TENDENCIES = input_count(skull.MAX_PLAYERS)  # where those begin. One network plays every size
INPUTS, HIDDEN = _TENDENCIES + QUESTIONS + 3, (96, 96)


class Evidence(NamedTuple):
    shown: Shown
    habits: Habits


def new_naive_network(seed: int) -> list[Matrix]:
    return new_layers((INPUTS, *HIDDEN, POLICY_OUTPUTS), seed, 0.0)


@portable
def no_evidence(game: PublicSkull, opening: Position) -> Evidence:
    return Evidence(nothing_shown(opening.standing, tally.count(game.start.discs, 0)), Habits(0, 0))


@portable
def evidence_after(evidence: Evidence, before: Position, after: Position) -> Evidence:
    shown, habits = evidence
    return Evidence(shown_after(shown, before, after), habits_after(habits, before, after))


@portable
def evidence_in(fields: Buffer, at: int) -> Evidence:
    doubt, has_bid, turned, skulls = fields[at], fields[at + 1], fields[at + 2], fields[at + 3]
    shown = Shown(doubt, has_bid, turned, skulls, fields[at + 4], fields[at + 5])
    return Evidence(shown, Habits(fields[at + 6], fields[at + 7]))


@kernel
def answer_naive(
    game: PublicSkull,
    network: Panels,
    buffers: Buffers,
    state: Position,
    evidence: Evidence,
    secret: int,
) -> None:
    """Fill in the naive answer. The first node, and the activations, keep what was asked."""
    node, activations, shown = buffers.nodes[0], buffers.activations, evidence.shown
    put_position(node.position, state)
    node.has_bid = shown.has_bid
    fill_shown_ranges(shown, state, node.ranges)
    describe_node(node, activations.values[0, :_TENDENCIES])
    _describe_tendencies(evidence, state.seat, game.seats, activations.values[0, _TENDENCIES:])
    set_strategy(game, node, activations.values[evaluate(network, activations)])
    for action in range(skull.MAX_ACTIONS):
        buffers.naive_answer[action] = 0.0
    for action in node.actions[: node.action_count]:
        buffers.naive_answer[action] = node.strategy[secret, action]


@step
def _describe_tendencies(evidence: Evidence, mover: int, seats: int, inputs: Buffer) -> None:
    """The rivals' rates of skulls, how many discs those rest on, and the table's habits."""
    shown, habits = evidence
    inputs[0] = inputs[1] = inputs[2] = 0.0
    for seat in range(seats):
        share = (seat != mover) / (seats - 1)
        inputs[0] += share * (4 * skull_rate(shown, mover, seat, False) - 2)
        inputs[1] += share * (4 * skull_rate(shown, mover, seat, True) - 1)
        inputs[2] += share * min(tally.count(shown.turned + shown.turned_of_bidder, seat), 3) / 2
    for question in range(QUESTIONS):
        inputs[3 + question] = 3 * leaning(habits, question) - 1
