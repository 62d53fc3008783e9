"""How long work tells a front-end where it has got to. Nothing below the front-ends prints."""

from collections.abc import Callable
from typing import TypeAlias

# Called, from any thread, with a stage, a line about it, and the fraction done if that is known.
Progress: TypeAlias = Callable[[str, str, float | None], None]

COMPILING, SOLVING = "Compiling", "Solving"
SIZE, NOTE = KEPT = "Size", "Note"  # lines to keep, rather than stages that pass


def silent(stage: str, detail: str, fraction: float | None) -> None:
    pass
