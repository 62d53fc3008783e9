"""Monte Carlo CFR through OpenSpiel's states (Lanctot, Waugh, Zinkevich and Bowling 2009).

A traversal tries each of the hero's actions, which is external sampling, for as long as its budget
lasts. From there on it draws one, which is outcome sampling. So its cost is bounded in any game.
"""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass

import pyspiel

from bluffkit.games.checks import BrokenGameError, actions_at, draw_outcome, inconsistent
from bluffkit.games.content import survey
from bluffkit.games.keys import key_function
from bluffkit.rules.referee import CHANCE, TERMINAL
from bluffkit.runtime.portable import portable
from bluffkit.solvers.regret import Discount, Rule, discount_at

_MOST_ENDINGS, _MOST_MOVES = 256, 5_000  # in one traversal; the moves only roughly
_USUAL_MOVES, _MOST_USUAL_ITERATIONS = 50_000_000, 100_000  # for a solve with no limit
_EXPLORATION = 0.6  # the share of the hero's drawn actions that are drawn evenly
_HEAVIEST = 1e30  # the weight of a very long line is held to this
_FORGOTTEN = -800.0  # the logarithm of a share that is zero in floating point

Fixed = Callable[[pyspiel.State, int], dict[int, float]]


@dataclass(slots=True)
class Row:
    actions: list[int]
    regret: list[float]
    average: list[float]
    faded: Discount  # the sampler's, when the regrets were last brought up to date
    updates: int = 0

    def strategy(self) -> list[float]:
        return _shares([max(regret, 0.0) for regret in self.regret])

    def average_strategy(self) -> list[float]:
        return _shares(self.average) if any(self.average) else self.strategy()


def _shares(weights: list[float]) -> list[float]:
    total = sum(weights)
    return [weight / total for weight in weights] if total else [1 / len(weights)] * len(weights)


@portable
def faded_after(faded: Discount, rule: Rule, iteration: int) -> Discount:
    positive, negative = discount_at(rule, iteration)
    return Discount(
        faded.positive + (math.log(positive) if positive else _FORGOTTEN),
        faded.negative + (math.log(negative) if negative else _FORGOTTEN),
    )


class Sampler:
    """With `fixed`, each hero learns against that policy rather than against the other heroes."""

    def __init__(
        self,
        game: pyspiel.Game,
        keying: str,
        rule: Rule,
        seed: int,
        fixed: Fixed | None = None,
    ) -> None:
        self.iterations = self.moves = 0
        self.rows: list[dict[str, Row]] = [{} for _ in range(game.num_players())]
        # The logarithms of all the discounts so far: a row takes its own only when it is met.
        self.faded = Discount(0.0, 0.0)
        self.key_of = key_function(game.new_initial_state(), keying)
        self._game, self._rule, self._seed = game, rule, seed
        self._fixed, self._budget = fixed, _budget_in(game)

    def iterate(self) -> None:
        """One traversal for each player."""
        self.iterations += 1
        self._draws = random.Random(self._seed << 64 | self.iterations)
        self._weight = float(self.iterations) ** self._rule.average_exponent
        for hero in range(len(self.rows)):
            self._traverse(self._game.new_initial_state(), hero, self._budget, 1.0, 1.0)
        self.faded = faded_after(self.faded, self._rule, self.iterations)

    def restore(self, rows: list[dict[str, Row]], iterations: int, faded: Discount) -> None:
        self.rows, self.iterations, self.faded = rows, iterations, faded

    def _traverse(
        self, state: pyspiel.State, hero: int, budget: int, weight: float, reach: float
    ) -> float:
        """`reach` is the hero's own, and `weight` 1 over the chance that its moves were tried."""
        drawn: list[tuple[Row, list[float], int, float, float]] = []
        while True:
            self.moves += 1
            player = state.current_player()
            if player == TERMINAL:
                value = float(state.returns()[hero])
                if not math.isfinite(value):
                    raise BrokenGameError("has a payoff that is not a finite number")
                break
            if player == CHANCE:
                state.apply_action(draw_outcome(state, self._draws))
                continue
            if player != hero and self._fixed is not None:
                state.apply_action(draw(self._fixed(state, player), self._draws))
                continue
            row = self._row(state, player)
            strategy, count = row.strategy(), len(row.actions)
            # A row is met as often as its player leads there, while the one before it is the hero.
            if player == (hero + 1) % len(self.rows):
                share = self._weight * weight * (reach if player == hero else 1.0)
                row.average = [a + share * p for a, p in zip(row.average, strategy, strict=True)]
            if player != hero or count == 1:
                state.apply_action(self._draws.choices(row.actions, strategy)[0])
            elif count <= budget:
                values = [
                    self._traverse(state.child(action), hero, budget // count, weight, reach * p)
                    for action, p in zip(row.actions, strategy, strict=True)
                ]
                value = self._learn(row, strategy, values, weight)
                break
            else:
                tried = [p + _EXPLORATION * (1 / count - p) for p in strategy]
                index = self._draws.choices(range(count), tried)[0]
                drawn.append((row, strategy, index, tried[index], weight))
                weight, reach = min(weight / tried[index], _HEAVIEST), reach * strategy[index]
                state.apply_action(row.actions[index])
        for row, strategy, index, chance, weight in reversed(drawn):
            values = [0.0] * len(strategy)
            values[index] = value / chance
            value = self._learn(row, strategy, values, weight)
        return value

    def _row(self, state: pyspiel.State, player: int) -> Row:
        actions, key = actions_at(state), self.key_of(state, player)
        row = self.rows[player].get(key)
        if row is None:
            zeros = [0.0] * len(actions)  # shared, since neither is changed in place
            row = self.rows[player][key] = Row(actions, zeros, zeros, self.faded)
        elif row.actions != actions:
            raise inconsistent(player, key)
        return row

    def _learn(self, row: Row, strategy: list[float], values: list[float], weight: float) -> float:
        expected = sum(map(float.__mul__, strategy, values))
        positive, negative = map(math.exp, map(float.__sub__, self.faded, row.faded))
        row.regret = [
            regret * (positive if regret > 0 else negative) + weight * (value - expected)
            for regret, value in zip(row.regret, values, strict=True)
        ]
        row.faded, row.updates = self.faded, row.updates + 1
        return expected


def _budget_in(game: pyspiel.Game) -> int:
    """In endings. A long game gets fewer, so that the clock and Ctrl-C are soon heeded."""
    return min(math.ceil(_MOST_MOVES / survey(game).length), _MOST_ENDINGS)


def usual_iterations(game: pyspiel.Game) -> int:
    """A round number that takes much the same work in any game."""
    sampled = survey(game)
    endings = min(_budget_in(game), 10 ** min(sampled.log_states / 2, 3))
    usual = _USUAL_MOVES / (game.num_players() * sampled.length * endings)
    return int(min(max(float(f"{usual:.0e}"), 100), _MOST_USUAL_ITERATIONS))


def draw(chances: dict[int, float], draws: random.Random) -> int:
    return draws.choices(list(chances), list(chances.values()))[0]
