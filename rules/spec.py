"""All that is one game's own, so that no other code has to ask which game it has."""

import functools
import pkgutil
from dataclasses import dataclass
from typing import Any

_imported = functools.cache(pkgutil.resolve_name)


@dataclass(frozen=True)
class GameSpec:
    """A part is an object, or "module:name", which is imported when it is first used.

    So reading a table loads no solver. The defaults serve any `DealtGame`, and a game that lacks
    a part does without what needs it.
    """

    features: Any  # a module with FEATURES, LABELS, SLOTS and ABSTRACTIONS
    referee: Any = "bluffkit.rules.dealt.match:DealtMatch"
    openspiel: Any = "bluffkit.games.dealt:DealtOpenSpielGame"
    table: Any = "bluffkit.policies.dealt:DealtTable"
    sampling: Any = "bluffkit.solvers.monte_carlo.dealt_game:DEFAULTS"
    roster: Any = "bluffkit.players.dealt:ROSTER"
    arena: Any = "bluffkit.evaluation.dealt_matches:ARENA"
    study: Any = "bluffkit.play.dealt_advice:study"  # for `advise`
    # For the last two players
    heads_up: Any = None  # the `Engine`
    heads_up_rows: Any = None  # a module with write_heads_up and read_heads_up, for exports
    heads_up_locks: Any = None  # from the rules and records, those rows by their place in a round
    heads_up_pruner: Any = None  # see solvers/pruning/fitting.py
    measure_heads_up: Any = None  # for `exploit`
    # For any number
    self_play: Any = None  # the `Engine`
    attacker: Any = None
    model: Any = None  # a module that fits a `Policy` to a player that can only be watched
    people: Any = None  # the `Family` of `person`
    people_model: Any = "bluffkit.solvers.spot.models:policy_model"  # some of them as a `Model`
    horizon: Any = None  # from a table, a state and a person's memory; see solvers/spot/dice.py
    shark: Any = None  # a module like players/shark/dice.py
    card: Any = None  # the `Vocabulary`
    spot: Any = None
    record: Any = None  # a module like play/dice_record.py
    live_match: Any = None

    def __getattribute__(self, name: str) -> Any:
        part = super().__getattribute__(name)
        return _imported(part) if isinstance(part, str) and not name.startswith("_") else part

    def has(self, name: str) -> bool:
        """Without importing it."""
        return vars(self)[name] is not None
