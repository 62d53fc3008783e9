"""Pool choices that a card cannot tell apart, and say what each mix of moves is worth in them.

A mix p is worth gain . p - stiffness * |p|^2. Rollouts give the gains. A teacher adds the rest:
its Brier score, which is best at the teacher's own mix.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.players.cards.card import Card
from bluffkit.players.cards.following import NO_MOVE
from tuning.cards.rollouts import FACTS, MOMENT, MOVES, PLAYED, SIZE, Record

Floats = NDArray[np.float32]
_STEPS = {  # the values at which a rule may draw its line
    "count": (-3, -2, 0, 3),
    "rival_points": range(3),
    "suspects": range(3),
    "threats": range(2),
    "extra": (0, 1, 2, 4),
    "stack": range(1, 4),
    "need": range(5),
    "danger": (0, 1, 2, 3, 4, 5, 6, 7, 9),
    "bidder_danger": (0, 1, 2, 3, 4, 6),
    "bidder_need": range(3),
    "room": (1, 2, 3),
    "waiting": range(4),
    "nerve": range(-9, 8),
    "slack": (-8, -6, -4, -3, -2, -1, 0, 1, 2, 4),
    "safety": (-9, -7, -5, -4, -3, -2, -1, 0, 1, 2, 4),
    "next_dice": (1, 2, 3),
    "dice": (1, 2, 3, 4),
    "rivals": (1, 2, 3),
    "bidders": (1, 2, 3),
    "ones": range(3),
    "held": range(3),
}
_HASH = np.random.default_rng(0).integers(1, 2**62, 64)


class Situations(NamedTuple):
    """Those of one moment. Options that come to the same move count as the first of them."""

    column: NDArray[np.int8]  # [situation]
    facts: NDArray[np.int8]  # [situation, the moment's fact]
    same: NDArray[np.int8]  # [situation, the moment's option] the first such, or NO_MOVE
    gain: Floats  # [situation, option]
    stiffness: Floats  # [situation]

    def at(self, places: NDArray[np.integer | np.bool_]) -> "Situations":
        return Situations._make(field[places] for field in self)

    def scaled(self, weight: float) -> "Situations":
        scale = np.float32(weight)
        return self._replace(gain=self.gain * scale, stiffness=self.stiffness * scale)


def pooled(parts: Sequence[Situations]) -> Situations:
    whole = Situations._make(np.concatenate(fields) for fields in zip(*parts, strict=True))
    _, first, group = np.unique(_keys(whole), return_index=True, return_inverse=True)
    sums = [np.bincount(group, own, len(first)) for own in (*whole.gain.T, whole.stiffness)]
    gain, stiffness = np.column_stack(sums[:-1]).astype(np.float32), sums[-1].astype(np.float32)
    return whole.at(first)._replace(gain=gain, stiffness=stiffness)


def _keys(situations: Situations) -> NDArray[np.int64]:
    seen = np.column_stack(situations[:3])
    return np.asarray(np.einsum("ij,j", seen, _HASH[: seen.shape[1]]))


def taught(card: Card, moment: str, record: Record, unused: Collection[str]) -> Situations:
    """From a teacher's matches, for each match. Its move counts as the nearest option."""
    situations, moves, places = _choices(card, moment, record, unused)
    played = record.choices[places, PLAYED, None]
    nearest = np.where(moves == NO_MOVE, 999, abs(moves - played)).argmin(axis=1)
    situations.gain[np.arange(len(places)), nearest] = 2
    situations.stiffness[:] = 1
    return situations.scaled(1 / len(record.won))


def tried(card: Card, moment: str, record: Record, unused: Collection[str]) -> Situations:
    """From the card's own matches, in chances of winning one."""
    situations, moves, places = _choices(card, moment, record, unused)
    numbers = [option.number for option in card.words.moments[moment].options.values()]
    worth = record.worth[places][:, numbers] * (moves != NO_MOVE)
    regret = (worth - worth.max(axis=1, keepdims=True)) * (moves != NO_MOVE)
    return situations._replace(gain=regret).at(regret.any(axis=1)).scaled(1 / len(record.won))


def _choices(
    card: Card, name: str, record: Record, unused: Collection[str]
) -> tuple[Situations, NDArray[np.int16], NDArray[np.int64]]:
    """Each one apart, the move that each option comes to, and its place in the record."""
    moment, facts = card.words.moments[name], card.words.facts
    places = np.flatnonzero(record.choices[:, MOMENT] == moment.number)
    rows = record.choices[places]
    moves = rows[:, [MOVES + option.number for option in moment.options.values()]]
    moves[:, [option in unused for option in moment.options]] = NO_MOVE
    same = (moves[:, :, None] == moves[:, None, :]).argmax(axis=2)
    seen = [
        _rounded(fact, rows[:, FACTS + facts[fact].number] * (fact not in unused))
        for fact in moment.facts
    ]
    situations = Situations(
        (np.searchsorted(card.columns, rows[:, SIZE], "right") - 1).astype(np.int8),
        np.column_stack(seen),
        np.where(moves == NO_MOVE, NO_MOVE, same).astype(np.int8),
        np.zeros(moves.shape, np.float32),
        np.zeros(len(rows), np.float32),
    )
    return situations, moves, places


def _rounded(fact: str, values: NDArray[np.int16]) -> NDArray[np.int8]:
    """Down, to a step."""
    steps = np.array(_STEPS.get(fact, range(6)), np.int8)
    return np.asarray(steps[(np.searchsorted(steps, values, "right") - 1).clip(0)])
