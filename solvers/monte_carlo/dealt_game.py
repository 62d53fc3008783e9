"""Any `DealtGame` for the Monte Carlo kernels."""

from typing import Any, NamedTuple

from bluffkit.abstractions.layers import Abstraction, Scratch, Views, derive, new_scratch
from bluffkit.policies.policy import NOTHING_PRIVATE, Mix, new_mix
from bluffkit.rules.base import Rules
from bluffkit.rules.dealt import NOBODY, summarise
from bluffkit.rules.dealt.dealer import Dealer, Round, after, deal, new_dealer
from bluffkit.runtime.portable import implements
from bluffkit.runtime.random import mix, pick
from bluffkit.solvers.crowd import Crowd
from bluffkit.solvers.monte_carlo.defaults import Defaults
from bluffkit.solvers.monte_carlo.game import UNDECIDED, UNNUMBERED, Keys, SampledGame
from bluffkit.solvers.monte_carlo.sampling import NO_MOVE, Settings


@implements(SampledGame)
class SampledDealt(NamedTuple):
    """No table takes over, and nobody strays."""

    seats: int
    slots: int
    dealer: Dealer
    views: Views
    scratch: Scratch
    crowd: Crowd
    mix: Mix

    def first_round(self, taken: int, stream: int) -> Round:
        return deal(self.dealer, self.dealer.game.opening(), stream)

    def next_round(self, end: Round, stream: int) -> Round:
        return deal(self.dealer, end.position, stream)

    def turn(self, state: Round) -> int:
        return state.turn

    def following(self, state: Round, move: int) -> Round:
        return after(self.dealer, state, move)

    def players_left(self, state: Round) -> int:
        return self.seats

    def summarise(self, state: Round) -> int:
        secret = self.dealer.secrets[state.turn]
        legal = summarise(self.dealer.game, state.position, secret, self.scratch)
        derive(self.views, 0, self.scratch)
        return legal

    def fixed_move(self, state: Round, drawn: float) -> int:
        policy, secret = self.crowd.policy, self.dealer.secrets[state.turn]
        memory = policy.first_memory(state.position)
        count, _ = policy.list_moves(state.position, memory, NOTHING_PRIVATE, secret, self.mix)
        return int(self.mix.moves[pick(self.mix.chances, count, drawn)])

    def stray_move(self, state: Round, stream: int) -> int:
        return NO_MOVE

    def is_in(self, state: Round, seat: int) -> bool:
        return True

    def ending(self, end: Round) -> int:
        return UNNUMBERED

    def other_ending(self, end: Round) -> tuple[float, Round]:
        return 0.0, end

    def outcome(self, end: Round, seat: int) -> float:
        winner = self.dealer.game.winner(end.position)
        return UNDECIDED if winner == NOBODY else 1.0 * (winner == seat)

    def standing_keys(self, state: Round, seat: int) -> Keys:
        key = mix(0, seat)
        for field in state.position:
            key = mix(key, field)
        return key, key, key, key


def _sampled(rules: Rules, table: Any, crowd: Crowd, abstraction: Abstraction) -> Any:
    game = rules.public_game()
    return SampledDealt(
        game.seats,
        game.actions,
        new_dealer(game),
        abstraction.view(rules.spec.features.FEATURES),
        new_scratch(compiled=True),
        crowd,
        new_mix(compiled=True),
    )


DEFAULTS = Defaults(
    _sampled,
    Settings(patience=1, inheritance=0.0, least_interest=1.0),
    algorithm="dcfr",
    forgetting=0.0,
    usual_work=1_000_000,
    shortened={},
)
