"""Turn what a user calls a PLAYER into something that can take a seat."""

import functools
import os
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import numpy as np
import pyspiel
from open_spiel.python.policy import Policy, TabularPolicy

from bluffkit.games.keys import unwrapped
from bluffkit.games.loading import GameLike, load_game
from bluffkit.games.names import game_string, rules_of_game
from bluffkit.games.saved_match import read_match
from bluffkit.players.cards.card import CARD
from bluffkit.players.dice.roster import student_player
from bluffkit.players.levels.calibration import LEVELS
from bluffkit.players.people.bot import PersonBot
from bluffkit.players.people.family import PERSON
from bluffkit.players.people.learning import no_evidence
from bluffkit.players.player import Player, PlayerSpec, Roster, playing_by
from bluffkit.players.search import Search
from bluffkit.players.shark.seats import SHARK, SharkBot, SharkPlayer, evidence_in
from bluffkit.players.student.network import Network, read_network, student_in
from bluffkit.policies.game_table import GameTable
from bluffkit.policies.loading import load_table
from bluffkit.policies.openspiel import FunctionPolicy
from bluffkit.policies.solved import SOLVED, load_solved, table_for
from bluffkit.policies.table import Table
from bluffkit.rules.parameters import Rules
from bluffkit.runtime.errors import InputError, listed, suggestion
from bluffkit.runtime.files import refusing_bad_paths
from bluffkit.runtime.imports import import_users_module
from bluffkit.solvers.search.shipped import SEARCH

_SEARCH = re.compile(rf"{SEARCH}(\((?P<table>.+)\))?")  # from the shipped table, or another
_SHARK = re.compile(rf"{SHARK}(\((?P<match>.+)\))?")  # knowing nothing, or a saved match


def honest_bots(rules: Rules | None) -> list[str]:
    return list(_roster(rules).honest)


def all_bots(rules: Rules | None) -> list[str]:
    return [*_roster(rules).honest, *_roster(rules).others]


@refusing_bad_paths()
def resolve_player(spec: PlayerSpec, game: pyspiel.Game) -> Player:
    if isinstance(spec, str):
        return _from_text(spec, game)
    if isinstance(spec, os.PathLike):  # never a bot's name, whatever the file is called
        return replace(_from_text(str(Path(spec).absolute()), game), name=os.fspath(spec))
    if isinstance(spec, Table):
        return _from_table("table", spec, game)
    if isinstance(spec, Network):
        return student_player("student", spec, game)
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
    if rules is not None and rules.spec.has("people"):
        if text == PERSON:
            nobody = rules.spec.people.new_people(np.zeros((0, 0)))
            return Player(text, lambda seat, seed: PersonBot(rules, seed), in_matches=nobody)
        if found := _SHARK.fullmatch(text):
            return _shark(text, found["match"], rules, game)
    if text and (path := student_in(Path(text))):
        return student_player(text, read_network(path), game)
    if text and Path(text).exists():
        return _from_table(text, load_table(text), game)
    module, colon, attribute = text.rpartition(":")
    if colon and attribute.isidentifier():
        own = getattr(import_users_module(module), attribute, None)
        if own is None:
            raise InputError(f"{module} defines no {attribute}")
        return _from_object(text, own, game)
    shipped = [SOLVED, SEARCH, SHARK, PERSON, *LEVELS, CARD] if honest_bots(rules) else []
    names = [*all_bots(rules), "uniform", *shipped]
    raise InputError(
        f"{text!r} is not a bot of this game, a run's folder or a table file"
        + (suggestion(text, names) or f"; its bots are {listed(names, 'and')}")
    )


def _searching(name: str, path: str | None, rules: Rules, game: pyspiel.Game) -> Player:
    table = table_for(rules) if path is None else load_table(path)
    table.check_game(rules)
    if not isinstance(table, GameTable) or not rules.spec.has("horizon"):
        raise InputError(f"{SEARCH} takes a table of dice or Skull, and not one in sequence form")
    return playing_by(name, FunctionPolicy(game, Search(table).action_probabilities))


def _shark(name: str, path: str | None, rules: Rules, game: pyspiel.Game) -> Player:
    start = no_evidence(rules) if path is None else evidence_in(read_match(path).match, rules)
    player = SharkPlayer(rules, start, _from_text("uniform", game).compiled)
    return Player(name, lambda seat, seed: SharkBot(player, seed), in_matches=player, is_slow=True)


def _even_chances(state: pyspiel.State, player: int) -> dict[int, float]:
    actions = state.legal_actions(player)
    return dict.fromkeys(actions, 1 / len(actions))


def _from_table(name: str, table: Table, game: pyspiel.Game) -> Player:
    policy = table.to_openspiel(game)
    compiled = table.policy if isinstance(table, GameTable) else None
    return replace(playing_by(name, policy, compiled), table=table)


def _from_object(name: str, own: Any, game: pyspiel.Game) -> Player:
    if isinstance(own, Policy | pyspiel.Policy):
        is_ours = isinstance(own, FunctionPolicy)
        return playing_by(name, own if is_ours else _users_policy(name, own, game))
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


def _roster(rules: Rules | None) -> Roster:
    return Roster() if rules is None else cast(Roster, rules.spec.roster)
