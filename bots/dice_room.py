"""A table of compiled Liar's Dice players, for the kernels that play whole matches."""

from collections.abc import Sequence
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.bid_trie import OFF_TREE, BidTrie, join_tries
from bluffkit.abstractions.dice_summary import NO_TRAIL, Trail, book_moves, trail_after
from bluffkit.abstractions.layers import Scratch, Shelf, join_shelves, new_scratch
from bluffkit.bots.dice_bots import Guesses, View
from bluffkit.bots.dice_players import (
    STUDENT,
    TABLE,
    DicePlayer,
    Memory,
    Persona,
    first_memory,
    moves_at_table,
    persona_of,
    remember,
)
from bluffkit.bots.players import Player
from bluffkit.bots.rolling import roll_hand
from bluffkit.bots.student import mind
from bluffkit.bots.student.mind import Memories, Mind
from bluffkit.bots.student.network import PANEL, ROWS, Panels
from bluffkit.rules import dice, tally
from bluffkit.runtime.jit import as_index, step
from bluffkit.runtime.lanes import zero_rows
from bluffkit.runtime.random import draw


class Company(NamedTuple):
    """Those who may take a seat. Kernels only read it, so threads share it."""

    kinds: NDArray[np.int64]  # [player]
    trie: BidTrie  # every player's
    roots: NDArray[np.int64]  # [player], then as in DicePlayer
    shelf: Shelf  # a book for each player
    networks: Panels
    network_row: NDArray[np.int64]  # [player]


class Room(NamedTuple):
    company: Company
    seated: NDArray[np.int64]  # [seat] a player
    personas: NDArray[np.float64]  # [seat, field]
    impressions: Memories  # [player], as kept by a student
    hands: NDArray[np.int64]  # [seat], and last all of them together
    bids: NDArray[np.int64]
    memories: NDArray[np.int64]  # [seat, field] of this round's bids
    scratch: Scratch
    mind: Mind
    moves: NDArray[np.int64]
    chances: NDArray[np.float64]


class Round(NamedTuple):
    opening: dice.Position
    position: dice.Position
    trail: Trail
    bids: int  # how many


def company_of(players: Sequence[Player]) -> Company:
    compiled = [cast(DicePlayer, player.compiled) for player in players]
    distinct = {id(player): player for player in compiled}
    places = [list(distinct).index(id(player)) for player in compiled]
    trie, starts = join_tries([player.trie for player in distinct.values()])
    rows = np.cumsum([0, *(len(player.network) for player in distinct.values())])
    networks = zero_rows(rows[-1], PANEL)
    np.concatenate([player.network for player in distinct.values()], out=networks)
    return Company(
        np.array([player.kind for player in compiled]),
        trie,
        np.array([each.roots + starts[at] for each, at in zip(compiled, places, strict=True)]),
        join_shelves([player.shelf for player in players]),
        networks,
        rows[places],
    )


def new_room(company: Company, seats: int) -> Room:
    return Room(
        company,
        np.zeros(seats, np.int64),
        np.zeros((seats, 2)),
        mind.blank_memories(len(company.kinds)),
        np.zeros(seats + 1, np.int64),
        np.zeros(dice.MAX_MOVES, np.int64),
        np.zeros((seats, 4), np.int64),
        new_scratch(compiled=True),
        mind.new_mind(),
        np.zeros(dice.MAX_MOVES, np.int64),
        np.zeros(dice.MAX_MOVES),
    )


@step
def begin_match(room: Room, key: int) -> None:
    """For the players in `seated`."""
    for seat in range(len(room.seated)):
        player = room.seated[seat]
        persona = persona_of(
            room.company.kinds[player], draw(key, 2 * seat), draw(key, 2 * seat + 1)
        )
        room.personas[seat, 0], room.personas[seat, 1] = persona
        if persona.kind == STUDENT:
            mind.forget(room.impressions[player])


@step
def begin_round(room: Room, opening: dice.Position, key: int) -> Round:
    """A seat's n-th die depends on the key alone, whoever sits there."""
    room.hands[-1] = 0
    for seat in range(len(room.seated)):
        room.hands[seat] = roll_hand(opening, seat, key)
        room.hands[-1] += room.hands[seat]
        _store(room, seat, first_memory(player_at(room, room.seated[seat]), opening, seat))
    return Round(opening, opening, NO_TRAIL, as_index(0))


@step
def player_at(room: Room, player: int) -> DicePlayer:
    company, row = room.company, room.company.network_row[player]
    network = company.networks[row : row + ROWS]
    return DicePlayer(company.kinds[player], company.trie, company.roots[player], network)


@step
def kind_at(room: Room, seat: int) -> int:
    return int(room.personas[seat, 0])


@step
def list_moves(room: Room, round_: Round) -> tuple[int, bool, bool]:
    """Fill in the mover's moves and their chances.

    Returns how many, whether a table is off its tree, and whether it has no row to play from.
    """
    position, moves, chances = round_.position, room.moves, room.chances
    seat, shelf = position.seat, room.company.shelf
    index, hand = room.seated[seat], room.hands[seat]
    if tally.occupied(position.dice) >= shelf.fewest[index]:
        count, is_fallback = book_moves(
            shelf, index, position, round_.trail, hand, room.scratch, moves, chances
        )
        return count, False, is_fallback
    player, persona = player_at(room, index), Persona(kind_at(room, seat), room.personas[seat, 1])
    memory, bids = _load(room, seat), room.bids[: round_.bids]
    if persona.kind == STUDENT:
        impressions, opening = room.impressions[index], round_.opening
        count = mind.list_moves(
            room.mind, player.network, impressions, opening, bids, hand, moves, chances
        )
    else:
        view = View(position.ladder, position.bid, hand)
        count = moves_at_table(player, persona, view, memory, room.hands[-1], moves, chances)
    return count, persona.kind == TABLE and memory.node == OFF_TREE, False


@step
def after_bid(room: Room, round_: Round, bid: int) -> Round:
    opening, position, trail, bids = round_
    room.bids[bids] = bid
    for seat in range(len(room.seated)):
        memory = _load(room, seat)
        _store(
            room,
            seat,
            remember(room.company.trie, kind_at(room, seat), seat, memory, position, bid),
        )
    trail = trail_after(trail, position.ladder, position.bid, bid)
    return Round(opening, dice.after_bid(position, bid), trail, bids + 1)


@step
def show_dice(room: Room, round_: Round) -> None:
    """Let the students learn from a round that has ended. Each must be a player with one seat."""
    for seat in range(len(room.seated)):
        if kind_at(room, seat) == STUDENT and tally.count(round_.opening.dice, seat):
            player, bids = room.seated[seat], room.bids[: round_.bids]
            network, impressions = player_at(room, player).network, room.impressions[player]
            mind.note_showdown(
                room.mind, network, impressions, round_.opening, bids, room.hands, seat
            )


@step
def _load(room: Room, seat: int) -> Memory:
    row = room.memories[seat]
    return Memory(row[0], Guesses(row[1], row[2], row[3]))


@step
def _store(room: Room, seat: int, memory: Memory) -> None:
    row = room.memories[seat]
    row[0], (row[1], row[2], row[3]) = memory
