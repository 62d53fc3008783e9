"""Fit a lookup table to any player, and measure what the fit costs."""

import itertools
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple, cast

import pyspiel

from bluffkit.abstractions.layers import Abstraction
from bluffkit.abstractions.own import AbstractionSpec, abstraction_for, for_rules, is_own
from bluffkit.evaluation.imitation import sample_of
from bluffkit.evaluation.matches import play
from bluffkit.games.loading import GameLike, load_game
from bluffkit.games.names import rules_of_game
from bluffkit.players.player import Player, PlayerSpec
from bluffkit.players.resolving import resolve_player
from bluffkit.policies.blueprint import Blueprint
from bluffkit.policies.export.drafts import Draft
from bluffkit.policies.fitting import Fit, by_score
from bluffkit.policies.game_table import GameTable
from bluffkit.policies.table import Table
from bluffkit.rules.base import Rules
from bluffkit.runtime.errors import InputError
from bluffkit.runtime.jit import announce_compiling
from bluffkit.runtime.progress import Progress
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.registry import OWN_ABSTRACTION

USUAL_ROWS = 50_000
_DECISIONS, _FEWEST_DECISIONS, _MOST_DECISIONS = 50, 600_000, 5_000_000  # the first for each row
# The roll varies a table's play for it. Where a player picks its own secret, the table must mix.
_IF_DEALT, _IF_PICKED = 24.0, 3.0  # the sharpness of a row's mix
_RAREST_MOVE = 0.05  # a rarer one is mostly a neighbouring row's
_MATCHES, _SLOW_MATCHES, _SEED = 2_000, 100, 7  # for each seat
_TRIALS, _CLOSE = 5, 0.97  # the last of the size that is allowed


class Share(NamedTuple):
    """What one seat wins among another player, as a multiple of a fair share."""

    share: float
    share_ci95: tuple[float, float]


def write_fitted(
    player: PlayerSpec,
    game: "GameLike | None",
    spec: AbstractionSpec | None,
    rows: int | None,
    draft: Draft,
    out: Path,
    workers: Workers,
    progress: Progress,
) -> tuple[int, Share]:
    """Returns its number of rows too. With no game, the player is a table."""
    loaded, most = load_game(game or player.game), draft.added["max_size"]
    teacher, least_reach = resolve_player(player, loaded), draft.added["min_reach"]
    room = (lambda table: most / draft.size_of(table)) if most else None
    with announce_compiling(progress):
        table = fitted_table(loaded, teacher, spec, rows, least_reach, room, workers, progress)
        share = share_among(loaded, table, teacher, workers, progress)
    draft._replace(added=draft.added | share._asdict()).write(table, out, progress)
    return cast(Blueprint, table.blueprint).row_count, share


def fitted_table(
    game: pyspiel.Game,
    teacher: Player,
    spec: AbstractionSpec | None,
    rows: int | None,
    least_reach: float,
    spare_room: Callable[[Table], float] | None,
    workers: Workers,
    progress: Progress,
) -> GameTable:
    """`spare_room` is the size that is allowed, over that of a table's file."""
    rules = rules_of_game(game)
    if rules is None or teacher.cheats:
        raise InputError("only an honest player of dice or Skull can be fitted to an abstraction")
    name, abstraction = _abstraction(rules, teacher, spec)
    rows = rows or USUAL_ROWS
    decisions = min(max(_DECISIONS * rows, _FEWEST_DECISIONS), _MOST_DECISIONS)
    sample = sample_of(game, rules, teacher, abstraction, decisions, workers, progress)
    progress("Fitting", f"{len(sample.codes):,} decisions", None)
    sharpness = _IF_DEALT if rules.public_game().deals_afresh() else _IF_PICKED
    fit = Fit(
        abstraction, rules.spec.features.FEATURES, sample, partial(by_score, sharpness=sharpness)
    )

    def table_of(most: int) -> tuple[GameTable, int]:
        blueprint = fit.blueprint(most, _RAREST_MOVE)
        if (count := blueprint.row_count) > most:
            raise InputError(f"the abstraction's first layer alone needs {count} rows")
        is_common = blueprint.reach >= least_reach * Blueprint.REACH_UNIT
        blueprint = blueprint.keeping(is_common | (blueprint.parents == 0))
        table: GameTable = rules.spec.table.blank(rules).with_blueprint(rules, blueprint)
        table.abstraction, table.solved_with = name, {"fitted_to": teacher.name}
        return table, count

    table, count = table_of(rows)
    for trial in itertools.count():
        room = spare_room(table) if spare_room else 1
        if room >= 1 and (trial == 0 or trial >= _TRIALS or room * _CLOSE**2 < 1):
            break
        table, count = table_of(min(int(count * room * _CLOSE), rows))
    return table


def _abstraction(
    rules: Rules, teacher: Player, spec: AbstractionSpec | None
) -> tuple[str, Abstraction]:
    known, own = rules.spec.features, getattr(teacher.table, "blueprint", None)
    if spec is None and isinstance(own, Blueprint) and teacher.table is not None:
        # Its endings were another table's, so they need rows of their own.
        led = own.abstraction.led_by("heads_up") if own.fewest > 2 else own.abstraction
        return teacher.table.abstraction, led
    spec = spec or (
        "counting" if "counting" in known.ABSTRACTIONS else next(iter(known.ABSTRACTIONS))
    )
    name = OWN_ABSTRACTION if is_own(spec) else str(spec)
    return name, for_rules(rules, abstraction_for(known, spec))


def share_among(
    game: pyspiel.Game, table: Table, teacher: Player, workers: Workers, progress: Progress
) -> Share:
    assert table.rules is not None
    seats, fair = table.rules.players, table.rules.fair_share
    seated = [resolve_player(table, game), *[teacher] * (seats - 1)]
    matches = seats * (_SLOW_MATCHES if teacher.for_arena is None or teacher.is_slow else _MATCHES)
    won = play(game, seated, matches, _SEED, workers, progress).players[0]
    return Share(won.win_rate / fair, (won.ci95[0] / fair, won.ci95[1] / fair))
