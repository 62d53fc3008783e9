"""Which engine solves which game."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, cast

import pyspiel

from bluffkit.abstractions.layers import Abstraction
from bluffkit.policies.export.locks import Lock
from bluffkit.rules.parameters import Rules
from bluffkit.runtime.errors import InputError, check_chance, check_choice
from bluffkit.runtime.progress import Progress
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.belief_grid.engine import BeliefGridEngine
from bluffkit.solvers.bid_tree import counter as dice_counter
from bluffkit.solvers.bid_tree import locked as dice_locked
from bluffkit.solvers.bid_tree.engine import BidTreeEngine
from bluffkit.solvers.crowd import Crowd, no_crowd
from bluffkit.solvers.engine import Engine
from bluffkit.solvers.handover import HandoverEngine
from bluffkit.solvers.monte_carlo.engine import MonteCarloEngine
from bluffkit.solvers.regret import ALGORITHMS, RULES, Rule, is_tuned, spelled_out
from bluffkit.solvers.sampled_tree.engine import SampledTreeEngine
from bluffkit.solvers.sequence_form import counter as sequence_counter
from bluffkit.solvers.sequence_form import locked as sequence_locked
from bluffkit.solvers.sequence_form.compile import compile_game
from bluffkit.solvers.sequence_form.engine import SequenceFormEngine
from bluffkit.solvers.sequence_form.profile import compile_with_policy

OWN_ABSTRACTION = "own"  # its name in a run's settings


class Opponent(Protocol):
    """What a solver needs of a player that it is to counter."""

    @property
    def name(self) -> str: ...

    @property
    def cheats(self) -> bool: ...

    @property
    def compiled(self) -> Any:
        """A `Policy` that kernels can be handed, or None."""

    @property
    def is_family(self) -> bool:
        """Whether that policy is many people, as `Crowd` has them."""

    def required_policy(self) -> Any:
        """An OpenSpiel policy, or an InputError."""


@dataclass(frozen=True)
class Method:
    """How a game is solved. Constructing it checks it."""

    engine: str
    algorithm: str  # an engine may tune it, unless it is spelled out
    abstraction: str
    trust: float

    def __post_init__(self) -> None:
        check_choice("engine", self.engine, ENGINES)
        if ENGINES[self.engine].has_regrets:
            spelled_out(self.algorithm)
        check_chance("trust", self.trust)
        object.__setattr__(self, "trust", float(self.trust))  # kernels are compiled for a float


class Job(NamedTuple):
    game: pyspiel.Game
    rules: Any  # None for a game that is not ours
    method: Method
    against: Opponent | None
    seed: int
    workers: Workers
    progress: Progress
    lock: Lock | None = None
    memory: float | None = None  # bytes, for the whole process
    abstraction: Abstraction | None = None  # the user's own; a checkpoint has it too


class Offer(NamedTuple):
    """What an engine does for one game."""

    abstractions: Sequence[str]  # the default first
    algorithm: str  # by default
    tunes: bool = True  # whether it departs from the parameters of an algorithm that is only named
    is_offered_first: bool = True  # or only on request


class Entry(NamedTuple):
    offer: Callable[[Rules | None], Offer | None]  # None for a game that it cannot solve
    make: Callable[[Job], Engine]
    spreads: bool  # over a cluster
    locks: bool = False  # rows
    has_regrets: bool = True  # and so a choice of algorithm


def choose_method(
    rules: Rules | None,
    engine: str | None,
    algorithm: str | None,
    abstraction: str | None,
    trust: float,
) -> Method:
    """Fill in what the user left open."""
    offers = {name: offer for name, entry in ENGINES.items() if (offer := entry.offer(rules))}
    if "mccfr" in str(algorithm).lower():
        raise InputError("algorithm cannot be mccfr, which is an engine: give --engine monte_carlo")
    if engine is None:
        offers = {
            name: own
            for name, own in offers.items()
            if own.is_offered_first and (algorithm is None or ENGINES[name].has_regrets)
        }
        having = (name for name, own in offers.items() if abstraction in (None, *own.abstractions))
        engine = next(having, next(iter(offers)))
        allowed = [name for own in offers.values() for name in own.abstractions]
    else:
        check_choice("engine, for this game,", engine, offers)
        allowed = list(offers[engine].abstractions)
    abstraction = offers[engine].abstractions[0] if abstraction is None else abstraction
    check_choice("abstraction", abstraction, allowed)
    if algorithm is None:
        algorithm = offers[engine].algorithm
    elif not ENGINES[engine].has_regrets:
        raise InputError(f"algorithm is for the engines that run CFR, which {engine} does not")
    elif not isinstance(algorithm, str):
        check_choice("algorithm", algorithm, ALGORITHMS)
    elif offers[engine].tunes or not is_tuned(algorithm):  # whoever names one gets the paper's
        algorithm = spelled_out(algorithm)
    return Method(engine, algorithm, abstraction, trust)


def algorithm_run(method: Method, engine: Engine) -> str:
    """With the parameters that the engine has given it."""
    if not ENGINES[method.engine].has_regrets:
        return method.algorithm
    return " and ".join(spelled_out(method.algorithm, rule) for rule in engine.regret_rules())


def make_engine(job: Job) -> Engine:
    against, method = job.against, job.method
    if against is not None and against.cheats:
        raise InputError(
            f"{against.name} may see your dice, so it has no counter-strategy to solve for"
        )
    if not ENGINES[method.engine].spreads:
        _check_local(job)
    if job.lock is not None and against is not None:
        raise InputError("give either rows to lock or a player to be against, not both")
    if job.lock is not None and not ENGINES[method.engine].locks:
        raise InputError(
            f"{method.engine} cannot lock rows: that is for heads-up dice, and for any game that "
            f"is small enough for --engine {SequenceFormEngine.name}"
        )
    if ENGINES[method.engine].has_regrets:
        _check_rule(RULES[method.algorithm], method.engine)
        if job.lock is not None and RULES[method.algorithm].step:
            raise InputError("mmd cannot lock rows")
    # A checkpoint may name any.
    is_own = (method.engine, method.abstraction) == (MonteCarloEngine.name, OWN_ABSTRACTION)
    choose_method(job.rules, method.engine, None, None if is_own else method.abstraction, 1.0)
    return ENGINES[method.engine].make(job)


def _check_rule(rule: Rule, engine: str) -> None:
    if rule.delay and engine != BeliefGridEngine.name:
        raise InputError(f"an algorithm's delay is for {BeliefGridEngine.name} only")
    if (rule.horizon or rule.step or rule.prediction != 1) and engine != SequenceFormEngine.name:
        feature = "a schedule" if rule.horizon else "a prediction below 1"
        name = "mmd" if rule.step else f"an algorithm with {feature}"
        raise InputError(f"{name} is for {SequenceFormEngine.name} only")


def _needs_sequence_form(against: Opponent) -> InputError:
    return InputError(
        f"a counter-strategy to {against.name} needs the engine {SequenceFormEngine.name}"
    )


def _known_policy(job: Job) -> Any:
    """The opponent, for an engine that takes each round by itself."""
    if job.against is None:
        return None
    if job.against.compiled is None or job.against.compiled.adapts():
        raise _needs_sequence_form(job.against)
    return job.against.compiled


def _bid_tree(job: Job) -> Engine:
    known, method = _known_policy(job), job.method
    if job.lock is not None:
        return dice_locked.LockedEngine(job.rules, method.algorithm, job.workers, job.lock.records)
    if known is None:
        return BidTreeEngine(job.rules, method.algorithm, job.workers)
    return dice_counter.CounterEngine(
        job.rules, method.algorithm, job.workers, known.for_two_players(), method.trust
    )


def _belief_grid(job: Job) -> Engine:
    method = job.method
    return BeliefGridEngine(
        job.rules, method.algorithm, job.workers, _known_policy(job), method.trust
    )


def _crowd(job: Job) -> Crowd:
    if job.against is None or job.method.trust == 0:
        return no_crowd(job.rules)
    if job.against.compiled is None:
        raise _needs_sequence_form(job.against)
    return Crowd(job.against.compiled, job.method.trust, job.against.is_family)


def _self_play(job: Job) -> Engine:
    engine = job.rules.spec.self_play
    arguments = job.rules, _crowd(job), job.seed, job.workers, job.progress
    if not issubclass(engine, HandoverEngine):
        return cast(Engine, engine(*arguments))
    _check_local(job)
    return cast(
        Engine, job.rules.spec.self_play(*arguments, functools.partial(_heads_up_engine, job))
    )


def _heads_up_engine(job: Job, rules: Rules) -> Engine:
    method = choose_method(rules, None, None, None, 1.0)
    return ENGINES[method.engine].make(job._replace(rules=rules, method=method, against=None))


def _check_local(job: Job) -> None:
    if not job.workers.is_local:
        raise InputError(
            f"{job.method.engine} works in one shared memory, so it cannot use a cluster"
        )


def _monte_carlo(job: Job) -> Engine:
    if job.rules is None:
        if job.against is not None:
            raise _needs_sequence_form(job.against)
        return SampledTreeEngine(job.game, job.method.algorithm, job.seed, job.progress, job.memory)
    _, rules, method, _, seed, workers, progress, *_ = job
    ours = rules.spec.features.ABSTRACTIONS
    return MonteCarloEngine(
        rules,
        method.algorithm,
        method.abstraction,
        job.abstraction or ours.get(method.abstraction) or next(iter(ours.values())),
        seed,
        functools.partial(_heads_up_engine, job),
        _crowd(job),
        workers,
        progress,
    )


def _sequence_form(job: Job) -> Engine:
    game, algorithm, progress, memory = job.game, job.method.algorithm, job.progress, job.memory
    if job.lock is not None:
        form = sequence_locked.compile_locked(game, job.rules, job.lock.records, progress, memory)
        return sequence_locked.LockedEngine(form, algorithm, job.workers)
    if job.against is None:
        return SequenceFormEngine(
            compile_game(game, progress, None, memory), algorithm, job.workers
        )
    form, known = compile_with_policy(game, job.against.required_policy(), progress, memory)
    kind = sequence_counter.CounterEngine if len(form.keys) == 2 else sequence_counter.CrowdEngine
    return kind(form, algorithm, known, job.method.trust, job.workers)


def _offer_of(engine: type[Engine]) -> Offer:
    return Offer([engine.abstraction], engine.default_algorithm)


def _heads_up(engine: type[Engine]) -> Callable[[Rules | None], Offer | None]:
    return lambda rules: (
        _offer_of(engine)
        if rules and rules.players == 2 and rules.spec.heads_up is engine
        else None
    )


def _sampled(rules: Rules | None) -> Offer | None:
    if rules is None:
        return _offer_of(SampledTreeEngine)._replace(tunes=False, is_offered_first=False)
    return Offer(list(rules.spec.features.ABSTRACTIONS), rules.spec.sampling.algorithm)


def _self_played(rules: Rules | None) -> Offer | None:
    return _offer_of(rules.spec.self_play) if rules and rules.spec.self_play else None


# A game's default is the first that can solve it.
ENGINES: dict[str, Entry] = {
    BidTreeEngine.name: Entry(_heads_up(BidTreeEngine), _bid_tree, True, True),
    BeliefGridEngine.name: Entry(_heads_up(BeliefGridEngine), _belief_grid, True),
    "self_play": Entry(_self_played, _self_play, True, has_regrets=False),
    MonteCarloEngine.name: Entry(_sampled, _monte_carlo, False),
    SequenceFormEngine.name: Entry(
        lambda _: _offer_of(SequenceFormEngine)._replace(tunes=False), _sequence_form, False, True
    ),
}
