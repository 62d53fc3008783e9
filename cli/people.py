"""The commands that bring a table to people."""

import itertools
import re
import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import bluffkit
from bluffkit.cli import options, words
from bluffkit.cli.display import showing_progress
from bluffkit.cli.options import with_game_flags
from bluffkit.rules.parameters import parse_rules
from bluffkit.runtime.errors import InputError

commands = typer.Typer()
_OurGame = Annotated[str, Argument(metavar="GAME", help="perudo, bluff, dahua, dice or skull.")]
_Table = Annotated[str, Option(metavar="PLAYER", help="The table to ask: solved, a run or a file.")]


@commands.command()
@with_game_flags
def advise(
    game: _OurGame,
    moves: Annotated[
        list[str] | None,
        Argument(
            metavar="[HAND] MOVE...",
            help='Dice: your hand and this round\'s bids, as 12446 2x3 "3 fours". '
            'Skull: the moves that you saw, as flower disc disc "bid 1".',
        ),
    ] = None,
    hand: Annotated[
        str | None, Option(metavar="FACES", help="Dice: your hand, if not first.")
    ] = None,
    others: Annotated[
        str | None, Option(metavar="5,3", help="Dice: the others' dice, from the next to move on.")
    ] = None,
    seat: Annotated[int | None, Option(metavar="N", help="Skull: your seat, from 0.")] = None,
    discs: Annotated[
        str | None, Option(metavar="4,3,2", help="Skull: each seat's, before the first move given.")
    ] = None,
    scores: Annotated[str | None, Option(metavar="0,1,0", help="Skull: likewise.")] = None,
    starter: Annotated[int, Option(metavar="N", help="Skull: who made the first move given.")] = 0,
    no_skull: Annotated[bool, Option("--no-skull", help="Skull: you had lost it by then.")] = False,
    palifico_round: Annotated[
        bool, Option("--palifico-round", help="Dice: this is a palifico round.")
    ] = False,
    lives_left: Annotated[
        str | None, Option(metavar="2,1", help="Dice with lives: yours, and then the others'.")
    ] = None,
    table: _Table = "solved",
    against: options.Against = None,
    trust: options.Trust = None,
    match: Annotated[
        Path | None, Option(metavar="MATCH.json", help="Earlier rounds, to learn the rivals from.")
    ] = None,
    heat_map: Annotated[
        Path | None, Option(metavar="FILE", help="Draw every hand's moves to this picture.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Give the mix of moves for your position, what each is worth, and the odds on the bid."""
    said, rules = moves or [], parse_rules(game)
    has_hand = rules and (not rules.spec.spot or "hand" in rules.spec.spot.FIELDS)
    if has_hand and hand is None and said:
        # Lone digits are the dice of one hand, never the two halves of a bid.
        faces = (
            len(list(itertools.takewhile(lambda word: re.fullmatch("[0-9],?", word), said))) or 1
        )
        hand, said = " ".join(said[:faces]), said[faces:]
    with showing_progress() as progress:
        result = bluffkit.advise(
            rules or game,
            " ".join(said) if has_hand else said,
            table=table,
            hand=hand,
            others=_numbers("--others", others),
            seat=seat,
            discs=_numbers("--discs", discs),
            scores=_numbers("--scores", scores),
            starter=starter,
            has_skull=not no_skull,
            palifico=palifico_round,
            lives=_numbers("--lives-left", lives_left),
            against=against,
            trust=trust,
            match=match,
            heat_map=heat_map,
            progress=progress,
        )
    print(words.as_json(result) if as_json else "\n".join(words.describe_advice(result)))
    if heat_map is not None:
        print(f"Wrote {heat_map}", file=sys.stderr)


def _numbers(flag: str, text: str | None) -> list[int] | None:
    if text is not None and not re.fullmatch(r"\s*[0-9]{1,3}([\s,;v]+[0-9]{1,3})*\s*", text):
        raise InputError(f"{flag} takes counts with commas between them, not {text!r:.40}")
    return None if text is None else [int(number) for number in re.findall("[0-9]+", text)]


@commands.command()
@with_game_flags
def play(
    game: _OurGame,
    opponents: Annotated[
        list[str] | None,
        Argument(metavar="PLAYER...", help="Your opponents; by default solved at every seat."),
    ] = None,
    hints: _Table = "solved",
    seed: Annotated[int | None, Option(metavar="N", help="The same seed deals the same.")] = None,
) -> None:
    """Play a match in the terminal."""
    from bluffkit.cli.terminal_game import play_in_terminal

    play_in_terminal(bluffkit.sit_down(game, opponents or [], hints=hints, seed=seed))
