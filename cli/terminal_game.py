"""`play`: a match in the terminal."""

import sys
import time
from typing import TYPE_CHECKING

from rich.console import Console
from rich.text import Text

from bluffkit.cli import words
from bluffkit.rules.dice.words import say_bid
from bluffkit.runtime.errors import InputError

if TYPE_CHECKING:
    from bluffkit.play.live_match import LiveMatch, View

_PAUSE = 0.5  # seconds after another player's move
_RARE = 0.05
_HELP = {
    "dice": 'Bid as in 3x4 or "3 fours", or say liar.',
    "skull": "Type one of the moves on offer; a bare number is a bid.",
}


def play_in_terminal(live: "LiveMatch") -> None:
    console, view = (
        Console(highlight=False, markup=False, emoji=False, soft_wrap=True),
        live.view(),
    )
    for number, seat in enumerate(view["seats"][1:], 1):
        console.print(f"Seat {number}: {seat['name']}. {seat['style'] or ''}")
    console.print(f"{_HELP[view['game']]} Also: {'hint, ' * view['has_hints']}quit.")
    round_, told = 0, 0
    while view["winner"] is None:
        if view["round"] != round_:
            round_ = view["round"]
            console.print(f"\nRound {round_}: {_standing(view)}", style="bold")
        if not view["your_turn"]:
            live.step()
        elif not _take_turn(console, live, view):
            console.print("You left the table.")
            return
        view = live.view()
        for line in live.log[told:]:
            console.print(line)
            time.sleep(_PAUSE if console.is_terminal and not view["out"] else 0)
        told = len(live.log)
        if view.get("showdown"):
            _show_dice(console, view)
    winner = view["winner"]
    console.print(f"\n{live.names[winner]} {'wins' if winner else 'win'} the match.", style="bold")
    if view["has_hints"]:
        _print_review(console, live)


def _take_turn(console: Console, live: "LiveMatch", view: "View") -> bool:
    """Returns whether the person is still at the table."""
    console.print(_prompt(view), style="cyan")
    while True:
        console.print("> ", end="")
        line = sys.stdin.buffer.readline().decode(errors="replace")
        command = line.strip().lower()
        if not line or command in ("q", "quit", "exit"):
            return False
        try:
            if command in ("h", "hint", "?"):
                console.print("\n".join(words.describe_advice(live.hint())))
            elif command in ("", "help"):
                console.print(_HELP[view["game"]])
            else:
                live.play(command)
                return True
        except InputError as error:
            console.print(f"{str(error)[0].upper()}{str(error)[1:]}.", style="red")


def _standing(view: "View") -> str:
    if view["game"] == "dice":
        counts = [f"{seat['name']} {seat['dice']}" for seat in view["seats"] if seat["dice"]]
        return f"{view['dice']} dice ({', '.join(counts)})"
    seats = [seat for seat in view["seats"] if seat["discs"]]
    return ", ".join(f"{s['name']} {s['discs']} discs{' and a score' * s['score']}" for s in seats)


def _prompt(view: "View") -> str:
    if view["game"] == "dice":
        standing = f"The bid is {say_bid(*view['bid'])}." if view["bid"] else "You open."
        return f"Your dice: {' '.join(map(str, view['seats'][0]['hand']))}. {standing}"
    stacks = ", ".join(f"{seat['name']} {seat['stack']}" for seat in view["seats"] if seat["stack"])
    laid = f"Yours, from the bottom: {', '.join(view['laid'])}. " if view["laid"] else ""
    return f"Discs down: {stacks or 'none'}. {laid}\nMoves: {', '.join(view['legal'])}"


def _show_dice(console: Console, view: "View") -> None:
    width = max(len(seat["name"]) for seat in view["seats"])
    for seat in view["seats"]:
        faces = [
            Text(f"[{face}]", "bold green")
            if face in view["showdown"]["counting"]
            else Text(f" {face} ")
            for face in seat["hand"]
        ]
        if faces:
            console.print(f"  {seat['name']:{width}} ", *faces, sep="")


def _print_review(console: Console, live: "LiveMatch") -> None:
    moves = live.review()
    rare = [made for made in moves if made["mix"].get(made["move"], 0.0) < _RARE]
    console.print(
        f"The solved table also makes {len(moves) - len(rare)} of your {len(moves)} moves."
    )
    for made in rare:
        console.print(
            f"  Round {made['round']}, {made['situation']}: you chose {made['move']}; "
            f"it plays {words.describe_mix(made['mix'])}."
        )
