"""A Skull table: subgames for two players, and for more, a blueprint that hands over to them."""

import functools
from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Self, cast

import numpy as np

from bluffkit.abstractions import skull_features
from bluffkit.abstractions.skull_features import Reads
from bluffkit.abstractions.subgame_keys import STANDINGS
from bluffkit.policies.blueprint import Blueprint
from bluffkit.policies.game_table import GameTable
from bluffkit.policies.policy import ask, new_mix
from bluffkit.policies.skull.subgames import MAX_CHOICES, Subgames, no_subgames
from bluffkit.policies.skull.table_policy import SkullTablePolicy
from bluffkit.policies.table import Advice
from bluffkit.rules import skull, tally
from bluffkit.rules.parameters import SkullRules
from bluffkit.rules.referee import match_at
from bluffkit.rules.skull import Position, Standing
from bluffkit.rules.skull.match import SkullMatch
from bluffkit.rules.skull.observation import after_seen, checked_standing
from bluffkit.rules.skull.words import match_seen, read_move, spell_action
from bluffkit.runtime.archive import Arrays, is_index, require, vector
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
    reads: Reads
    subgames: dict[int, float]  # the chance of being on each, given its own moves


class SkullTable(GameTable):
    HEADS_UP_KIND, FEATURES = "pages", skull_features.FEATURES
    _rules: SkullRules

    def __init__(
        self, rules: SkullRules, subgames: Subgames, blueprint: Blueprint | None = None
    ) -> None:
        super().__init__(rules, "belief_grid", blueprint)
        self._first_match, self._subgames = SkullMatch.begin(rules), subgames
        self._quick_policy: SkullTablePolicy = self._policy.for_python()
        self._states: dict[tuple[object, ...], InformationState] = {}
        self._row = functools.lru_cache(_REMEMBERED)(self._find_row)

    @property
    def _heads_up_policy(self) -> Any:
        return SkullTablePolicy(self._subgames, self._rules.flowers + 1)

    @property
    def _policy(self) -> Any:
        return self._heads_up_policy._replace(blueprints=self._blueprints)

    def lookup(
        self,
        seat: int,
        moves: Sequence[str] = (),
        *,
        discs: Sequence[int] | None = None,
        scores: Sequence[int] | None = None,
        starter: int = 0,
        has_skull: bool = True,
    ) -> Advice:
        """The moves for this seat, after the moves that it has seen, over any number of rounds.

        They are from the start of the match, unless the other arguments give a later round's start.
        """
        state = self._follow(seat, moves, discs, scores, starter, has_skull)
        position = state.position
        if skull.is_won(position.standing):
            raise InputError(f"the match is over: seat {position.standing.starter} has won")
        if position.phase == skull.LOSING or skull.must_turn_own(position):
            step = "lost" if position.phase == skull.LOSING else "turned from its own stack"
            raise InputError(
                f"there is no choice yet: say what seat {position.auction.bidder} {step}"
            )
        if position.seat != seat:
            raise InputError(f"it is seat {position.seat}'s turn, not seat {seat}'s")
        actions, fallback = self._answer(state)
        return Advice({spell_action(a): chance for a, chance in actions.items()}, fallback)

    def _follow(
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
            standing = checked_standing(self._rules, discs, scores, starter)
            known, state = 0, self._first_state(seat, standing, has_skull)
        for number, move in enumerate(moves[known:], known + 1):
            try:
                state = self._after(state, str(move))
            except InputError as error:
                raise InputError(f"move {number}: {error}") from None
        if len(self._states) > _REMEMBERED:
            self._states.clear()
        self._states[start, *moves] = state
        return state

    def _first_state(self, seat: int, standing: Standing, has_skull: bool) -> InformationState:
        check_whole("seat", seat, 0, self._rules.players - 1)
        full_hand = self._rules.flowers + 1
        if not has_skull and tally.count(standing.discs, seat) == full_hand:
            raise InputError("a player who has lost no disc still has the skull")
        reads = self._quick_policy.first_memory(skull.opening(standing))
        subgame = self._quick_policy.first_private(skull.opening(standing), reads, seat)
        secret = skull.IN_HAND if has_skull else skull.NO_SKULL
        return InformationState(seat, skull.opening(standing), secret, reads, {subgame: 1.0})

    def _after(self, state: InformationState, move: str) -> InformationState:
        seat, before, secret, reads, subgames = state
        seen = read_move(move)
        position, secret = after_seen(self._rules, before, seat, secret, seen)
        if len(subgames) > 1 and before.seat == seat and before.phase not in _NO_CHOICE:
            subgames = self._given_action(state, seen.action)
        reads = skull_features.reads_after(reads, before, position)
        if position.phase < skull.SUCCEEDED:
            return InformationState(seat, position, secret, reads, subgames)
        standing, mix = skull.standing_after(position), new_mix()
        following: dict[int, float] = defaultdict(float)
        for subgame, weight in () if skull.is_won(standing) else subgames.items():
            count = self._quick_policy.list_privates(
                position, reads, subgame, seat, state.secret, secret, mix
            )
            for index in range(count):
                following[mix.moves[index]] += weight * mix.chances[index]
        return InformationState(
            seat, skull.opening(standing), skull.picked_up(secret), reads, following
        )

    def _given_action(self, state: InformationState, action: int) -> dict[int, float]:
        """Bayes' rule. A move that no subgame would make says nothing about the subgame."""
        weights = {
            subgame: weight
            * self._row(state.position, state.reads, subgame, state.secret).moves.get(action, 0.0)
            for subgame, weight in state.subgames.items()
        }
        whole = sum(weights.values())
        return (
            {subgame: w / whole for subgame, w in weights.items() if w} if whole else state.subgames
        )

    def _answer(self, state: InformationState) -> Advice:
        _, position, secret, reads, subgames = state
        mixed: dict[int, float] = defaultdict(float)
        rows = [
            (self._row(position, reads, each, secret), weight) for each, weight in subgames.items()
        ]
        for row, weight in rows:
            for action, chance in row.moves.items():
                mixed[action] += weight * chance
        return Advice(dict(sorted(mixed.items())), all(row.fallback for row, _ in rows))

    def _find_row(self, position: Position, reads: Reads, subgame: int, secret: int) -> Advice:
        return Advice(
            *ask(cast(Any, self._quick_policy), position, reads, subgame, secret, new_mix())
        )

    def _action_probabilities(self, state: "pyspiel.State", player: int) -> dict[int, float]:
        moves = match_seen(match_at(state, self._first_match), player)
        return self._answer(self._follow(player, moves)).moves

    def _with_blueprint(self, rules: SkullRules, blueprint: Blueprint | None) -> "SkullTable":
        return SkullTable(rules, self._subgames, blueprint)

    def _to_arrays(self) -> Arrays:
        return self._subgames._asdict() | self._blueprint_arrays()

    @classmethod
    def _blank(cls, rules: SkullRules) -> Self:
        return cls(rules, no_subgames())

    @classmethod
    def _from_arrays(cls, rules: SkullRules, arrays: Arrays) -> Self:
        return cls(rules, checked_subgames(arrays), cls._blueprint_in(rules, arrays))


def checked_subgames(arrays: Arrays) -> Subgames:
    subgames = Subgames(
        *(vector(arrays, name, like.dtype.type) for name, like in no_subgames()._asdict().items())
    )
    count, entries = len(subgames.own_belief), len(subgames.entry_key)
    require(
        len(subgames.first_page) == STANDINGS + 1,
        len(subgames.opposing_belief) == len(subgames.first_entry) - 1 == count,
        len(subgames.entry_choice) == len(subgames.entry_weight) == entries,
        is_index(subgames.first_page, count),
        is_index(subgames.first_entry, entries),
        (subgames.own_belief >= 0) & (subgames.own_belief <= 1),
        np.isfinite(subgames.opposing_belief),
        subgames.entry_weight > 0,
    )
    row = np.repeat(np.arange(count) << 16, np.diff(subgames.first_entry)) | subgames.entry_key
    require(np.diff(row << 16 | subgames.entry_choice) > 0, row[MAX_CHOICES:] != row[:-MAX_CHOICES])
    return subgames
