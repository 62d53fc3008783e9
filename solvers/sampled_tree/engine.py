"""Sample any OpenSpiel game. One that is small enough is also walked, to be measured exactly."""

import itertools
import math
from contextlib import suppress

import numpy as np
import pyspiel

from bluffkit.games.checks import playing
from bluffkit.games.content import survey
from bluffkit.games.keys import keyings_of
from bluffkit.games.names import game_string, short_name
from bluffkit.policies.sequence_table import PlayerRows, SequenceTable
from bluffkit.policies.table import Table
from bluffkit.runtime.archive import (
    Arrays,
    is_index,
    pack_texts,
    require,
    under,
    unpack_texts,
    vector,
    within,
)
from bluffkit.runtime.errors import InputError
from bluffkit.runtime.progress import SIZE, Progress
from bluffkit.solvers.engine import UNMEASURED, Engine, Measurement, Stop, next_attack
from bluffkit.solvers.regret import RULES, Discount
from bluffkit.solvers.sampled_tree.response import DEVIATOR_SHARE, attack
from bluffkit.solvers.sampled_tree.sampler import Row, Sampler, usual_iterations
from bluffkit.solvers.sequence_form import profile
from bluffkit.solvers.sequence_form.compile import SequenceForm, UnwalkableError, compile_game

_MOST_WALKED = 2_000_000  # states
_MOVES_A_CALL = 50_000  # between looks at the memory
_FIRST_DEVIATOR = 1_000  # iterations


class SampledTreeEngine(Engine):
    """An iteration is one traversal for each player."""

    name = "monte_carlo"
    abstraction = "none"
    default_algorithm = "linear"
    default_target = None
    precision = 0.0

    def __init__(
        self,
        game: pyspiel.Game,
        algorithm: str,
        seed: int,
        progress: Progress,
        memory: float | None,
    ) -> None:
        self._game, self._rule, self._seed, self._progress = game, RULES[algorithm], seed, progress
        if self._rule.predictive:
            raise InputError("a predictive algorithm needs exact regrets, so it cannot be sampled")
        self._keying = keyings_of(game)[-1]
        self._form: SequenceForm | None = None
        if survey(game).log_states < math.log10(_MOST_WALKED):
            with suppress(UnwalkableError):
                self._form = compile_game(game, progress, None, memory)
                self._keying = self._form.keying
        self._sampler = Sampler(game, self._keying, self._rule, seed)
        self.default_iterations = usual_iterations(game)
        self.iterations, self._measured, self._measured_at = 0, UNMEASURED, -1
        self.measures_exactly = self._form is not None
        if self._form is None:
            self.closing_share = 0.3

    def warm_up(self) -> None:
        if self._form is None:
            self._progress(SIZE, "the game is not walked, so only a lower bound is measured", None)
        self.measure()

    def advance(self, most: int, stop: Stop) -> None:
        steps = min(most, max(self.iterations // 4, 1))
        goal = min(self.iterations + steps, next_attack(_FIRST_DEVIATOR, self.iterations))
        # Measuring reads every row, and must not take longer than the sampling between.
        sequences = 0 if self._form is None else int(self._form.offsets[-1])
        enough = self._sampler.moves + max(_MOVES_A_CALL, 2 * sequences)
        with playing(short_name(self._game)):
            while self.iterations < goal and self._sampler.moves < enough:
                self._sampler.iterate()
                self.iterations += 1
                if stop():
                    return

    def wants_certifying(self) -> bool:
        return self.iterations == next_attack(_FIRST_DEVIATOR, self.iterations - 1)

    def measure(self) -> Measurement:
        if self._form is not None and self._measured_at != self.iterations:
            weights = []
            for keys, rows, (_, first) in zip(
                self._form.keys, self._sampler.rows, self._form.treeplexes, strict=True
            ):
                weights.append(1.0)
                for key, count in zip(keys, np.diff(first).tolist(), strict=True):
                    weights += rows[key].average_strategy() if key in rows else [1.0] * count
            self._measured = profile.measure(self._form, np.array(weights))
            self._measured_at = self.iterations
        return self._measured

    def is_spent(self, measurement: Measurement, improved_at: int) -> bool:
        if self._form is None:  # no target can be met
            return self.iterations >= (self.default_iterations or 0)
        return super().is_spent(measurement, improved_at)

    def table(self) -> SequenceTable:
        def played(row: Row) -> list[tuple[int, float]]:
            return [
                move for move in zip(row.actions, row.average_strategy(), strict=True) if move[1]
            ]

        players = [
            PlayerRows.of({key: played(own[key]) for key in own}) for own in self._sampler.rows
        ]
        return SequenceTable(game_string(self._game), players, self._keying)

    def certify(self, table: Table, interrupted: Stop, seconds: float) -> Measurement:
        if self._form is None and self._measured_at != self.iterations:
            training = math.ceil(DEVIATOR_SHARE * self.iterations)
            with playing(short_name(self._game)):
                self._measured = attack(
                    self._game,
                    self._keying,
                    table.action_probabilities,
                    training,
                    self._seed + 1,
                    self._progress,
                    interrupted,
                    seconds,
                )
            self._measured_at = -1 if interrupted() else self.iterations
        return self.measure()

    def save(self) -> Arrays:
        arrays = {
            "iterations": np.array([self.iterations]),
            "faded": np.array(self._sampler.faded),
        } | under("keying", pack_texts([self._keying]))
        for player, own in enumerate(self._sampler.rows):
            rows = own.values()
            saved = pack_texts(own) | {
                "first_entry": np.cumsum([0, *(len(row.actions) for row in rows)]),
                "actions": np.array([each for row in rows for each in row.actions], np.int64),
                "regret": np.array([each for row in rows for each in row.regret], float),
                "average": np.array([each for row in rows for each in row.average], float),
                "faded": np.array([each for row in rows for each in row.faded], float),
                "updates": np.array([row.updates for row in rows], np.int64),
            }
            arrays |= under(f"player{player}", saved)
        return arrays

    def restore(self, arrays: Arrays) -> None:
        (keying,) = unpack_texts(within("keying", arrays))
        require(keying in keyings_of(self._game))
        if keying != self._keying:  # one of the two had too little memory to walk the game
            self._keying, self._form, self.measures_exactly = keying, None, False
        sampler = self._sampler = Sampler(self._game, keying, self._rule, self._seed)
        sampler.iterations = self.iterations = int(arrays["iterations"][0])
        sampler.faded = Discount(*vector(arrays, "faded", np.float64).tolist())
        self._measured, self._measured_at = UNMEASURED, -1
        for player, rows in enumerate(sampler.rows):
            own = within(f"player{player}", arrays)
            first, updates = (vector(own, name, np.int64) for name in ("first_entry", "updates"))
            entries = [vector(own, "actions", np.int64)]
            entries += [vector(own, name, np.float64) for name in ("regret", "average")]
            faded = vector(own, "faded", np.float64).reshape(-1, 2)
            require(
                *(is_index(first, len(each)) and np.isfinite(each).all() for each in entries),
                own["average"] >= 0,
                faded >= sampler.faded,
            )
            actions, regret, average = (each.tolist() for each in entries)
            spans = itertools.starmap(slice, itertools.pairwise(first.tolist()))
            for key, span, seen, count in zip(
                unpack_texts(own), spans, faded.tolist(), updates.tolist(), strict=True
            ):
                rows[key] = Row(actions[span], regret[span], average[span], Discount(*seen), count)
