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
from bluffkit.solvers.monte_carlo.engine import MonteCarloEngine
from bluffkit.solvers.monte_carlo.kits import KITS
from bluffkit.solvers.regret import RULES
from bluffkit.solvers.sequence_form import counter as sequence_counter
from bluffkit.solvers.sequence_form.compile import compile_game
from bluffkit.solvers.sequence_form.engine import SequenceFormEngine
from bluffkit.solvers.sequence_form.profile import compile_with_policy

ENGINES: dict[str, type[Engine]] = {
    engine.name: engine
    for engine in (BidTreeEngine, BeliefGridEngine, MonteCarloEngine, SequenceFormEngine)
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
    options = _abstractions(rules)
    if engine is None:
        having = (name for name, own in options.items() if abstraction in (None, *own))
        engine = next(having, next(iter(options)))
        allowed = [name for own in options.values() for name in own]
    else:
        check_choice("engine, for this game,", engine, options)
        allowed = options[engine]
    abstraction = options[engine][0] if abstraction is None else abstraction
    check_choice("abstraction", abstraction, allowed)
    if algorithm is None:
        kit = KITS[type(rules)] if rules and engine == MonteCarloEngine.name else None
        algorithm = kit.algorithm if kit else ENGINES[engine].default_algorithm
    return Method(engine, algorithm, abstraction, trust)


def _abstractions(rules: Rules | None) -> dict[str, list[str]]:
    """Those of each engine that can solve the game, with the defaults first."""
    options = {}
    if rules is not None:
        if rules.players == 2:
            options[_HEADS_UP[type(rules)].name] = [_HEADS_UP[type(rules)].abstraction]
        options[MonteCarloEngine.name] = list(KITS[type(rules)].abstractions)
    return options | {SequenceFormEngine.name: [SequenceFormEngine.abstraction]}


def make_engine(
    game: pyspiel.Game,
    method: Method,
    against: Player | None,
    seed: int,
    workers: Workers,
    progress: Progress,
) -> Engine:
    if against is not None and game.num_players() != 2:
        raise InputError(
            f"a counter-strategy needs a game of two players, not {game.num_players()}"
        )
    if against is not None and against.cheats:
        raise InputError(
            f"{against.name} may see your dice, so it has no counter-strategy to solve for"
        )
    if not workers.is_local and method.engine not in [each.name for each in _HEADS_UP.values()]:
        raise InputError(f"{method.engine} works in one shared memory, so it cannot use a cluster")
    rules = parse_rules(game_string(game))
    choose_method(rules, method.engine, None, method.abstraction, 1.0)  # a checkpoint may name any
    if method.engine == MonteCarloEngine.name and rules is not None:
        if against is not None:
            raise InputError(
                f"{method.engine} solves for no counter-strategy; leave the engine out"
            )
        return MonteCarloEngine(
            rules,
            method.algorithm,
            method.abstraction,
            seed,
            lambda duel: _heads_up_engine(duel, workers),
            workers,
            progress,
        )
    if method.engine != SequenceFormEngine.name:
        compiled = None if against is None else against.compiled
        if against is not None and (compiled is None or against.adapts):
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


def _heads_up_engine(rules: Rules, workers: Workers) -> Engine:
    if isinstance(rules, SkullRules):
        return BeliefGridEngine(rules, BeliefGridEngine.default_algorithm, workers)
    assert isinstance(rules, DiceRules)
    return BidTreeEngine(rules, BidTreeEngine.default_algorithm, workers)
