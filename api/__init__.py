"""Fast CFR solvers for Liar's Dice, Skull and any OpenSpiel game.

These names, and the registration done by importing `bluffkit.games`, are the public interface.
Each is imported on first use, so that reading a table loads neither numba nor OpenSpiel.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from bluffkit.abstractions.layers import Abstraction
    from bluffkit.evaluation.exploitability import exploit
    from bluffkit.evaluation.exporting import export
    from bluffkit.evaluation.matches import match, round_robin
    from bluffkit.evaluation.runs.card_page import show_card
    from bluffkit.evaluation.runs.plots import plot, plot_round_robin
    from bluffkit.evaluation.runs.run import Interrupted
    from bluffkit.evaluation.runs.solving import resume, solve
    from bluffkit.evaluation.training.runs import train
    from bluffkit.play.advice import advise
    from bluffkit.play.review import review
    from bluffkit.play.seating import sit_down
    from bluffkit.players.resolving import make_bot, make_policy
    from bluffkit.policies.batches import batch_policy
    from bluffkit.policies.loading import load_table
    from bluffkit.policies.solved import load_solved
    from bluffkit.policies.table import Bounds, Table
    from bluffkit.runtime.errors import InputError
    from bluffkit.web.server import serve

__all__ = [
    "Abstraction",
    "Bounds",
    "InputError",
    "Interrupted",
    "Table",
    "advise",
    "batch_policy",
    "exploit",
    "export",
    "load_solved",
    "load_table",
    "make_bot",
    "make_policy",
    "match",
    "plot",
    "plot_round_robin",
    "resume",
    "review",
    "round_robin",
    "serve",
    "show_card",
    "sit_down",
    "solve",
    "train",
]

_HOMES = {
    "abstractions.layers": ("Abstraction",),
    "policies.batches": ("batch_policy",),
    "players.resolving": ("make_bot", "make_policy"),
    "evaluation.exploitability": ("exploit",),
    "evaluation.exporting": ("export",),
    "evaluation.matches": ("match", "round_robin"),
    "evaluation.runs.card_page": ("show_card",),
    "evaluation.runs.plots": ("plot", "plot_round_robin"),
    "evaluation.runs.run": ("Interrupted",),
    "evaluation.runs.solving": ("resume", "solve"),
    "play.advice": ("advise",),
    "play.review": ("review",),
    "play.seating": ("sit_down",),
    "policies.loading": ("load_table",),
    "policies.solved": ("load_solved",),
    "policies.table": ("Bounds", "Table"),
    "runtime.errors": ("InputError",),
    "evaluation.training.runs": ("train",),
    "web.server": ("serve",),
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(importlib.import_module(f"bluffkit.{module}"), name)
    raise AttributeError(f"module 'bluffkit' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
