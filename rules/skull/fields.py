"""A position as a row of integers, for kernels that keep many."""

from bluffkit.rules.skull import Auction, Position, Standing
from bluffkit.runtime.portable import Buffer, portable

POSITION_FIELDS = 12


@portable
def position_in(at: Buffer) -> Position:
    standing, auction = Standing(at[0], at[1], at[2], at[3]), Auction(at[7], at[8], at[9], at[10])
    return Position(standing, at[4], at[5], at[6], auction, at[11])


@portable
def put_position(at: Buffer, state: Position) -> None:
    (at[0], at[1], at[2], at[3]), at[4], at[5], at[6], (at[7], at[8], at[9], at[10]), at[11] = state
