"""`train`: teach a student, and keep its folder up to date."""

import importlib.util
import math
import os
from dataclasses import dataclass
from pathlib import Path
from time import monotonic

import numpy as np

from bluffkit.evaluation.matches import MAX_SEED
from bluffkit.evaluation.runs import run_folder
from bluffkit.evaluation.runs.curve import ITERATIONS, WIN_HIGH, WIN_LOW, WIN_RATE, Row, write_curve
from bluffkit.evaluation.runs.run_folder import CHECKPOINT_FILE, CURVE_FILE, PLOT_FILE
from bluffkit.evaluation.training import tape as tapes
from bluffkit.evaluation.training.curriculum import Curriculum
from bluffkit.evaluation.training.learning_curve import (
    LOSSES,
    OPPONENTS,
    Examiner,
    draw_learning_curve,
)
from bluffkit.evaluation.training.practice import practise
from bluffkit.players.student.network import STUDENT_FILE, write_network
from bluffkit.runtime.archive import Format, read_archive, reading, require, write_archive
from bluffkit.runtime.errors import InputError, check_whole
from bluffkit.runtime.files import write_or_beside
from bluffkit.runtime.interrupts import deferred_interrupts
from bluffkit.runtime.jit import announce_compiling
from bluffkit.runtime.progress import Progress, silent
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.run_loop import Limits, Reason

TRAINING_FORMAT = Format("training checkpoint", 1)
USUAL_UPDATES = 10_000
_FIXTURES = 256  # more than it usually takes to fill a part of the tape
_FIRST_SCORE, _SPACING = 10, 1.3  # in updates
_CHECKPOINT_EVERY = 120.0  # seconds


@dataclass(frozen=True)
class TrainResult:
    student: Path  # in the run's folder
    iterations: int  # updates of the weights
    matches: int
    seconds: float
    stopped_by: Reason
    loss: float  # in copying the solved tables
    # Heads-up with five dice and nothing wild, by opponent.
    win_rates: dict[str, float]
    ci95: dict[str, tuple[float, float]]


def train(
    *,
    time: float | None = None,
    iterations: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
    out: str | os.PathLike[str] | None = None,
    resume: str | os.PathLike[str] | None = None,
    progress: Progress = silent,
) -> TrainResult:
    """Train a new student until the first limit, or go on with the run in the folder `resume`.

    After Ctrl-C or SIGTERM the folder is whole, and the result says that it was interrupted.
    """
    limits, workers = Limits(None, time, iterations), Workers(threads)
    if resume is not None and (seed is not None or out is not None):
        raise InputError("a resumed run keeps its own seed and folder, so leave seed and out out")
    check_whole("seed", seed or 0, 0, MAX_SEED)
    if not all(map(importlib.util.find_spec, ("jax", "optax"))):
        raise InputError('training needs JAX: in the checkout, run pip install ".[train]"')
    if resume is None:
        if out is not None:
            run_folder.check_vacant(Path(out))
        folder = run_folder.create(None if out is None else Path(out), "student")
    elif not ((folder := Path(resume)) / CHECKPOINT_FILE).is_file():
        raise InputError(f"{folder} is not a run's folder: it has no {CHECKPOINT_FILE}")
    with run_folder.locked(folder), announce_compiling(progress):
        if resume is None:
            run_folder.check_vacant(folder)
        return _Course(folder, int(seed or 0), resume is not None, workers, progress).finish(limits)


