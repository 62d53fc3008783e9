"""Attacks on what ships. They take hours, so each is kept once it has been made."""

import dataclasses
import functools
import json
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from bluffkit.evaluation.matches import play
from bluffkit.evaluation.sampled_attack import as_player
from bluffkit.games.loading import load_game
from bluffkit.players.player import Player
from bluffkit.players.resolving import resolve_player
from bluffkit.policies.solved import SOLVED, shipped_path
from bluffkit.policies.table import Bounds
from bluffkit.rules.parameters import Rules
from bluffkit.runtime.progress import silent
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.best_response.attacker import (
    new_attacker,
    usual_matches,
    with_bounds,
)
from bluffkit.solvers.best_response.dice.attacker import DiceAttacker
from bluffkit.solvers.crowd import no_crowd
from bluffkit.solvers.engine import never
from bluffkit.solvers.self_play.skull.engine import SkullSelfPlayEngine
from pages.common import RESULTS, SCRATCH, SEED

KEPT = RESULTS / "curves" / "attacks.jsonl"
WATCHED = 300  # matches through OpenSpiel
# Beside the players' names, and a number for a Skull table after that many iterations:
SAMPLED = "sampled"  # the Skull table of RELEASE
RELEASE = "881c9b6"


def attack_on(
    rules: Rules, effort: float = 1.0, name: str | int = SOLVED, threads: int | None = None
) -> dict[str, Any]:
    """What `bluffkit exploit GAME PLAYER` finds with this share of its usual training, and how."""
    key = {"game": rules.command, "player": name, "effort": effort}
    for line in KEPT.read_text().splitlines() if KEPT.exists() else ():
        if key.items() <= (kept := json.loads(line)).items():
            return kept
    print("Attacking", key, file=sys.stderr)
    found = key | _attack(rules, effort, name, Workers(threads))
    with KEPT.open("a") as file:
        print(json.dumps(found), file=file)
    return found


def lower_bound(rules: Rules, effort: float) -> Bounds:
    return Bounds(max(rules.payoff_at(attack_on(rules, effort)["ci95"][0]), 0.0), None)


def times_share(rate: float, low: float, high: float, players: int) -> str:
    return f"{rate * players:.2f} ± {(high - low) * players / 2:.2f}"


def share_won(rules: Rules, effort: float = 1, name: str | int = SOLVED) -> str:
    found = attack_on(rules, effort, name)
    return times_share(found["win_rate"], *found["ci95"], rules.players)


@functools.cache
def player_of(rules: Rules, name: str) -> Player:
    game = load_game(str(rules))
    if name == SAMPLED:
        for file in (shipped_path(each).name for each in (rules.heads_up(), rules)):
            command = ["git", "show", f"{RELEASE}:results/tables/{file}"]
            name = str(Path(SCRATCH.name, file))
            Path(name).write_bytes(subprocess.check_output(command, cwd=RESULTS))
    return resolve_player(name, game)


def trained(rules: Any, iterations: int) -> tuple[SkullSelfPlayEngine, float]:
    """Also returns the seconds that one thread took."""
    engine = SkullSelfPlayEngine(rules, no_crowd(rules), 0, Workers(1), silent)
    engine.warm_up()
    started = time.process_time()
    engine.train(iterations, never)
    return engine, time.process_time() - started


def _attack(rules: Rules, effort: float, name: str | int, workers: Workers) -> dict[str, Any]:
    game, found = load_game(str(rules)), {}
    if isinstance(name, int):
        engine, found["seconds"] = trained(rules, name)
        player = resolve_player(engine.table(), game)
    else:
        player = player_of(rules, name)
    attacker = new_attacker(rules, player.compiled, int(usual_matches(rules) * effort), workers)
    measured = attacker.measure(silent, never)
    found |= dataclasses.asdict(measured.deviator)
    if isinstance(attacker, DiceAttacker):
        found["gains"] = attacker.gains
    if (effort, name) != (1, SOLVED):
        return found
    # Against a network the walk takes long, and proves little with five dice each.
    is_walked = player.table is not None and player.table.kind != "network"
    proved = attacker.prove(silent, never) if is_walked else None
    found["exploitability"] = vars(with_bounds(measured, proved).exploitability)
    if isinstance(attacker, DiceAttacker):
        return found | {"proved": proved and vars(proved)}
    table = [as_player(attacker), *[player] * (rules.players - 1)]
    played = play(game, table, WATCHED, SEED, workers).players
    return found | {"watched": [dataclasses.asdict(each) for each in played]}
