"""Fit a card to `solved`'s moves, and then tune it by policy iteration.

Each round plays the card among `solved` and among the bots that it does worst against, and prices
every option by rollouts. Its rules are then edited to suit all the rounds so far. The teacher keeps
a say, since a card that only answered these opponents would stop mixing its moves.
"""

import dataclasses
import functools
import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.evaluation.arenas import play_policies
from bluffkit.games.loading import load_game
from bluffkit.players.cards.card import VOCABULARIES, Card
from bluffkit.players.resolving import honest_bots, resolve_player
from bluffkit.policies.solved import SOLVED
from bluffkit.rules.parameters import Rules, parse_rules
from tuning.cards import rollouts
from tuning.cards.dice_judge import DiceJudge
from tuning.cards.editing import improved, pruned
from tuning.cards.rollouts import STANDING, Record, Request
from tuning.cards.situations import Situations, pooled, taught, tried
from tuning.cards.skull_judge import SkullJudge

SIZES = range(3, 7)
_SEED = 1_000_000  # and those after it; no published figure uses them
_HEADS_UP_WEIGHT = 0.15
_LESSON_PRICE = 0.2  # of a rule, in Brier score
_MIXING = 5  # times the usual loyalty
_LAG = 6  # the weight that a size gains among `solved`, for each share that it trails the mean
_SHAKES = 5  # of a section, in a round
_STANDINGS = 300_000  # the latest are kept for each opponent
# At a table of bots: the share to aim at, and how that table comes to count
_AIM, _PACE, _MOST_SHORTFALL, _BOT_GAMES = 1.2, 0.5, 0.4, 2_400
_LEAST_WEIGHT, _MOST_WEIGHT, _ALL_BOTS = 0.04, 1.0, 2.0
_LOSS_TO_BOTS = 5  # what a share lost there costs a card, against one won among `solved`
_ByMoment = Mapping[str, Situations]


class Plan(NamedTuple):
    judge: Any
    rounds: int
    games: int  # in each round, at each table
    loyalty: float  # the weight of the teacher's Brier score, against shares of the wins
    price: float  # of a rule, in shares of the wins, summed over the sizes
    mixed: tuple[str, ...]  # the sections in which a habit would be easiest to read
    closing: Mapping[str, str]  # the option with which a section ends, if not the usual one
    unused: tuple[str, ...]  # words that others do better, and that would only crowd the page


