"""Advice as it is given, in the words of either game."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bluffkit.play.odds import LikelyHand
from bluffkit.policies.table import Table
from bluffkit.solvers.search.answer import Answer, Chances

Mixes = dict[str, dict[str, float]]  # by hand


@dataclass(frozen=True)
class AdviceResult:
    game: str
    position: str  # as it was understood
    moves: dict[str, float]  # the likeliest first
    fallback: bool  # only a fixed rule's answer is one, and search has made those needless
    odds: float | None  # that the standing bid holds, if the others play this table
    odds_by_dice: float | None  # the same from your own dice alone
    values: dict[str, float]  # of every legal move, the best first: your chance to win the match
    source: str  # "table" or "search"
    value_error: float  # the widest 95% margin that sampling leaves in a value
    likely_hands: list[LikelyHand]  # from the next to move on


class Study(NamedTuple):
    advice: AdviceResult
    mixes: Mixes
    own: str  # the asker's hand among those
    moves: str  # so far, in short


def advice_from(
    table: Table,
    position: str,
    answer: Answer,
    spell: Callable[[int], str],
    chances: Sequence[float | None],
    likely_hands: list[LikelyHand],
) -> AdviceResult:
    moves, values = ranked(answer.moves, spell), ranked(answer.values, spell)
    source, (by_table, by_dice) = "table" if answer.is_tables else "search", chances
    return AdviceResult(
        table.game,
        position,
        moves,
        False,
        by_table,
        by_dice,
        values,
        source,
        answer.error,
        likely_hands,
    )


def ranked(numbers: Chances, spell: Callable[[int], str]) -> dict[str, float]:
    pairs = sorted(numbers.items(), key=lambda pair: -pair[1])
    return {spell(move): min(max(float(number), 0.0), 1.0) for move, number in pairs}
