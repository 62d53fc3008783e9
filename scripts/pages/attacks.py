"""Full attacks on what ships. They take long, so each is kept beside a checksum of its table."""

import dataclasses
import json
import sys
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bluffkit
from bluffkit.games.loading import load_game
from bluffkit.players.resolving import resolve_player
from bluffkit.policies.table import Bounds
from bluffkit.rules.parameters import Rules
from pages.common import RESULTS

KEPT = RESULTS / "curves" / "attacks.jsonl"
Figures = dict[str, Any]


def kept(key: Figures, measure: Callable[[], Figures], path: Path = KEPT) -> Figures:
    for line in path.read_text().splitlines() if path.exists() else ():
        if key.items() <= (found := json.loads(line)).items():
            return found
    print("Measuring", key, file=sys.stderr)
    found = key | measure()
    with path.open("a") as file:
        print(json.dumps(found), file=file)
    return found


def attack_on(rules: Rules, player: Any = "solved", threads: int | None = None) -> dict[str, Any]:
    """The attacker's part of what `bluffkit exploit GAME PLAYER` finds."""
    table: Any = resolve_player(player, load_game(rules)).table
    arrays = {} if table is None else table.blueprint.to_arrays()
    checksum = zlib.crc32(b"".join(arrays[name].tobytes() for name in sorted(arrays)))

    def attack() -> dict[str, Any]:
        found = bluffkit.exploit(str(rules), player, engine="monte_carlo", threads=threads)
        return dataclasses.asdict(found.deviator)

    return kept({"game": rules.command, "player": checksum or player}, attack)


def lower_bound(rules: Rules) -> Bounds:
    return Bounds(max(rules.payoff_at(attack_on(rules)["ci95"][0]), 0.0), None)


def share_won(rules: Rules, player: Any = "solved") -> str:
    found, fair = attack_on(rules, player), rules.fair_share
    low, high = found["ci95"]
    return f"{found['win_rate'] / fair:.2f} ± {(high - low) / 2 / fair:.2f}"
