"""`solve` and `resume`: run an engine, and keep the run's folder up to date."""

import dataclasses
import math
import os
from dataclasses import dataclass
from pathlib import Path
from time import monotonic
from typing import Any

import pyspiel

from bluffkit.bots.players import Player, PlayerSpec, resolve_player, sparring_partners
from bluffkit.bots.student.network import STUDENT_FILE
from bluffkit.evaluation.matches import MAX_SEED
from bluffkit.evaluation.sampled_attack import model_of
from bluffkit.games.loading import GameSpec, load_game
from bluffkit.games.names import game_string, rules_of_game
from bluffkit.policies.export.locks import Lock, read_lock
from bluffkit.policies.table import TABLE_FILE, Bounds
from bluffkit.runs import run_folder
from bluffkit.runs.curve import ITERATIONS, SECONDS, SHORTFALL, Row, row_of, write_curve
from bluffkit.runs.plots import plot
from bluffkit.runs.run_folder import CHECKPOINT_FILE, CHECKPOINT_FORMAT
from bluffkit.runs.scoring import Scorer
from bluffkit.runs.stored_game import game_of_run, to_be_stored
from bluffkit.runtime.archive import read_archive, reading, require, write_archive
from bluffkit.runtime.cluster import open_workers
from bluffkit.runtime.errors import InputError, check_positive, check_whole
from bluffkit.runtime.files import refusing_bad_paths
from bluffkit.runtime.interrupts import deferred_interrupts
from bluffkit.runtime.jit import announce_compiling
from bluffkit.runtime.progress import SIZE, SOLVING, Progress, silent
from bluffkit.runtime.threads import Workers
from bluffkit.solvers import run_loop
from bluffkit.solvers.belief_grid.engine import BeliefGridEngine
from bluffkit.solvers.bid_tree.engine import BidTreeEngine
from bluffkit.solvers.engine import MAX_ITERATIONS, Deviation
from bluffkit.solvers.registry import Job, Method, algorithm_run, choose_method, make_engine
from bluffkit.solvers.run_loop import Limits, Point, Reason

_CHECKPOINT_EVERY = 120.0  # seconds, or longer if that would be over a twentieth of the time
_CURVE_SPACING = 1.02
_LEAST_MEMORY = 0.3  # GB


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


class Interrupted(KeyboardInterrupt):
    """Ctrl-C or SIGTERM ended a solve. Its folder is whole, and can be resumed."""

    def __init__(self, result: SolveResult) -> None:
        super().__init__()
        self.result = result


@refusing_bad_paths()
def solve(
    game: GameSpec,
    *,
    target: float | None = None,
    time: float | None = None,
    iterations: int | None = None,
    algorithm: str | None = None,
    abstraction: str | None = None,
    engine: str | None = None,
    against: PlayerSpec | None = None,
    trust: float | None = None,
    lock: str | os.PathLike[str] | None = None,
    measure_every: int | None = None,
    threads: int | None = None,
    memory: float | None = None,
    cluster: str | None = None,
    seed: int = 0,
    out: str | os.PathLike[str] | None = None,
    progress: Progress = silent,
) -> SolveResult:
    """Solve until the first limit, or with none to the engine's usual target, and write a run."""
    limits, loaded = Limits(target, time, iterations), load_game(game)
    _check_options(memory, measure_every)
    if trust is not None and against is None:
        raise InputError(
            "trust is the dial of a counter-strategy, so it needs a player to be against"
        )
    rules = rules_of_game(loaded)
    method = choose_method(rules, engine, algorithm, abstraction, 1.0 if trust is None else trust)
    opponent = None if against is None else resolve_player(against, loaded)
    rows = None if lock is None else read_lock(Path(lock))
    if out is not None:
        run_folder.check_vacant(Path(out))
    with open_workers(threads, cluster) as workers:
        run = _Run(loaded, method, opponent, rows, seed, workers, memory, progress)
        run.measure_every = measure_every and int(measure_every)
        folder = run_folder.create(None if out is None else Path(out), run.name)
        with run_folder.locked(folder):
            run_folder.check_vacant(folder)
            return run.finish(folder, limits if limits != Limits() else run.usual_limits())


