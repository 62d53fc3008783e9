"""Improve a card's rules for some situations, by local search: add one, rewrite one, or cut one."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.bots.cards.card import Card, Rule, merged
from bluffkit.bots.cards.following import DIE, NO_MOVE
from bluffkit.bots.cards.vocabulary import ANY, Condition
from bluffkit.training.cards.situations import Floats, Situations, decisions

MOST_RULES, _MOST_CONDITIONS = 25, 3
_RARE = 0.02  # a test must hold, and fail, in at least this share of the situations
_CONDITION_PRICE, _COLUMN_PRICE = 0.3, 0.4  # of a rule's: each costs the reader something


class _Edit(NamedTuple):
    gain: float  # beyond its price
    place: int
    rule: Rule


class _Section:
    """The rules for one moment."""

    def __init__(self, card: Card, moment: str, situations: Situations, price: float) -> None:
        self._card, self._moment, self._price = card, moment, price
        self._situations = situations.at(np.argsort(situations.column, kind="stable"))
        *self.rules, self._otherwise = card.section(moment)
        self._options = list(card.words.moments[moment].options)
        self._tests = list(self._list_tests())
        self._holds = np.stack([self._where(test) for test in self._tests], 1).astype(np.float32)

    def _list_tests(self) -> Iterator[Condition]:
        for index, fact in enumerate(self._card.words.moments[self._moment].facts):
            values, counts = np.unique(self._situations.facts[:, index], return_counts=True)
            is_flag, below = self._card.words.facts[fact].denied, counts.cumsum() / counts.sum()
            for low, high in zip(values.tolist(), values[1:].tolist(), strict=False):
                if _RARE < below[values == low][0] < 1 - _RARE:
                    yield Condition(fact, low if is_flag else -ANY, high - 1)
                    yield Condition(fact, high, high if is_flag else ANY)

    def _where(self, condition: Condition) -> NDArray[np.bool_]:
        index = self._card.words.moments[self._moment].facts.index(condition.fact)
        values = self._situations.facts[:, index]
        return (condition.low <= values) & (values <= condition.high)

    def _gains(
        self, taken: NDArray[np.int8], places: NDArray[np.int8], place: int, option: int
    ) -> Floats:
        """[situation, roll] from a rule with no conditions at this place."""
        _, _, same, gain, stiffness = self._situations
        each, new, gains = (
            np.arange(len(same)),
            same[:, option],
            np.zeros((len(same), DIE + 1), np.float32),
        )
        faces = [taken[:, roll] for roll in range(DIE)]
        held, new_gain = (taken == new[:, None]).sum(axis=1, dtype=np.int8), gain[each, new]
        for roll, old in enumerate(list(faces)):
            changes = (places[:, roll] >= place) & (new != NO_MOVE) & (old != new)
            left = sum((face == old).view(np.int8) for face in faces)
            step = (new_gain - gain[each, old]) / DIE - stiffness * (held - left + 1) * (2 / DIE**2)
            gains[:, roll + 1] = gains[:, roll] + changes * step
            held, faces[roll] = held + changes, np.where(changes, new, old)
        return gains

    def _by_column(self, rows: NDArray[np.int64], gains: Floats, tests: Floats) -> Floats:
        """[test, column, roll]"""
        edges = np.searchsorted(self._situations.column[rows], range(len(self._card.columns) + 1))
        spans = map(slice, edges, edges[1:])
        return np.stack([tests[span].T @ gains[rows[span]] for span in spans], axis=1)

    def _rolled(self, sums: Floats, conditions: int) -> tuple[float, tuple[int, ...]]:
        """The best roll in each column, keeping to its neighbour's unless a change pays."""
        toll = self._price * _COLUMN_PRICE * (1 - np.eye(DIE + 1))
        worth, paths = sums[0].astype(float), [[roll] for roll in range(DIE + 1)]
        for column in sums[1:]:
            before = (worth - toll).argmax(axis=1)
            worth, paths = (
                (worth - toll).max(axis=1) + column,
                [[*paths[b], roll] for roll, b in enumerate(before)],
            )
        price = self._price * (1 + _CONDITION_PRICE * conditions)
        return float(worth.max()) - price, tuple(paths[worth.argmax()])

    def _grown(self, gains: Floats, place: int, option: int, start: tuple[Condition, ...]) -> _Edit:
        """Add conditions to these greedily, and keep as many as do best."""
        holds, edits, conditions = gains.any(axis=1), [], start
        for condition in start:
            holds &= self._where(condition)
        rows = np.flatnonzero(holds)
        sums = self._by_column(rows, gains, np.ones((len(rows), 1), np.float32))[0]
        for depth in range(len(start), _MOST_CONDITIONS + 1):
            gain, rolls = self._rolled(sums, len(conditions))
            edits.append(
                _Edit(gain, place, Rule(self._moment, conditions, self._options[option], rolls))
            )
            if depth < _MOST_CONDITIONS:
                # Picking out most of the rows would take longer than multiplying them all.
                wide = np.arange(len(gains)) if depth == 0 else rows
                tried = self._by_column(wide, gains, self._holds[wide] if depth else self._holds)
                best = int(tried.max(axis=2).sum(axis=1).argmax())
                conditions, sums = merged((*conditions, self._tests[best])), tried[best]
                rows = rows[self._holds[rows, best] > 0]
        return max(edits, key=lambda edit: edit.gain)

    def _decisions(self, rules: Sequence[Rule]) -> tuple[NDArray[np.int8], NDArray[np.int8]]:
        return decisions(self._card, [*rules, self._otherwise], self._situations)

    def best_addition(self, draws: np.random.Generator) -> _Edit:
        """At the top, at the foot, or at one place between, since trying all would be slow."""
        taken, places = self._decisions(self.rules)
        spots = {0, len(self.rules), int(draws.integers(len(self.rules) + 1))}
        edits = (
            self._grown(self._gains(taken, places, place, option), place, option, ())
            for place in sorted(spots)
            for option in range(len(self._options))
            if (self._situations.same[:, option] != NO_MOVE).any()
        )
        return max(edits, key=lambda edit: edit.gain)

    def revise(self) -> list[float]:
        """Rewrite each rule, or cut it if it does not earn its price. Returns what each gains."""
        kept: list[float] = []
        while len(kept) < len(self.rules):
            place, rule = len(kept), self.rules.pop(len(kept))
            option, own = self._options.index(rule.option), rule.conditions
            gains = self._gains(*self._decisions(self.rules), place, option)
            starts = [own, *(own[:cut] + own[cut + 1 :] for cut in range(len(own)))]
            edits = (self._grown(gains, place, option, start) for start in starts)
            if (best := max(edits, key=lambda edit: edit.gain)).gain > 0:
                self.rules.insert(place, best.rule)
                kept.append(best.gain)
        return kept


def improved(
    card: Card, situations: Mapping[str, Situations], price: float, additions: int, seed: int
) -> Card:
    """A rule stays only if it gains more than the price, and there is room for it on the page."""
    draws, gains = np.random.default_rng(seed), dict[Rule, float]()
    for moment, own in situations.items():
        section = _Section(card, moment, own, price)
        for _ in range(additions):
            edit = section.best_addition(draws)
            if edit.gain <= 0:
                break
            section.rules.insert(edit.place, edit.rule)
        worth = section.revise()
        gains |= zip(section.rules, worth, strict=True)
    best = sorted(gains, key=gains.__getitem__)[-(MOST_RULES - len(situations)) :]
    return card._replace(rules=tuple(rule for rule in gains if rule in best))
