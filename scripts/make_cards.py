"""make_cards.py [tune] [measure] [attack] [draw] [skull] [perudo]; or all."""

import json
import re
import sys
from pathlib import Path
from typing import Any

from pages.common import SEED
from pages.league import LEAGUE, kinds_of
from tuning.cards import SIZES, Plan, played, table_of, tuned

import bluffkit
from bluffkit.evaluation.runs.card_text import MEASURED_FILE
from bluffkit.players.cards.file import shipped_card, shipped_path, write_card
from bluffkit.runtime.progress import silent
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.best_response.attacker import new_attacker, usual_matches
from bluffkit.solvers.engine import never

PICTURES = Path(__file__).resolve().parent.parent / "web" / "static" / "cards"
GAMES, EDITS, ATTACKED = 12_000, 3_000, 4  # the last is a number of players
_YES_OR_NO, _SLACKS = range(2), range(-9, 7)


def _kinds(game: str, *names: str) -> dict[str, float]:
    """Only those that are open to tuning."""
    paths = (LEAGUE / f"{game}-{name}.toml" for name in names)
    return {
        str(path) if path.exists() else name: 0.15 for name, path in zip(names, paths, strict=True)
    }


PLANS = {
    "perudo": Plan(
        most_rules=6,
        facts={"slack": _SLACKS, "surest": _SLACKS, "held": range(3), "strong": range(1, 4)}
        | {"ones": range(2), "dice": range(1, 5), "rivals": range(1, 5), "bidders": range(1, 3)}
        | {"palifico": _YES_OR_NO, "on_ones": _YES_OR_NO, "left_over": range(2)},
        options=(
            *("open strong - 1", "open strong", "open strong + 1", "open strong + 2"),
            *("open sixes", "open sixes + 1", "challenge", "raise surest", "raise strong"),
            *("raise same", "raise ones", "raise lowest", "jump", "jump + 1"),
        ),
        rivals={"solved": 1.0} | _kinds("perudo", "sailor", "slow-caller", "timid", "steady"),
    ),
    "skull": Plan(
        most_rules=8,
        facts=dict.fromkeys(("skull_down", "has_skull", "point", "bidder_point"), _YES_OR_NO)
        | {"leads": _YES_OR_NO, "last": _YES_OR_NO, "discs": range(1, 4), "stack": range(1, 3)}
        | {"risk": range(3), "bidder_need": range(3), "waiting": range(2), "extra": range(3)}
        | {"rival_points": range(1), "suspects": range(2), "players": range(2, 5)},
        options=(
            *("lay flower", "lay skull", "bid 1", "bid 2", "bid stack + 1", "bid stack + 2"),
            *("bid stack + safe", "pass", "raise 1", "turn raiser", "turn tallest"),
            *("turn suspect", "turn stayer", "give up flower", "give up skull"),
        ),
        rivals={"solved": 0.8}
        | _kinds("skull", "decoy", "sentry", "gardener", "trusting", "trapper", "turtle", "honest"),
        mixed=("first_disc",),
    ),
}


def tune(game: str) -> None:
    """From the shipped card, which it replaces at each gain."""
    for card in tuned(shipped_card(game), PLANS[game], EDITS, 0):
        write_card(shipped_path(game), card)
    shipped_card.cache_clear()


def _note(game: str, **figures: object) -> None:
    """Those for another card are forgotten."""
    every = json.loads(MEASURED_FILE.read_text())
    stamp = {"fingerprint": shipped_card(game).fingerprint(), "seed": SEED, "games": GAMES}
    known = every[game] if stamp.items() <= every.get(game, {}).items() else stamp
    text = json.dumps(every | {game: known | figures}, indent=1)
    text = re.sub(r"\[[^][]*\]", lambda each: json.dumps(json.loads(each[0])), text)
    MEASURED_FILE.write_text(text + "\n")


def _in_shares(seats: int, rate: float, low: float, high: float) -> tuple[float, float]:
    return round(seats * rate, 4), round(seats * (high - low) / 2, 4)


def measure(game: str) -> None:
    def won(size: int, rival: str) -> tuple[float, float]:
        score = played(shipped_card(game), size, rival, SEED, GAMES)
        return _in_shares(size, score.wins(0) / GAMES, *score.interval(0, GAMES))

    *groups, _ = kinds_of(game).values()
    kinds = {name: rival for group in groups for name, rival in group.items() if name != "card"}
    figures: dict[str, Any] = {
        name: {n: won(n, name) for n in SIZES} for name in ("solved", "person")
    }
    _note(game, **figures, kinds={n: {name: won(n, kinds[name]) for name in kinds} for n in SIZES})


def attack(game: str) -> None:
    rules, _ = table_of(game, ATTACKED, "solved")
    attacker = new_attacker(
        rules, shipped_card(game).policy(rules), usual_matches(rules), Workers()
    )
    found = attacker.measure(silent, never).deviator
    assert found is not None
    _note(game, attacker={ATTACKED: _in_shares(ATTACKED, found.win_rate, *found.ci95)})


def draw(game: str) -> None:
    for ending in ("png", "pdf"):
        bluffkit.show_card(game, PICTURES / f"{game}.{ending}")


STEPS = {step.__name__: step for step in (tune, measure, attack, draw)}

if __name__ == "__main__":
    if set(sys.argv[1:]) - {*STEPS, *PLANS}:
        sys.exit(__doc__)
    for game in [game for game in PLANS if game in sys.argv] or PLANS:
        for step in [step for step in STEPS if step in sys.argv] or STEPS:
            STEPS[step](game)
