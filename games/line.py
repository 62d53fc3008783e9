"""The line from a game's root to the state that a depth-first walk has come to."""

import pyspiel

_KEPT = 256  # states


class Line:
    """Every state holds its own history, so keeping them all would take the depth squared."""

    def __init__(self, game: pyspiel.Game) -> None:
        self.root: pyspiel.State = game.new_initial_state()
        self._states: list[pyspiel.State] = [self.root]  # by depth; None for one that was let go

    def go_to(self, depth: int, action: int) -> pyspiel.State:
        """The state at this depth to which the action leads from the line, which now ends there."""
        states = self._states
        if states[depth - 1] is None:
            self._replay(depth - 1)
        del states[depth:]
        states.append(state := states[-1].child(action))
        if depth > _KEPT:
            states[depth - _KEPT] = None
        return state

    def _replay(self, last: int) -> None:
        state = self.root.clone()
        for depth, action in enumerate(self._states[-1].history()[:last], 1):
            state.apply_action(action)
            if depth > last - _KEPT:
                self._states[depth] = state.clone()
