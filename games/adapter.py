"""Present a referee to OpenSpiel. Each game adds only its sizes, its observer and resampling."""

import functools
import itertools
import json
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
import pyspiel

from bluffkit.games.pickles import restore
from bluffkit.rules import tally
from bluffkit.rules.parameters import Rules
from bluffkit.rules.referee import CHANCE, TERMINAL, Match, replay
from bluffkit.runtime.errors import InputError
from bluffkit.runtime.portable import Buffer

Sampler = Callable[[], float]  # evenly from 0 to 1
Offsets = dict[str, int]  # where each named part of a flat tensor begins
Observation = dict[str, Any]  # what `Match.seen` returns


class RefereedGame(pyspiel.Game):  # type: ignore[misc]
    rules_type: ClassVar[type[Rules]]
    long_name: ClassVar[str]

    def __init__(self, params: Mapping[str, Any] | None = None) -> None:
        self.rules = self.rules_type.from_parameters(params or {})
        self.first_match: Match = self.rules.first_match()
        info = pyspiel.GameInfo(
            num_players=self.rules.players,
            min_utility=self.rules.payoffs[0],
            max_utility=self.rules.payoffs[1],
            utility_sum=0.0,
            **self.sizes(),
        )
        super().__init__(self._game_type(), info, self.rules.parameters)

    def __reduce__(self) -> tuple[Any, ...]:
        return restore, (str(self.rules),)

    @classmethod
    def register(cls, kind: type[Rules]) -> None:
        cls.rules_type = kind
        pyspiel.register_game(cls._game_type(), cls)

    @classmethod
    def _game_type(cls) -> pyspiel.GameType:
        return pyspiel.GameType(
            short_name=cls.rules_type.name,
            long_name=f"{cls.long_name} (bluffkit)",
            dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
            chance_mode=pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC,
            information=pyspiel.GameType.Information.IMPERFECT_INFORMATION,
            utility=pyspiel.GameType.Utility.ZERO_SUM,
            reward_model=pyspiel.GameType.RewardModel.TERMINAL,
            max_num_players=cls.rules_type.most_players,
            min_num_players=2,
            provides_information_state_string=True,
            provides_information_state_tensor=True,
            provides_observation_string=True,
            provides_observation_tensor=True,
            parameter_specification=cls.rules_type.defaults(),
        )

    def new_initial_state(self, saved: Any = None) -> "RefereedState":
        """The start, or the state that `to_struct`, `to_dict` or `to_json` described."""
        state = RefereedState(self, self.first_match)
        if saved is not None:
            for action in _saved_history(saved):
                state.apply_action(action)
        return state

    def make_py_observer(self, kind: Any = None, params: Any = None) -> "Observer":
        if isinstance(kind, dict):  # OpenSpiel leaves out the first argument when it has none
            kind, params = None, kind
        if params:
            raise InputError(f"{self.rules.name} takes no observation parameters")
        return Observer(self, kind or pyspiel.IIGObservationType(perfect_recall=False))

    def sizes(self) -> dict[str, int]:
        """The rest of OpenSpiel's GameInfo."""
        raise NotImplementedError

    def tensor_shapes(self, public: bool, recall: bool) -> dict[str, tuple[int, ...]]:
        raise NotImplementedError

    def rounds_recalled(self, match: Any, recall: bool) -> tuple[Any, ...]:
        """The finished ones that `fill_past` is to be given."""
        return match.past if recall else ()

    def fill_now(self, match: Any, view: "View", flat: Buffer) -> None:
        """Into zeros. With `fill_past`, it must show just what `Match.seen` does."""
        raise NotImplementedError

    def fill_past(self, past: Any, index: int, view: "View", flat: Buffer) -> None:
        raise NotImplementedError

    @functools.cached_property
    def observers(self) -> list["Observer"]:
        """Without perfect recall, and with it."""
        return [Observer(self, pyspiel.IIGObservationType(perfect_recall=each)) for each in (0, 1)]

    def spell(self, observation: Observation) -> str:
        raise NotImplementedError

    def resample(self, history: list[int], player: int, sampler: Sampler) -> list[int]:
        """A history that the player cannot tell from this one."""
        raise NotImplementedError


def _saved_history(saved: Any) -> list[int]:
    try:
        if isinstance(saved, pyspiel.StateStruct):
            saved = saved.to_json()
        history = (json.loads(saved) if isinstance(saved, str) else saved)["history"]
        if all(type(action) is int and abs(action) < 2**31 for action in history):
            return list(history)
    except (ValueError, KeyError, TypeError):
        pass
    raise InputError("a saved state is a JSON object whose history is a list of actions")


class _Held(tuple[Match]):
    """OpenSpiel clones a state's attributes by deep copy, and serialises them by pickle."""

    def __deepcopy__(self, _: Any) -> Self:
        return self  # a match cannot change

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple, ()  # the history says it all


