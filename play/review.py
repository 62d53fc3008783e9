"""`review`: what each of a person's choices cost, in chances of winning the match."""

import os
from dataclasses import dataclass
from typing import Any

from bluffkit.games.saved_match import Choice, SavedMatch, read_match
from bluffkit.play.addresses import address_of
from bluffkit.play.advice import TableSpec
from bluffkit.play.answers import AdviceResult
from bluffkit.play.spots import advice_at, opened
from bluffkit.policies.solved import SOLVED
from bluffkit.rules.referee import YOU
from bluffkit.runtime.jit import announce_compiling
from bluffkit.runtime.progress import Progress, silent

Row = dict[str, Any]
SOUND, CLOSE = "sound", "close"
_VERDICTS = ((0.05, "blunder"), (0.02, "mistake"), (0.005, "slip"))  # from that cost
_WORST = 3


@dataclass(frozen=True)
class ReviewResult:
    game: str
    names: list[str]  # the person's first
    winner: int | None  # None if the match was left unfinished
    start: float  # the chance of winning among equals
    skill: float  # what the moves outside the mix cost, as 0 or less
    luck: float | None  # the rest of the way from `start` to 1 or 0, others' play included
    worst: list[int]  # the places in `moves` of the costliest mistakes
    moves: list[Row]


def review(
    match: str | os.PathLike[str] | SavedMatch,
    *,
    table: TableSpec = SOLVED,
    progress: Progress = silent,
) -> ReviewResult:
    """Of a saved match. Each choice is judged by what the person could know when they made it."""
    saved = match if isinstance(match, SavedMatch) else read_match(match)
    rules, winner, rows = saved.match.rules, saved.winner, []
    adviser = opened(rules, table)
    for done, choice in enumerate(saved.choices):
        count = len(saved.choices)
        progress("Reviewing", f"choice {done + 1} of {count}", done / count)
        with announce_compiling(progress):
            rows.append(_row(saved, choice, advice_at(choice.spot, adviser)))
    mistakes = [place for place, row in enumerate(rows) if row["verdict"] not in (SOUND, CLOSE)]
    skill = 0.0 - sum(row["charged"] for row in rows)
    return ReviewResult(
        str(rules),
        saved.names,
        winner,
        rules.fair_share,
        skill,
        None if winner is None else (winner == YOU) - rules.fair_share - skill,
        sorted(mistakes, key=lambda place: -rows[place]["cost"])[:_WORST],
        rows,
    )


def priced(advice: AdviceResult, move: str) -> Row:
    """Values are estimates, so nothing is charged for a move in the mix, or one worth as much."""
    values = advice.values
    best = max(values, key=lambda each: (values[each], advice.moves.get(each, 0.0)))
    cost, is_sound = values[best] - values[move], advice.moves.get(move, 0.0) > 0
    is_free = is_sound or values[move] >= sum(p * values[each] for each, p in advice.moves.items())
    is_close = is_free or cost < max(_VERDICTS[-1][0], advice.value_error)
    return {
        "move": move,
        "mix": advice.moves,
        "values": values,
        "cost": cost,
        "charged": 0.0 if is_free else cost,
        "best": best,
        "verdict": SOUND if is_sound else CLOSE if is_close else _graded(cost),
        "source": advice.source,
    }


def _graded(cost: float) -> str:
    return next(name for least, name in _VERDICTS if cost >= least)


def _row(saved: SavedMatch, choice: Choice, advice: AdviceResult) -> Row:
    spot = choice.spot
    return {
        "round": choice.round,
        "situation": advice.position,
        **priced(advice, choice.move),
        "scene": spot.scene,
        "study": address_of(spot.played_out(saved.match, choice.round - 1), len(spot.moves)),
    }
