"""Improve a card's rules for some situations, by local search: add one, rewrite one, or cut one."""

import functools
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.players.cards.card import Card, Rule, merged
from bluffkit.players.cards.following import DIE, NO_MOVE
from bluffkit.players.cards.vocabulary import ANY, Condition
from tuning.cards.gains import (
    Decisions,
    RuleIndices,
    decide,
    fill_gains,
    sum_by_fact,
    sum_by_pair,
    total_worth,
)
from tuning.cards.situations import Floats, Situations

MOST_RULES, _MOST_CONDITIONS = 25, 3
_CONDITION_PRICE, _COLUMN_PRICE = 0.3, 0.4  # of a rule's: each costs the reader something
_ADDITIONS, _MOST_CUTS = 2, 4  # in one shake
_Conditions = tuple[Condition, ...]


class _Edit(NamedTuple):
    gain: float  # beyond its price
    place: int
    rule: Rule


class _Section:
    """The rules for one moment."""

    def __init__(self, card: Card, moment: str, situations: Situations, price: float) -> None:
        self._card, self._moment, self._price = card, moment, price
        self._situations = Situations._make(map(np.ascontiguousarray, situations))
        *self.rules, self._otherwise = card.section(moment)
        self._facts = card.words.moments[moment].facts
        self._options = list(card.words.moments[moment].options)
        self._by_fact = np.ascontiguousarray(situations.facts.T)
        values = [np.flatnonzero(np.bincount(own.astype(int) + ANY)) - ANY for own in self._by_fact]
        varied = [index for index, own in enumerate(values) if len(own) > 1] or [0]
        self._values = {self._facts[index]: values[index].tolist() for index in varied}
        ranks = [np.searchsorted(values[index], self._by_fact[index]) for index in varied]
        self._ranks = np.column_stack(ranks).astype(np.int8)
        self._width = max(map(len, values))
        self._gains = np.zeros((len(self._ranks), DIE), np.float32)
        self._where = functools.cache(self._find)
        self._rolls = functools.cache(self._find_rolls)

    def _find(self, condition: Condition) -> NDArray[np.bool_]:
        values = self._by_fact[self._facts.index(condition.fact)]
        return np.asarray((condition.low <= values) & (values <= condition.high))

    def _find_rolls(self, rule: Rule) -> NDArray[np.int8]:
        fits = self._situations.same[:, self._options.index(rule.option)] != NO_MOVE
        for condition in rule.conditions:
            fits &= self._where(condition)
        return np.asarray(np.array(rule.rolls, np.int8)[self._situations.column] * fits)

    def _test(self, index: int, rank: int, is_above: int) -> _Conditions:
        """That a fact's value is above the one of this rank, or that it is not."""
        fact, values = list(self._values.items())[index]
        if rank + 1 >= len(values):
            return ()
        line, is_flag = values[rank + 1], bool(self._card.words.facts[fact].denied)
        if is_above:
            return (Condition(fact, line, line if is_flag else ANY),)
        return (Condition(fact, 0 if is_flag else -ANY, line - 1),)

    def _decisions(self) -> Decisions:
        rules = [*self.rules, self._otherwise]
        found = Decisions(*np.zeros((2, *self._gains.shape), np.int8))
        options = np.array([self._options.index(rule.option) for rule in rules])
        decide(self._situations.same, np.stack([*map(self._rolls, rules)]), options, found)
        return found

    def _changed(self, decisions: Decisions, place: int, option: int) -> RuleIndices:
        """Also sets the gains."""
        rows = np.empty(len(self._gains), np.int64)
        return rows[: fill_gains(self._situations, decisions, place, option, self._gains, rows)]

    def _sums(self, rows: RuleIndices) -> Floats:
        """[is above, fact, rank, column, roll] of the gains where each test holds."""
        sums = np.zeros((len(self._values), self._width, len(self._card.columns), DIE), np.float32)
        sum_by_fact(self._ranks, self._situations.column, self._gains, rows, sums)
        below = np.concatenate([np.zeros_like(sums[..., :1]), sums], axis=-1).cumsum(axis=1)
        return np.stack([below, below[:, -1:] - below])

    def _best_pair(self, rows: RuleIndices) -> _Conditions:
        """Often neither of two tests gains anything without the other."""
        sums = np.zeros((len(self._values),) * 2 + (self._width,) * 2, np.float32)
        sum_by_pair(self._ranks, self._gains, rows, sums)
        below = sums.cumsum(axis=3)
        below = np.stack([below, below[..., -1:] - below]).cumsum(axis=3)
        every = np.stack([below, below[..., -1:, :] - below])
        sides, facts, ranks = np.reshape(np.unravel_index(every.argmax(), every.shape), (3, 2))
        first, second = map(self._test, facts, ranks, sides)
        return merged(first + second)

    def _paths(self, sums: Floats) -> list[Any]:
        """For each column, [..., roll] the most that it and those before it can gain."""
        paths = [sums[..., 0, :]]
        for column in range(1, sums.shape[-2]):
            changed = paths[-1].max(axis=-1, keepdims=True) - self._price * _COLUMN_PRICE
            paths.append(np.maximum(paths[-1], changed) + sums[..., column, :])
        return paths

    def _price_of(self, rule: Rule) -> float:
        changes = np.count_nonzero(np.diff(rule.rolls))
        spans = sum(-ANY < low < high < ANY for _, low, high in rule.conditions)  # two in one
        extra = _CONDITION_PRICE * (len(rule.conditions) + 2 * spans) + _COLUMN_PRICE * changes
        return self._price * (1 + extra)

    def _rolled(self, sums: Floats) -> tuple[int, ...]:
        """The best roll in each column, keeping to its neighbour's unless a change pays."""
        *earlier, last = self._paths(sums)
        rolls = [DIE - int(last[::-1].argmax())]
        for path in reversed(earlier):
            is_kept = path[rolls[-1]] >= path.max() - self._price * _COLUMN_PRICE
            rolls.append(rolls[-1] if is_kept else DIE - int(path[::-1].argmax()))
        return tuple(reversed(rolls))

    def _grown(
        self, rows: RuleIndices, place: int, option: int, start: _Conditions
    ) -> Iterator[_Edit]:
        """With these conditions, and then with more, each the best that can be added."""
        conditions, added, sums = start, start, None
        while True:
            if sums is None or len(conditions) < _MOST_CONDITIONS:
                for condition in added:
                    rows = rows[self._where(condition)[rows]]
                tried = self._sums(rows)
                sums = tried[0, 0, -1]
            rolls = self._rolled(sums)
            gain = float(sums[range(len(rolls)), rolls].sum())
            rule = Rule(self._moment, conditions, self._options[option], rolls)
            yield _Edit(gain - self._price_of(rule), place, rule)
            worth = self._paths(tried)[-1].max(axis=-1)
            is_above, index, rank = np.unravel_index(worth.argmax(), worth.shape)
            added = self._test(int(index), int(rank), int(is_above))
            longer = merged(conditions + added)
            if len(conditions) >= _MOST_CONDITIONS or longer == conditions or worth.max() <= 0:
                return
            conditions, sums = longer, tried[is_above, index, rank]

    def _additions(self, draws: np.random.Generator) -> Iterator[_Edit]:
        """At the top, at the foot, or at one place between, since trying all would be slow."""
        decisions, count = self._decisions(), len(self.rules)
        for place in sorted({0, count, int(draws.integers(count + 1))}):
            for option in range(len(self._options)):
                if len(rows := self._changed(decisions, place, option)):
                    for start in ((), self._best_pair(rows)):
                        yield from self._grown(rows, place, option, start)

    def _rewritings(self, rule: Rule, place: int, draws: np.random.Generator) -> Iterator[_Edit]:
        """With one condition changed, or at another place."""
        decisions, own = self._decisions(), rule.conditions
        option = self._options.index(rule.option)
        rows = self._changed(decisions, place, option)
        for start in (own, *(own[:cut] + own[cut + 1 :] for cut in range(len(own)))):
            yield from self._grown(rows, place, option, start)
        other = int(draws.integers(len(self.rules) + 1))
        yield from self._grown(self._changed(decisions, other, option), other, option, own)

    def _make(self, edits: Iterator[_Edit]) -> _Edit | None:
        """The best, if it pays."""
        best = max(edits, key=lambda edit: edit.gain, default=None)
        if best is None or best.gain <= 0:
            return None
        self.rules.insert(best.place, best.rule)
        return best

    def worth(self) -> float:
        gained = total_worth(self._situations, self._decisions())
        return gained - sum(map(self._price_of, self.rules))

    def shake(self, cuts: int, draws: np.random.Generator) -> None:
        """Cut some rules and build again, which gets further than one edit at a time can."""
        before, worth = list(self.rules), self.worth()
        for _ in range(min(cuts, len(before))):
            self.rules.pop(int(draws.integers(len(self.rules))))
        for _ in range(cuts + _ADDITIONS):
            if self._make(self._additions(draws)) is None:
                break
        self.revise(draws)
        if self.worth() < worth:
            self.rules = before

    def revise(self, draws: np.random.Generator) -> dict[Rule, float]:
        """Rewrite each rule, or cut it if it does not earn its price. Returns what each gains."""
        gains = {}
        for rule in list(self.rules):
            place = next(place for place, own in enumerate(self.rules) if own is rule)
            self.rules.pop(place)
            if edit := self._make(self._rewritings(rule, place, draws)):
                gains[edit.rule] = edit.gain
        return gains

    def cut_idle(self) -> None:
        """One at a time, since of two rules that do the same only one is idle."""
        while self.rules:
            whole, worths = self.rules, []
            for cut in range(len(whole) + 1):  # the last leaves them all
                self.rules = whole[:cut] + whole[cut + 1 :]
                worths.append(self.worth())
            if (idlest := int(np.argmax(worths))) == len(whole):
                return
            self.rules.pop(idlest)

    def written(self) -> list[Rule]:
        """As a card's file has them."""
        rules = [*self.rules, self._otherwise]
        last = next((n for n, rule in enumerate(rules) if self._card.is_closing(rule)), None)
        return self.rules if last is None else rules[: last + 1]


