"""One run of an engine, and the upkeep of its folder."""

import dataclasses
import functools
import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from time import monotonic
from typing import Any

import numpy as np
import pyspiel

from bluffkit.abstractions.layers import Abstraction
from bluffkit.evaluation.matches import MAX_SEED
from bluffkit.evaluation.runs import run_folder
from bluffkit.evaluation.runs.curve import (
    ITERATIONS,
    ROWS,
    SECONDS,
    SHORTFALL,
    Row,
    row_of,
    write_curve,
)
from bluffkit.evaluation.runs.plots import plot
from bluffkit.evaluation.runs.run_folder import (
    CHECKPOINT_FILE,
    CURVE_FILE,
    PLOT_FILE,
    SETTINGS_FILE,
)
from bluffkit.evaluation.runs.scoring import Scorer
from bluffkit.evaluation.runs.stored_game import to_be_stored
from bluffkit.evaluation.sampled_attack import model_of
from bluffkit.games.names import game_string, rules_of_game
from bluffkit.players.people.family import PERSON
from bluffkit.players.player import Player
from bluffkit.policies.blueprint import Blueprint
from bluffkit.policies.export.locks import Lock
from bluffkit.policies.loading import load_table
from bluffkit.policies.stored.checkpoints import CHECKPOINT_FORMAT
from bluffkit.policies.table import TABLE_FILE, Bounds
from bluffkit.runtime.archive import Arrays, require, write_archive
from bluffkit.runtime.errors import InputError, check_whole
from bluffkit.runtime.files import write_or_beside
from bluffkit.runtime.interrupts import deferred_interrupts
from bluffkit.runtime.jit import announce_compiling
from bluffkit.runtime.progress import SIZE, SOLVING, Progress
from bluffkit.runtime.threads import Workers
from bluffkit.solvers import run_loop
from bluffkit.solvers.attacked import AttackedEngine
from bluffkit.solvers.belief_grid.engine import BeliefGridEngine
from bluffkit.solvers.bid_tree.engine import BidTreeEngine
from bluffkit.solvers.crowd import FAMILY_SIZE
from bluffkit.solvers.engine import Deviation, Measurement
from bluffkit.solvers.registry import Job, Method, algorithm_run, make_engine
from bluffkit.solvers.run_loop import Candidate, Limits, Point, Reason
from bluffkit.solvers.sequence_form.engine import SequenceFormEngine

_CHECKPOINT_EVERY = 120.0  # seconds, or longer if that would be over a twentieth of the time
_CURVE_SPACING = 1.02


@dataclass(frozen=True)
class SolveResult:
    game: str
    table: Path  # in the run's folder
    iterations: int
    solve_seconds: float
    exploitability: Bounds
    value: Bounds | None  # of the game to seat 0, if it has two players and a constant sum
    gains: tuple[Bounds, ...]  # each seat's from deviating; empty unless the whole game was walked
    target: float | None
    stopped_by: Reason
    against: str | None
    # A counter-strategy's mean payoff against its opponent: exact, or else a 95% interval.
    winnings: Bounds | None
    shortfall: float | None  # what a target is compared with, if not the exploitability
    deviator: Deviation | None  # how the attacker fared, if there was one
    algorithm: str = ""  # with the parameters that it ran with
    lock: str | None = None  # the file of fixed rows, to which `value` and `shortfall` then keep
    engine: str = ""
    table_iteration: int = (
        0  # that the table is from, and so the figures; the best that was measured
    )
    caveat: str | None = None  # why a lower bound says less than it seems to
    rows: int | None = None  # of a table over an abstraction


class Interrupted(KeyboardInterrupt):
    """Ctrl-C or SIGTERM ended a solve. Its folder is whole, and can be resumed."""

    def __init__(self, result: SolveResult) -> None:
        super().__init__()
        self.result = result


