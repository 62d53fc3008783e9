"""Follow a match of Skull from one seat, and ask a policy for that seat's move."""

import functools
from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from bluffkit.policies.policy import Memory, ask, new_mix
from bluffkit.policies.skull.policy import SkullPolicy
from bluffkit.policies.table import Advice
from bluffkit.rules import skull, tally
from bluffkit.rules.parameters import SkullRules
from bluffkit.rules.referee import match_at
from bluffkit.rules.skull import Position, Standing
from bluffkit.rules.skull.match import SkullMatch
from bluffkit.rules.skull.observation import after_seen, checked_standing
from bluffkit.rules.skull.words import match_seen, read_move
from bluffkit.runtime.errors import InputError, check_whole

if TYPE_CHECKING:
    import pyspiel

_REMEMBERED = 8192  # answers
_RECENT = 24  # moves between one question and the next
_NO_CHOICE = (skull.TURNING, skull.LOSING)  # heads-up


class InformationState(NamedTuple):
    """All that a seat keeps of the match."""

    seat: int
    position: Position
    secret: int
    memory: Memory
    subgames: dict[int, float]  # the chance of being on each, given its own moves


class Follower:
    def __init__(self, rules: SkullRules, policy: SkullPolicy) -> None:
        self.rules, self._first_match = rules, SkullMatch.begin(rules)
        self._policy: Any = policy.for_python()
        self._states: dict[tuple[object, ...], InformationState] = {}
        self._row = functools.lru_cache(_REMEMBERED)(self._find_row)
        self._memory_after = functools.lru_cache(_REMEMBERED)(self._remember)

    def follow(
        self,
        seat: int,
        moves: Sequence[str],
        discs: Sequence[int] | None = None,
        scores: Sequence[int] | None = None,
        starter: int = 0,
        has_skull: bool = True,
    ) -> InformationState:
        """A game loop asks again a few moves later, so this goes on from the last that it can."""
        if isinstance(moves, str) or not set(map(type, moves)) <= {str, np.str_}:
            raise InputError('moves must be a list of texts, such as ["flower", "disc", "bid 1"]')
        counts = (None if each is None else tuple(each) for each in (discs, scores))
        start = seat, *counts, starter, has_skull
        known, state = len(moves) + 1, None
        while state is None and known > max(len(moves) - _RECENT, 0):
            known -= 1
            state = self._states.get((start, *moves[:known]))
        if state is None:
            standing = checked_standing(self.rules, discs, scores, starter)
            known, state = 0, self.first_state(seat, standing, has_skull)
        for number, move in enumerate(moves[known:], known + 1):
            try:
                state = self.after(state, str(move))
            except InputError as error:
                raise InputError(f"move {number}: {error}") from None
        if len(self._states) > _REMEMBERED:
            self._states.clear()
        self._states[start, *moves] = state
        return state

    def first_state(self, seat: int, standing: Standing, has_skull: bool) -> InformationState:
        check_whole("seat", seat, 0, self.rules.players - 1)
        full_hand = self.rules.flowers + 1
        if not has_skull and tally.count(standing.discs, seat) == full_hand:
            raise InputError("a player who has lost no disc still has the skull")
        memory = self._policy.for_thread().first_memory(skull.opening(standing))
        subgame = self._policy.first_private(skull.opening(standing), memory, seat)
        secret = skull.IN_HAND if has_skull else skull.NO_SKULL
        return InformationState(seat, skull.opening(standing), secret, memory, {subgame: 1.0})

    def after(self, state: InformationState, move: str) -> InformationState:
        seat, before, secret, memory, subgames = state
        seen = read_move(move)
        position, secret = after_seen(self.rules, before, seat, secret, seen)
        if len(subgames) > 1 and before.seat == seat and before.phase not in _NO_CHOICE:
            subgames = self._given_action(state, seen.action)
        memory = self._memory_after(memory, before, position)
        if position.phase < skull.SUCCEEDED:
            return InformationState(seat, position, secret, memory, subgames)
        standing, mix = skull.standing_after(position), new_mix()
        following: dict[int, float] = defaultdict(float)
        for subgame, weight in () if skull.is_won(standing) else subgames.items():
            count = self._policy.list_privates(
                position, memory, subgame, seat, state.secret, secret, mix
            )
            for index in range(count):
                following[mix.moves[index]] += weight * mix.chances[index]
        return InformationState(
            seat, skull.opening(standing), skull.picked_up(secret), memory, following
        )

    def _given_action(self, state: InformationState, action: int) -> dict[int, float]:
        """Bayes' rule. A move that no subgame would make says nothing about the subgame."""
        weights = {
            subgame: weight
            * self._row(state.position, state.memory, subgame, state.secret).moves.get(action, 0.0)
            for subgame, weight in state.subgames.items()
        }
        whole = sum(weights.values())
        return (
            {subgame: w / whole for subgame, w in weights.items() if w} if whole else state.subgames
        )

    def answer(self, state: InformationState) -> Advice:
        _, position, secret, memory, subgames = state
        mixed: dict[int, float] = defaultdict(float)
        rows = [
            (self._row(position, memory, each, secret), weight) for each, weight in subgames.items()
        ]
        for row, weight in rows:
            for action, chance in row.moves.items():
                mixed[action] += weight * chance
        return Advice(dict(sorted(mixed.items())), all(row.fallback for row, _ in rows))

    def _remember(self, memory: Memory, before: Position, after: Position) -> Memory:
        return self._policy.for_thread().remember(memory, before, after)

    def _find_row(self, position: Position, memory: Memory, subgame: int, secret: int) -> Advice:
        policy = self._policy.for_thread()
        return Advice(*ask(policy, position, memory, subgame, secret, new_mix()))

    def action_probabilities(self, state: "pyspiel.State", player: int) -> dict[int, float]:
        moves = match_seen(match_at(state, self._first_match), player)
        return self.answer(self.follow(player, moves)).moves
