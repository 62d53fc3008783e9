"""`play`: a match in the terminal."""

import functools
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING

from rich.console import Console
from rich.text import Text

from bluffkit.cli import words
from bluffkit.cli.display import showing_progress
from bluffkit.cli.reviewing import describe_review
from bluffkit.rules.dice.words import say_bid
from bluffkit.runtime.errors import InputError
from bluffkit.runtime.files import described
from bluffkit.runtime.jit import announce_compiling

if TYPE_CHECKING:
    from bluffkit.play.live_match import LiveMatch
    from bluffkit.play.narration import View

_PAUSE = 0.5  # seconds after another player's move
_COMPILING = "Compiling the search for this machine. It can take a minute, and happens once."
_HELP = {
    "dice": 'Bid as in 3x4 or "3 fours", or say liar.',
    "skull": "Type one of the moves on offer; a bare number is a bid.",
}
_RULES: dict[tuple[str, object], str] = {
    ("bidding", "perudo"): "Ones are wild, and you may not open on them. A bid on ones needs half "
    "the quantity, rounded up, and one after ones needs twice as many and one more.",
    ("bidding", "bluff"): "The top face is the star, which is wild. A bid on stars needs more than "
    "half the quantity, and one after stars needs twice as many.",
    ("bidding", "ones_high"): "Ones are the highest face.",
    ("wild", "ones_until_bid"): "Ones are wild until somebody bids them.",
    ("calza", True): "With three or more in, say calza if the bid is exactly right: you win one "
    "back if it is, and lose one if not.",
    ("spot_on", True): "Say spot on if the bid is exactly right: everyone else loses one if it is, "
    "and you do if not.",
    ("penalty", "difference"): "Whoever is wrong loses as many as the bid was out. If it is exact, "
    "everyone but the bidder loses one.",
}


def play_in_terminal(live: "LiveMatch") -> None:
    console, view = (
        Console(highlight=False, markup=False, emoji=False, soft_wrap=True),
        live.view(),
    )
    for number, seat in enumerate(view["seats"][1:], 1):
        console.print(f"Seat {number}: {seat['name']}. {seat['style'] or ''}")
    console.print(_help(view))
    files: list[Path] = []
    live.prepares_review = True
    try:
        say_once = functools.cache(lambda: print(_COMPILING, file=sys.stderr))
        with announce_compiling(lambda *_: say_once()):
            _play(console, live, files)
    finally:
        for path in files:
            live.save(path)
    if (winner := live.winner) is None:
        console.print("You left the table.")
        return
    ending = f"{live.names[winner]} {'wins' if winner else 'win'} the match."
    if view["rules"].get("single_round"):
        ending = "You lose the round." if winner else "You do not lose the round."
    console.print(f"\n{ending}", style="bold")
    with showing_progress() as progress:
        result = live.whole_review(progress)
    console.print("\n".join(describe_review(result)))


def _play(console: Console, live: "LiveMatch", files: list[Path]) -> None:
    """Until the match is over, or the person leaves."""
    round_, told = 0, 0
    while True:
        view = live.view()
        if view["round"] != round_:
            round_ = view["round"]
            console.print(f"\nRound {round_}: {_standing(view)}", style="bold")
        for line in live.log[told:]:
            console.print(line)
            time.sleep(_PAUSE if console.is_terminal and not view["out"] else 0)
        told = len(live.log)
        if view.get("showdown"):
            _show_dice(console, view)
        if view["winner"] is not None:
            return
        if not view["your_turn"]:
            live.step()
        elif not _take_turn(console, live, view, files):
            return


def _take_turn(console: Console, live: "LiveMatch", view: "View", files: list[Path]) -> bool:
    """Returns whether the person is still at the table. `files` gains those to save it in."""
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
                console.print(_help(view))
            elif command.split()[0] == "save":
                files.append(_saved(live, line.strip()[len("save") :].strip(" \t\"'"), files))
                console.print(f"Saved in {files[-1]}, and again when the match ends or you quit.")
            else:
                live.play(command)
                return True
        except InputError as error:
            console.print(f"{str(error)[0].upper()}{str(error)[1:]}.", style="red")


def _saved(live: "LiveMatch", name: str, files: list[Path]) -> Path:
    if not name.isprintable():
        raise InputError(f"{name!r:.60} is not a file's name")
    try:
        path = Path(name or "match.json").expanduser()
        if path not in files and path.exists():
            raise InputError(f"there is already a {path}; name another file, as in: save my.json")
        live.save(path)
    except OSError as error:
        raise InputError(f"cannot write {described(error)}") from error
    except RuntimeError as error:  # ~nobody
        raise InputError(f"cannot find {name:.60}") from error
    return path


def _help(view: "View") -> str:
    rules = [_RULES[rule] for rule in view["rules"].items() if rule in _RULES]
    return "\n".join([f"{_HELP[view['game']]} Also: hint, save FILE, quit.", *rules])


def _standing(view: "View") -> str:
    if view["game"] == "dice":
        stock, seats = "lives" if view["rules"].get("lives") else "dice", view["seats"]
        counts = [f"{seat['name']} {seat[stock]}" for seat in seats if seat["dice"]]
        return f"{view['dice']} dice ({'lives: ' * (stock == 'lives')}{', '.join(counts)})"
    seats = [seat for seat in view["seats"] if seat["discs"]]
    return ", ".join(f"{s['name']} {s['discs']} discs{' and a score' * s['score']}" for s in seats)


def _prompt(view: "View") -> str:
    if view["game"] == "dice":
        standing = f"The bid is {say_bid(*view['bid'])}." if view["bid"] else "You open."
        exact = "".join(f" You may call {call}." for call in view["calls"][1:])
        return f"Your dice: {' '.join(map(str, view['seats'][0]['hand']))}. {standing}{exact}"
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
