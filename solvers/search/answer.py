"""What a search finds at one position, in either game."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]
Chances = dict[int, float]  # by move
_RAREST = 0.005  # a search's rarer moves are left over from its early iterations
HOPELESS = 1e-7


class Answer(NamedTuple):
    moves: Chances
    is_tables: bool  # whether those are the table's own row
    values: dict[int, float]  # of every legal move: the mover's chance of winning the match
    ranges: list[Vector]  # [seat] as everyone sees them
    mixes: Callable[[], dict[int, Chances]]  # for every secret that the mover may have
    solution: Any = None  # the spot solver's, if the answer is


def sifted(moves: Chances, values: dict[int, float], margin: float) -> Chances:
    """Less those that trail the best by more than the margin. If all do, the best alone."""
    best = max(values, key=values.__getitem__)
    if values[best] < HOPELESS:  # the mildest move leaves the rival the most room to go wrong
        return {min(values): 1.0}
    floor = max(values[best] - margin, HOPELESS)
    kept = {move: chance for move, chance in moves.items() if values.get(move, -1) >= floor}
    return moves if kept == moves and moves else normalised(kept) or {best: 1.0}


def row_of(strategy: Vector, secret: int) -> Chances:
    row = strategy[secret]
    return normalised({int(move): float(row[move]) for move in np.flatnonzero(row > _RAREST)})


def rows_of(strategy: Vector) -> dict[int, Chances]:
    """From [secret, move]."""
    return {
        secret: row_of(strategy, secret) for secret in np.flatnonzero(strategy.any(axis=1)).tolist()
    }


def normalised(weights: Chances) -> Chances:
    whole = sum(weights.values())
    return {move: weight / whole for move, weight in weights.items()}
