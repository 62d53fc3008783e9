"""Advice with no search in it, for tests of what is asked, and of what is made of the answers."""

from contextlib import contextmanager
from dataclasses import dataclass
from unittest import mock

from bluffkit.play import spots
from bluffkit.rules.skull.words import ACTIONS

BIDS = [f"{quantity}x{face}" for quantity in range(1, 11) for face in range(1, 7)]


@dataclass
class Echo:
    position: str  # the whole question
    moves: dict
    values: dict
    source: str = "table"
    why: tuple = ()
    assumed: str = ""
    natural: tuple = ()


@contextmanager
def echoing(mix=(("1x1", 1.0),), values=()):
    """Gives the list of questions. A move is worth a half, unless `values` says otherwise."""
    asked, worth = [], dict.fromkeys([*BIDS, "challenge", "calza", *ACTIONS], 0.5) | dict(values)

    def advise(*arguments, **keywords):
        asked.append(repr((arguments, keywords)))
        return Echo(asked[-1], dict(mix), worth)

    try:
        with mock.patch.object(spots, "advise", advise):
            spots._waiting().join()  # for what earlier matches left to be worked out
            spots._advice_at.cache_clear()
            asked.clear()
            yield asked
    finally:
        spots._advice_at.cache_clear()
