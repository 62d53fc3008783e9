"""The players of any `DealtGame`: its tables, and `uniform`, which is a table with no rows."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pyspiel
from numpy.typing import NDArray

from bluffkit.players.player import Player, Roster, playing_by
from bluffkit.players.playing import Choice, Seating
from bluffkit.policies.blueprint_rows import Blueprints, join_blueprints
from bluffkit.policies.dealt import DealtPolicy, DealtTable
from bluffkit.policies.policy import NOTHING_PRIVATE, Mix, new_mix
from bluffkit.rules.base import Rules
from bluffkit.rules.dealt import NOBODY
from bluffkit.rules.dealt.dealer import Dealer, Round, after, deal, new_dealer
from bluffkit.runtime.portable import implements
from bluffkit.runtime.random import draw, mix, pick

_SECRETS, _MOVES = range(2)


@implements(Seating)
class Batch(NamedTuple):
    dealer: Dealer
    blueprints: Blueprints  # one for each player
    seated: NDArray[np.int64]
    luck: NDArray[np.int64]  # [_SECRETS or _MOVES] this round's stream
    mix: Mix

    def begin(self, key: int, rotation: int) -> Round:
        self.luck[_SECRETS], self.luck[_MOVES] = mix(key, _SECRETS), mix(key, _MOVES + rotation)
        return deal(self.dealer, self.dealer.game.opening(), self.luck[_SECRETS])

    def turn(self, state: Round) -> int:
        return state.turn

    def secret_of(self, state: Round, seat: int) -> int:
        return int(self.dealer.secrets[seat])

    def next_draw(self, state: Round) -> float:
        return draw(self.luck[_MOVES], state.moves)

    def turn_number(self, state: Round) -> int:
        return state.moves

    def choose(self, state: Round, drawn: float) -> Choice:
        policy = DealtPolicy(self.dealer.game, self.blueprints, self.seated[state.turn])
        secret, own = self.dealer.secrets[state.turn], self.mix
        count, is_fallback = policy.list_moves(state.position, 0, NOTHING_PRIVATE, secret, own)
        return Choice(own.moves[pick(own.chances, count, drawn)], count, False, is_fallback)

    def following(self, state: Round, move: int) -> Round:
        return after(self.dealer, state, move)

    def is_over(self, end: Round) -> bool:
        return self.dealer.game.winner(end.position) != NOBODY

    def has_won(self, end: Round, seat: int) -> bool:
        return self.dealer.game.winner(end.position) == seat

    def next_opening(self, end: Round) -> Round:
        for stream in (_SECRETS, _MOVES):
            self.luck[stream] = mix(self.luck[stream], -1)
        return deal(self.dealer, end.position, self.luck[_SECRETS])


def lineup_of(policies: Sequence[Any]) -> Blueprints:
    return join_blueprints([policy.blueprints for policy in policies])


def new_batch(rules: Rules, lineup: Blueprints) -> Batch:
    seated, luck = np.zeros(rules.players, np.int64), np.zeros(2, np.int64)
    return Batch(new_dealer(rules.public_game()), lineup, seated, luck, new_mix(compiled=True))


def _named(name: str, rules: Rules, game: pyspiel.Game) -> Player | None:
    blank = DealtTable.blank(rules)
    return playing_by(name, blank.to_openspiel(game), blank.policy) if name == "uniform" else None


ROSTER = Roster(named=_named)