class _Course:
    def __init__(
        self, folder: Path, seed: int, resumes: bool, workers: Workers, progress: Progress
    ) -> None:
        from bluffkit.evaluation.training import model

        self._model, self._folder, self._workers, self._progress = model, folder, workers, progress
        self._seed, self._updates, self._matches, self._seconds = seed, 0, 0, 0.0
        self._curve: list[Row] = []
        self._losses: list[model.Losses] = []
        self._state = model.first_state(seed)
        if resumes:
            self._restore()
        progress("Seating the opponents", "", None)
        network = model.network_of(self._state.weights)
        self._curriculum, self._examiner = Curriculum(network), Examiner(self._seed, workers)
        # Compile now, where Ctrl-C acts at once and the clock is not running.
        self._examiner.score(network, 1)
        model.update(self._state, self._practise()[0], self._updates)

    def finish(self, limits: Limits) -> TrainResult:
        usual = USUAL_UPDATES - self._updates % USUAL_UPDATES if limits.time is None else math.inf
        first, updates = self._updates, limits.iterations or usual
        started, seconds = self._seconds, limits.time or math.inf
        checkpoint_due, done = monotonic() + _CHECKPOINT_EVERY, 0.0
        with deferred_interrupts() as interrupted:
            while done < 1 and (self._updates == first or not interrupted()):
                self._learn()
                done = max((self._updates - first) / updates, (self._seconds - started) / seconds)
                scored = self._curve[-1][ITERATIONS] if self._curve else None
                if self._updates >= (_SPACING * scored if scored else _FIRST_SCORE):
                    self._score()
                if monotonic() >= checkpoint_due:
                    self._save()
                    checkpoint_due = monotonic() + _CHECKPOINT_EVERY
                self._progress("Training", self._summary(), done)
            self._progress("Writing", str(self._folder), None)
            if self._losses:
                self._score()
            self._save()
        reason: Reason = "iterations" if self._updates - first == updates else "time"
        last = {name: figure or 0.0 for name, figure in self._curve[-1].items()}
        return TrainResult(
            self._folder / STUDENT_FILE,
            self._updates,
            self._matches,
            self._seconds,
            "interrupt" if done < 1 else reason,
            last[next(iter(LOSSES))],
            {name: last[WIN_RATE + name] for name in OPPONENTS},
            {name: (last[WIN_LOW + name], last[WIN_HIGH + name]) for name in OPPONENTS},
        )

    def _practise(self) -> tuple[tapes.Tape, int]:
        lineup, tape = self._curriculum.lineup, tapes.blank_tape()
        lineup.students[:] = self._model.network_of(self._state.weights).panels()

        def fill(part: int) -> int:
            draws = np.random.default_rng([self._seed, self._updates, part])
            fixtures = self._curriculum.draw(draws, self._updates, _FIXTURES)
            return practise(lineup, fixtures, tape.part(part), int(draws.integers(MAX_SEED)))

        matches = sum(self._workers.map(fill, range(tapes.PARTS)))
        return tape.by_mover(), matches

    def _learn(self) -> None:
        started = monotonic()
        tape, matches = self._practise()
        self._state, losses = self._model.update(self._state, tape, self._updates)
        self._losses.append(self._model.Losses._make(map(float, losses)))
        self._updates, self._matches = self._updates + 1, self._matches + matches
        self._seconds += monotonic() - started

    def _score(self) -> None:
        losses = np.mean(self._losses, axis=0).round(4).tolist()
        row: Row = {ITERATIONS: self._updates, "matches": self._matches}
        row |= {"seconds": round(self._seconds, 1), **dict(zip(LOSSES, losses, strict=True))}
        self._curve.append(row | self._examiner.score(self._model.network_of(self._state.average)))
        self._losses.clear()

    def _summary(self) -> str:
        summary = f"{self._updates:,} updates, {self._matches:,} matches"
        for row in self._curve[-1:]:
            summary += f"; wins {row[WIN_RATE + OPPONENTS[-1]]:.0%} against {OPPONENTS[-1]}"
        return summary

    def _save(self) -> None:
        folder, model = self._folder, self._model
        about = {"seed": self._seed, "iterations": self._updates, "matches": self._matches}
        header = about | {"seconds": self._seconds, "curve": self._curve}
        write_archive(
            folder / CHECKPOINT_FILE, TRAINING_FORMAT, header, model.to_arrays(self._state)
        )
        write_network(folder / STUDENT_FILE, model.network_of(self._state.average), about)
        if self._curve:
            rows, note = self._curve, self._progress
            write_or_beside(folder / CURVE_FILE, lambda path: write_curve(path, rows), note)
            write_or_beside(folder / PLOT_FILE, lambda path: draw_learning_curve(rows, path), note)

    def _restore(self) -> None:
        path = self._folder / CHECKPOINT_FILE
        header, arrays = read_archive(path, TRAINING_FORMAT)
        with reading(path, TRAINING_FORMAT):
            self._state = self._model.from_arrays(arrays)
            counts = [header[name] for name in ("seed", "iterations", "matches")]
            self._seed, self._updates, self._matches = counts
            self._seconds = float(header["seconds"])
            require(*(type(count) is int and 0 <= count <= MAX_SEED for count in counts))
            require(self._updates < 2**30, 0 <= self._seconds < math.inf)
            self._curve = [
                {name: row[name] + 0 for name in (*row, ITERATIONS, WIN_RATE + OPPONENTS[-1])}
                for row in header["curve"]
            ]
