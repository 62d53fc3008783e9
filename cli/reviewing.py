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
    matches: Annotated[
        list[Path], Argument(metavar="MATCH.json...", help="Saved by serve's page or by play.")
    ],
    table: Annotated[
        str, Option(metavar="PLAYER", help="The table to ask: solved, a run or a file.")
    ] = "solved",
    against: options.Against = None,
    trust: options.Trust = None,
    as_json: options.Json = False,
) -> None:
    """Price each of your choices in saved matches, and name the habits that cost you most."""
    with showing_progress() as progress:
        result = bluffkit.review(
            matches, table=table, against=against, trust=trust, progress=progress
        )
    if len(matches) == 1:
        lines = [words.title(result.game), *_every_choice(result), "", *describe_review(result)]
    else:
        lines = _describe_habits(result, matches)
    print(words.as_json(result) if as_json else "\n".join(lines))


def describe_review(result: "ReviewResult") -> list[str]:
    sound = sum(row["verdict"] == "sound" for row in result.moves)
    lines = [
        f"The advice also makes {sound} of your {len(result.moves)} moves. "
        f"The others cost {_points(abs(result.skill))} points of winning chance.",
        result.assumed,
    ]
    if result.luck is not None:
        lines.append(
            f"From {result.start:.0%} at the start to {'0%' if result.winner else '100%'}: "
            f"{100 * result.skill:+.1f} by your mistakes, "
            f"{100 * result.luck:+.1f} by luck and the others' play."
        )
    lines += _learned(result)
    return lines + [
        line for place in result.worst for line in _mistake(result.moves[place], "Round")
    ]


def _learned(result: "ReviewResult") -> list[str]:
    return [f"The shark's view of you: {'; '.join(result.learned)}."] * bool(result.learned)


def _mistake(row: dict[str, Any], where: str) -> list[str]:
    chosen, best = (f"{row[k]} ({row['values'][row[k]]:.1%} to win)" for k in ("move", "best"))
    return [
        "",
        f"{where} {row['round']}, a {row['verdict']} that cost {_points(row['cost'])} points. "
        + row["scene"],
        f"  You chose {chosen}, and the best was {best}.",
        *(f"  {reason}" for reason in row["why"]),
    ]


def _describe_habits(result: "ReviewResult", matches: list[Path]) -> list[str]:
    lines = [
        f"Over {len(matches)} matches and {len(result.moves)} choices, your mistakes cost "
        f"{_points(abs(result.skill))} points of winning chance a match.",
        result.assumed,
        *["", "Points  Times  Your habit"] * bool(result.habits),
        *(
            f"{_points(each['cost']):>6}  {each['times']:5}  You {each['habit']}."
            for each in result.habits
        ),
        *_learned(result),
    ]
    rows = (result.moves[place] for place in result.worst)
    return lines + [
        line for row in rows for line in _mistake(row, f"{matches[row['match']]}, round")
    ]


def _every_choice(result: "ReviewResult") -> list[str]:
    header = f"{'Round':>5}  {'You chose':11}  {'Cost':>5}  {'':7}  Position"
    return [header, *map(_choice, result.moves)] if result.moves else []


def _choice(row: dict[str, Any]) -> str:
    cost = _points(row["cost"]) if row["charged"] else ""
    return f"{row['round']:5}  {row['move']:11}  {cost:>5}  {row['verdict']:7}  {row['scene']}"


def _points(chance: float) -> str:
    return f"{100 * chance:.1f}"
