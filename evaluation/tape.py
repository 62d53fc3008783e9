"""A record of all that happens in some compiled matches, so that they can be gone over again."""

import numpy as np
from numpy.typing import NDArray

from bluffkit.runtime.portable import portable

Tape = NDArray[np.int64]  # how many numbers were offered to it, and then those that fitted


def new_tape(room: int = 0) -> Tape:
    return np.zeros(1 + room, np.int64)


@portable
def record(tape: Tape, number: int) -> None:
    tape[0] += 1
    if tape[0] < len(tape):
        tape[tape[0]] = number


def recorded(tape: Tape) -> Tape:
    assert tape[0] < len(tape), "the tape was too short"
    return tape[1 : 1 + tape[0]]
