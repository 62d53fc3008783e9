"""The strategy cards: what they win, and their pictures for the two reports."""

from collections.abc import Iterator
from typing import Any

from bluffkit.evaluation.benchmark.report import markdown_table
from bluffkit.evaluation.runs import card_text
from bluffkit.players.cards.file import shipped_card

PICTURES = "../web/static/cards"


def _found(game: str) -> dict[str, Any]:
    found = card_text.measured(shipped_card(game))
    assert found is not None, f"run scripts/make_cards.py measure {game}"
    return found


def card(game: str) -> Iterator[str]:
    yield "\n## The card\n"
    yield f"[Print it]({PICTURES}/{game}.pdf), read it with `bluffkit card {game}`, or play against it as `card`."
    yield "[Its figures](cards.md) are on a page of their own.\n"
    yield f"![The card: its rules, and what it wins]({PICTURES}/{game}.png)"


def lines() -> Iterator[str]:
    found = _found("perudo")
    yield "# The strategy cards\n"
    yield f"Each figure is `bluffkit match GAME --players N card RIVAL RIVAL ...`, in fair shares, from {found['games']:,} matches with the"
    yield f"seed {found['seed']}, and ± is the 95% interval. [The cards](../docs/cards.md#how-ours-are-made) were tuned on other seeds, among `solved` and a few of"
    yield "[the league's](league.md) rivals, none of them held out."
    for game in ("perudo", "skull"):
        found = _found(game)
        sizes = list(found["solved"])
        figures = {name: found[name] for name in ("solved", "person")}
        figures |= {
            name: {n: found["kinds"][n][name] for n in sizes} for name in found["kinds"]["4"]
        }
        rows = (
            [name, *("{:.2f} ± {:.2f}".format(*each[size]) for size in sizes)]
            for name, each in figures.items()
        )
        yield f"\n## {game.title()}\n"
        yield from markdown_table(["Among", *sizes], rows)
        attacks = ([n, "{:.2f} ± {:.2f}".format(*won)] for n, won in found["attacker"].items())
        yield ""
        yield from markdown_table(["Players", "The attacker wins, at a table of cards"], attacks)
