"""The hand-written Liar's Dice bots, and `uniform`, as a `Policy`."""

from typing import NamedTuple

from bluffkit.players.dice import bots
from bluffkit.players.dice.bots import NO_GUESSES, Guesses, View
from bluffkit.policies.dice.policy import DicePolicy
from bluffkit.policies.policy import Mix
from bluffkit.rules import dice
from bluffkit.rules.dice import Ladder, Position
from bluffkit.runtime.portable import implements

# The stranger is one of those that come before it.
FOOL, SAILOR, GAMBLER, TEACHER, CAPTAIN, STUDENT, STRANGER, UNIFORM, TABLE, CARD, PERSON = range(11)
HONEST_BOTS = {"fool": FOOL, "sailor": SAILOR, "gambler": GAMBLER, "teacher": TEACHER}
CHEATS = {"captain": CAPTAIN, "stranger": STRANGER}
KINDS = HONEST_BOTS | CHEATS | {"uniform": UNIFORM}


@implements(DicePolicy)
class DiceBotPolicy(NamedTuple):
    """The captain must be handed every die on the table, as its holding."""

    kind: int
    threshold: float = 0.0  # the teacher's

    def settled(self, first_draw: float, second_draw: float) -> "DiceBotPolicy":
        (low, high), kind = bots.TEACHER_THRESHOLDS, self.kind
        if kind == STRANGER:
            kind = int(first_draw * STRANGER)
        return DiceBotPolicy(kind, low + (high - low) * second_draw)

    def cuts(self, ladder: Ladder, unseen: int) -> list[float]:
        (low, high), needs = bots.TEACHER_THRESHOLDS, range(1, unseen + 1)
        odds = [bots.chance_of_at_least(ladder, unseen, k) for k in needs if self.kind == TEACHER]
        return [(chance - low) / (high - low) for chance in odds if low < chance < high]

    def is_exact(self) -> bool:
        return self.kind in (FOOL, SAILOR, GAMBLER, UNIFORM)

    def first_memory(self, opening: Position) -> Guesses:
        return NO_GUESSES

    def remember(self, memory: Guesses, before: Position, after: Position) -> Guesses:
        return bots.guesses_after(memory, before, after.bid) if self.kind == GAMBLER else memory

    def memory_key(self, memory: Guesses, seat: int) -> tuple[int, int, int]:
        one_die, second_die = bots.about_others(memory, seat)
        return one_die, second_die, self.kind

    def list_moves(
        self, state: Position, memory: Guesses, private: int, holding: int, mix: Mix
    ) -> tuple[int, bool]:
        view, moves, chances = View(state.ladder, state.bid, holding), mix.moves, mix.chances
        if self.kind == FOOL:
            return bots.fool(state.ladder, state.bid, moves, chances), False
        if self.kind == CAPTAIN:
            return bots.captain(state.ladder, state.bid, holding, moves, chances), False
        count = 1
        if self.kind == UNIFORM:
            count = dice.list_legal(state.ladder, state.bid, moves)
        elif self.kind == SAILOR:
            moves[0] = bots.sailor(view)
        elif self.kind == GAMBLER:
            moves[0] = bots.gambler(view, bots.about_others(memory, state.seat))
        else:
            moves[0] = bots.teacher(view, self.threshold)
        for index in range(count):
            chances[index] = 1 / count
        return count, False
