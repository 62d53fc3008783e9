"""What the two reports for players share: the card and its figures."""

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
    yield "# The strategy cards"
    for game in ("perudo", "skull"):
        yield f"\n# {game.title()}"
        yield from proof(game)


def _drop_costs(game: str) -> Iterator[str]:
    found, own = _found(game), shipped_card(game)
    yield "\n## What each rule is worth\n"
    yield "What the card loses without the rule, in fair shares, as the mean over three to six players."
    yield f"Each is from {found['drop_games']:,} matches a size among `solved`, and four times as many spread over the"
    yield "honest bots, with the same luck for both cards; ± is the 95% interval. Many rules are worth less"
    yield "than whole matches can show. Tuning prices them by rollouts, and [cuts any that neither wins nor keeps closer to `solved`](../docs/cards.md#how-they-are-made).\n"
    lines = [line for _, section in card_text.sections(own) for line in section[:-1]]
    rows = (
        [
            str(line.number),
            f"{line.condition}: {line.action}" if line.condition else line.action.capitalize(),
            *("{:.3f} ± {:.3f}".format(*cost[name]) for name in ("solved", "bots")),
        ]
        for line, cost in zip(lines, found["drop_costs"], strict=True)
    )
    yield from markdown_table(["Rule", "", "Among `solved`", "Among bots"], rows)


def proof(game: str) -> Iterator[str]:
    found = _found(game)
    sizes = list(found["solved"])
    if "drop_costs" in found:
        yield from _drop_costs(game)
    yield "\n## The card at a table of each bot\n"
    yield f"`bluffkit match {game} --players N card BOT BOT ...`, in fair shares, with the seed {found['seed']}. The card"
    yield "was tuned against these bots and a solved table, on other seeds, so a stranger may do better.\n"
    rows = (
        [bot, *("{:.2f} ± {:.2f}".format(*found["bots"][size][bot]) for size in sizes)]
        for bot in found["bots"][sizes[0]]
    )
    yield from markdown_table(["Players", *sizes], rows)
