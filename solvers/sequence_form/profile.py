"""Whole strategy profiles in sequence form: where they come from, and how good they are."""

import numpy as np
import pyspiel
from open_spiel.python.policy import Policy

from bluffkit.policies.sequence_table import Rows, SequenceTable
from bluffkit.policies.table import Bounds
from bluffkit.runtime.errors import InputError
from bluffkit.runtime.progress import Progress
from bluffkit.solvers.engine import Measurement
from bluffkit.solvers.sequence_form import kernels
from bluffkit.solvers.sequence_form.compile import SequenceForm, compile_game
from bluffkit.solvers.sequence_form.kernels import Seat, Vector


def seats_of(form: SequenceForm) -> tuple[Seat, ...]:
    starts = [int(offset) for offset in form.offsets]
    return tuple(
        Seat(
            treeplex,
            payoffs,
            starts[p],
            starts[p + 1],
            starts[(p + 1) % len(form.keys)],
            np.zeros(0),
            1.0,
            np.zeros(0),
        )
        for p, (treeplex, payoffs) in enumerate(zip(form.treeplexes, form.payoffs, strict=True))
    )


def strategy_and_plans(seats: tuple[Seat, ...], weights: Vector) -> tuple[Vector, Vector]:
    strategy, plans = np.ones(len(weights)), np.empty(len(weights))
    for seat in seats:
        own = slice(seat.start, seat.end)
        kernels.normalise(seat.treeplex, weights[own], strategy[own])
        kernels.fill_plan(seat.treeplex, strategy[own], plans[own])
    return strategy, plans


def evaluate(seats: tuple[Seat, ...], plans: Vector) -> list[tuple[float, float]]:
    """Each seat's payoff, and its payoff as a best responder."""
    scratch = np.empty(len(plans))
    return [kernels.evaluate(seat, plans, scratch) for seat in seats]


def measure(form: SequenceForm, seats: tuple[Seat, ...], weights: Vector) -> Measurement:
    """Exact figures for the profile that plays in proportion to these weights."""
    results = evaluate(seats, strategy_and_plans(seats, weights)[1])
    gains = [max(best - payoff, 0.0) for payoff, best in results]
    exploitability, value = sum(gains) / len(gains), None
    if len(seats) == 2 and form.constant_sum is not None:
        upper = results[0][1]  # with huge payoffs, rounding can take the other bound past it
        value = Bounds.between(min(form.constant_sum - results[1][1], upper), upper)
    return Measurement(
        Bounds(exploitability, exploitability), value, tuple(Bounds(gain, gain) for gain in gains)
    )


def to_table(form: SequenceForm, seats: tuple[Seat, ...], weights: Vector) -> SequenceTable:
    strategy, plans = strategy_and_plans(seats, weights)
    players = []
    for seat, keys, actions in zip(seats, form.keys, form.actions, strict=True):
        played = plans[seat.start : seat.end] > 0
        if len(seat.locked):  # even where the player's own moves never lead
            played |= seat.locked > 0
        played[0] = False
        counts = np.diff(np.cumsum(played)[seat.treeplex.first - 1])
        reached = np.flatnonzero(counts)
        first = np.concatenate([[0], np.cumsum(counts[reached])]).astype(np.int64)
        chances = strategy[seat.start : seat.end][played]
        players.append(
            Rows([keys[infoset] for infoset in reached], first, actions[played], chances)
        )
    return SequenceTable(form.game, players, form.keying)


def compile_with_policy(
    game: pyspiel.Game, policy: Policy, progress: Progress, memory: float | None = None
) -> tuple[SequenceForm, Vector]:
    def ask(state: pyspiel.State, player: int, key: str, actions: list[int]) -> list[float]:
        return _checked(policy.action_probabilities(state), actions, key)

    form = compile_game(game, progress, ask, memory, getattr(policy, "keying", None))
    return form, form.answers


def _checked(chances: dict[int, float], legal: list[int], key: str) -> list[float]:
    row = [float(chances.get(action, 0.0)) for action in legal]
    if not (min(row) >= 0 and abs(sum(row) - 1) < 1e-4):
        raise InputError(
            f"at {key!r:.60} the policy's chances are not a distribution on the legal actions"
        )
    return row
