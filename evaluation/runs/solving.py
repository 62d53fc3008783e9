"""`solve` and `resume`: check what is asked, and start a run or take one up."""

import dataclasses
import os
from pathlib import Path

from bluffkit.abstractions.own import AbstractionSpec, abstraction_for, is_own
from bluffkit.evaluation.runs import run_folder
from bluffkit.evaluation.runs.run import Run, SolveResult
from bluffkit.evaluation.runs.run_folder import CHECKPOINT_FILE
from bluffkit.evaluation.runs.stored_game import game_of_run
from bluffkit.games.loading import GameLike, load_game
from bluffkit.games.names import rules_of_game
from bluffkit.players.player import PlayerSpec
from bluffkit.players.resolving import resolve_player
from bluffkit.players.student.network import STUDENT_FILE
from bluffkit.policies.export.locks import read_lock
from bluffkit.policies.stored.checkpoints import CHECKPOINT_FORMAT, read_checkpoint
from bluffkit.runtime.archive import reading
from bluffkit.runtime.cluster import open_workers
from bluffkit.runtime.errors import InputError, check_positive, check_whole
from bluffkit.runtime.files import refusing_bad_paths
from bluffkit.runtime.progress import NOTE, Progress, silent
from bluffkit.solvers.engine import MAX_ITERATIONS
from bluffkit.solvers.monte_carlo.engine import MonteCarloEngine
from bluffkit.solvers.registry import OWN_ABSTRACTION, Method, choose_method
from bluffkit.solvers.run_loop import Limits

_LEAST_MEMORY = 0.3  # GB


@refusing_bad_paths()
def solve(
    game: GameLike,
    *,
    target: float | None = None,
    time: float | None = None,
    iterations: int | None = None,
    algorithm: str | None = None,
    abstraction: AbstractionSpec | None = None,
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
    own, name = None, None if abstraction is None else str(abstraction)
    if abstraction is not None and is_own(abstraction):
        if rules is None or engine not in (None, MonteCarloEngine.name):
            raise InputError(
                f"an abstraction of your own is for dice or Skull, under {MonteCarloEngine.name}"
            )
        own, name = abstraction_for(rules.spec.features, abstraction), None
        engine = MonteCarloEngine.name
    method = choose_method(rules, engine, algorithm, name, 1.0 if trust is None else trust)
    method = dataclasses.replace(method, abstraction=OWN_ABSTRACTION) if own else method
    usual = choose_method(rules, engine, None, name, 1.0).engine
    if method.engine != usual:
        progress(NOTE, f"{usual} runs no CFR, so this algorithm takes {method.engine}", None)
    opponent = None if against is None else resolve_player(against, loaded)
    rows = None if lock is None else read_lock(Path(lock))
    if out is not None:
        run_folder.check_vacant(Path(out))
    with open_workers(threads, cluster) as workers:
        run = Run(loaded, method, opponent, rows, seed, workers, memory, progress, own)
        folder = run_folder.create(None if out is None else Path(out), run.name)
        with run_folder.locked(folder):
            run_folder.check_vacant(folder)
            return run.finish(folder, limits, measure_every)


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
    game: "GameLike | None" = None,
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
        header, arrays = read_checkpoint(path)
        with reading(path, CHECKPOINT_FORMAT):
            game = game_of_run(folder, header, game)
            method = Method(*(header[field.name] for field in dataclasses.fields(Method)))
            against = header["against"]
            opponent = (
                None if against is None else run_folder.load_opponent(folder, str(against), game)
            )
            seed, rows = header["seed"], None
            if header.get("lock") is not None:
                rows = read_lock(folder / run_folder.LOCK_FILE)._replace(name=str(header["lock"]))
            every = header.get("measure_every") if measure_every is None else measure_every
            _check_options(None, every)
        resumed = Run(game, method, opponent, rows, seed, workers, memory, progress)
        with reading(path, CHECKPOINT_FORMAT):
            resumed.restore(folder, header, arrays)
        del arrays
        return resumed.finish(folder, limits, every)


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