@refusing_bad_paths()
def resume(
    run: str | os.PathLike[str],
    *,
    target: float | None = None,
    time: float | None = None,
    iterations: int | None = None,
    measure_every: int | None = None,
    threads: int | None = None,
    memory: float | None = None,
    cluster: str | None = None,
    game: "GameSpec | None" = None,
    progress: Progress = silent,
) -> SolveResult:
    """Continue a run for more time or iterations, or with no limit, toward its last target.

    `game` is needed only for one that has no string and was too large to be copied.
    """
    limits, folder = Limits(target, time, iterations), Path(run)
    _check_options(memory, measure_every)
    path = folder / CHECKPOINT_FILE
    if not path.is_file():
        raise InputError(f"{folder} is not a run's folder: it has no {CHECKPOINT_FILE}")
    if (folder / STUDENT_FILE).is_file():
        raise InputError(f"{folder} holds a student: go on with bluffkit train --resume")
    with run_folder.locked(folder), open_workers(threads, cluster) as workers:
        header, arrays = read_archive(path, CHECKPOINT_FORMAT)
        with reading(path, CHECKPOINT_FORMAT):
            game = game_of_run(folder, header, game)
            method = Method(*(header[field.name] for field in dataclasses.fields(Method)))
            against = header["against"]
            opponent = (
                None if against is None else run_folder.load_opponent(folder, str(against), game)
            )
            seed, last_limits = header["seed"], Limits(header["target"])
            rows = None
            if header.get("lock") is not None:
                rows = read_lock(folder / run_folder.LOCK_FILE)._replace(name=str(header["lock"]))
            every = header.get("measure_every") if measure_every is None else measure_every
            _check_options(None, every)
        resumed = _Run(game, method, opponent, rows, seed, workers, memory, progress)
        resumed.measure_every = every and int(every)
        with reading(path, CHECKPOINT_FORMAT):
            resumed.engine.restore(arrays)
            resumed.curve = [{key: _figure(row[key]) for key in row} for row in header["curve"]]
            resumed.seconds = float(header["solve_seconds"])
            require(resumed.engine.iterations >= 0, 0 <= resumed.seconds < math.inf)
        del arrays
        resumed.last_target = last_limits.target
        if limits == Limits():
            limits = last_limits if last_limits.target else resumed.usual_limits()
        return resumed.finish(folder, limits)


def _check_options(gigabytes: float | None, measure_every: int | None) -> None:
    if measure_every is not None:
        check_whole("measure_every", measure_every, 1, MAX_ITERATIONS)
    if gigabytes is not None:
        check_positive("memory", gigabytes)
        if gigabytes < _LEAST_MEMORY:
            raise InputError(
                f"memory is in GB, and the compiler alone needs {_LEAST_MEMORY}, so {gigabytes!r} "
                "is too little"
            )


def _known(
    game: pyspiel.Game, method: Method, opponent: Player | None, progress: Progress
) -> Player | None:
    """The opponent, or a model of it for a heads-up engine that cannot read its chances."""
    rules = rules_of_game(game)
    is_heads_up = method.engine in (BidTreeEngine.name, BeliefGridEngine.name)
    if opponent is None or opponent.compiled is not None or rules is None or not is_heads_up:
        return opponent
    progress(SIZE, f"{opponent.name} is only sampled, so this counters a model of it", None)
    return dataclasses.replace(opponent, compiled=model_of(game, rules, opponent, 1.0, progress))


def _figure(saved: Any) -> float | None:
    return saved if saved is None or type(saved) is int else float(saved)


