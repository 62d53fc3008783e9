"""Fit a card to the strongest player's moves, and then tune it by policy iteration.

Each round plays the card, with some slips, among `solved` and among the bots that it does worst
against. Its rules are then edited to suit all the rounds so far. The teacher keeps a say, since a
card that only answered these opponents would stop mixing its moves, and be easy to read.
"""

import dataclasses
import functools
import itertools
import math
from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

from bluffkit.bots.cards.card import VOCABULARIES, Card, Rule
from bluffkit.bots.players import honest_bots, resolve_player
from bluffkit.evaluation.arenas import play_policies
from bluffkit.games.loading import load_game
from bluffkit.policies.solved import SOLVED
from bluffkit.rules.parameters import Rules, parse_rules
from bluffkit.solvers.search.shipped import SEARCH
from bluffkit.training.cards.editing import improved
from bluffkit.training.cards.replaying import watch
from bluffkit.training.cards.situations import Situations, pooled, taught, tried

SIZES = range(3, 7)
_SEED = 1_000  # and those after it; no published figure uses them
_SLIP = 0.25
_SETTLED = 12  # rounds
_CLOSING_PRICE = 2.5
_HEADS_UP_WEIGHT = 0.15
# At a table of bots: the share to aim at, and how that table comes to count
_AIM, _PACE, _MOST_SHORTFALL, _BOT_GAMES = 1.1, 0.4, 0.4, 1_500
_LEAST_WEIGHT, _MOST_WEIGHT, _ALL_BOTS = 0.04, 0.7, 2.0
_BY_MOMENT = Mapping[str, Situations]


class Plan(NamedTuple):
    teacher: str
    lessons: int  # the teacher's matches at each size
    rounds: int
    games: int  # in each round, at a table of four
    loyalty: float  # the weight of the teacher's Brier score, against shares of the wins
    price: float  # of a rule, in shares of the wins, summed over the sizes
    closing: int = 0  # the last rounds, in which the price is raised to shorten the card


PLANS = {
    "skull": Plan(SEARCH, 600, 8, 5_000, 0.02, 0.015),
    "perudo": Plan(SOLVED, 400, 9, 2_500, 0.003, 0.006, 2),  # its `search` is too slow to watch
}


class Table(NamedTuple):
    rules: Rules
    policy: Any

    def seating(self, own: Any) -> list[Any]:
        return [own, *[self.policy] * (self.rules.players - 1)]


@functools.cache
def table_of(game: str, players: int, name: str) -> Table:
    rules: Any = parse_rules(game)
    rules = dataclasses.replace(rules, players=players)
    return Table(rules, resolve_player(name, load_game(rules)).compiled)


class Tuner:
    """Its card begins as the fit to the teacher."""

    def __init__(self, game: str, plan: Plan) -> None:
        self.card, self._plan, self.rounds = Card(game, VOCABULARIES[game].columns, ()), plan, 0
        self._lessons = _lessons(self.card, plan)
        self._experience = _scaled(self._lessons, 0.0)
        self._weights: dict[tuple[int, str], float] = defaultdict(float)
        for seed in range(2):
            self.card = improved(self.card, self._lessons, plan.price / 8, 3, seed)

    def play_round(self) -> None:
        self.rounds, card, plan = self.rounds + 1, self.card, self._plan
        seed, step = _SEED + self.rounds, 2 / (self.rounds + 1)  # the n-th round counts n times
        weighed = [(table_of(card.game, size, SOLVED), _weight_of(size)) for size in (2, *SIZES)]
        weighed += self._hardest_bots(seed)
        fresh = [_trial(card, table, weight, plan.games, seed) for table, weight in weighed]
        past = _scaled(self._experience, 1 - step)
        self._experience = _joined([past, *(_scaled(each, step) for each in fresh)])
        # While there are few matches, luck alone makes many a rule look good.
        price = plan.price * math.sqrt(max(_SETTLED / self.rounds, 1))
        price *= _CLOSING_PRICE if self.rounds > plan.rounds - plan.closing else 1
        self.card = improved(card, _joined([self._lessons, self._experience]), price, 3, seed)

    def _hardest_bots(self, seed: int) -> list[tuple[Table, float]]:
        """A table's weight grows for as long as the card falls short there."""
        game, weights = self.card.game, self._weights
        for size, bot in itertools.product(SIZES, honest_bots(parse_rules(game))):
            won = _share_won(self.card, table_of(game, size, bot), _BOT_GAMES, seed)
            moved = weights[size, bot] + _PACE * min(_AIM - won, _MOST_SHORTFALL)
            weights[size, bot] = min(max(moved, 0.0), _MOST_WEIGHT)
        hardest = [key for key in weights if weights[key] > _LEAST_WEIGHT]
        scale = _ALL_BOTS / max(sum(weights.values()), _ALL_BOTS)
        return [(table_of(game, *key), scale * weights[key]) for key in hardest]


def _weight_of(size: int) -> float:
    return _HEADS_UP_WEIGHT if size == 2 else 1.0


def _lessons(card: Card, plan: Plan) -> _BY_MOMENT:
    found = []
    for size in (2, *SIZES):
        table = table_of(card.game, size, SOLVED if size == 2 else plan.teacher)
        replay = watch(table.rules, table.seating(table.policy), _SEED, plan.lessons)
        own = {moment: taught(card, moment, replay) for moment in card.words.moments}
        found.append(_scaled(own, plan.loyalty * _weight_of(size)))
    return _joined(found)


def _share_won(card: Card, table: Table, games: int, seed: int) -> float:
    score = play_policies(table.rules, table.seating(card.policy(table.rules)), seed, range(games))
    return table.rules.players * score.wins(0) / games


def _trial(card: Card, table: Table, weight: float, games: int, seed: int) -> _BY_MOMENT:
    """A table that counts for less gets fewer matches."""
    rules, games = table.rules, int(games * max(weight, 0.15))
    never = (0,) * len(card.columns)
    every = [
        Rule(name, (), option, never)
        for name, own in card.words.moments.items()
        for option in own.options
    ]
    slipping = card._replace(rules=(*card.rules, *every)).policy(rules, _SLIP)
    replay = watch(rules, table.seating(slipping), seed, games)
    return _scaled(tried(card, _SLIP, replay), weight * rules.players)


def _scaled(situations: _BY_MOMENT, weight: float) -> _BY_MOMENT:
    return {moment: own.scaled(weight) for moment, own in situations.items()}


def _joined(every: list[_BY_MOMENT]) -> _BY_MOMENT:
    parts = defaultdict(list)
    for situations in every:
        for moment, own in situations.items():
            parts[moment].append(own)
    return {moment: pooled(own) for moment, own in parts.items()}
