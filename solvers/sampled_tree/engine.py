"""Sample any OpenSpiel game. One that is small enough is also walked, to be measured exactly."""

import itertools
import math
from collections.abc import Callable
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
from bluffkit.solvers.sampled_tree.walked import WalkedSampler
from bluffkit.solvers.sequence_form import profile
from bluffkit.solvers.sequence_form.compile import SequenceForm, UnwalkableError, compile_game

_MOST_WALKED = 2_000_000  # states
_MOVES_A_CALL, _COMPILED_MOVES_A_CALL = 50_000, 10_000_000  # between looks at the memory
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
                self._form = compile_game(game, progress, None, memory, keeps_visits=True)
                self._keying = self._form.keying
        self._sampler = self._new_sampler()
        self.default_iterations = usual_iterations(game)
        self.iterations, self._measured, self._measured_at = 0, UNMEASURED, -1
        self.measures_exactly = self._form is not None
        if self._form is None:
            self.closing_share = 0.3

    def _new_sampler(self) -> Sampler | WalkedSampler:
        if self._form is None:
            return Sampler(self._game, self._keying, self._rule, self._seed)
        return WalkedSampler(self._form, self._rule, self._seed)

    def warm_up(self) -> None:
        if isinstance(self._sampler, WalkedSampler):
            self._sampler.advance(0, 0)
        else:
            self._progress(SIZE, "the game is not walked, so only a lower bound is measured", None)
        self.measure()

    def advance(self, most: int, stop: Stop) -> None:
        sampler, steps = self._sampler, min(most, max(self.iterations // 4, 1))
        goal = min(self.iterations + steps, next_attack(_FIRST_DEVIATOR, self.iterations))
        if isinstance(sampler, WalkedSampler):
            sampler.advance(goal, _COMPILED_MOVES_A_CALL)
        else:
            enough = sampler.moves + _MOVES_A_CALL
            with playing(short_name(self._game)):
                while sampler.iterations < goal and sampler.moves < enough:
                    sampler.iterate()
                    if stop():
                        break
        self.iterations = sampler.iterations

    def wants_certifying(self) -> bool:
        return self.iterations == next_attack(_FIRST_DEVIATOR, self.iterations - 1)

    def measure(self) -> Measurement:
        if isinstance(self._sampler, WalkedSampler) and self._measured_at != self.iterations:
            assert self._form is not None
            self._measured = profile.measure(self._form, self._sampler.weights())
            self._measured_at = self.iterations
        return self._measured

    def snapshot(self) -> Callable[[], Table]:
        """Spelling the rows out takes far longer than copying them."""
        if not isinstance(self._sampler, WalkedSampler):
            return super().snapshot()
        kept = self._sampler.copy()
        return lambda: self._table_of(kept)

    def is_spent(self, measurement: Measurement, improved_at: int) -> bool:
        if self._form is None:  # no target can be met
            return self.iterations >= (self.default_iterations or 0)
        return super().is_spent(measurement, improved_at)

    def table(self) -> SequenceTable:
        return self._table_of(self._sampler)

    def _table_of(self, sampler: Sampler | WalkedSampler) -> SequenceTable:
        def played(row: Row) -> list[tuple[int, float]]:
            return [
                move for move in zip(row.actions, row.average_strategy(), strict=True) if move[1]
            ]

        players = [PlayerRows.of({key: played(own[key]) for key in own}) for own in sampler.rows]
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
        self.iterations, self._measured, self._measured_at = (
            int(arrays["iterations"][0]),
            UNMEASURED,
            -1,
        )
        all_faded = Discount(*vector(arrays, "faded", np.float64).tolist())
        every: list[dict[str, Row]] = [{} for _ in range(self._game.num_players())]
        for player, rows in enumerate(every):
            own = within(f"player{player}", arrays)
            first, updates = (vector(own, name, np.int64) for name in ("first_entry", "updates"))
            entries = [vector(own, "actions", np.int64)]
            entries += [vector(own, name, np.float64) for name in ("regret", "average")]
            faded = vector(own, "faded", np.float64).reshape(-1, 2)
            require(
                *(is_index(first, len(each)) and np.isfinite(each).all() for each in entries),
                own["average"] >= 0,
                faded >= all_faded,
            )
            actions, regret, average = (each.tolist() for each in entries)
            spans = itertools.starmap(slice, itertools.pairwise(first.tolist()))
            for key, span, seen, count in zip(
                unpack_texts(own), spans, faded.tolist(), updates.tolist(), strict=True
            ):
                rows[key] = Row(actions[span], regret[span], average[span], Discount(*seen), count)
        self._sampler = self._new_sampler()
        self._sampler.restore(every, self.iterations, all_faded)
