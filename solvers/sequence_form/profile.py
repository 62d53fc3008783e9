"""Whole strategy profiles in sequence form: where they come from, and how good they are."""

from collections.abc import Callable

import numpy as np
import pyspiel
from open_spiel.python.policy import Policy

from bluffkit.policies.sequence_table import Rows, SequenceTable
from bluffkit.policies.table import Bounds
from bluffkit.runtime.doubles import Vector, aligned
from bluffkit.runtime.errors import InputError
from bluffkit.runtime.progress import Progress
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.engine import Measurement
from bluffkit.solvers.sequence_form import kernels
from bluffkit.solvers.sequence_form.compile import SequenceForm, compile_game
from bluffkit.solvers.sequence_form.kernels import Game
from bluffkit.solvers.sequence_form.layout import Layout, parts_by_player

ALONE = Workers(1)


def game_of(form: SequenceForm) -> Game:
    return Game(form.layout, form.payoffs, np.zeros(0), np.ones(len(form.layout.past)), np.zeros(0))


def in_slots(form: SequenceForm, by_sequence: Vector | float, spare: float = 0.0) -> Vector:
    vector = aligned(int(form.layout.first_slot[-1]))
    vector.fill(spare)
    vector[form.slot] = by_sequence
    return vector


def strategy_and_plans(
    layout: Layout, weights: Vector, workers: Workers = ALONE
) -> tuple[Vector, Vector]:
    strategy, plans = aligned(len(weights)), aligned(len(weights))
    for parts in _trunks_and_branches(layout):
        _each(lambda part: kernels.follow(layout, part, weights, strategy, plans), parts, workers)
    return strategy, plans


def evaluate(game: Game, plans: Vector, workers: Workers = ALONE) -> list[tuple[float, float]]:
    """Each seat's payoff, and its payoff as a best responder."""
    values, earned = aligned(len(plans)), [0.0] * len(game.heed)

    def climb(part: int) -> None:
        earned[part] = kernels.earn(game, part, plans, values)
        kernels.respond(game, part, values)

    for parts in _trunks_and_branches(game.layout)[::-1]:
        _each(climb, parts, workers)
    return [
        (sum(earned[own.start : own.stop]), float(values[game.layout.first_stub[own.start]]))
        for own in parts_by_player(game.layout)
    ]


def _trunks_and_branches(layout: Layout) -> tuple[list[int], list[int]]:
    players = parts_by_player(layout)
    return [own[0] for own in players], [branch for own in players for branch in own[1:]]


def _each(job: Callable[[int], None], parts: list[int], workers: Workers) -> None:
    """Trunks, which start with part 0, are too small to repay a thread."""
    if workers.count > 1 and 0 not in parts:
        workers.map(job, parts)
    else:
        for part in parts:
            job(part)


def measure(form: SequenceForm, weights: Vector) -> Measurement:
    """Exact figures for the profile that plays in proportion to these weights, by sequence."""
    return measure_slots(form, game_of(form), in_slots(form, weights), ALONE)


def measure_slots(form: SequenceForm, game: Game, weights: Vector, workers: Workers) -> Measurement:
    results = evaluate(game, strategy_and_plans(form.layout, weights, workers)[1], workers)
    gains = [max(best - payoff, 0.0) for payoff, best in results]
    exploitability, value = sum(gains) / len(gains), None
    if len(results) == 2 and form.constant_sum is not None:
        upper = results[0][1]  # with huge payoffs, rounding can take the other bound past it
        value = Bounds.between(min(form.constant_sum - results[1][1], upper), upper)
    return Measurement(
        Bounds(exploitability, exploitability), value, tuple(Bounds(gain, gain) for gain in gains)
    )


def to_table(form: SequenceForm, game: Game, weights: Vector) -> SequenceTable:
    strategy, plans = strategy_and_plans(form.layout, weights)
    players, by_player = [], np.split(form.slot, form.offsets[1:-1])
    for slots, treeplex, keys, actions in zip(
        by_player, form.treeplexes, form.keys, form.actions, strict=True
    ):
        played = plans[slots] > 0
        if len(game.locked):  # even where the player's own moves never lead
            played |= game.locked[slots] > 0
        played[0] = False
        counts = np.diff(np.cumsum(played)[treeplex.first - 1])
        reached = np.flatnonzero(counts)
        first = np.concatenate([[0], np.cumsum(counts[reached])]).astype(np.int64)
        names = [keys[infoset] for infoset in reached.tolist()]
        players.append(Rows(names, first, actions[played], strategy[slots[played]]))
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