def improved(
    card: Card, situations: Mapping[str, Situations], price: float, shakes: int, seed: int
) -> Card:
    """A rule stays only if it gains more than the price, and there is room for it on the page."""
    draws, gains = np.random.default_rng(seed), dict[str, dict[Rule, float]]()
    sections = {moment: _Section(card, moment, own, price) for moment, own in situations.items()}
    for moment, section in sections.items():
        section.revise(draws)
        for shake in range(shakes):
            section.shake(shake % (_MOST_CUTS + 1), draws)
        gains[moment] = section.revise(draws)
    while sum(len(section.rules) + 1 for section in sections.values()) > MOST_RULES:
        worth = {rule: gain for own in gains.values() for rule, gain in own.items()}
        weakest = min(worth, key=worth.__getitem__)
        sections[weakest.moment].rules.remove(weakest)
        gains[weakest.moment] = sections[weakest.moment].revise(draws)
    return card._replace(rules=tuple(rule for own in sections.values() for rule in own.written()))


def pruned(card: Card, situations: Mapping[str, Situations]) -> Card:
    """Without the rules that gain nothing in these situations."""
    rules: list[Rule] = []
    for moment, own in situations.items():
        section = _Section(card, moment, own, 0.0)
        section.cut_idle()
        rules += section.written()
    return card._replace(rules=tuple(rules))
