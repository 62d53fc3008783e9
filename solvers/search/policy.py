"""The player `search` for Skull, as a `Policy`. Once two are left it plays the heads-up table."""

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
from bluffkit.rules.skull.public import PublicSkull
from bluffkit.runtime.portable import Buffer, implements, portable, shared
from bluffkit.solvers.search.adapting import (
    Adapting,
    Evidence,
    evidence_after,
    is_unlike_search,
    tilt,
)
from bluffkit.solvers.search.lookahead import Lookahead, new_buffers, solve_from
from bluffkit.solvers.self_play.nodes import TREMBLE

Memory = tuple[int, ...]  # its beliefs, and then the evidence against them
_EVIDENCE, _NOTHING_SHOWN = len(Beliefs._fields), Evidence()


@implements(SkullPolicy)
class SearchPolicy(NamedTuple):
    lookahead: Lookahead
    adapting: Adapting
    least_chance: float  # a rarer move is there for the entropy bonus, and is not played
    subgames: Subgames
    space: Workspace

    def first_memory(self, opening: Position) -> Memory:
        return _joined(first_beliefs(self.lookahead.game, opening, self.space), _NOTHING_SHOWN)

    def remember(self, memory: Memory, before: Position, after: Position) -> Memory:
        if tally.occupied(before.standing.discs) == 2:
            return memory
        if is_telling(before):
            answer = _solve(self.lookahead, self.adapting, self.space, before, memory)
            _fill_likelihood(self.lookahead, answer, before, after, self.space.likelihood)
        return _memory_after(self.lookahead.game, self.space, memory, before, after)

    def first_private(self, opening: Position, memory: Memory, seat: int) -> int:
        own, opposing = holding_of_pair(beliefs_in(memory), opening.standing, seat)
        return first_subgame(self.subgames, opening.standing, seat, own, opposing)

    def list_moves(
        self, state: Position, memory: Memory, private: int, holding: int, mix: Mix
    ) -> tuple[int, bool]:
        if tally.occupied(state.standing.discs) == 2:
            return subgame_actions(self.subgames, private, state, holding, mix.moves, mix.chances)
        answer, count = _solve(self.lookahead, self.adapting, self.space, state, memory), 0
        for action in range(skull.BID + tally.total(state.stacks) + 1):
            chance = float(self.lookahead.buffers.answers[answer, holding, action])
            if chance > self.least_chance:
                mix.moves[count], mix.chances[count], count = action, chance, count + 1
        return normalised(mix.chances, count), False

    def list_privates(
        self, end: Position, memory: Memory, private: int, seat: int, laid: int, kept: int, mix: Mix
    ) -> int:
        own, opposing = holding_of_pair(beliefs_in(memory), skull.standing_after(end), seat)
        return list_subgames(self.subgames, end, private, seat, kept, own, opposing, mix)

    def most_privates(self) -> int:
        return most_subgames(self.subgames)

    def memory_from(self, fields: Buffer) -> Memory:
        return _joined(beliefs_in(fields), _evidence(fields))

    def describe_memory(self, memory: Memory, seat: int, inputs: Buffer) -> None:
        describe_beliefs(beliefs_in(memory), seat, inputs)
        inputs[skull.SECRETS + 1] = tally.count(memory[_EVIDENCE], seat) / 32 - 4

    def likely_memories(self, position: Position) -> list[tuple[Memory, int]]:
        memory = self.first_memory(position)
        return [(memory, self.first_private(position, memory, position.seat))]

    def for_thread(self) -> "SearchPolicy":
        buffers = new_buffers(self.lookahead.values, self.lookahead.policy)
        lookahead = self.lookahead._replace(buffers=buffers)
        return self._replace(lookahead=lookahead, space=new_workspace())


@portable
def _joined(beliefs: Beliefs, evidence: Evidence) -> Memory:
    return beliefs[:] + evidence[:]  # numba adds only plain tuples


@portable
def _evidence(memory: Buffer) -> Evidence:
    return Evidence(memory[_EVIDENCE], memory[_EVIDENCE + 1])


@shared
def _solve(
    lookahead: Lookahead, adapting: Adapting, space: Workspace, state: Position, memory: Memory
) -> int:
    beliefs, evidence = beliefs_in(memory), _evidence(memory)
    unpack(beliefs, space.ranges)
    if is_unlike_search(adapting, evidence, state.seat):
        for seat in range(lookahead.game.seats):
            if seat != state.seat:
                tilt(adapting, evidence, state.seat, seat, space.ranges[seat])
    return solve_from(lookahead, state, beliefs.has_bid, space.ranges)


@portable
def _fill_likelihood(
    lookahead: Lookahead, answer: int, before: Position, after: Position, likelihood: Buffer
) -> None:
    for secret in range(skull.SECRETS):
        legal = skull.legal_actions(before, secret)
        for action in lookahead.game.actions_behind(before, telling_outcome(before, after)):
            chance = max(float(lookahead.buffers.answers[answer, secret, action]), TREMBLE)
            likelihood[secret, action] = chance * (legal >> action & 1)


@shared
def _memory_after(
    game: PublicSkull, space: Workspace, memory: Memory, before: Position, after: Position
) -> Memory:
    beliefs, evidence = beliefs_in(memory), _evidence(memory)
    if after.turned != before.turned:
        if before.phase != skull.TURNING:  # a challenger's own discs were turned in the same move
            middle = game.after(before, telling_outcome(before, after))
            beliefs, before = beliefs_after(game, beliefs, before, middle, space), middle
        unpack(beliefs, space.ranges)
        evidence = evidence_after(evidence, space.ranges, before, after)
    return _joined(beliefs_after(game, beliefs, before, after, space), evidence)
