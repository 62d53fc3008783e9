"""The order in which parts are worked on, and which of them threads may take side by side."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from bluffkit.runtime.relay import Phases, phases_of
from bluffkit.solvers.sequence_form.layout import Integers, Layout, parts_by_player

VALUES, UP, DOWN = 1, 2, 4  # the product with the payoffs, and the two sweeps
_Phase = tuple[range, int]  # some parts, and their steps


class Tasks(NamedTuple):
    part: Integers  # [task]
    steps: Integers  # [task]
    phases: Phases


def for_iteration(layout: Layout) -> Tasks:
    """Each player in turn goes up its branches, up and down its trunk, and down its branches."""
    return _tasks(
        phase
        for own in parts_by_player(layout)
        for phase in ((own[1:], VALUES | UP), (own[:1], VALUES | UP | DOWN), (own[1:], DOWN))
    )


def for_profile(layout: Layout, steps: int) -> Tasks:
    """Every player goes down, and then with all plans known, takes these steps on the way up."""

    def phases() -> Iterator[_Phase]:
        for own in parts_by_player(layout):
            yield from ((own[:1], DOWN), (own[1:], DOWN))
        for own in parts_by_player(layout):
            yield from ((own[1:], steps), (own[:1], steps))

    return _tasks(phases())


def _tasks(phases: Iterable[_Phase]) -> Tasks:
    parts, steps = zip(*phases, strict=True)
    sizes = list(map(len, parts))
    flat = np.array([part for each in parts for part in each], np.int64)
    return Tasks(flat, np.repeat(np.array(steps, np.int64), sizes), phases_of(sizes))
