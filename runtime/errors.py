"""The error that stands for bad input, and the checks that raise it."""

import difflib
import math
from collections.abc import Iterable
from numbers import Integral, Real


class InputError(ValueError):
    """Something the user gave cannot be used. The message is one line that says why."""


def listed(names: Iterable[object], joiner: str = "or") -> str:
    *first, last = (str(name) for name in names)
    return f"{', '.join(first)} {joiner} {last}" if first else last


def suggestion(name: str, known: Iterable[str]) -> str:
    """The end of a message about a mistyped name; empty if nothing is close."""
    close = difflib.get_close_matches(name.lower(), list(known), n=1)
    return f"; did you mean {close[0]}?" if close else ""


def shown(value: object) -> str:
    """Short enough for one line. Python refuses to spell an integer of thousands of digits."""
    if isinstance(value, int) and abs(value) >= 10**40:
        return f"a number of about {int(math.log10(abs(value))) + 1:,} digits"
    return f"{value!r:.80}"


def check_whole(name: str, value: object, low: int, high: int) -> None:
    if type(value) is int and low <= value <= high:  # lookups call this often
        return
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise InputError(
            f"{name} must be a whole number from {low:,} to {high:,}, not {shown(value)}"
        )


def check_positive(name: str, value: object) -> None:
    if not 0 < _as_float(value) < math.inf:
        raise InputError(f"{name} must be a finite number above 0, not {shown(value)}")


def check_chance(name: str, value: object) -> None:
    if not 0 <= _as_float(value) <= 1:
        raise InputError(f"{name} must be a number from 0 to 1, not {shown(value)}")


def _as_float(value: object) -> float:
    try:
        return float(value) if isinstance(value, Real) and not isinstance(value, bool) else math.nan
    except OverflowError:
        return math.nan


def check_choice(name: str, value: object, allowed: Iterable[str]) -> None:
    choices = list(allowed)
    if value not in choices:
        raise InputError(f"{name} must be {listed(choices)}, not {shown(value)}")


def printable(name: str) -> str:
    """Without what could move a terminal's cursor, or pass for a new line of the log."""
    return "".join(filter(str.isprintable, name)).strip()
