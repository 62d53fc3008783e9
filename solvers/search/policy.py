"""The player `search` for Skull, as a `Policy`. It hands over to the heads-up table."""

from typing import NamedTuple

from bluffkit.policies.policy import Mix
from bluffkit.policies.rows import normalised
from bluffkit.policies.skull.beliefs import (
    Beliefs,
    Workspace,
    beliefs_after,
    beliefs_in,
    describe_beliefs,
    first_beliefs,
    holding_of_pair,
    is_telling,
    new_workspace,
    telling_outcome,
    unpack,
)
from bluffkit.policies.skull.endings import first_subgame, list_subgames, most_subgames
from bluffkit.policies.skull.policy import SkullPolicy
from bluffkit.policies.skull.subgames import Subgames, subgame_actions
from bluffkit.rules import skull, tally
from bluffkit.rules.skull import Position
from bluffkit.runtime.portable import Buffer, implements, portable, shared
from bluffkit.solvers.search.lookahead import Lookahead, new_buffers, solve_from
from bluffkit.solvers.self_play.skull.nodes import TREMBLE


@implements(SkullPolicy)
class SearchPolicy(NamedTuple):
    lookahead: Lookahead
    least_chance: float  # a rarer move is there for the entropy bonus, and is not played
    subgames: Subgames
    space: Workspace

    def first_memory(self, opening: Position) -> Beliefs:
        return first_beliefs(self.lookahead.game, opening, self.space)

    def remember(self, memory: Beliefs, before: Position, after: Position) -> Beliefs:
        if tally.occupied(before.standing.discs) == 2:
            return memory
        if is_telling(before):
            answer = _solve(self.lookahead, self.space, before, memory)
            _fill_likelihood(self.lookahead, answer, before, after, self.space.likelihood)
        return beliefs_after(self.lookahead.game, memory, before, after, self.space)

    def first_private(self, opening: Position, memory: Beliefs, seat: int) -> int:
        own, opposing = holding_of_pair(memory, opening.standing, seat)
        return first_subgame(self.subgames, opening.standing, seat, own, opposing)

    def list_moves(
        self, state: Position, memory: Beliefs, private: int, holding: int, mix: Mix
    ) -> tuple[int, bool]:
        if tally.occupied(state.standing.discs) == 2:
            return subgame_actions(self.subgames, private, state, holding, mix.moves, mix.chances)
        answer, count = _solve(self.lookahead, self.space, state, memory), 0
        chances = self.lookahead.buffers.answers[answer, holding]
        for action in range(skull.BID + tally.total(state.stacks) + 1):
            chance = float(chances[action])
            if chance > self.least_chance:
                mix.moves[count], mix.chances[count], count = action, chance, count + 1
        return normalised(mix.chances, count), False

    def list_privates(
        self,
        end: Position,
        memory: Beliefs,
        private: int,
        seat: int,
        laid: int,
        kept: int,
        mix: Mix,
    ) -> int:
        own, opposing = holding_of_pair(memory, skull.standing_after(end), seat)
        return list_subgames(self.subgames, end, private, seat, kept, own, opposing, mix)

    def most_privates(self) -> int:
        return most_subgames(self.subgames)

    def memory_from(self, fields: Buffer) -> Beliefs:
        return beliefs_in(fields)

    def describe_memory(self, memory: Beliefs, seat: int, inputs: Buffer) -> None:
        describe_beliefs(memory, seat, inputs)

    def likely_memories(self, position: Position) -> list[tuple[Beliefs, int]]:
        memory = self.first_memory(position)
        return [(memory, self.first_private(position, memory, position.seat))]

    def for_thread(self) -> "SearchPolicy":
        buffers = new_buffers(self.lookahead.values, self.lookahead.policy)
        lookahead = self.lookahead._replace(buffers=buffers)
        return self._replace(lookahead=lookahead, space=new_workspace())


@shared
def _solve(lookahead: Lookahead, space: Workspace, state: Position, memory: Beliefs) -> int:
    unpack(memory, space.ranges)
    return solve_from(lookahead, state, memory.has_bid, space.ranges)


@portable
def _fill_likelihood(
    lookahead: Lookahead, answer: int, before: Position, after: Position, likelihood: Buffer
) -> None:
    for secret in range(skull.SECRETS):
        legal = skull.legal_actions(before, secret)
        for action in lookahead.game.actions_behind(before, telling_outcome(before, after)):
            chance = max(float(lookahead.buffers.answers[answer, secret, action]), TREMBLE)
            likelihood[secret, action] = chance * (legal >> action & 1)
