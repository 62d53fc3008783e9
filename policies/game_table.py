"""What the tables of our own games have in common: a heads-up part, and perhaps a blueprint."""

from abc import abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar, Self

from bluffkit.policies.blueprint import Blueprint
from bluffkit.policies.blueprint_rows import NO_BLUEPRINT, Blueprints
from bluffkit.policies.dice.network import NetworkBlueprint
from bluffkit.policies.policy import Policy
from bluffkit.policies.skull.tree import TreeBlueprint
from bluffkit.policies.table import Table
from bluffkit.rules.base import Rules
from bluffkit.runtime.archive import Arrays, require, under, within, write_archive

AnyBlueprint = Blueprint | NetworkBlueprint | TreeBlueprint


class GameTable(Table):
    HEADS_UP_KIND: ClassVar[str]
    FEATURES: ClassVar[Mapping[str, int]]
    LEARNED: ClassVar[type[NetworkBlueprint | TreeBlueprint]]  # the blueprint that self-play makes

    def __init__(self, rules: Rules, abstraction: str, blueprint: AnyBlueprint | None) -> None:
        super().__init__(rules, abstraction)
        self._rules, self._blueprint = rules, blueprint
        self._refers_to_shipped = False  # for its heads-up part, of which a file then has no copy

    def save(self, path: str | Path) -> None:
        arrays = self._blueprint_arrays() if self._refers_to_shipped else self._to_arrays()
        write_archive(Path(path), self._format, self._header(), arrays)

    @property
    def kind(self) -> str:
        return self.HEADS_UP_KIND if self._blueprint is None else self._blueprint.KIND

    @property
    def _blueprints(self) -> Blueprints:
        return self._blueprint.arrays if isinstance(self._blueprint, Blueprint) else NO_BLUEPRINT

    @property
    @abstractmethod
    def _policy(self) -> Policy: ...

    @property
    @abstractmethod
    def _heads_up_policy(self) -> Policy:
        """Without the blueprint."""

    @classmethod
    @abstractmethod
    def _blank(cls, rules: Any) -> Self:
        """One that is all fallback."""

    @abstractmethod
    def _with_blueprint(self, rules: Any, blueprint: Any) -> Self: ...

    def _blueprint_arrays(self) -> Arrays:
        return under("book", self._blueprint.to_arrays() if self._blueprint else {})

    @classmethod
    def _blueprint_in(cls, rules: Rules, arrays: Arrays) -> Any:
        own = within("book", arrays)
        require(bool(own) or rules.players == 2)
        if own and "fact" not in own:
            return cls.LEARNED.from_arrays(own)
        return Blueprint.from_arrays(own, cls.FEATURES) if own else None
