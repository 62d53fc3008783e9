"""The arguments that several commands share."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from bluffkit.rules.parameters import parse_rules
from bluffkit.runtime.errors import InputError
from bluffkit.runtime.game_text import check_said_once, is_game_file
from bluffkit.runtime.imports import import_users_module

PLAYER_HELP = (
    "solved, search, a bot's name, uniform, a run's folder, a table, export, student or traits "
    "file, or MODULE:NAME for your own bot"
)

Game = Annotated[
    str,
    Argument(
        metavar="GAME",
        help="perudo, bluff, dahua, dice, skull, an OpenSpiel game string such as leduc_poker, "
        "or a Gambit file.",
    ),
]
Target = Annotated[float | None, Option(metavar="E", help="Stop at this exploitability.")]
Time = Annotated[float | None, Option(metavar="SECONDS", help="Stop after this much solving.")]
Iterations = Annotated[int | None, Option(metavar="N", help="Stop after this many iterations.")]
MeasureEvery = Annotated[
    int | None, Option(metavar="N", help="Iterations between the curve's points.")
]
Engine = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="sequence_form walks the whole game; monte_carlo samples it; self_play is for ours.",
    ),
]
Threads = Annotated[int | None, Option(metavar="N", help="Threads to use; by default all cores.")]
Cluster = Annotated[
    str | None, Option(metavar="ADDRESS", help="A Dask scheduler, such as tcp://host:8786.")
]
Memory = Annotated[
    float | None, Option(metavar="GB", help="Stop short of this; by default, of what is free.")
]
Seed = Annotated[int, Option(metavar="N", help="The seed of all that is drawn at random.")]
RunFolder = Annotated[
    Path | None,
    Option(metavar="DIR", help="The run's folder; by default a new one in results/runs."),
]
Json = Annotated[bool, Option("--json", help="Print the result as one JSON object.")]
Imports = Annotated[
    list[str] | None,
    Option("--import", metavar="MODULE", help="A module or .py file that registers your own game."),
]


def _flag(kind: Any, metavar: str | None, description: str) -> Any:
    return Annotated[
        kind | None, Option(metavar=metavar, help=description, rich_help_panel="Rules of our games")
    ]


def _switch(name: str, description: str) -> Any:
    return Annotated[
        bool | None, Option(name, help=description, rich_help_panel="Rules of our games")
    ]


_GAME_FLAGS = {
    "players": _flag(int, "N", "Dice: 2 to 8, by default 2. Skull: 2 to 6, by default 3."),
    "dice": _flag(int, "N", "Dice each, 1 to 5; by default 5."),
    "dice_by_seat": _flag(str, "5v3", "An uneven start."),
    "sides": _flag(int, "N", "Sides of a die, 2 to 6; by default 6."),
    "bidding": _flag(
        str, "ORDER", "face_first (the default), quantity_first, ones_high, perudo or bluff."
    ),
    "wild": _flag(str, "FACE", "none (the default), ones, ones_until_bid or highest."),
    "flowers": _flag(int, "N", "Skull: flowers each, 1 to 3; by default 3."),
    "wins": _flag(int, "N", "Skull: challenges that win the match, 1 or 2; by default 2."),
    "single_round": _switch("--single-round/--whole-match", "Stop after one challenge."),
    "palifico": _switch("--palifico/--no-palifico", "A special round for a player's last die."),
    "calza": _switch("--calza", "Call a bid exactly right, to win a die back."),
    "spot_on": _switch("--spot-on", "Call a bid exactly right, so that all the others lose one."),
    "penalty": _flag(str, "LOSS", "one (the default), or difference: as many as the bid was out."),
    "lives": _flag(int, "N", "Lose lives and keep your dice, 1 to 5; by default none."),
    "opener": _flag(str, "WHO", "Who opens next: loser (the default), winner or next."),
}


def import_all(modules: list[str] | None) -> None:
    for module in modules or ():
        import_users_module(module)


def with_game_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command `--import` and the rules as flags, which are folded into its `game`."""

    @functools.wraps(command)
    def wrapper(game: str, imports: list[str] | None, **arguments: Any) -> None:
        flags = {name: value for name in _GAME_FLAGS if (value := arguments.pop(name)) is not None}
        if is_game_file(game) and flags:
            raise InputError(f"--{next(iter(flags)).replace('_', '-')} is not for a game in a file")
        rules = None if is_game_file(game) else parse_rules(game.strip(), **flags)
        if rules is None and flags:
            name, value = flags.popitem()
            raise InputError(
                f"--{name.replace('_', '-')} is for our own games; give another game's parameters "
                f'in its game string, as in "{game.partition("(")[0]}({name}={value})"'
            )
        if flags:
            check_said_once(game, flags)
        import_all(imports)
        name, _, given = game.strip().removesuffix(")").partition("(")
        spelled = ",".join(filter(None, [given, *(f"{flag}={flags[flag]}" for flag in flags)]))
        command(f"{name}({spelled})" if flags else game, **arguments)

    added = {"imports": Imports, **_GAME_FLAGS}
    signature = inspect.signature(command)
    keywords = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind)
        for name, kind in added.items()
    ]
    parameters = [*signature.parameters.values(), *keywords]
    vars(wrapper)["__signature__"] = signature.replace(parameters=parameters)
    wrapper.__annotations__ = command.__annotations__ | added
    return wrapper


Against = Annotated[
    str | None,
    Option(metavar="PLAYER", help="Whom to take the rivals for. With three or more left, person."),
]
Trust = Annotated[
    float | None,
    Option(metavar="P", help="The chance that each is that player; 0 is a table of solvers."),
]
