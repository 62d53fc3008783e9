"""make_cards.py [tune [afresh]] [measure] [drop] [attack] [draw] [skull] [perudo]; or all."""

import json
import re
import sys
from pathlib import Path

from pages.common import SEED
from tuning.cards import measuring
from tuning.cards.tuning import PLANS, SIZES, Tuner, table_of

import bluffkit
from bluffkit.evaluation.runs.card_text import MEASURED_FILE
from bluffkit.players.cards.file import shipped_card, shipped_path, write_card
from bluffkit.players.resolving import honest_bots
from bluffkit.policies.solved import SOLVED
from bluffkit.rules.parameters import parse_rules

PICTURES = Path(__file__).resolve().parent.parent / "web" / "static" / "cards"
AFRESH = "afresh"
GAMES = {"skull": 18_000, "perudo": 48_000}
DROP_GAMES = {"skull": 2_160, "perudo": 7_200}
EFFORTS = {"skull": 0.08, "perudo": 0.03}  # of the attacker's usual training


def tune(game: str) -> None:
    tuner = Tuner(game, PLANS[game], None if AFRESH in sys.argv else shipped_card(game))
    while tuner.rounds < PLANS[game].rounds:
        tuner.play_round()
        print(f"{game}: round {tuner.rounds}", file=sys.stderr)
    tuner.prune()
    write_card(shipped_path(game), tuner.card)


def _note(game: str, **figures: object) -> None:
    """Those for another card are forgotten."""
    every = json.loads(MEASURED_FILE.read_text())
    stamp = {"fingerprint": shipped_card(game).fingerprint(), "seed": SEED}
    known = every[game] if stamp.items() <= every.get(game, {}).items() else stamp
    text = json.dumps(every | {game: known | figures}, indent=1)
    text = re.sub(r"\[[^][]*\]", lambda each: json.dumps(json.loads(each[0])), text)
    MEASURED_FILE.write_text(text + "\n")


def measure(game: str) -> None:
    def won(size: int, name: str) -> measuring.Figure:
        return measuring.share_won(
            shipped_card(game), table_of(game, size, name), GAMES[game], SEED
        )

    bots = honest_bots(parse_rules(game))
    _note(
        game,
        solved={size: won(size, SOLVED) for size in SIZES},
        bots={size: {bot: won(size, bot) for bot in bots} for size in SIZES},
    )


def drop(game: str) -> None:
    costs = measuring.drop_costs(shipped_card(game), DROP_GAMES[game], SEED)
    _note(game, drop_games=DROP_GAMES[game], drop_costs=costs)


def attack(game: str) -> None:
    tables, effort = {size: table_of(game, size, SOLVED) for size in SIZES}, EFFORTS[game]
    won = {size: measuring.attacked(shipped_card(game), tables[size], effort) for size in SIZES}
    _note(game, effort=effort, attacker=won)


def draw(game: str) -> None:
    PICTURES.mkdir(exist_ok=True)
    for ending in ("png", "pdf"):
        bluffkit.show_card(game, PICTURES / f"{game}.{ending}")


STEPS = {step.__name__: step for step in (tune, measure, drop, attack, draw)}

if __name__ == "__main__":
    if set(sys.argv[1:]) - {*STEPS, *PLANS, AFRESH}:
        sys.exit(__doc__)
    for game in [game for game in PLANS if game in sys.argv] or PLANS:
        for step in [step for step in STEPS if step in sys.argv] or STEPS:
            STEPS[step](game)
