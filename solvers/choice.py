"""Which engine solves which game."""

from dataclasses import dataclass

import pyspiel

from bluffkit.bots.dice_players import DicePlayer
from bluffkit.bots.players import Player
from bluffkit.lookup.openspiel import game_string
from bluffkit.rules.parameters import DiceRules, Rules, SkullRules, parse_rules
from bluffkit.runtime.errors import InputError, check_chance, check_choice
from bluffkit.runtime.progress import Progress
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.belief_grid.engine import BeliefGridEngine
from bluffkit.solvers.bid_tree import counter as dice_counter
from bluffkit.solvers.bid_tree.engine import BidTreeEngine
from bluffkit.solvers.engine import Engine
from bluffkit.solvers.regret import RULES
from bluffkit.solvers.sequence_form import counter as sequence_counter
from bluffkit.solvers.sequence_form.compile import compile_game
from bluffkit.solvers.sequence_form.engine import SequenceFormEngine
from bluffkit.solvers.sequence_form.profile import compile_with_policy

ENGINES: dict[str, type[Engine]] = {
    engine.name: engine for engine in (BidTreeEngine, BeliefGridEngine, SequenceFormEngine)
}
_HEADS_UP: dict[type[Rules], type[Engine]] = {
    DiceRules: BidTreeEngine,
    SkullRules: BeliefGridEngine,
}


@dataclass(frozen=True)
class Method:
    """How a game is solved. Constructing it checks it."""

    engine: str
    algorithm: str
    abstraction: str
    trust: float

    def __post_init__(self) -> None:
        check_choice("engine", self.engine, ENGINES)
        check_choice("algorithm", self.algorithm, RULES)
        check_choice(
            f"abstraction, for {self.engine},", self.abstraction, [ENGINES[self.engine].abstraction]
        )
        check_chance("trust", self.trust)
        object.__setattr__(self, "trust", float(self.trust))  # kernels are compiled for a float


def choose_method(
    rules: Rules | None,
    engine: str | None,
    algorithm: str | None,
    abstraction: str | None,
    trust: float,
) -> Method:
    """Fill in what the user left open."""
    usual: type[Engine] = SequenceFormEngine
    if rules is not None and rules.players == 2:
        usual = _HEADS_UP[type(rules)]
    if engine is None:
        engine = (
            SequenceFormEngine if abstraction == SequenceFormEngine.abstraction else usual
        ).name
    check_choice(
        "engine, for this game,", engine, dict.fromkeys([usual.name, SequenceFormEngine.name])
    )
    chosen = ENGINES[engine]
    return Method(
        engine,
        chosen.default_algorithm if algorithm is None else algorithm,
        chosen.abstraction if abstraction is None else abstraction,
        trust,
    )


def make_engine(
    game: pyspiel.Game, method: Method, against: Player | None, workers: Workers, progress: Progress
) -> Engine:
    if against is not None and game.num_players() != 2:
        raise InputError(
            f"a counter-strategy needs a game of two players, not {game.num_players()}"
        )
    if against is not None and against.cheats:
        raise InputError(
            f"{against.name} may see your dice, so it has no counter-strategy to solve for"
        )
    rules = parse_rules(game_string(game))
    if method.engine != SequenceFormEngine.name:
        choose_method(rules, method.engine, None, None, method.trust)  # a checkpoint may name any
        compiled = None if against is None else against.compiled
        if against is not None and compiled is None:
            raise InputError(
                f"a counter-strategy to {against.name} needs the engine {SequenceFormEngine.name}"
            )
        if isinstance(rules, SkullRules) and not isinstance(compiled, DicePlayer):
            return BeliefGridEngine(rules, method.algorithm, workers, compiled, method.trust)
        assert isinstance(rules, DiceRules)
        if isinstance(compiled, DicePlayer):
            return dice_counter.CounterEngine(
                rules, method.algorithm, workers, compiled, method.trust
            )
        return BidTreeEngine(rules, method.algorithm, workers)
    if against is None:
        return SequenceFormEngine(compile_game(game, progress), method.algorithm)
    form, known = compile_with_policy(game, against.required_policy(), progress)
    return sequence_counter.CounterEngine(form, method.algorithm, known, method.trust)
