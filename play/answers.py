"""Advice as it is given, in the words of any game."""

import functools
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import NamedTuple, cast

import numpy as np

from bluffkit.play.assumptions import in_words
from bluffkit.play.odds import LikelyHand
from bluffkit.players.people.learning import habits_of
from bluffkit.players.rivals import Line, Rivals, follow, root_of
from bluffkit.policies.game_table import GameTable
from bluffkit.policies.solved import table_for
from bluffkit.rules.parameters import Rules, parse_rules
from bluffkit.runtime.errors import listed
from bluffkit.runtime.figures import percent
from bluffkit.runtime.second_process import meanwhile
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.search.answer import HOPELESS, Answer, Chances, row_of, rows_of
from bluffkit.solvers.spot.solving import USUAL, Effort, Solution, solve
from bluffkit.solvers.spot.tree import NOTHING

Mixes = dict[str, dict[str, float]]  # by hand
_MOST_HABITS = 3
_NOTABLE = 0.005  # of the match
_SELDOM = 0.05


@dataclass(frozen=True)
class AdviceResult:
    game: str
    position: str  # as it was understood
    moves: dict[str, float]  # the likeliest first
    fallback: bool  # never so; version 1 of the HTTP API has the field
    odds: float | None  # that the standing bid holds, by how the others play
    odds_by_dice: float | None  # the same from your own dice alone
    values: dict[str, float]  # of every legal move, the best first: your chance to win the match
    source: str  # "table" or "search"
    value_error: float  # 0, since nothing is sampled; likewise
    likely_hands: list[LikelyHand]  # from the next to move on
    against: str | None  # the player that each rival may be
    trust: float  # the chance of that, before its moves are seen
    assumed: str  # the same in a sentence, and another if solvers would call for another move
    among_solvers: str | None  # that move
    gain: float  # what a best response would add in the solved spot, as a chance of the match
    why: list[str]
    natural: list[str]  # moves that anyone would consider, whatever they are worth


class Study(NamedTuple):
    advice: AdviceResult
    mixes: Callable[[], Mixes]  # which can take longer than the advice
    own: str  # the asker's hand among those
    moves: str  # so far, in short


class Found(NamedTuple):
    answer: Answer
    rivals: Rivals
    habits: Mapping[int, str] = {}  # by seat
    among_solvers: int | None = None


class Wording(NamedTuple):
    """What one game has to say of an answer."""

    position: str
    spell: Callable[[int], str]
    say: Callable[[int], str]  # a move, to follow "you"; NOTHING is any that a tree lacks
    likely_hands: list[LikelyHand]
    odds: tuple[float | None, float | None] = None, None  # by the ranges, and by one's own dice
    reasons: Sequence[str] = ()
    natural: Sequence[int] = ()
    later_secret: int | None = None  # the asker's after its likeliest move


def solved_spot(
    table: GameTable, line: Line, rivals: Rivals, secret: int, effort: Effort = USUAL
) -> Found:
    """Beside the answer, on another thread, that for a table of solvers."""
    with meanwhile(_compile_solver, str(table.rules)):
        learner = follow(table, line)
        assumed = [rivals, *[Rivals()] * (rivals.trust > 0)]
        roots = [root_of(table, line, learner, each) for each in assumed]
        with closing(Workers(len(roots))) as workers:
            solutions = workers.map(lambda root: solve(root, effort), roots)
    answer, among = answer_of(solutions[0], secret), answer_of(solutions[-1], secret)
    own, theirs = likeliest(answer.moves), likeliest(among.moves)
    differs = own not in among.moves and among.values[theirs] - among.values[own] >= _NOTABLE
    family, seats = table.rules.spec.people, range(table.rules.players)
    found = {seat: habits_of(family, learner, seat)[:_MOST_HABITS] for seat in seats}
    habits = {seat: listed(own, "and") for seat, own in found.items() if own}
    return Found(answer, rivals, habits, theirs if differs else None)


def _compile_solver(game: str) -> None:
    """With no moves to follow, this gets to the solver long before the first process does."""
    table = table_for(cast(Rules, parse_rules(game)))
    line = Line(table.rules.public_game().opening(), ())
    solve(root_of(table, line, follow(table, line), Rivals()), USUAL)


def answer_of(solution: Solution, secret: int) -> Answer:
    strategy, values = solution.strategy, solution.values[secret]
    priced = {move: float(values[move]) for move in np.flatnonzero(~np.isnan(values)).tolist()}
    return Answer(
        row_of(strategy, secret),
        False,
        priced,
        list(solution.ranges),
        functools.partial(rows_of, strategy),
        solution,
    )


def likeliest(moves: Chances) -> int:
    return max(moves, key=moves.__getitem__)


def advice_from(game: str, found: Found, wording: Wording) -> AdviceResult:
    (answer, rivals, habits, among_solvers), spell = found, wording.spell
    assumed = in_words(rivals, 1 + len(wording.likely_hands))
    if among_solvers is not None:
        assumed += f" At a table of solvers you would {wording.say(among_solvers)} instead."
    mean = sum(chance * answer.values[move] for move, chance in answer.moves.items())
    hands = [hand | {"habits": habits.get(hand["seat"], "")} for hand in wording.likely_hands]
    return AdviceResult(
        game,
        wording.position,
        ranked(answer.moves, spell),
        False,
        *wording.odds,
        ranked(answer.values, spell),
        "table" if answer.is_tables else "search",
        0.0,
        hands,
        rivals.against,
        rivals.trust,
        assumed,
        None if among_solvers is None else spell(among_solvers),
        answer.solution.gain if answer.solution else max(max(answer.values.values()) - mean, 0.0),
        [*wording.reasons, *_sequel(answer, wording), *_lead(answer, wording)][:3],
        [spell(move) for move in dict.fromkeys(wording.natural) if move in answer.values],
    )


def _sequel(answer: Answer, wording: Wording) -> list[str]:
    if answer.solution is None or wording.later_secret is None:
        return []
    _, moves, again = answer.solution.sequel(likeliest(answer.moves), wording.later_secret)
    if again < _SELDOM:
        return []
    said = Counter[str]()
    for move, weight in moves.items():
        words = wording.say(NOTHING if wording.say(move).startswith("bid") else move)  # bids as one
        said[words] += weight
    then = f", and then you most often {said.most_common()[0][0]}" if any(said.values()) else ""
    return [f"You get another turn in this round about {percent(again)} of the time{then}."]


def _lead(answer: Answer, wording: Wording) -> list[str]:
    own, values = likeliest(answer.moves), answer.values
    if max(values.values()) < HOPELESS:
        return ["No move can win against this play, so only a rival's mistake can save you."]
    chance = f"If you {wording.say(own)}, you win about {values[own]:.1%} of matches"
    if not (others := [move for move in values if move not in answer.moves]):
        other = "any other move is as good" if len(values) > 1 else "you have no other move"
        return [f"{chance}, and {other}."]
    second = max(others, key=values.__getitem__)
    return [f"{chance}, against {values[second]:.1%} if you {wording.say(second)}."]


def ranked(numbers: Chances, spell: Callable[[int], str]) -> dict[str, float]:
    pairs = sorted(numbers.items(), key=lambda pair: -pair[1])
    return {spell(move): min(max(float(number), 0.0), 1.0) for move, number in pairs}
