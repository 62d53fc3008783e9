"""`advise`: the mix of moves, and what each is worth, for a position that a person has typed."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from bluffkit.games.saved_match import SavedMatch
from bluffkit.play.answers import AdviceResult, Mixes, Study
from bluffkit.play.assumptions import Assumptions
from bluffkit.players.player import PlayerSpec
from bluffkit.policies.game_table import GameTable
from bluffkit.policies.loading import load_table
from bluffkit.policies.solved import SOLVED, table_for
from bluffkit.policies.table import Table
from bluffkit.rules.base import Rules
from bluffkit.rules.parameters import rules_of
from bluffkit.runtime.errors import InputError, listed
from bluffkit.runtime.jit import announce_compiling
from bluffkit.runtime.progress import Progress, silent

TableSpec = Table | str | os.PathLike[str]


def advise(
    game: str | Rules,
    moves: str | Sequence[str] = (),
    *,
    table: TableSpec = SOLVED,
    hand: str | Sequence[int] | None = None,
    others: Sequence[int] | None = None,
    seat: int | None = None,
    discs: Sequence[int] | None = None,
    scores: Sequence[int] | None = None,
    starter: int = 0,
    has_skull: bool = True,
    palifico: bool = False,
    lives: Sequence[int] | None = None,
    against: PlayerSpec = None,
    trust: float | None = None,
    match: str | os.PathLike[str] | SavedMatch | None = None,
    heat_map: str | os.PathLike[str] | None = None,
    progress: Progress = silent,
) -> AdviceResult:
    """`seat` to `has_skull` are for Skull, and the position's other keywords for dice.

    Each rival is `against` with the chance `trust`, and `match` shows their habits.
    """
    of_dice = {"hand": hand, "others": others, "palifico": bool(palifico), "lives": lives}
    of_skull = {"seat": seat, "discs": discs, "scores": scores, "has_skull": bool(has_skull)}
    with announce_compiling(progress):
        study = _study(
            game,
            moves,
            table,
            Assumptions(against, trust, match),
            starter=starter,
            **of_dice,
            **of_skull,
        )
    if heat_map is not None:
        from bluffkit.evaluation.runs.heat_map import draw_heat_map

        marked = {name + " ◀" * (name == study.own): mix for name, mix in study.mixes().items()}
        when = f"after {study.moves}" if study.moves else "at the start"
        draw_heat_map(marked, f"Every hand's moves {when}", Path(heat_map))
    return study.advice


def mixes_by_hand(
    game: Rules,
    moves: Sequence[str],
    trust: float | None = None,
    match: Any = None,
    **position: Any,
) -> Mixes:
    """What the asker would do with each hand. It takes the keywords of `advise`."""
    return _study(game, moves, SOLVED, Assumptions(None, trust, match), **position).mixes()


def warm_up() -> None:
    """Compile every search, or load it from the cache."""
    advise("dice", "1x1 1x2 1x3", hand=[2], others=[1])
    advise("perudo(players=3)", "1x2", hand=[2], others=[1, 1])
    advise("skull(players=2)", ["flower", "disc"])
    advise("skull", ["flower", "disc", "disc"])


def _study(
    game: str | Rules,
    moves: str | Sequence[str],
    table: TableSpec,
    assumptions: Assumptions,
    **position: Any,
) -> Study:
    adviser = load_adviser(game, table)
    spec, usual = adviser.rules.spec, advise.__kwdefaults__ or {}
    given = {name: value for name, value in position.items() if value is not usual[name]}
    fields = spec.spot.FIELDS if spec.has("spot") else ["hand"]
    for name in given.keys() - set(fields):
        own = [field for field in fields if field in usual]
        raise InputError(f"{name} is not for this game, which takes {listed(own, 'and')}")
    study: Study = spec.study(
        adviser, moves if isinstance(moves, str) else ", ".join(moves), assumptions, **given
    )
    return study


def load_adviser(game: str | Rules, table: TableSpec) -> GameTable:
    rules = rules_of(game)
    if rules is None:
        raise InputError(f"this is for perudo, dice and skull, not for {game!s:.60}")
    if not isinstance(table, Table):
        table = table_for(rules) if table == SOLVED else load_table(table)
    assert isinstance(table, Table)
    table.check_game(rules)
    if not isinstance(table, GameTable):
        raise InputError("a table in sequence form needs the whole match's history; use another")
    return table
