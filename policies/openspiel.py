"""The bridges between our policies and OpenSpiel's. Reading a table does not bring them in."""

from collections.abc import Callable

import pyspiel
from open_spiel.python.policy import Policy

from bluffkit.policies import policy as interface
from bluffkit.policies.policy import Mix
from bluffkit.rules.public import PublicState
from bluffkit.runtime.portable import with_defaults


class FunctionPolicy(Policy):  # type: ignore[misc]
    def __init__(
        self, game: pyspiel.Game, chances: Callable[[pyspiel.State, int], dict[int, float]]
    ) -> None:
        super().__init__(game, list(range(game.num_players())))
        self._chances = chances

    def action_probabilities(
        self, state: pyspiel.State, player_id: int | None = None
    ) -> dict[int, float]:
        player = state.current_player() if player_id is None else player_id
        # OpenSpiel refuses a chance that rounding has taken just above 1.
        chances = {a: min(float(p), 1.0) for a, p in self._chances(state, player).items()}
        return dict.fromkeys(state.legal_actions(player), 0.0) | chances


@with_defaults(interface.Policy)
class OpenSpielPolicy:
    """Any OpenSpiel policy as a `Policy` for Python, in the round that this state is in.

    Its memory is the round's public states. The earlier rounds stay as they were in the state.
    """

    def __init__(self, policy: Policy, state: pyspiel.State) -> None:
        self._policy, self._state = policy, state

    def first_memory(self, opening: PublicState) -> tuple[PublicState, ...]:
        return (opening,)

    def remember(
        self, memory: tuple[PublicState, ...], before: PublicState, after: PublicState
    ) -> tuple[PublicState, ...]:
        return (*memory, after)

    def list_moves(
        self,
        state: PublicState,
        memory: tuple[PublicState, ...],
        private: int,
        holding: int,
        mix: Mix,
    ) -> tuple[int, bool]:
        supposed = self._state.get_game().new_initial_state()
        supposed.match = match = self._state.match.supposing(memory, holding)
        chances = self._policy.action_probabilities(supposed)
        for index, (action, chance) in enumerate(chances.items()):
            mix.moves[index], mix.chances[index] = match.move_of_action(action), chance
        return len(chances), False
