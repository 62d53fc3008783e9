"""Turn what a user calls a PLAYER into something that can take a seat."""

import functools
import os
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import pyspiel
from open_spiel.python.policy import Policy, TabularPolicy

from bluffkit.games.keys import unwrapped
from bluffkit.games.loading import GameLike, load_game
from bluffkit.games.names import game_string, rules_of_game
from bluffkit.players.cards.card import CARD, card_game
from bluffkit.players.cards.file import is_card, read_card, shipped_card
from bluffkit.players.dice.openspiel import DiceBot, dice_chances, student
from bluffkit.players.dice.policy import ANY_HONEST, CHEATS, HONEST_BOTS, KINDS, DiceBotPolicy
from bluffkit.players.levels.calibration import LEVELS, level_policy
from bluffkit.players.sampling import PolicyBot
from bluffkit.players.settings_file import ENDINGS
from bluffkit.players.skull.openspiel import skull_chances
from bluffkit.players.skull.policy import SkullBotPolicy
from bluffkit.players.skull.traits import PRESETS, Traits, read_traits
from bluffkit.players.student.network import Network, read_network, shipped_network, student_in
from bluffkit.policies.dice.table import DiceTable
from bluffkit.policies.game_table import GameTable
from bluffkit.policies.loading import load_table
from bluffkit.policies.openspiel import FunctionPolicy
from bluffkit.policies.skull.following import Follower
from bluffkit.policies.skull.table import SkullTable
from bluffkit.policies.solved import SOLVED, load_solved
from bluffkit.policies.table import Table
from bluffkit.rules.parameters import DiceRules, Rules, SkullRules
from bluffkit.runtime.errors import InputError, listed, suggestion
from bluffkit.runtime.files import refusing_bad_paths
from bluffkit.runtime.imports import import_users_module
from bluffkit.solvers.search.dice.player import DiceSearch
from bluffkit.solvers.search.shipped import SEARCH, load_search
from bluffkit.solvers.search.skull_advising import HeadsUpSearch
from bluffkit.solvers.search.stand_ins import table_for

# A name, a path or "module:name"; a Table or Policy; or a function (game, seat) -> Bot.
PlayerSpec: TypeAlias = Any
_SEARCH = re.compile(rf"{SEARCH}(\((?P<table>.+)\))?")  # from the shipped table, or another


@dataclass(frozen=True)
class Player:
    name: str
    new_bot: Callable[[int, int], pyspiel.Bot]  # from a seat and a seed
    policy: Policy | None = None
    compiled: Any = None  # a `Policy` that kernels can be handed
    table: Table | None = None
    cheats: bool = False

    def required_policy(self) -> Policy:
        if self.policy is None:
            raise InputError(f"{self.name} has no policy: it gives moves, and not their chances")
        return self.policy


class _Roster(NamedTuple):
    """One game's own players."""

    honest: Sequence[str]  # the hand-written ones
    others: Sequence[str]
    named: Callable[[str, Any, pyspiel.Game], Player | None]  # from a name, the rules and the game
    partners: Callable[[Any], list[Any]]  # from the rules, policies for a solver to spar with


def honest_bots(rules: Rules | None) -> list[str]:
    return list(_roster(rules).honest)


def all_bots(rules: Rules | None) -> list[str]:
    return [*_roster(rules).honest, *_roster(rules).others]


def sparring_partners(rules: Rules | None) -> list[Any]:
    return _roster(rules).partners(rules)


@refusing_bad_paths()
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


def make_bot(game: GameLike, player: PlayerSpec, seat: int, seed: int = 0) -> pyspiel.Bot:
    """A bot's name or a table, as an OpenSpiel Bot for this seat."""
    return resolve_player(player, load_game(game)).new_bot(seat, seed)


def make_policy(game: GameLike, player: PlayerSpec) -> Policy:
    """A bot's name or a table, as an OpenSpiel Policy. Not every bot has one."""
    return resolve_player(player, load_game(game)).required_policy()


