"""A user's own game and bot."""

import pyspiel

TYPE = pyspiel.GameType(
    short_name="centipede",
    long_name="Centipede",
    dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
    chance_mode=pyspiel.GameType.ChanceMode.DETERMINISTIC,
    information=pyspiel.GameType.Information.PERFECT_INFORMATION,
    utility=pyspiel.GameType.Utility.ZERO_SUM,
    reward_model=pyspiel.GameType.RewardModel.TERMINAL,
    max_num_players=2,
    min_num_players=2,
    provides_information_state_string=True,
    provides_information_state_tensor=False,
    provides_observation_string=False,
    provides_observation_tensor=False,
    parameter_specification={"length": 5},
)


class Centipede(pyspiel.Game):
    """Players step on or stop. Whoever stops loses, and whoever takes the last step wins."""

    def __init__(self, params):
        info = pyspiel.GameInfo(2, 0, 2, -1.0, 1.0, 0.0, params["length"])
        super().__init__(TYPE, info, params)

    def new_initial_state(self):
        return CentipedeState(self)


class CentipedeState(pyspiel.State):
    def __init__(self, game):
        super().__init__(game)
        self.left, self.mover, self.winner = game.max_game_length(), 0, None

    def current_player(self):
        return pyspiel.PlayerId.TERMINAL if self.is_terminal() else self.mover

    def is_terminal(self):
        return self.winner is not None

    def returns(self):
        return [0.0, 0.0] if self.winner is None else [1.0 - 2 * self.winner, 2 * self.winner - 1.0]

    def information_state_string(self, player=None):
        return str(self.left)

    def _legal_actions(self, player):
        return [0, 1]

    def _apply_action(self, action):
        self.left -= 1
        if action == 0 or self.left == 0:
            self.winner = self.mover if action else 1 - self.mover
        self.mover = 1 - self.mover


class Timid(pyspiel.Bot):
    """Always makes the first legal move."""

    def __init__(self, game, seat):
        super().__init__()

    def step(self, state):
        return state.legal_actions()[0]


pyspiel.register_game(TYPE, Centipede)
