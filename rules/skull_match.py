"""Where states that version 1 pickled look for their classes."""

from bluffkit.rules.skull.match import Round, SkullMatch

__all__ = ["Round", "SkullMatch"]
