"""What the tables of our own games have in common: a heads-up part, and perhaps a blueprint."""

from abc import abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self

from bluffkit.policies.blueprint import Blueprint
from bluffkit.policies.blueprint_rows import NO_BLUEPRINT, Blueprints
from bluffkit.policies.dice.network import NetworkBlueprint
from bluffkit.policies.policy import Policy
from bluffkit.policies.skull.network import RangeNetworkBlueprint
from bluffkit.policies.skull.tree import TreeBlueprint
from bluffkit.policies.table import PLAIN_FORMAT, Table
from bluffkit.rules.base import Rules
from bluffkit.runtime.archive import Arrays, require, under, within, write_archive

AnyBlueprint = Blueprint | NetworkBlueprint | RangeNetworkBlueprint | TreeBlueprint


class Situation(NamedTuple):
    """A decision, as a policy is asked about it."""

    state: Any
    memory: Any
    holding: int
    moves: Mapping[int, float]  # with their chances


class GameTable(Table):
    rules: Rules
    HEADS_UP_KIND: ClassVar[str]

    def __init__(self, rules: Rules, abstraction: str, blueprint: AnyBlueprint | None) -> None:
        super().__init__(rules, abstraction)
        self.rules, self.blueprint = rules, blueprint
        self.refers_to_shipped = False  # for its heads-up part, of which a file then has no copy

    def save(self, path: str | Path) -> None:
        arrays = self._blueprint_arrays() if self.refers_to_shipped else self.to_arrays()
        write_archive(Path(path), PLAIN_FORMAT, self.header(), arrays)

    @property
    def has_heads_up(self) -> bool:
        return False

    @property
    def kind(self) -> str:
        return self.HEADS_UP_KIND if self.blueprint is None else self.blueprint.KIND

    @property
    def _blueprints(self) -> Blueprints:
        return self.blueprint.arrays if isinstance(self.blueprint, Blueprint) else NO_BLUEPRINT

    @property
    @abstractmethod
    def policy(self) -> Policy: ...

    @property
    @abstractmethod
    def heads_up_policy(self) -> Policy:
        """Without the blueprint."""

    @staticmethod
    @abstractmethod
    def position_in(match: Any) -> dict[str, Any]:
        """What `lookup` takes, for the seat to move."""

    @classmethod
    @abstractmethod
    def blank(cls, rules: Any) -> Self:
        """One that is all fallback."""

    @abstractmethod
    def situation(self, match: Any, chances: Mapping[int, float]) -> Situation:
        """That of the seat to move, given the chances of OpenSpiel's actions."""

    @abstractmethod
    def with_blueprint(self, rules: Any, blueprint: Any) -> Self: ...

    def _blueprint_arrays(self) -> Arrays:
        return under("book", self.blueprint.to_arrays() if self.blueprint else {})

    @classmethod
    def learned_blueprint(cls, rules: Any, arrays: Arrays) -> AnyBlueprint:
        """One that self-play has made."""
        raise ValueError

    @classmethod
    def blueprint_in(cls, rules: Rules, arrays: Arrays) -> Any:
        own = within("book", arrays)
        require(bool(own) or rules.players == 2)
        if own and "fact" not in own:
            return cls.learned_blueprint(rules, own)
        return Blueprint.from_arrays(own, rules.spec.features.FEATURES) if own else None