class _Run:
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
    ) -> None:
        check_whole("seed", seed, 0, MAX_SEED)
        self.name, self.seconds, rules = game_string(game), 0.0, rules_of_game(game)
        self.curve: list[Row] = []
        self.last_target: float | None = None
        self.measure_every: int | None = None
        self._game, self._lock, self._memory = game, lock, memory and 1e9 * memory
        self._opponent, self._workers, self._progress = opponent, workers, progress
        self._scorer = Scorer(game, rules, seed, Workers(workers.count))
        self._method = dataclasses.asdict(method) | {"against": opponent and opponent.name}
        self._method |= {} if lock is None else {"lock": lock.name}
        self._settings = {"game": self.name, **self._method, "seed": int(seed)}
        with announce_compiling(progress), self._scorer.warming_up(progress):
            partners = sparring_partners(rules)
            known = _known(game, method, opponent, progress)
            self._is_modelled = known is not opponent
            job = Job(game, rules, method, known, partners, int(seed), workers, progress)
            self.engine = make_engine(job._replace(lock=lock, memory=self._memory))
            self._settings["algorithm_run"] = self._algorithm = algorithm_run(method, self.engine)
            self.engine.warm_up()

    def usual_limits(self) -> Limits:
        """An engine with no default target goes on to its default iterations, or that many more."""
        usual = self.engine.default_iterations
        return Limits(
            self.engine.default_target, None, usual and usual - self.engine.iterations % usual
        )

    def finish(self, folder: Path, limits: Limits) -> SolveResult:
        self._folder, self._limits = folder, limits
        self._start = self.engine.iterations, self.seconds
        self._plotted = self.engine.measure()
        self._first_gap = max(self._plotted.gap, 1e-300)
        self._checkpoint_due = monotonic() + _CHECKPOINT_EVERY
        self._settings |= dataclasses.asdict(limits) | {"threads": self._workers.count}
        self._settings["target"] = limits.target or self.last_target
        if self._opponent is not None:
            run_folder.save_opponent(folder, self._opponent)
        if self._lock is not None:
            self._lock.save(folder / run_folder.LOCK_FILE)
        self._settings["measure_every"] = self.measure_every
        if (stored := to_be_stored(self._game, self.engine, self._progress)) is not None:
            stored.save(folder)
            self._settings |= stored.header

        with deferred_interrupts() as interrupted, announce_compiling(self._progress):
            reason, table, point = run_loop.run(
                self.engine,
                limits,
                self.seconds,
                self._observe,
                interrupted,
                self._memory,
                self.measure_every,
            )
            self._progress("Writing", str(folder), None)
            table.solved_with = self._method | {"iterations": point.iterations}
            table.value = table.value if self._lock is None else None  # it is not the game's
            self.curve = [row for row in self.curve if row[ITERATIONS] != point.iterations]
            self.curve.append(self._row(point) | self._scorer.score(table))
            self.seconds = point.seconds
            self._save_checkpoint()
            if stored is not None:
                stored.stamp(table)
            table.save(folder / TABLE_FILE)
            bots = self._scorer.references
            run_folder.write_settings(
                folder,
                self._settings
                | {"bot_exploitability": {bot: vars(bounds) for bot, bounds in bots.items()}},
            )
            plot([folder], folder / run_folder.PLOT_FILE)
            measured, winnings = point.measurement, point.measurement.winnings
            if self._is_modelled:  # so the engine's figures hold only for the model
                winnings, reason = None, "stalled" if reason == "target" else reason
            if winnings is None and self._opponent is not None:
                winnings = self._scorer.winnings(table, self._opponent)
            result = SolveResult(
                self.name,
                folder / TABLE_FILE,
                point.iterations,
                point.seconds,
                measured.exploitability,
                measured.value,
                measured.gains,
                limits.target,
                reason,
                None if self._opponent is None else self._opponent.name,
                winnings,
                measured.shortfall,
                measured.deviator,
                self._algorithm,
                None if self._lock is None else self._lock.name,
            )
            if interrupted():
                raise Interrupted(result)
        return result

    @property
    def _has_shortfall(self) -> bool:
        return self._opponent is not None or self._lock is not None

    def _row(self, point: Point) -> Row:
        return row_of(point) | (
            {SHORTFALL: point.measurement.shortfall} if self._has_shortfall else {}
        )

    def _observe(self, point: Point) -> None:
        self.seconds = point.seconds
        last_seconds = (self.curve[-1].get(SECONDS) or 0) if self.curve else 0
        is_due = (
            point.measurement != self._plotted and point.seconds >= _CURVE_SPACING * last_seconds
        )
        if self.measure_every is not None:
            is_new = not self.curve or self.curve[-1][ITERATIONS] != point.iterations
            is_due = is_new and point.iterations % self.measure_every == 0
        if is_due:
            self._plotted = point.measurement
            self.curve.append(
                self._row(point) | self._scorer.if_due(point.seconds, self.engine.table)
            )
        if monotonic() >= self._checkpoint_due:
            started = monotonic()
            self._save_checkpoint()
            self._checkpoint_due = monotonic() + max(
                _CHECKPOINT_EVERY, 20 * (monotonic() - started)
            )
        bounds, figure = point.measurement.exploitability, f"{point.measurement.gap:.3g}"
        measure = "shortfall" if self._has_shortfall else "exploitability"
        if bounds.upper is None and not self._has_shortfall:
            figure = f"at least {bounds.lower:.3g}"
        detail = f"{measure} {figure} after {point.iterations:,} iterations"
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

    def _save_checkpoint(self) -> None:
        header = self._settings | {"solve_seconds": self.seconds, "curve": self.curve}
        write_archive(self._folder / CHECKPOINT_FILE, CHECKPOINT_FORMAT, header, self.engine.save())
        write_curve(self._folder / run_folder.CURVE_FILE, self.curve)
