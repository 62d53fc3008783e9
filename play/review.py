"""`review`: what each of a person's choices cost, in chances of winning the match."""

import os
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from bluffkit.games.saved_match import Choice, SavedMatch, read_match
from bluffkit.play.addresses import address_of
from bluffkit.play.advice import TableSpec
from bluffkit.play.answers import AdviceResult
from bluffkit.play.spots import advice_at, opened
from bluffkit.players.player import PlayerSpec
from bluffkit.players.shark.seats import habits_in
from bluffkit.policies.solved import SOLVED
from bluffkit.rules.referee import YOU
from bluffkit.runtime.errors import InputError
from bluffkit.runtime.jit import announce_compiling
from bluffkit.runtime.progress import Progress, silent

Row = dict[str, Any]
MatchSpec = str | os.PathLike[str] | SavedMatch
SOUND, CLOSE = "sound", "close"
_VERDICTS = ((0.05, "blunder"), (0.02, "mistake"), (0.005, "slip"))  # from that cost
_WORST, _MOST_LEARNED = 3, 5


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
    habits: list[Row]  # kinds of mistake, the costliest first
    assumed: str  # of the rivals, at the first choice
    learned: list[str]  # the habits that the shark would see in the person, the clearest first


def review(
    match: MatchSpec | Sequence[MatchSpec],
    *,
    table: TableSpec = SOLVED,
    against: PlayerSpec = None,
    trust: float | None = None,
    progress: Progress = silent,
) -> ReviewResult:
    """Of a saved match. Each choice is judged by what the person could know when they made it.

    For several, the account is their mean, and the game and the names are the first one's.
    """
    given: Any = [match] if isinstance(match, str | os.PathLike | SavedMatch) else match
    if not (
        matches := [each if isinstance(each, SavedMatch) else read_match(each) for each in given]
    ):
        raise InputError("a review needs a saved match")
    rows, count, assumed = list[Row](), sum(len(saved.choices) for saved in matches), ""
    for number, saved in enumerate(matches):
        adviser = opened(saved.match.rules, table)
        for choice in saved.choices:
            progress("Reviewing", f"choice {len(rows) + 1} of {count}", len(rows) / count)
            with announce_compiling(progress):
                advice = advice_at(choice.spot, adviser, against, trust)
            rows.append({"match": number} | _row(saved, choice, advice, "solvers" * (trust == 0)))
            assumed = assumed or advice.assumed.partition(" At a table")[0]
    mistakes = [place for place, row in enumerate(rows) if row["verdict"] not in (SOUND, CLOSE)]
    skill = 0.0 - sum(row["charged"] for row in rows) / len(matches)
    start = statistics.fmean(saved.match.rules.fair_share for saved in matches)
    with announce_compiling(progress):
        seen = Counter(habit for saved in matches for habit in habits_in(saved.match)[YOU])
    winners = [saved.winner for saved in matches]
    return ReviewResult(
        str(matches[0].match.rules),
        matches[0].names,
        winners[0] if len(matches) == 1 else None,
        start,
        skill,
        None if None in winners else winners.count(YOU) / len(matches) - start - skill,
        sorted(mistakes, key=lambda place: -rows[place]["cost"])[:_WORST],
        rows,
        _habits(rows, len(matches)),
        assumed,
        [habit for habit, _ in seen.most_common(_MOST_LEARNED)],
    )


def _habits(rows: list[Row], matches: int) -> list[Row]:
    """A cost is the mean for a match."""
    costs = defaultdict(list)
    for row in rows:
        if row["habit"]:
            costs[row["habit"]].append(row["charged"] / matches)
    ranked = sorted(costs.items(), key=lambda pair: -sum(pair[1]))
    return [{"habit": habit, "times": len(each), "cost": sum(each)} for habit, each in ranked]


def priced(advice: AdviceResult, move: str) -> Row:
    """Values are estimates, so nothing is charged for a move in the mix, or one worth as much."""
    values = advice.values
    best = max(values, key=lambda each: (values[each], advice.moves.get(each, 0.0)))
    cost, is_sound = values[best] - values[move], advice.moves.get(move, 0.0) > 0
    is_free = is_sound or values[move] >= sum(p * values[each] for each, p in advice.moves.items())
    is_close = is_free or cost < _VERDICTS[-1][0]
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


def _row(saved: SavedMatch, choice: Choice, advice: AdviceResult, rivals: str) -> Row:
    spot, price = choice.spot, priced(advice, choice.move)
    names = ",".join(name.replace(",", " ") for name in spot.named(saved.names))
    notes = {"names": names, "move": choice.move, "round": str(choice.round), "rivals": rivals}
    return {
        "round": choice.round,
        "situation": advice.position,
        **price,
        "why": advice.why,
        "habit": spot.habit_of(choice.move, price["best"]) if price["charged"] > 0 else None,
        "scene": spot.scene,
        "study": address_of(
            spot.played_out(saved.match, choice.round - 1), len(spot.moves), **notes
        ),
    }
