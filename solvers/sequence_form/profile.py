"""Whole strategy profiles in sequence form: where they come from, and how good they are."""

import functools

import numpy as np
import pyspiel
from open_spiel.python.policy import Policy

from bluffkit.policies.sequence_table import PlayerRows, SequenceTable
from bluffkit.policies.table import Bounds
from bluffkit.runtime.aligned import Vector, aligned
from bluffkit.runtime.errors import InputError
from bluffkit.runtime.progress import Progress
from bluffkit.runtime.relay import Relay
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.engine import Measurement
from bluffkit.solvers.sequence_form import kernels
from bluffkit.solvers.sequence_form.compile import SequenceForm, compile_game
from bluffkit.solvers.sequence_form.kernels import Assessment, Game
from bluffkit.solvers.sequence_form.layout import parts_by_player
from bluffkit.solvers.sequence_form.tasks import UP, VALUES, Tasks, for_profile

ALONE = Workers(1)


def game_of(form: SequenceForm) -> Game:
    return Game(form.layout, form.payoffs, np.zeros(0), np.ones(len(form.layout.past)), np.zeros(0))


def in_slots(form: SequenceForm, by_sequence: Vector | float, spare: float = 0.0) -> Vector:
    vector = aligned(int(form.layout.first_slot[-1]))
    vector.fill(spare)
    vector[form.slot] = by_sequence
    return vector


class Assessor:
    """Answers for the profile that plays in proportion to some weights. All vectors are by slot."""

    def __init__(self, form: SequenceForm, workers: Workers = ALONE) -> None:
        self._form, self._game = form, game_of(form)
        self._players = parts_by_player(form.layout)
        self.relay = Relay(workers, (max(map(len, self._players)) + 1) // 2)  # two parts a thread
        self._responding = for_profile(form.layout, VALUES | UP)
        # The sweeps leave alone the empty sequence, which is always played.
        plan, values = in_slots(form, 1.0), in_slots(form, 1.0)
        self._found = Assessment(plan, values, np.zeros(len(form.layout.past)))

    def strategy_and_plans(self, weights: Vector) -> tuple[Vector, Vector]:
        strategy, plan = in_slots(self._form, 1.0), in_slots(self._form, 1.0)
        found = self._found._replace(values=strategy, plan=plan)
        self._run(self._game, weights, found, for_profile(self._form.layout, 0))
        return strategy, plan

    def values(self, weights: Vector) -> Vector:
        """What each sequence earns from the terminals at which it is its player's last."""
        self._run(self._game, weights, self._found, for_profile(self._form.layout, VALUES))
        return self._found.values.copy()

    def evaluate(self, game: Game, weights: Vector) -> list[tuple[float, float]]:
        """Each seat's payoff, and its payoff as a best responder."""
        self._run(game, weights, self._found, self._responding)
        earned, empty = self._found.earned.tolist(), game.layout.first_stub
        return [
            (sum(earned[own.start : own.stop]), float(self._found.values[empty[own.start]]))
            for own in self._players
        ]

    def measure(self, game: Game, weights: Vector) -> Measurement:
        return _measurement(self.evaluate(game, weights), self._form)

    def _run(self, game: Game, weights: Vector, found: Assessment, tasks: Tasks) -> None:
        work = functools.partial(kernels.assess, game, weights, found, tasks)
        self.relay.run(work, tasks.phases, 1)


def measure(form: SequenceForm, weights: Vector) -> Measurement:
    """Exact figures for the profile that plays in proportion to these weights, by sequence."""
    return Assessor(form).measure(game_of(form), in_slots(form, weights))


def walk(game: pyspiel.Game, policy: Policy, progress: Progress) -> Measurement:
    """Exact figures for any policy, from the game's whole tree."""
    return measure(*compile_with_policy(game, policy, progress))


def _measurement(results: list[tuple[float, float]], form: SequenceForm) -> Measurement:
    gains = [max(best - payoff, 0.0) for payoff, best in results]
    exploitability, value = sum(gains) / len(gains), None
    if len(results) == 2 and form.constant_sum is not None:
        upper = results[0][1]  # with huge payoffs, rounding can take the other bound past it
        value = Bounds.between(min(form.constant_sum - results[1][1], upper), upper, form.stakes)
    return Measurement(
        Bounds(exploitability, exploitability), value, tuple(Bounds(gain, gain) for gain in gains)
    )


def to_table(form: SequenceForm, game: Game, strategy: Vector, plans: Vector) -> SequenceTable:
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
        players.append(PlayerRows(names, first, actions[played], strategy[slots[played]]))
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
