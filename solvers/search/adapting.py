"""Correct the ranges by what each seat has shown in this match.

The ranges suppose that everyone plays as the search does. Each disc that is turned tests that, and
a seat that keeps showing more skulls than they promised, or fewer, has its range tilted to match.
A challenger's own discs count too, and so show what its bids mean.

A tilt is easy to exploit, and one seat can earn it cheaply. So it takes two to start one.
"""

import math
from typing import NamedTuple

from bluffkit.abstractions.skull_odds import chance_of_flower
from bluffkit.rules import skull, tally
from bluffkit.rules.skull import Position
from bluffkit.runtime.portable import Buffer, portable

_UNIT, _ZERO = 16, 128  # a tally's counts to a skull, and the count for no surprise
_NO_SURPRISES = tally.pack([_ZERO] * skull.MAX_PLAYERS)


class Adapting(NamedTuple):
    pooling: float = 0.75  # the weight of what the other rivals have shown
    doubt: float = 0.4  # the prior's precision for a tilt in log odds
    patience: float = 0.75  # standard errors of surprise that are put down to chance


class Evidence(NamedTuple):
    """Tallies by seat."""

    surprise: int = _NO_SURPRISES  # the skulls shown, less those expected
    variance: int = 0  # of that, if the ranges were right


@portable
def evidence_after(
    evidence: Evidence, ranges: Buffer, before: Position, after: Position
) -> Evidence:
    """With the discs that were turned between the two positions."""
    surprise, variance = evidence
    for owner in range(skull.MAX_PLAYERS):
        last = tally.count(after.stacks - after.turned, owner) + 1
        first = tally.count(before.stacks - before.turned, owner)
        for height in range(first, last - 1, -1):
            expected = 1 - chance_of_flower(ranges, owner, height)
            is_skull = height == last and after.phase in (skull.GIVING_UP, skull.LOSING)
            surprise = _added(surprise, owner, is_skull - expected)
            variance = _added(variance, owner, expected * (1 - expected))
    return Evidence(surprise, variance)


@portable
def _added(counts: int, seat: int, amount: float) -> int:
    count = tally.count(counts, seat) + math.floor(_UNIT * amount + 0.5)
    return tally.with_count(counts, seat, min(max(count, 0), 255))


@portable
def is_unlike_search(adapting: Adapting, evidence: Evidence, mover: int) -> bool:
    """Whether the rivals have surprised it beyond chance, even without the one that did so most."""
    surprise = variance = highest = lowest = 0.0
    for seat in range(skull.MAX_PLAYERS):
        own = _surprise(evidence, seat) * (seat != mover)
        surprise, highest, lowest = surprise + own, max(highest, own), min(lowest, own)
        variance += tally.count(evidence.variance, seat) / _UNIT * (seat != mover)
    return max(surprise - highest, lowest - surprise) > adapting.patience * math.sqrt(variance)


@portable
def tilt(adapting: Adapting, evidence: Evidence, mover: int, seat: int, weights: Buffer) -> None:
    """One Newton step of a logistic regression, applied to a rival's range."""
    surprise, precision = 0.0, adapting.doubt
    for other in range(skull.MAX_PLAYERS):
        share = 1.0 if other == seat else adapting.pooling * (other != mover)
        surprise += share * _surprise(evidence, other)
        precision += share * tally.count(evidence.variance, other) / _UNIT
    for height in range(1, skull.NO_SKULL):
        weights[height] *= math.exp(surprise / precision)


@portable
def _surprise(evidence: Evidence, seat: int) -> float:
    return (tally.count(evidence.surprise, seat) - _ZERO) / _UNIT
