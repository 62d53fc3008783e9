"""Match results as tables of text."""

from typing import TYPE_CHECKING

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from bluffkit.cli.words import title
from bluffkit.rules.parameters import parse_rules

if TYPE_CHECKING:
    from bluffkit.evaluation.matches import MatchResult, RoundRobinResult

_SHARES = ("rate", "accuracy")  # figures whose names end so are shown as percentages


def print_match(result: "MatchResult") -> None:
    players = result.players
    rows = [
        ["wins", *(f"{player.wins:,}" for player in players)],
        ["win rate", *(f"{player.win_rate:.2%}" for player in players)],
        ["95% interval", *("{:.2%} to {:.2%}".format(*player.ci95) for player in players)],
        ["mean payoff", *(f"{player.mean_payoff:+.4f}" for player in players)],
    ]
    is_ours = parse_rules(result.game) is not None
    if not is_ours:  # its payoffs vary, so they say more than its wins do
        rows.append(
            ["95% interval", *("{:+.3f} to {:+.3f}".format(*p.payoff_ci95) for p in players)]
        )
    for name in dict.fromkeys(name for player in players for name in player.conduct):
        figures = (_figure(name, player.conduct.get(name)) for player in players)
        rows.append([name.replace("_", " "), *figures])
    print(title(result.game))
    length = (
        f"{result.mean_rounds:.2f} rounds a match"
        if is_ours
        else "a win is a payoff above the mean"
    )
    print(f"{result.games:,} matches, seats rotated; {length}.")
    _print_table(["", *(_marked(player.name, player.cheats) for player in players)], rows)


def print_round_robin(result: "RoundRobinResult") -> None:
    names = list(map(_marked, result.names, result.cheats))
    rows = [
        [name, *(_figure("rate", rate) for rate in rates)]
        for name, rates in zip(names, result.win_rates, strict=True)
    ]
    margin = max((ends[1] - ends[0]) / 2 for row in result.ci95 for ends in row if ends)
    print(title(result.game))
    print(
        f"The row's win rate against a table of the column: {result.games:,} matches each, "
        f"within {margin:.2%} at 95%."
    )
    _print_table(["", *names], rows)
    if result.ranking:
        print("Honest players, by their mean against each other:")
    for place, (name, mean) in enumerate(result.ranking, 1):
        print(f"{place:3}. {mean:6.1%}  {name}")


def _marked(name: str, cheats: bool) -> str:
    return f"{name} (cheats)" if cheats else name


def _figure(name: str, figure: float | None) -> str:
    if figure is None:
        return "-"
    if isinstance(figure, int):
        return f"{figure:,}"
    return f"{figure:.1%}" if name.endswith(_SHARES) else f"{figure:.2f}"


def _print_table(header: list[str], rows: list[list[str]]) -> None:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for index, name in enumerate(header):
        table.add_column(Text(name), justify="right" if index else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(Text, row))
    console = Console()
    if not console.is_terminal:
        console.width = 1000  # a file has no edge to wrap at
    console.print(table)