class RefereedState(pyspiel.State):  # type: ignore[misc]
    def __init__(self, game: RefereedGame, match: Match) -> None:
        super().__init__(game)
        self._held: tuple[Match, ...] = _Held([match])

    def __reduce__(self) -> tuple[Any, ...]:
        return restore, (str(self.get_game().rules), self.history())

    @property
    def match(self) -> Match:
        if not self._held:
            self._held = _Held([replay(self.get_game().first_match, self.history())])
        return self._held[0]

    @match.setter
    def match(self, _: object) -> None:
        """Only an older pickle sets it."""
        self._held = ()

    def current_player(self) -> int:
        return self.match.turn

    def is_terminal(self) -> bool:
        return self.match.turn == TERMINAL

    # OpenSpiel has the next four already, but each would pass through C++ and back several times.

    def is_chance_node(self) -> bool:
        return self.match.turn == CHANCE

    def legal_actions(self, player: int | None = None) -> list[int]:
        match = self.match
        if (turn := match.turn) >= 0 and player in (None, turn):
            return match.legal_actions()
        return list(super().legal_actions(*[player] * (player is not None)))

    def information_state_tensor(self, player: int | None = None) -> list[float]:
        return self._tensor(player, True)

    def observation_tensor(self, player: int | None = None) -> list[float]:
        return self._tensor(player, False)

    def _tensor(self, player: int | None, recall: bool) -> list[float]:
        game, match = self.get_game(), self.match
        if 0 <= (seat := match.turn if player is None else player) < game.rules.players:
            return game.observers[recall].filled(game, match, seat, False)  # type: ignore[no-any-return]
        raise pyspiel.SpielError(f"there is no player {seat} to observe the game")

    def returns(self) -> list[float]:
        return self.match.returns()

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return self.match.chance_outcomes()

    def resample_from_infostate(self, player: int, sampler: Sampler) -> "RefereedState":
        game: RefereedGame = self.get_game()
        return game.new_initial_state({"history": game.resample(self.history(), player, sampler)})

    def _legal_actions(self, player: int) -> list[int]:
        return self.match.legal_actions()

    def _apply_action(self, action: int) -> None:
        self._held = _Held([self.match.after(action)])

    def _action_to_string(self, player: int, action: int) -> str:
        return self.match.name_action(player, action)

    def _action_to_struct(self, player: int, action: int) -> dict[str, Any]:
        return self.match.describe_action(player, action)

    def _struct_to_actions(self, description: dict[str, Any]) -> list[int]:
        return [self.match.action_of(description)]

    def _to_struct(self) -> dict[str, Any]:
        return self._everything() | {"history": self.history()}

    def _to_observation_struct(self, player: int) -> dict[str, Any]:
        return {"seat": player} | self.match.seen([player], public=True, recall=False)

    def _everything(self) -> Observation:
        return self.match.seen(range(self.num_players()), public=True, recall=True)

    def __str__(self) -> str:
        return str(self.get_game().spell(self._everything()))


class View(NamedTuple):
    """What one observer may see, and where it goes in the tensor."""

    seats: Sequence[int]  # whose secrets
    public: bool
    recall: bool
    at: Offsets


class Observer:
    def __init__(self, game: RefereedGame, kind: pyspiel.IIGObservationType) -> None:
        public, recall, players = kind.public_info, kind.perfect_recall, game.rules.players
        self._is_own = kind.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER
        shapes: dict[str, tuple[int, ...]] = {"seat": (players,)} if self._is_own else {}
        shapes |= game.tensor_shapes(public, recall)
        *starts, size = itertools.accumulate(map(math.prod, shapes.values()), initial=0)
        self.tensor, at = np.zeros(size, np.float32), dict(zip(shapes, starts, strict=True))
        self.dict = {
            name: self.tensor[at[name] :][: math.prod(shape)].reshape(shape)
            for name, shape in shapes.items()
        }
        shown = range(players * (kind.private_info == pyspiel.PrivateInfoType.ALL_PLAYERS))
        self._views = [
            View([seat] if self._is_own else shown, public, recall, at) for seat in range(players)
        ]
        # [is_array][player] the last rounds that were recalled, and a tensor of those alone
        self._blanks = [0.0] * size, self.tensor.copy()
        self._recalled: list[list[Any]] = [[((), blank)] * players for blank in self._blanks]

    def filled(self, game: RefereedGame, match: Match, player: int, is_array: bool) -> Buffer:
        view, (known, flat) = self._views[player], self._recalled[is_array][player]
        past = game.rounds_recalled(match, view.recall)
        if past is not known:
            if past[: len(known)] != known:
                known, flat = (), self._blanks[is_array]
            flat = flat.copy()
            for index in range(len(known), len(past)):
                game.fill_past(past[index], index, view, flat)
            self._recalled[is_array][player] = past, flat
        flat = flat.copy()
        if self._is_own:
            flat[player] = 1.0
        game.fill_now(match, view, flat)
        return flat

    def set_from(self, state: RefereedState, player: int) -> None:
        self.tensor[:] = self.filled(state.get_game(), state.match, player, True)

    def string_from(self, state: RefereedState, player: int) -> str:
        text: str = state.get_game().spell(state.match.seen(*self._views[player][:3]))
        return f"seat {player}: {text}" if self._is_own else text


def put_counts(flat: Buffer, start: int, counts: int, length: int) -> None:
    """From a tally."""
    flat[start : start + length] = _as_floats(counts, length)


@functools.lru_cache(4096)
def _as_floats(counts: int, length: int) -> tuple[float, ...]:
    return tuple(map(float, tally.unpack(counts, length)))
