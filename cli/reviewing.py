"""`review`: what each choice of a match cost, in words."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

import bluffkit
from bluffkit.cli import options, words
from bluffkit.cli.display import showing_progress

if TYPE_CHECKING:
    from bluffkit.play.review import ReviewResult

commands = typer.Typer()


@commands.command()
def review(
    match: Annotated[
        Path, Argument(metavar="MATCH.json", help="A match saved by serve's page or by play.")
    ],
    table: Annotated[
        str, Option(metavar="PLAYER", help="The table to ask: solved, a run or a file.")
    ] = "solved",
    as_json: options.Json = False,
) -> None:
    """Price each of your choices in a saved match."""
    with showing_progress() as progress:
        result = bluffkit.review(match, table=table, progress=progress)
    lines = [words.title(result.game), *_every_choice(result), "", *describe_review(result)]
    print(words.as_json(result) if as_json else "\n".join(lines))


def describe_review(result: "ReviewResult") -> list[str]:
    sound = sum(row["verdict"] == "sound" for row in result.moves)
    lines = [
        f"The solved table also makes {sound} of your {len(result.moves)} moves. "
        f"The others cost {_points(abs(result.skill))} points of winning chance."
    ]
    if result.luck is not None:
        lines.append(
            f"From {result.start:.0%} at the start to {'0%' if result.winner else '100%'}: "
            f"{100 * result.skill:+.1f} by your mistakes, "
            f"{100 * result.luck:+.1f} by luck and the others' play."
        )
    for row in (result.moves[place] for place in result.worst):
        chosen, best = (f"{row[k]} ({row['values'][row[k]]:.1%} to win)" for k in ("move", "best"))
        lines += [
            "",
            f"Round {row['round']}, a {row['verdict']} that cost {_points(row['cost'])} points. "
            + row["scene"],
            f"  You chose {chosen}, and the best was {best}.",
        ]
    return lines


def _every_choice(result: "ReviewResult") -> list[str]:
    header = f"{'Round':>5}  {'You chose':11}  {'Cost':>5}  {'':7}  Position"
    return [header, *map(_choice, result.moves)] if result.moves else []


def _choice(row: dict[str, Any]) -> str:
    cost = _points(row["cost"]) if row["charged"] else ""
    return f"{row['round']:5}  {row['move']:11}  {cost:>5}  {row['verdict']:7}  {row['scene']}"


def _points(chance: float) -> str:
    return f"{100 * chance:.1f}"
