"""The players of Liar's Dice, by name."""

from typing import Any

import pyspiel

from bluffkit.games.names import rules_of_game
from bluffkit.players.cards.file import card_policy
from bluffkit.players.dice.openspiel import DiceBot, dice_chances, student
from bluffkit.players.dice.policy import CHEATS, HONEST_BOTS, KINDS, DiceBotPolicy
from bluffkit.players.levels.calibration import LEVELS, level_policy
from bluffkit.players.levels.dice import DiceLevel, Heuristic
from bluffkit.players.player import Player, Roster
from bluffkit.players.student.network import Network, shipped_network
from bluffkit.policies.openspiel import FunctionPolicy
from bluffkit.policies.solved import load_solved
from bluffkit.rules.parameters import DiceRules
from bluffkit.runtime.errors import InputError
from bluffkit.solvers.search.dice.player import DiceSearch

# An equilibrium punishes little, so to lose as often heads-up takes a worse heuristic.
AT_A_TABLE = Heuristic(temperature=0.15, optimism=0.5)
HEADS_UP = Heuristic(temperature=0.35, optimism=1.4)


def student_player(name: str, network: Network, game: pyspiel.Game) -> Player:
    rules = rules_of_game(game)
    if not isinstance(rules, DiceRules):
        raise InputError(f"{name} is a student, which plays only Liar's Dice")
    return _player(name, student(network), rules, game)


def _named(name: str, rules: DiceRules, game: pyspiel.Game) -> Player | None:
    if name == "student":
        return student_player(name, shipped_network(), game)
    if name in LEVELS:
        return _player(name, level_policy(rules, name), rules, game)
    if (card := card_policy(name, rules)) is not None:
        return _player(name, card, rules, game)
    return _player(name, DiceBotPolicy(KINDS[name]), rules, game) if name in KINDS else None


def _player(name: str, compiled: Any, rules: DiceRules, game: pyspiel.Game) -> Player:
    has_policy = compiled.is_exact() or compiled.adapts()
    return Player(
        name,
        lambda seat, seed: DiceBot(rules, compiled, seed),
        FunctionPolicy(game, dice_chances(rules, compiled)) if has_policy else None,
        compiled,
        cheats=isinstance(compiled, DiceBotPolicy) and compiled.kind in CHEATS.values(),
    )


def _level(rules: DiceRules, share: float) -> DiceLevel:
    heuristic = HEADS_UP if rules.players == 2 else AT_A_TABLE
    return DiceLevel(load_solved(rules).policy, share, heuristic)


ROSTER = Roster(
    honest=list(HONEST_BOTS),
    others=["student", *CHEATS],
    named=_named,
    chances=dice_chances,
    search=lambda table: DiceSearch(table).chances_in,
    level=_level,
    are_quickly_measured=True,
)
