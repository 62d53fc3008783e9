"""Whom a multiplayer solve is against: the rivals are a given player with the chance `trust`."""

from typing import Any, NamedTuple

from bluffkit.policies.policy import Memory
from bluffkit.rules import tally
from bluffkit.rules.base import Rules
from bluffkit.rules.public import PublicState
from bluffkit.runtime.jit import step
from bluffkit.runtime.random import draw, mix

FAMILY_SIZE = 256  # people, so that any byte of a private number names one


class Crowd(NamedTuple):
    policy: Any
    trust: float
    is_family: bool = False  # of people, among whom a seat's private number chooses

    def for_thread(self) -> "Crowd":
        return self._replace(policy=self.policy.for_thread())


def no_crowd(rules: Rules) -> Crowd:
    return Crowd(rules.spec.table.blank(rules).heads_up_policy, 0.0)


@step
def draw_seats(trust: float, present: int, stream: int) -> int:
    """A bit for each seat of the tally that the crowd takes: none, or all but one.

    A learner then meets the crowd with the chance `trust`. If each seat were drawn by itself, the
    learners would make up for their neighbours' faults, and an attacker would gain by that.
    """
    players, taken = tally.occupied(present), 0
    if draw(stream, 0) * (players * trust + 1 - trust) < players * trust:
        own = int(draw(stream, 1) * players)
        for seat in range(tally.SLOTS):
            if tally.count(present, seat):
                taken, own = taken | int(own != 0) << seat, own - 1
    return taken


@step
def draw_private(crowd: Crowd, state: PublicState, memory: Memory, seat: int, stream: int) -> int:
    if crowd.is_family:
        return mix(stream, seat) & (1 << 56) - 1
    return int(crowd.policy.first_private(state, memory, seat))
