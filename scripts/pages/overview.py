"""The tables that ship: their figures, their curves, and the value of every heads-up round."""

import csv
import itertools
from collections.abc import Iterator
from pathlib import Path

import bluffkit
from bluffkit.abstractions.rounds import rounds_of
from bluffkit.evaluation.benchmark.report import markdown_table
from bluffkit.policies.solved import shipped_path
from bluffkit.rules.dice.parameters import PERUDO
from bluffkit.rules.parameters import DiceRules, Rules, SkullRules
from pages.common import HOUSE_RULES, RESULTS, WILDS, span

DICE = [
    DiceRules(bidding=bidding, wild=wild)
    for bidding, wild in itertools.product(("face_first", "quantity_first"), WILDS)
]
_PAGES = {
    "[Skull](skull.md)": "whether there is an optimal strategy, and which of ten tactics work, against whom",
    "[Perudo and Liar's Dice](dice.md)": "how to open and when to call, among people and among solvers",
    "[The cards](cards.md)": "what each wins among every kind of rival",
    "[The tables for three or more](blueprints.md)": "what an attacker wins from them, and what they win among simple players",
    "[Lookup tables](lookup-tables.md)": "what fitting rows to `solved` costs",
    "[The league](league.md)": "what `shark`, `solved` and `card` win among each kind of rival",
    "[Advice](advice.md)": "how well and how quickly a spot is solved, and what following the advice wins",
    "[Search, heads-up](search.md)": "how safe it is, and what it gains",
    "[Levels](levels.md)": "what `novice`, `casual` and `sharp` win",
    "[The student](student.md)": "its learning curve, its win rates, and what its memory is worth",
    "[Bots](bots.md)": "each bot's exploitability heads-up, and its counter-strategy",
    "[Tables in other front-ends](front-ends.md)": "size against exploitability, and loading in Node",
    "[Benchmark](benchmark.md)": "speed and memory beside OpenSpiel",
    "[Algorithms](algorithms.md)": "the variants of CFR in each engine",
}


def curve_of(rules: Rules) -> Path:
    return RESULTS / "curves" / f"{shipped_path(rules).name.partition('.')[0]}.csv"


def lines() -> Iterator[str]:
    yield "# Results\n"
    yield from markdown_table(["Page", "Topic"], map(list, _PAGES.items()))
    yield "\n## The heads-up tables that ship\n"
    yield "`python scripts/make_tables.py` solves every file in `tables/`, and keeps these curves in"
    yield "`curves/`. `bluffkit exploit GAME solved` measures these figures again, on the file as"
    yield "shipped. A single figure is exact.\n"
    rows = []
    for rules in (*DICE, DiceRules(**PERUDO), *HOUSE_RULES, SkullRules(players=2)):
        table, size = bluffkit.load_solved(rules), shipped_path(rules).stat().st_size
        assert table.exploitability and table.value  # noqa: PT018
        figures = span(table.exploitability), span(table.value), f"{size / 1e6:.1f}"
        rows.append([f"`{rules.command}`", *figures])
    yield from markdown_table(["Game", "Exploitability", "Value to the opener", "MB"], rows)
    bluffkit.plot(list(map(curve_of, DICE[:2])), RESULTS / "dice.png")
    bluffkit.plot(list(map(curve_of, DICE[2:])), RESULTS / "quantity-first.png")
    bluffkit.plot([curve_of(SkullRules(players=2))], RESULTS / "skull.png")
    yield "\nFor the time that a solve takes on an idle machine, see [the benchmark](benchmark.md).\n"
    for picture in ("dice", "quantity-first", "skull"):
        yield f"![Exploitability and win rates along the solve]({picture}.png)\n"
    yield from _rounds()


def _rounds() -> Iterator[str]:
    yield "## The value of every round\n"
    yield "The opener's chance to win the round, in percent, is within the ± of what is shown."
    yield "Rows are the opener's dice, and columns the other player's."
    yield "[rounds.csv](rounds.csv) has the bounds themselves."
    written = [["bidding", "wild", "opener_dice", "other_dice", "value_lower", "value_upper"]]
    for rules in DICE:
        cells = {}
        for round_ in rounds_of(rules):
            alone = DiceRules(
                dice_by_seat="{}v{}".format(*round_),
                bidding=rules.bidding,
                wild=rules.wild,
                single_round=True,
            )
            value = bluffkit.exploit(str(alone), "solved").value
            assert value and value.upper is not None  # noqa: PT018
            middle, half = 50 + 25 * (value.lower + value.upper), 25 * (value.upper - value.lower)
            cells[round_] = f"{middle:.1f} ± {half + 0.1:.1f}"
            bounds = (f"{bound:.6f}" for bound in (value.lower, value.upper))
            written.append([rules.bidding, rules.wild, *map(str, round_), *bounds])
        counts = range(1, rules.dice + 1)
        yield f"\n`{rules.bidding}`, {WILDS[rules.wild]}:\n"
        yield from markdown_table(
            ["", *map(str, counts)], ([str(a), *(cells[a, b] for b in counts)] for a in counts)
        )
    with (RESULTS / "rounds.csv").open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(written)