def _known(
    game: pyspiel.Game, method: Method, opponent: Player | None, progress: Progress
) -> Player | None:
    """The opponent as the engine can read it: all of `person`, or a model if it is sampled."""
    rules = rules_of_game(game)
    if opponent is None or rules is None or method.engine == SequenceFormEngine.name:
        return opponent
    is_heads_up = method.engine in (BidTreeEngine.name, BeliefGridEngine.name)
    if opponent.name == PERSON and not is_heads_up:
        family = rules.spec.people
        ranks = np.random.default_rng(0).random((FAMILY_SIZE, len(family.traits)))
        return dataclasses.replace(opponent, compiled=family.people_at(ranks), is_family=True)
    is_read = opponent.compiled is not None and (is_heads_up or not opponent.compiled.adapts())
    if is_read or not rules.spec.has("model"):
        return opponent
    progress(SIZE, f"{opponent.name} is only sampled, so this counters a model of it", None)
    return dataclasses.replace(opponent, compiled=model_of(game, rules, opponent, 1.0, progress))


def _figure(saved: Any) -> float | None:
    return saved if saved is None or type(saved) is int else float(saved)


class Run:
    def __init__(
        self,
        game: pyspiel.Game,
        method: Method,
        opponent: Player | None,
        lock: Lock | None,
        seed: int,
        workers: Workers,
        memory: float | None,
        progress: Progress,
        abstraction: Abstraction | None = None,
    ) -> None:
        check_whole("seed", seed, 0, MAX_SEED)
        self.name, self._seconds, rules = game_string(game), 0.0, rules_of_game(game)
        self._curve: list[Row] = []
        self._last_target: float | None = None
        self._written: Candidate | None = None  # the table that is in the folder
        self._game, self._lock, self._memory = game, lock, memory and 1e9 * memory
        self._opponent, self._workers, self._progress = opponent, workers, progress
        self._scorer = Scorer(game, rules, seed, Workers(workers.count))
        self._method = dataclasses.asdict(method) | {"against": opponent and opponent.name}
        self._method |= {} if lock is None else {"lock": lock.name}
        self._settings = {"game": self.name, **self._method, "seed": int(seed)}
        with announce_compiling(progress), self._scorer.warming_up(progress):
            known = _known(game, method, opponent, progress)
            self._is_modelled = known is not opponent and not (known and known.is_family)
            job = Job(game, rules, method, known, int(seed), workers, progress)
            self._engine = make_engine(
                job._replace(lock=lock, memory=self._memory, abstraction=abstraction)
            )
            self._algorithm = algorithm_run(method, self._engine)
            self._settings["algorithm_run"] = self._algorithm
            self._engine.warm_up()

    def restore(self, folder: Path, header: dict[str, Any], arrays: Arrays) -> None:
        """From a checkpoint, and the table beside it if that is the one that it names."""
        self._engine.restore(arrays)
        self._curve = [{key: _figure(row[key]) for key in row} for row in header["curve"]]
        self._seconds = float(header["solve_seconds"])
        self._last_target = Limits(header["target"]).target
        require(self._engine.iterations >= 0, 0 <= self._seconds < math.inf)
        if best := header.get("best"):
            point = Point(int(best[0]), float(best[1]), Measurement.from_json(best[2]))
            with suppress(InputError):  # a table that is lost can only be made again
                table = load_table(folder)
                if table.solved_with == self._solved_with(point):
                    self._written = Candidate(point, lambda: table)

    def _usual_limits(self) -> Limits:
        """An engine with no default target goes on to its default iterations, or that many more."""
        if self._last_target:
            return Limits(self._last_target)
        engine, usual = self._engine, self._engine.default_iterations
        return Limits(engine.default_target, None, usual and usual - engine.iterations % usual)

    def finish(self, folder: Path, asked: Limits, measure_every: int | None) -> SolveResult:
        limits = self._usual_limits() if asked == Limits() else asked
        self._begin(folder, limits, measure_every and int(measure_every))
        with deferred_interrupts() as interrupted, announce_compiling(self._progress):
            reason, last, best = run_loop.run(
                self._engine,
                limits,
                self._seconds,
                self._written,
                self,
                interrupted,
                self._memory,
                self._measure_every,
            )
            if asked.iterations and last.point.iterations == self._start[0] + asked.iterations:
                best = last
            result = self._end(reason, last.point, best)
            if interrupted():
                raise Interrupted(result)
        return result

    def _begin(self, folder: Path, limits: Limits, measure_every: int | None) -> None:
        self._folder, self._limits, self._measure_every = folder, limits, measure_every
        self._start = self._engine.iterations, self._seconds
        self._scorer.keep_to(limits.time or math.inf)
        self._plotted = self._engine.measure()
        self._first_gap = max(self._plotted.gap, 1e-300)
        self._checkpoint_due = monotonic() + _CHECKPOINT_EVERY
        self._settings |= dataclasses.asdict(limits) | {"threads": self._workers.count}
        self._settings["target"] = limits.target or self._last_target
        self._settings["measure_every"] = measure_every
        if self._opponent is not None:
            run_folder.save_opponent(folder, self._opponent)
        if self._lock is not None:
            self._lock.save(folder / run_folder.LOCK_FILE)
        self._stored = to_be_stored(self._game, self._engine, self._progress)
        if self._stored is not None:
            self._stored.save(folder)
            self._settings |= self._stored.header

    def _end(self, reason: Reason, last: Point, best: Candidate) -> SolveResult:
        best, folder = best._replace(table=functools.cache(best.table)), self._folder
        rows = {row[ITERATIONS] or 0: row for row in self._curve}
        rows[last.iterations] = self._row(last)
        rows[best.point.iterations] = rows.get(best.point.iterations, {}) | self._row(best.point)
        rows[best.point.iterations] |= self._scorer.score(best.table(), self._progress)
        self._curve = [rows[iteration] for iteration in sorted(rows)]

        self._progress("Writing", str(folder), None)
        self._save_checkpoint(last.seconds, best)
        writers: dict[str, Callable[[Path], object]] = {
            TABLE_FILE: functools.partial(self._save_table, best),
            SETTINGS_FILE: self._save_settings,
            CURVE_FILE: lambda path: write_curve(path, self._curve),
            PLOT_FILE: lambda path: plot([paths[CURVE_FILE]], path),
        }
        paths: dict[str, Path] = {}
        for name, write in writers.items():
            paths[name] = write_or_beside(folder / name, write, self._progress)

        measured, blueprint = best.point.measurement, getattr(best.table(), "blueprint", None)
        winnings = measured.winnings
        if self._is_modelled:  # so the engine's figures hold only for the model
            winnings, reason = None, "stalled" if reason == "target" else reason
        if winnings is None and self._opponent is not None:
            winnings = self._scorer.winnings(best.table(), self._opponent)
        return SolveResult(
            self.name,
            paths[TABLE_FILE],
            last.iterations,
            last.seconds,
            measured.exploitability,
            measured.value,
            measured.gains,
            self._limits.target,
            reason,
            None if self._opponent is None else self._opponent.name,
            winnings,
            measured.shortfall,
            measured.deviator,
            self._algorithm,
            None if self._lock is None else self._lock.name,
            self._engine.name,
            best.point.iterations,
            measured.caveat,
            blueprint.row_count if isinstance(blueprint, Blueprint) else None,
        )

    @property
    def _has_shortfall(self) -> bool:
        is_countering = self._opponent is not None or self._lock is not None
        return is_countering and not isinstance(self._engine, AttackedEngine)

    def _row(self, point: Point) -> Row:
        row = row_of(point)
        if self._has_shortfall:
            row[SHORTFALL] = point.measurement.shortfall
        if point.iterations == self._engine.iterations and (rows := self._engine.row_count()):
            row[ROWS] = rows
        return row

    def observe(self, point: Point, best: Candidate | None) -> None:
        if point.iterations:  # a multiplayer engine has none while it solves its heads-up game
            self._add_to_curve(point)
            self._report(point)
        if monotonic() >= self._checkpoint_due:
            self.save(point.seconds, best)

    def _add_to_curve(self, point: Point) -> None:
        last_seconds = (self._curve[-1].get(SECONDS) or 0) if self._curve else 0
        is_due = (
            point.measurement != self._plotted and point.seconds >= _CURVE_SPACING * last_seconds
        )
        if self._measure_every is not None:
            is_due = point.iterations % self._measure_every == 0
        if is_due and not (self._curve and self._curve[-1][ITERATIONS] == point.iterations):
            self._plotted = point.measurement
            self._curve.append(
                self._row(point) | self._scorer.if_due(point.seconds, self._engine.table)
            )

    def _report(self, point: Point) -> None:
        bounds, detail = point.measurement.exploitability, f"{point.iterations:,} iterations"
        if self._has_shortfall:
            detail = f"shortfall {point.measurement.gap:.3g} after {detail}"
        elif bounds.upper is not None:
            detail = f"exploitability {point.measurement.gap:.3g} after {detail}"
        elif bounds.lower:
            detail += f"; the last attack proved an exploitability of {bounds.lower:.3g} or more"
        self._progress(SOLVING, detail, self._fraction(point))

    def _fraction(self, point: Point) -> float:
        """Of the way to the nearest limit. A gap's is on a log scale."""
        limits, gap = self._limits, max(point.measurement.gap, 1e-300)
        fractions = [
            (point.iterations - self._start[0]) / (limits.iterations or math.inf),
            (point.seconds - self._start[1]) / (limits.time or math.inf),
        ]
        if limits.target and limits.target < self._first_gap < math.inf:
            fractions.append(
                math.log(self._first_gap / gap)
                / (math.log(self._first_gap) - math.log(limits.target))
            )
        return min(max(fractions), 1.0)

    def save(self, seconds: float, best: Candidate | None) -> None:
        started, folder = monotonic(), self._folder
        self._save_checkpoint(seconds, best)
        # On Windows a file cannot be replaced while it is open. The checkpoint has all that counts.
        with suppress(PermissionError):
            if best is not None:
                self._save_table(best, folder / TABLE_FILE)
            self._save_settings(folder / SETTINGS_FILE)
            write_curve(folder / CURVE_FILE, self._curve)
        self._checkpoint_due = monotonic() + max(_CHECKPOINT_EVERY, 20 * (monotonic() - started))

    def _save_checkpoint(self, seconds: float, best: Candidate | None) -> None:
        header = self._settings | {"solve_seconds": seconds, "curve": self._curve}
        if best is not None:
            header["best"] = *best.point[:2], best.point.measurement.to_json()
        arrays = self._engine.save()
        write_archive(self._folder / CHECKPOINT_FILE, CHECKPOINT_FORMAT, header, arrays)

    def _solved_with(self, point: Point) -> dict[str, Any]:
        return self._method | {"iterations": point.iterations}

    def _save_table(self, best: Candidate, path: Path) -> None:
        if self._written is not None and self._written.point == best.point:
            return
        table, measured = best.table(), best.point.measurement
        table.solved_with = self._solved_with(best.point)
        table.exploitability = measured.exploitability
        table.value = measured.value if self._lock is None else None  # a lock's is not the game's
        if self._stored is not None:
            self._stored.stamp(table)
        table.save(path)
        self._written = best

    def _save_settings(self, path: Path) -> None:
        bots = {bot: vars(bounds) for bot, bounds in self._scorer.references.items()}
        written = self._written and self._written.point.iterations
        added = {"bot_exploitability": bots, "table_iteration": written}
        run_folder.write_settings(path, self._settings | added)