def _from_text(text: str, game: pyspiel.Game) -> Player:
    rules = rules_of_game(game)
    if (bot := _roster(rules).named(text, rules, game)) is not None:
        return bot
    if text.lower().endswith(".toml"):
        raise InputError(f"{text} would be a file of traits, which only Skull's bot has")
    if text == "uniform":
        return _from_object(text, FunctionPolicy(game, _even_chances), game)
    if text == SOLVED:
        return _from_table(text, load_solved(rules or game_string(game)), game)
    if rules is not None and (found := _SEARCH.fullmatch(text)):
        return _searching(text, found["table"], rules, game)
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
    names = [*all_bots(rules), "uniform", *[SOLVED, SEARCH, *LEVELS, CARD] * (rules is not None)]
    raise InputError(
        f"{text!r} is not a bot of this game, a run's folder or a table file"
        + (suggestion(text, names) or f"; its bots are {listed(names, 'and')}")
    )


def _searching(name: str, path: str | None, rules: Rules, game: pyspiel.Game) -> Player:
    table = table_for(rules) if path is None else load_table(path)
    table.check_game(rules)
    if isinstance(table, DiceTable):
        chances = DiceSearch(table).action_probabilities
    elif isinstance(table, SkullTable) and rules.players == 2:
        chances = HeadsUpSearch(table).action_probabilities
    else:
        raise InputError(
            f"{SEARCH} takes a table of dice or of heads-up Skull, not in sequence form"
        )
    return _from_object(name, FunctionPolicy(game, chances), game)


def _even_chances(state: pyspiel.State, player: int) -> dict[int, float]:
    actions = state.legal_actions(player)
    return dict.fromkeys(actions, 1 / len(actions))


def _from_table(name: str, table: Table, game: pyspiel.Game) -> Player:
    policy = table.to_openspiel(game)
    player = Player(name, lambda seat, seed: PolicyBot(policy, seed), policy, table=table)
    return replace(player, compiled=table.policy) if isinstance(table, GameTable) else player


def _from_object(name: str, own: Any, game: pyspiel.Game) -> Player:
    if isinstance(own, Policy | pyspiel.Policy):
        policy = own if isinstance(own, FunctionPolicy) else _users_policy(name, own, game)
        return Player(name, lambda seat, seed: PolicyBot(policy, seed), policy)
    if isinstance(own, pyspiel.Bot):
        raise InputError(
            f"a {name} keeps one seat, and seats rotate: give a class or function that takes "
            "(game, seat) and makes the bot"
        )
    if callable(own):
        return Player(name, lambda seat, seed: _users_bot(name, own, game, seat))
    raise InputError(f"{name} is not a table, a policy, or a function that makes a bot")


def _users_policy(name: str, own: Any, game: pyspiel.Game) -> Policy:
    """One for a simultaneous game knows that game's states, and not the turn-based wrapper's."""
    is_native = isinstance(own, pyspiel.Policy)  # in C++, it does not say what game it is for
    is_wrapped = isinstance(game.new_initial_state(), pyspiel.TurnBasedSimultaneousState)
    if not is_wrapped and not isinstance(own, TabularPolicy | pyspiel.TabularPolicy):
        return own
    dynamics = own.game.get_type().dynamics if hasattr(own, "game") else None
    is_inner = dynamics == pyspiel.GameType.Dynamics.SIMULTANEOUS

    def chances(state: pyspiel.State, player: int) -> dict[int, float]:
        with suppress(LookupError):
            if is_native:
                ask = functools.partial(pyspiel.Policy.get_state_policy, own)
                found = ask(state, player) or ask(unwrapped(state), player)
            elif is_inner:
                found = own.action_probabilities(unwrapped(state), player)
            else:
                found = own.action_probabilities(state)
            if found:
                return dict(found)
        raise InputError(
            f"{name} has no row for seat {player} after the actions [{state.history_str():.60}]: "
            "it must be a policy for every seat, and for this game"
        )

    return FunctionPolicy(game, chances)


