"""Turn what a user calls a PLAYER into something that can take a seat."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeAlias

import pyspiel
from open_spiel.python.policy import Policy

from bluffkit.abstractions.layers import NO_BOOK, Shelf
from bluffkit.bots import dice_players, skull_players
from bluffkit.bots.dice_openspiel import DiceBot, dice_chances
from bluffkit.bots.dice_players import DicePlayer
from bluffkit.bots.sampling import PolicyBot
from bluffkit.bots.skull_openspiel import skull_chances
from bluffkit.bots.skull_players import SkullPlayer
from bluffkit.bots.skull_traits import PRESETS, read_traits
from bluffkit.bots.student.network import Network, read_network, student_in
from bluffkit.games.loading import load_game
from bluffkit.lookup.dice_table import DiceTable
from bluffkit.lookup.loading import load_table
from bluffkit.lookup.openspiel import FunctionPolicy, game_string
from bluffkit.lookup.skull_table import SkullTable
from bluffkit.lookup.solved import SOLVED, load_solved
from bluffkit.lookup.table import Table
from bluffkit.rules.parameters import DiceRules, Rules, SkullRules, parse_rules
from bluffkit.runtime.errors import InputError, listed, suggestion
from bluffkit.runtime.imports import import_users_module

# A name, a path or "module:name"; a Table or Policy; or a function (game, seat) -> Bot.
PlayerSpec: TypeAlias = Any


@dataclass(frozen=True)
class Player:
    name: str
    new_bot: Callable[[int, int], pyspiel.Bot]  # from a seat and a seed
    policy: Policy | None = None
    compiled: DicePlayer | SkullPlayer | None = None
    table: Table | None = None
    cheats: bool = False
    shelf: Shelf = NO_BOOK  # with `compiled`, for the rounds that a book plays

    @property
    def adapts(self) -> bool:
        """Whether it is a student, whose play in one round depends on the earlier ones."""
        return isinstance(self.compiled, DicePlayer) and self.compiled.kind == dice_players.STUDENT

    def required_policy(self) -> Policy:
        if self.policy is None:
            raise InputError(
                f"{self.name} has no policy: its moves depend on more than its information state"
            )
        return self.policy


def honest_bots(rules: Rules | None) -> list[str]:
    """The hand-written ones."""
    if isinstance(rules, SkullRules):
        return list(PRESETS)
    return list(dice_players.HONEST_BOTS) if isinstance(rules, DiceRules) else []


def all_bots(rules: Rules | None) -> list[str]:
    others = ["student", *dice_players.CHEATS] if isinstance(rules, DiceRules) else []
    return honest_bots(rules) + others


def resolve_player(spec: PlayerSpec, game: pyspiel.Game) -> Player:
    if isinstance(spec, str):
        return _from_text(spec, game)
    if isinstance(spec, os.PathLike):  # never a bot's name, whatever the file is called
        return replace(_from_text(str(Path(spec).absolute()), game), name=os.fspath(spec))
    if isinstance(spec, Table):
        return _from_table("table", spec, game)
    if isinstance(spec, Network):
        return _student("student", spec, game)
    return _from_object(getattr(spec, "__name__", type(spec).__name__), spec, game)


def resolve_players(specs: Iterable[PlayerSpec], game: pyspiel.Game) -> list[Player]:
    """A table that takes several seats is loaded once."""
    specs, known = list(specs), {}
    keys = [spec if isinstance(spec, str | os.PathLike) else id(spec) for spec in specs]
    for key, spec in zip(keys, specs, strict=True):
        if key not in known:
            known[key] = resolve_player(spec, game)
    return [known[key] for key in keys]


def make_bot(
    game: "str | pyspiel.Game", player: PlayerSpec, seat: int, seed: int = 0
) -> pyspiel.Bot:
    """A bot's name or a table, as an OpenSpiel Bot for this seat."""
    return resolve_player(player, load_game(game)).new_bot(seat, seed)


def make_policy(game: "str | pyspiel.Game", player: PlayerSpec) -> Policy:
    """A bot's name or a table, as an OpenSpiel Policy. Not every bot has one."""
    return resolve_player(player, load_game(game)).required_policy()


