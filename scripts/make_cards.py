"""make_cards.py [tune] [measure] [draw] [skull] [perudo]: by default every step, for both games."""

import json
import re
import sys
from pathlib import Path

from pages.common import SEED

import bluffkit
from bluffkit.bots.cards.file import read_card, shipped_path, write_card
from bluffkit.bots.players import honest_bots
from bluffkit.policies.solved import SOLVED
from bluffkit.rules.parameters import parse_rules
from bluffkit.runs.card_text import MEASURED_FILE
from bluffkit.training.cards import measuring
from bluffkit.training.cards.tuning import PLANS, SIZES, Tuner, table_of

PICTURES = Path(__file__).resolve().parent.parent / "web" / "static" / "cards"
GAMES, BOT_GAMES = 12_000, 6_000
DROP_GAMES = {"skull": 1_800, "perudo": 1_200}
EFFORTS = {"skull": 0.04, "perudo": 0.1}  # of the attacker's usual training


def tune(game: str) -> None:
    tuner = Tuner(game, PLANS[game])
    while tuner.rounds < PLANS[game].rounds:
        tuner.play_round()
        print(f"{game}: round {tuner.rounds}", file=sys.stderr)
    write_card(shipped_path(game), tuner.card)


def measure(game: str) -> None:
    card, bots = read_card(shipped_path(game)), honest_bots(parse_rules(game))

    def won(size: int, name: str, games: int) -> measuring.Figure:
        return measuring.share_won(card, table_of(game, size, name), games, SEED)

    found = {
        "fingerprint": card.fingerprint(),
        "seed": SEED,
        "solved": {size: won(size, SOLVED, GAMES) for size in SIZES},
        "bots": {size: {bot: won(size, bot, BOT_GAMES) for bot in bots} for size in SIZES},
        "drop_games": DROP_GAMES[game],
        "drop_costs": measuring.drop_costs(card, DROP_GAMES[game], SEED),
        "effort": EFFORTS[game],
        "attacker": {
            size: measuring.attacked(card, table_of(game, size, SOLVED), EFFORTS[game])
            for size in SIZES
        },
    }
    text = json.dumps(json.loads(MEASURED_FILE.read_text()) | {game: found}, indent=1)
    text = re.sub(r"\[[^][]*\]", lambda each: json.dumps(json.loads(each[0])), text)
    MEASURED_FILE.write_text(text + "\n")


def draw(game: str) -> None:
    PICTURES.mkdir(exist_ok=True)
    for ending in ("png", "pdf"):
        bluffkit.show_card(game, PICTURES / f"{game}.{ending}")


STEPS = {step.__name__: step for step in (tune, measure, draw)}

if __name__ == "__main__":
    if set(sys.argv[1:]) - {*STEPS, *PLANS}:
        sys.exit(__doc__)
    for game in [game for game in PLANS if game in sys.argv] or PLANS:
        for step in [step for step in STEPS if step in sys.argv] or STEPS:
            STEPS[step](game)
