"""What the Monte Carlo kernels need from a game."""

from typing import Any, Protocol, TypeAlias

from bluffkit.abstractions.layers import Scratch

State: TypeAlias = Any  # a tuple of integers: a moment in a round, hidden parts included
Keys: TypeAlias = tuple[int, int, int, int]
FINENESSES = 4
ENDINGS, UNNUMBERED = 128, -1
UNDECIDED = -1.0


class SampledGame(Protocol):
    """A named tuple for kernels. It holds scratch arrays, so each thread has its own.

    Besides the learner, it has fixed players: the heads-up table that takes over, and the
    crowd. `stream` is the key of a random stream.
    """

    @property
    def seats(self) -> int: ...

    @property
    def slots(self) -> int:
        """How many abstract actions it has."""

    @property
    def scratch(self) -> Scratch: ...

    def first_round(self, taken: int, stream: int) -> State:
        """Of a match in which the crowd has the seats with these bits."""

    def next_round(self, end: State, stream: int) -> State: ...

    def turn(self, state: State) -> int:
        """A seat, CHANCE, or TERMINAL at the end of the round."""

    def following(self, state: State, move: int) -> State: ...

    def players_left(self, state: State) -> int: ...

    def summarise(self, state: State) -> int:
        """Fill the scratch for the mover. Returns a bit for each legal abstract action."""

    def fixed_move(self, state: State, drawn: float) -> int:
        """The move of chance or of a fixed player."""

    def stray_move(self, state: State, stream: int) -> int:
        """A legal move that some opponent might make, whether or not it is an abstract action."""

    def is_in(self, state: State, seat: int) -> bool:
        """Whether the seat is in the match, at the start of a round."""

    def ending(self, end: State) -> int:
        """A number below ENDINGS, the same for ends of a round that lead to the same standing.

        With UNNUMBERED, what each end is worth is looked up afresh.
        """

    def other_ending(self, end: State) -> tuple[float, State]:
        """Another end, and its chance, over the luck that nobody's move has depended on."""

    def outcome(self, end: State, seat: int) -> float:
        """After a round: 1 if the seat has won, 0 if it has lost, and otherwise UNDECIDED."""

    def standing_keys(self, state: State, seat: int) -> Keys:
        """Ever finer keys for the seat's prospects, at the start of a round or at its end."""
