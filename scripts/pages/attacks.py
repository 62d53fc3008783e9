"""Attacks on the tables that ship. They take an hour, so each is kept once it has been made."""

import dataclasses
import json
import sys
from typing import Any

from bluffkit.bots.players import resolve_player
from bluffkit.evaluation.matches import play
from bluffkit.evaluation.sampled_attack import as_player
from bluffkit.games.loading import load_game
from bluffkit.rules.parameters import Rules
from bluffkit.runtime.progress import silent
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.best_response.dice.attacker import DiceAttacker
from bluffkit.solvers.best_response.measuring import (
    new_attacker,
    proved_bounds,
    usual_matches,
    with_bounds,
)
from bluffkit.solvers.engine import never
from pages.common import RESULTS, SEED

KEPT = RESULTS / "curves" / "attacks.jsonl"
WATCHED = 600  # matches through OpenSpiel


def attack_on(rules: Rules, effort: float = 1.0, threads: int | None = None) -> dict[str, Any]:
    """What `bluffkit exploit GAME solved` finds with this share of its usual training, and how."""
    key = {"game": rules.command, "effort": effort}
    for line in KEPT.read_text().splitlines() if KEPT.exists() else ():
        if key.items() <= (kept := json.loads(line)).items():
            return kept
    print("Attacking", key, file=sys.stderr)
    found = key | _attack(rules, effort, Workers(threads))
    with KEPT.open("a") as file:
        print(json.dumps(found), file=file)
    return found


def _attack(rules: Rules, effort: float, workers: Workers) -> dict[str, Any]:
    game = load_game(str(rules))
    solved, matches = resolve_player("solved", game), usual_matches(rules) * effort
    attacker = new_attacker(rules, solved.compiled, int(matches), workers)
    measured = attacker.measure(silent, never)
    found = dataclasses.asdict(measured.deviator)
    if effort != 1:
        return found
    proved = proved_bounds(attacker, solved.compiled, silent, never)
    found["exploitability"] = vars(with_bounds(measured, proved).exploitability)
    if isinstance(attacker, DiceAttacker):
        return found | {"proved": proved and vars(proved), "gains": attacker.gains}
    table = [as_player(attacker), *[solved] * (rules.players - 1)]
    played = play(game, table, WATCHED, SEED, workers).players
    return found | {"watched": [dataclasses.asdict(each) for each in played]}
