"""Solve without writing a run, which takes far longer than a tiny game does."""

from bluffkit.games.loading import load_game
from bluffkit.runtime.progress import silent
from bluffkit.solvers.engine import never
from bluffkit.solvers.sequence_form.compile import compile_game
from bluffkit.solvers.sequence_form.engine import SequenceFormEngine


def iterated(engine, iterations):
    while engine.iterations < iterations:
        engine.advance(iterations - engine.iterations, never)
    return engine


def solved(game, algorithm=SequenceFormEngine.default_algorithm, iterations=3000):
    return iterated(
        SequenceFormEngine(compile_game(load_game(game), silent), algorithm), iterations
    )


def brackets(bounds, value, width=2e-3):
    return bounds.lower - 1e-9 <= value <= bounds.upper + 1e-9 < bounds.lower + width
