"""The Liar's Dice bots in OpenSpiel. They run, in Python, the functions that matches compile."""

from collections.abc import Callable

import pyspiel

from bluffkit.bots.dice_bots import View
from bluffkit.bots.dice_players import (
    STUDENT,
    DicePlayer,
    Persona,
    memory_after,
    moves_at_table,
    persona_of,
)
from bluffkit.bots.sampling import SamplingBot
from bluffkit.rules import dice
from bluffkit.rules.dice_match import DiceMatch
from bluffkit.rules.parameters import DiceRules
from bluffkit.rules.referee import match_at


class DiceBot(SamplingBot):
    def __init__(self, rules: DiceRules, player: DicePlayer, seed: int) -> None:
        super().__init__(seed)
        self._first_match, self._player = DiceMatch.begin(rules), player
        self.restart()

    def restart(self) -> None:
        self._persona = persona_of(self._player.kind, self._draws.random(), self._draws.random())

    def _chances(self, state: pyspiel.State) -> dict[int, float]:
        return _chances(match_at(state, self._first_match), self._player, self._persona)


def dice_chances(
    rules: DiceRules, player: DicePlayer
) -> Callable[[pyspiel.State, int], dict[int, float]]:
    """For a bot that draws nothing at the start of a match."""
    first_match, persona = DiceMatch.begin(rules), Persona(player.kind, 0.0)
    return lambda state, _: _chances(match_at(state, first_match), player, persona)


def _chances(match: DiceMatch, player: DicePlayer, persona: Persona) -> dict[int, float]:
    if persona.kind == STUDENT:
        from bluffkit.bots.student.replay import student_moves  # only it needs the compiler

        own = student_moves(match, player.network)
        return {match.action_of_move(move): chance for move, chance in own.items()}
    seat, position = match.turn, match.position
    bids = map(match.move_of_action, match.bids)
    memory = memory_after(player, persona.kind, match.opening, bids, seat)
    view = View(position.ladder, position.bid, match.hands[seat])
    moves, chances = [0] * dice.MAX_MOVES, [0.0] * dice.MAX_MOVES
    count = moves_at_table(player, persona, view, memory, sum(match.hands), moves, chances)
    return dict(zip(map(match.action_of_move, moves[:count]), chances, strict=False))
