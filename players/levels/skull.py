"""A level for Skull. Its heuristic is the Skull bot's, with a beginner's traits and no memory."""

from typing import Any, NamedTuple

from bluffkit.players.levels.blending import ASIDE, add_move, blended, set_aside
from bluffkit.players.skull.bot import NO_HABIT, BotState, fill_chances
from bluffkit.players.skull.policy import FRESH
from bluffkit.players.skull.traits import Traits
from bluffkit.policies.policy import Memory, Mix
from bluffkit.policies.skull.policy import SkullPolicy
from bluffkit.rules import skull, tally
from bluffkit.rules.skull import Position
from bluffkit.runtime.portable import Buffer, implements, portable, shared


@implements(SkullPolicy)
class SkullLevel(NamedTuple):
    table: Any  # a SkullPolicy
    share: float  # of the heuristic in each move
    traits: Traits

    def first_memory(self, opening: Position) -> Memory:
        return self.table.first_memory(opening)

    def remember(self, memory: Memory, before: Position, after: Position) -> Memory:
        return self.table.remember(memory, before, after)

    def first_private(self, opening: Position, memory: Memory, seat: int) -> int:
        return int(self.table.first_private(opening, memory, seat))

    def list_moves(
        self, state: Position, memory: Memory, private: int, holding: int, mix: Mix
    ) -> tuple[int, bool]:
        count, is_fallback = self.table.list_moves(state, memory, private, holding, mix)
        known = 0 if is_fallback else count
        return with_heuristic(state, holding, self.share, self.traits, known, mix), False

    def list_privates(
        self, end: Position, memory: Memory, private: int, seat: int, laid: int, kept: int, mix: Mix
    ) -> int:
        return int(self.table.list_privates(end, memory, private, seat, laid, kept, mix))

    def most_privates(self) -> int:
        return int(self.table.most_privates())

    def memory_from(self, fields: Buffer) -> Memory:
        return self.table.memory_from(fields)

    def describe_memory(self, memory: Memory, seat: int, inputs: Buffer) -> None:
        self.table.describe_memory(memory, seat, inputs)

    def likely_memories(self, position: Position) -> list[tuple[Memory, int]]:
        return list(self.table.likely_memories(position))

    def for_thread(self) -> "SkullLevel":
        return self._replace(table=self.table.for_thread())

    def for_python(self) -> "SkullLevel":
        return self._replace(table=self.table.for_python())


@portable
def is_blunder(position: Position, secret: int, action: int) -> bool:
    """A bid of every disc with one's own skull down, unless it stops a bid for the match."""
    standing, auction = position.standing, position.auction
    stops_win = (
        auction.bid > 0 and tally.count(standing.scores, auction.bidder) == standing.wins - 1
    )
    is_down = skull.IN_HAND < secret < skull.NO_SKULL
    is_everything = action == skull.BID + tally.total(position.stacks)
    return position.phase < skull.TURNING and is_everything and is_down and not stops_win


@shared
def with_heuristic(
    position: Position, secret: int, share: float, traits: Traits, known: int, mix: Mix
) -> int:
    """Blend it into the table's `known` moves, less any blunder. Returns how many there are."""
    set_aside(mix, known)
    for index in range(ASIDE, ASIDE + known):
        mix.chances[index] *= not is_blunder(position, secret, mix.moves[index])
    for action in range(skull.MAX_ACTIONS):
        mix.chances[action] = 0.0
    fill_chances(BotState(traits, FRESH, NO_HABIT), position, secret, mix.chances)
    count = 0
    for action in range(skull.MAX_ACTIONS):
        if mix.chances[action] > 0 and not is_blunder(position, secret, action):
            count = add_move(mix, count, action, mix.chances[action])
    if count == 0:
        count = add_move(mix, count, skull.PASS if position.auction.bid else skull.BID + 1, 1.0)
    return blended(mix, count, known, share)
