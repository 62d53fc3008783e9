"""The command that prints a strategy card."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import bluffkit

commands = typer.Typer()


@commands.command()
def card(
    card: Annotated[str, Argument(metavar="CARD", help="skull, perudo, or a card of your own.")],
    out: Annotated[
        Path | None,
        Option(
            metavar="FILE", help="Its page, as .pdf, .png or .svg; or as .toml, a copy to edit."
        ),
    ] = None,
) -> None:
    """Show a strategy on one page, which a person can play with one die."""
    print(bluffkit.show_card(card, out))