def _users_bot(name: str, make: Callable[..., Any], game: pyspiel.Game, seat: int) -> pyspiel.Bot:
    try:
        bot = make(game, seat)
    except TypeError as error:
        raise InputError(f"cannot call {name} with (game, seat): {error}") from error
    if not isinstance(bot, pyspiel.Bot):
        raise InputError(f"{name} must give a pyspiel.Bot, not {type(bot).__name__}")
    return bot


def _card_policy(name: str, rules: Rules) -> Any:
    """None if this names no card."""
    if name != CARD and not (name.lower().endswith(ENDINGS) and is_card(Path(name))):
        return None
    card = shipped_card(card_game(rules)) if name == CARD else read_card(Path(name))
    if card.game != card_game(rules):
        raise InputError(f"{name} is a card for {card.words.title}, so it cannot play this game")
    return card.policy(rules)


def _dice_bot(name: str, rules: DiceRules, game: pyspiel.Game) -> Player | None:
    if name == "student":
        return _student(name, shipped_network(), game)
    if name in LEVELS:
        return _dice_player(name, level_policy(rules, name), rules, game)
    if (card := _card_policy(name, rules)) is not None:
        return _dice_player(name, card, rules, game)
    return _dice_player(name, DiceBotPolicy(KINDS[name]), rules, game) if name in KINDS else None


def _dice_player(name: str, compiled: Any, rules: DiceRules, game: pyspiel.Game) -> Player:
    has_policy = compiled.is_exact() or compiled.adapts()
    return Player(
        name,
        lambda seat, seed: DiceBot(rules, compiled, seed),
        FunctionPolicy(game, dice_chances(rules, compiled)) if has_policy else None,
        compiled,
        cheats=isinstance(compiled, DiceBotPolicy) and compiled.kind in CHEATS.values(),
    )


def _student(name: str, network: Network, game: pyspiel.Game) -> Player:
    rules = rules_of_game(game)
    if not isinstance(rules, DiceRules):
        raise InputError(f"{name} is a student, which plays only Liar's Dice")
    return _dice_player(name, student(network), rules, game)


def _skull_bot(name: str, rules: SkullRules, game: pyspiel.Game) -> Player | None:
    if name in LEVELS or (name == SEARCH and rules.players > 2):
        own = level_policy(rules, name) if name in LEVELS else load_search(rules)
        chances = Follower(rules, own).action_probabilities
        return replace(_from_object(name, FunctionPolicy(game, chances), game), compiled=own)
    compiled = _card_policy(name, rules)
    if compiled is None and name.lower().endswith(ENDINGS):
        compiled = SkullBotPolicy(read_traits(Path(name)), rules.flowers + 1)
    elif name in PRESETS or name == "uniform":
        compiled = SkullBotPolicy(PRESETS.get(name, Traits()), rules.flowers + 1, name == "uniform")
    if compiled is None:
        return None
    policy = FunctionPolicy(game, skull_chances(rules, compiled))
    return replace(_from_object(name, policy, game), compiled=compiled)


def _skull_partners(rules: SkullRules) -> list[Any]:
    """Self-play alone loses at a large table of bots, and most of all at a table of these."""
    hardest = ("trapper", "trapper", "sentry", "trapper", "trapper")
    names = [name for each in PRESETS for name in (each, *hardest)]
    return [SkullBotPolicy(PRESETS[name], rules.flowers + 1) for name in names]


_NOBODY = _Roster((), (), lambda *_: None, lambda _: [])
_ROSTERS: dict[type, _Roster] = {
    DiceRules: _Roster(
        list(HONEST_BOTS), ["student", *CHEATS], _dice_bot, lambda _: [DiceBotPolicy(ANY_HONEST)]
    ),
    SkullRules: _Roster(list(PRESETS), (), _skull_bot, _skull_partners),
}


def _roster(rules: Rules | None) -> _Roster:
    return _ROSTERS.get(type(rules), _NOBODY)
