"""What `novice`, `casual` and `sharp` win among `solved`."""

import dataclasses
from collections.abc import Iterator

import bluffkit
from bluffkit.evaluation.benchmark.report import markdown_table
from bluffkit.players.levels.calibration import LEVELS
from bluffkit.policies.solved import is_shipped
from bluffkit.rules.parameters import Rules, SkullRules, parse_rules
from pages.common import SEED

PUBLISHED = ("skull", "perudo")
RULE_SETS = (
    *PUBLISHED,
    "perudo(players=3,calza=true)",
    "dice",
    "dice(wild=ones)",
    "dice(bidding=quantity_first)",
    "dice(bidding=quantity_first,wild=ones)",
)
SIZES = range(2, 9)


def tables_of(game: str) -> list[Rules]:
    rules = parse_rules(game)
    sizes = SIZES[:5] if isinstance(rules, SkullRules) else SIZES
    return list(filter(is_shipped, (dataclasses.replace(rules, players=n) for n in sizes)))


def games_for(rules: Rules) -> int:
    """A match takes far longer at a large table."""
    return rules.players * (10_000, 2_000, 1_000, 600, 400, 250, 200)[rules.players - 2]


def lines() -> Iterator[str]:
    aims = ", ".join(f"`{level}` at {aim}" for level, aim in LEVELS.items())
    yield "# The three levels\n"
    yield "`bluffkit match GAME LEVEL solved solved ...`, as times a fair share, so that 1.00 is one match"
    yield f"in n. ± is the 95% interval, and the seed, {SEED}, was not used in calibrating."
    yield f"They aim {aims}. [The manual](../docs/players.md#the-levels) says how they play.\n"
    rows = []
    for game in PUBLISHED:
        for level in LEVELS:
            cells = [_share_won(rules, level) for rules in tables_of(game)]
            name = f"`{game}`" * (level == "novice")
            rows.append([name, level, *cells, *[""] * (len(SIZES) - len(cells))])
    yield from markdown_table(["Game", "Level", *map(str, SIZES)], rows)


def _share_won(rules: Rules, level: str) -> str:
    table = [level, *["solved"] * (rules.players - 1)]
    won = bluffkit.match(str(rules), table, games=games_for(rules), seed=SEED).players[0]
    margin = (won.ci95[1] - won.ci95[0]) / 2
    return f"{rules.players * won.win_rate:.2f} ± {rules.players * margin:.2f}"
