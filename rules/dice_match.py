"""Where states that version 1 pickled look for their classes."""

from bluffkit.rules.dice.match import DiceMatch, Showdown

__all__ = ["DiceMatch", "Showdown"]
