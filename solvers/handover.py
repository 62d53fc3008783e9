"""An engine for multiplayer play, which first needs the heads-up table that it hands over to."""

from abc import abstractmethod
from collections.abc import Callable

from bluffkit.policies.game_table import AnyBlueprint, GameTable
from bluffkit.policies.solved import is_shipped, load_solved
from bluffkit.policies.table import Table
from bluffkit.rules.parameters import Rules
from bluffkit.runtime.archive import Arrays, under, within
from bluffkit.runtime.progress import Progress
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.attacked import AttackedEngine
from bluffkit.solvers.engine import MAX_ITERATIONS, Engine, Stop

NewDuel = Callable[[Rules], Engine]


def fewest_players(rules: Rules) -> int:
    """For whom the multiplayer part plays."""
    return 3 if rules.hands_over else 2


class HandoverEngine(AttackedEngine):
    """That table is the shipped one if it fits the rules, and is otherwise solved first."""

    def __init__(
        self, rules: Rules, usual: int, new_duel: NewDuel, workers: Workers, progress: Progress
    ) -> None:
        super().__init__(rules, usual, workers, progress)
        self._fewest = fewest_players(rules)
        self._duel_engine: Engine | None = None
        self._duel: GameTable = rules.spec.table.blank(rules)
        self._has_shipped_duel = self._fewest > 2 and is_shipped(rules.heads_up())
        if self._has_shipped_duel:
            self._duel = load_solved(rules.heads_up())
        elif self._fewest > 2:
            self._duel_engine = new_duel(rules.heads_up())
            self._take_duel(self._duel_engine.table())

    @abstractmethod
    def _begin(self) -> None:
        """Start to learn afresh, with the heads-up table as it now is."""

    @abstractmethod
    def _save(self) -> Arrays: ...

    @abstractmethod
    def _restore(self, arrays: Arrays) -> None:
        """The heads-up table has been restored already."""

    def _take_duel(self, table: Table) -> None:
        assert isinstance(table, GameTable)
        self._duel = table

    def _table_with(self, blueprint: AnyBlueprint, abstraction: str) -> GameTable:
        table = self._duel.with_blueprint(self._rules, blueprint)
        table.abstraction, table.refers_to_shipped = abstraction, self._has_shipped_duel
        return table

    def warm_up(self) -> None:
        if self._duel_engine is not None:
            self._duel_engine.warm_up()

    def advance(self, most: int, stop: Stop) -> None:
        engine = self._duel_engine
        if engine is None:
            super().advance(most, stop)
            return
        engine.advance(MAX_ITERATIONS, stop)
        gap = engine.measure().gap
        self._progress("Solving the heads-up game", f"exploitability {gap:.3g}", None)
        self._take_duel(engine.table())
        is_long = engine.iterations >= engine.enough_for_endings
        if gap <= (engine.default_target or 0) or is_long:
            self._duel_engine = None
            self._begin()

    def save(self) -> Arrays:
        if self._duel_engine is not None:
            return under("duel_engine", self._duel_engine.save())
        return (
            under("duel", {} if self._has_shipped_duel else self._duel.to_arrays()) | self._save()
        )

    def restore(self, arrays: Arrays) -> None:
        if within("duel_engine", arrays):
            if self._duel_engine is not None:  # unless a heads-up table has shipped since
                self._duel_engine.restore(within("duel_engine", arrays))
                self._take_duel(self._duel_engine.table())
            return
        if self._fewest > 2 and (within("duel", arrays) or not self._has_shipped_duel):
            self._duel = self._duel.from_arrays(self._rules.heads_up(), within("duel", arrays))
            self._has_shipped_duel = False
        self._duel_engine = None
        self._restore(arrays)