PLANS = {
    "skull": Plan(
        SkullJudge(),
        rounds=4,
        games=10_000,
        loyalty=0.004,
        price=0.012,
        mixed=("first_disc",),
        closing={"turning": "turn cheapest"},
        unused=("risk",),
    ),
    "perudo": Plan(
        DiceJudge(),
        rounds=7,
        games=16_000,
        loyalty=0.0004,
        price=0.0025,
        mixed=(),
        closing={"after_a_bid": "raise safest"},
        unused=(
            *("margin", "best_need", "best_margin", "both_margins", "ones_margin"),
            *("raise best", "raise best + 1", "leap", "open weak + 2", "open sixes + 2"),
            *("open strong - 2", "open weak - 2", "open sixes - 2", "open sixes - 1"),
        ),
    ),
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
    """Its card begins as the one given, or else as the fit to the teacher."""

    def __init__(self, game: str, plan: Plan, start: Card | None = None) -> None:
        blank = Card(game, VOCABULARIES[game].columns, ())
        rules = tuple(itertools.starmap(blank.plain_rule, plan.closing.items()))
        self.card, self.plan, self.rounds = blank._replace(rules=rules), plan, 0
        self._seeds, self._shares = _SEED, dict.fromkeys(SIZES, 1.0)  # lately won among `solved`
        self._least_share = 1.0  # lately won at a table of bots
        self._weights: dict[tuple[int, str], float] = defaultdict(float)
        self._standings: dict[str, NDArray[np.float32]] = {}  # each followed by whether it won
        self._lessons = _joined(self._lesson(size) for size in (2, *SIZES))
        self._experience = _scaled(self._lessons, 0.0)
        if start is None:
            for seed in range(2):
                self.card = improved(self.card, self._lessons, _LESSON_PRICE, _SHAKES, seed)
        else:
            self.card = start
        self._best = -math.inf, self.card

    def play_round(self) -> None:
        self.rounds += 1
        step = 2 / (self.rounds + 1)  # the n-th round counts n times
        fresh = self._trials(step)
        self._keep_the_best()
        self._experience = _joined([_scaled(self._experience, 1 - step), *fresh])
        known = _joined([self._teaching(), self._experience])
        self.card = improved(self.card, known, self.plan.price, _SHAKES, self._new_seed())

    def prune(self) -> None:
        """By matches that no rule was fitted to, in which one that owed its place to luck fails."""
        trials, latest = self._trials(1.0), self.card
        self._keep_the_best()
        if self.card is not latest:
            trials = self._trials(1.0)
        self.card = pruned(self.card, _joined([self._teaching(), *trials]))

    def _keep_the_best(self) -> None:
        """Many edits at once can undo each other, so go back if the card just played was worse."""
        shares = self._shares.values()
        shortfall = max(1 - self._least_share, 0)
        played = min(shares) + sum(shares) / len(shares) - _LOSS_TO_BOTS * shortfall, self.card
        self._best = max(self._best, played, key=lambda scored: scored[0])
        self.card = self._best[1]

    def _trials(self, scale: float) -> list[_ByMoment]:
        weighed = self._solved_tables() | self._hardest_bots()
        values = {name: self._values(name) for name in dict.fromkeys(name for _, name in weighed)}
        return [
            _scaled(self._trial(size, name, values[name]), scale * weight * size)
            for (size, name), weight in weighed.items()
        ]

    def _teaching(self) -> _ByMoment:
        return {
            moment: own.scaled(self.plan.loyalty * (_MIXING if moment in self.plan.mixed else 1))
            for moment, own in self._lessons.items()
        }

    def _new_seed(self) -> int:
        self._seeds += 1
        return self._seeds

    def _solved_tables(self) -> dict[tuple[int, str], float]:
        mean = sum(self._shares.values()) / len(SIZES)
        lags = {size: _LAG * (mean - share) for size, share in self._shares.items()}
        weights = {(size, SOLVED): min(max(1 + lag, 0.5), 1.8) for size, lag in lags.items()}
        return {(2, SOLVED): _HEADS_UP_WEIGHT} | weights

    def _hardest_bots(self) -> dict[tuple[int, str], float]:
        """A table's weight grows for as long as the card falls short there."""
        game, weights, seed = self.card.game, self._weights, self._new_seed()
        shares = []
        for size, bot in itertools.product(SIZES, honest_bots(parse_rules(game))):
            table = table_of(game, size, bot)
            seating = table.seating(self.card.policy(table.rules))
            wins = play_policies(table.rules, seating, seed, range(_BOT_GAMES)).wins(0)
            shares.append(size * wins / _BOT_GAMES)
            shortfall = np.clip(_AIM - shares[-1], -_MOST_SHORTFALL, _MOST_SHORTFALL)
            weights[size, bot] = min(max(weights[size, bot] + _PACE * shortfall, 0), _MOST_WEIGHT)
        self._least_share = min(shares)
        scale = _ALL_BOTS / max(sum(weights.values()), _ALL_BOTS)
        return {key: scale * weight for key, weight in weights.items() if weight > _LEAST_WEIGHT}

    def _watch(self, table: Table, own: Any, values: NDArray[np.float64] | None = None) -> Record:
        """Options are played out only if there are values by which to judge them."""
        moments = self.card.words.moments.values()
        options = np.zeros(1 + max(moment.number for moment in moments), np.int64)
        for moment in moments if values is not None else ():
            used = [own for name, own in moment.options.items() if name not in self.plan.unused]
            options[moment.number] = sum({1 << option.number for option in used})
        request = Request(
            self._new_seed(), options, np.zeros(STANDING) if values is None else values
        )
        record = rollouts.new_record(self.plan.games)
        rollouts.play(self.plan.judge, table.rules, table.seating(own), request, record)
        return rollouts.trimmed(record)

    def _play_card(self, size: int, name: str, values: NDArray[np.float64] | None) -> Record:
        table = table_of(self.card.game, size, name)
        record = self._watch(table, self.card.policy(table.rules), values)
        fresh = np.column_stack([record.standings, record.won[record.match_of].astype(np.float32)])
        known = self._standings.get(name, fresh[:0])
        self._standings[name] = np.concatenate([known, fresh])[-_STANDINGS:]
        return record

    def _values(self, name: str) -> NDArray[np.float64]:
        """Of standings, among such opponents."""
        for size in SIZES if name not in self._standings or name != SOLVED else ():
            self._play_card(size, name, None)
        return rollouts.fitted_weights(self._standings[name][:, :-1], self._standings[name][:, -1])

    def _lesson(self, size: int) -> _ByMoment:
        table = table_of(self.card.game, size, SOLVED)
        record = self._watch(table, table.policy)
        return _scaled(self._by_moment(taught, record), _HEADS_UP_WEIGHT if size == 2 else 1.0)

    def _trial(self, size: int, name: str, values: NDArray[np.float64]) -> _ByMoment:
        record = self._play_card(size, name, values)
        if name == SOLVED and size in SIZES:
            self._shares[size] = size * float(record.won.mean())
        return self._by_moment(tried, record)

    def _by_moment(self, read: Callable[..., Situations], record: Record) -> _ByMoment:
        moments, unused = self.card.words.moments, self.plan.unused
        return {moment: pooled([read(self.card, moment, record, unused)]) for moment in moments}


def _scaled(situations: _ByMoment, weight: float) -> _ByMoment:
    return {moment: own.scaled(weight) for moment, own in situations.items()}


def _joined(every: Iterable[_ByMoment]) -> _ByMoment:
    parts = defaultdict(list)
    for situations in every:
        for moment, own in situations.items():
            parts[moment].append(own)
    return {moment: pooled(own) for moment, own in parts.items()}
