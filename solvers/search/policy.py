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
from bluffkit.rules.skull.public import PublicSkull
from bluffkit.runtime.networks.panels import Panels
from bluffkit.runtime.portable import Buffer, implements, portable, shared
from bluffkit.solvers.search.adapting import (
    NO_SURPRISE,
    surprise_after,
    surprise_of,
    surprise_of_rivals,
)
from bluffkit.solvers.search.lookahead import Lookahead, new_buffers, solve_from
from bluffkit.solvers.search.naive import (
    Evidence,
    answer_naive,
    evidence_after,
    evidence_in,
    no_evidence,
)
from bluffkit.solvers.self_play.skull.nodes import TREMBLE

Memory = tuple[int, ...]  # its beliefs, the seats' surprise, and the evidence of how they play
_SURPRISE = len(Beliefs._fields)
_EVIDENCE = _SURPRISE + 1


@implements(SkullPolicy)
class SearchPolicy(NamedTuple):
    lookahead: Lookahead
    naive: Panels
    patience: float  # the rivals' surprise at which it takes them to be naive
    least_chance: float  # a rarer move is there for the entropy bonus, and is not played
    subgames: Subgames
    space: Workspace

    def first_memory(self, opening: Position) -> Memory:
        game = self.lookahead.game
        return _joined(
            first_beliefs(game, opening, self.space), NO_SURPRISE, no_evidence(game, opening)
        )

    def remember(self, memory: Memory, before: Position, after: Position) -> Memory:
        if tally.occupied(before.standing.discs) == 2:
            evidence = evidence_after(evidence_in(memory, _EVIDENCE), before, after)
            return _joined(beliefs_in(memory), memory[_SURPRISE], evidence)
        if is_telling(before):
            answer = _solve(self.lookahead, self.space, before, memory)
            _fill_likelihood(self.lookahead, answer, before, after, self.space.likelihood)
        return _memory_after(self.lookahead.game, self.space, memory, before, after)

    def first_private(self, opening: Position, memory: Memory, seat: int) -> int:
        own, opposing = holding_of_pair(beliefs_in(memory), opening.standing, seat)
        return first_subgame(self.subgames, opening.standing, seat, own, opposing)

    def list_moves(
        self, state: Position, memory: Memory, private: int, holding: int, mix: Mix
    ) -> tuple[int, bool]:
        game, buffers, count = self.lookahead.game, self.lookahead.buffers, 0
        if surprise_of_rivals(memory[_SURPRISE], state.seat, game.seats) >= self.patience:
            answer_naive(game, self.naive, buffers, state, evidence_in(memory, _EVIDENCE), holding)
            chances = buffers.naive_answer
        elif tally.occupied(state.standing.discs) == 2:
            return subgame_actions(self.subgames, private, state, holding, mix.moves, mix.chances)
        else:
            chances = buffers.answers[_solve(self.lookahead, self.space, state, memory), holding]
        for action in range(skull.BID + tally.total(state.stacks) + 1):
            chance = float(chances[action])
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
        return _joined(beliefs_in(fields), fields[_SURPRISE], evidence_in(fields, _EVIDENCE))

    def describe_memory(self, memory: Memory, seat: int, inputs: Buffer) -> None:
        describe_beliefs(beliefs_in(memory), seat, inputs)
        inputs[skull.SECRETS + 1] = surprise_of(memory[_SURPRISE], seat) / 4

    def likely_memories(self, position: Position) -> list[tuple[Memory, int]]:
        memory = self.first_memory(position)
        return [(memory, self.first_private(position, memory, position.seat))]

    def for_thread(self) -> "SearchPolicy":
        buffers = new_buffers(self.lookahead.values, self.lookahead.policy, self.naive)
        lookahead = self.lookahead._replace(buffers=buffers)
        return self._replace(lookahead=lookahead, space=new_workspace())


@portable
def _joined(beliefs: Beliefs, surprise: int, evidence: Evidence) -> Memory:
    # Numba joins only plain tuples.
    return (*beliefs[:], surprise, *evidence.shown[:], *evidence.habits[:])


@shared
def _solve(lookahead: Lookahead, space: Workspace, state: Position, memory: Memory) -> int:
    beliefs = beliefs_in(memory)
    unpack(beliefs, space.ranges)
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
    evidence = evidence_in(memory, _EVIDENCE)
    surprise = surprise_after(game, memory[_SURPRISE], evidence.habits, space, before, after)
    beliefs = beliefs_after(game, beliefs_in(memory), before, after, space)
    return _joined(beliefs, surprise, evidence_after(evidence, before, after))