def _from_text(text: str, game: pyspiel.Game) -> Player:
    rules = parse_rules(game_string(game))
    if isinstance(rules, DiceRules) and text in dice_players.KINDS:
        return _dice_bot(text, dice_players.bot_player(dice_players.KINDS[text]), rules, game)
    if isinstance(rules, SkullRules) and (skull_player := _skull_player(text)) is not None:
        policy = FunctionPolicy(game, skull_chances(rules, skull_player))
        return replace(_from_object(text, policy, game), compiled=skull_player)
    if text.lower().endswith(".toml"):
        raise InputError(f"{text} would be a file of traits, which only Skull's bot has")
    if text == "uniform":
        return _from_object(text, FunctionPolicy(game, _even_chances), game)
    if text == SOLVED:
        return _from_table(text, load_solved(game_string(game)), game)
    if text and (path := student_in(Path(text))):
        return _student(text, read_network(path), game)
    if text and Path(text).exists():
        return _from_table(text, load_table(text), game)
    module, colon, attribute = text.rpartition(":")
    if colon and attribute.isidentifier():
        own = getattr(import_users_module(module), attribute, None)
        if own is None:
            raise InputError(f"{module} defines no {attribute}")
        return _from_object(text, own, game)
    names = [*all_bots(rules), "uniform", *[SOLVED] * (rules is not None)]
    raise InputError(
        f"{text!r} is not a bot of this game, a run's folder or a table file"
        + (suggestion(text, names) or f"; its bots are {listed(names, 'and')}")
    )


def _even_chances(state: pyspiel.State, player: int) -> dict[int, float]:
    actions = state.legal_actions(player)
    return dict.fromkeys(actions, 1 / len(actions))


def _dice_bot(name: str, compiled: DicePlayer, rules: DiceRules, game: pyspiel.Game) -> Player:
    cheats = compiled.kind in dice_players.CHEATS.values()
    has_policy = not cheats and compiled.kind != dice_players.TEACHER
    return Player(
        name,
        lambda seat, seed: DiceBot(rules, compiled, seed),
        FunctionPolicy(game, dice_chances(rules, compiled)) if has_policy else None,
        compiled,
        cheats=cheats,
    )


def _student(name: str, network: Network, game: pyspiel.Game) -> Player:
    rules = parse_rules(game_string(game))
    if not isinstance(rules, DiceRules):
        raise InputError(f"{name} is a student, which plays only Liar's Dice")
    return _dice_bot(name, dice_players.bot_player(dice_players.STUDENT, network), rules, game)


def _skull_player(text: str) -> SkullPlayer | None:
    if text in PRESETS:
        return SkullPlayer(skull_players.BOT, PRESETS[text])
    if text.lower().endswith((".toml", ".toml.txt")):  # Notepad adds the second ending
        return SkullPlayer(skull_players.BOT, read_traits(Path(text)))
    return SkullPlayer(skull_players.UNIFORM) if text == "uniform" else None


def _from_table(name: str, table: Table, game: pyspiel.Game) -> Player:
    policy = table.to_openspiel(game)
    player = Player(name, lambda seat, seed: PolicyBot(policy, seed), policy, table=table)
    if not isinstance(table, DiceTable | SkullTable):
        return player
    shelf = NO_BOOK if table._book is None else table._book.shelf
    return replace(player, compiled=heads_up_player(table), shelf=shelf)


def heads_up_player(table: DiceTable | SkullTable) -> DicePlayer | SkullPlayer:
    if isinstance(table, DiceTable):
        return dice_players.table_player(table._tries)
    return SkullPlayer(skull_players.TABLE, pages=table._pages)


def _from_object(name: str, own: Any, game: pyspiel.Game) -> Player:
    if isinstance(own, Policy | pyspiel.Policy):
        return Player(name, lambda seat, seed: PolicyBot(own, seed), own)
    if isinstance(own, pyspiel.Bot):
        raise InputError(
            f"a {name} keeps one seat, and seats rotate: give a class or function that takes "
            "(game, seat) and makes the bot"
        )
    if callable(own):
        return Player(name, lambda seat, seed: _users_bot(name, own, game, seat))
    raise InputError(f"{name} is not a table, a policy, or a function that makes a bot")


def _users_bot(name: str, make: Callable[..., Any], game: pyspiel.Game, seat: int) -> pyspiel.Bot:
    try:
        bot = make(game, seat)
    except TypeError as error:
        raise InputError(f"cannot call {name} with (game, seat): {error}") from error
    if not isinstance(bot, pyspiel.Bot):
        raise InputError(f"{name} must give a pyspiel.Bot, not {type(bot).__name__}")
    return bot
