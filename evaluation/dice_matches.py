"""Compiled matches of Liar's Dice, and what is counted about how each player plays."""

import functools
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, cast

import numpy as np
import pyspiel
from numpy.typing import NDArray

from bluffkit.abstractions.bid_trie import OFF_TREE, BidTrie, join_tries
from bluffkit.abstractions.dice_summary import NO_TRAIL, book_moves, trail_after
from bluffkit.abstractions.layers import Scratch, Shelf, join_shelves, new_scratch
from bluffkit.bots.dice_bots import Guesses, View
from bluffkit.bots.dice_players import (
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
from bluffkit.evaluation.score import Score, close_deal, ratio
from bluffkit.rules import dice, tally
from bluffkit.rules.dice_match import DiceMatch
from bluffkit.rules.parameters import DiceRules
from bluffkit.rules.referee import CHANCE
from bluffkit.runtime.jit import kernel, step
from bluffkit.runtime.portable import portable
from bluffkit.runtime.random import draw, mix, pick

BIDS, BLUFFS, RAISES, CHALLENGES, GOOD_CHALLENGES, OFF_TREE_MOVES, FALLBACKS = range(7)
WINS_AT = FALLBACKS + 1  # plus the seat
COUNTS = WINS_AT + dice.MAX_PLAYERS
_DICE, _PERSONAS, _MOVES = range(3)  # the streams of a deal
_WRITTEN = (
    "hands",
    "personas",
    "memories",
    "wins",
    "moves",
    "chances",
)  # so each batch has its own


class _Room(NamedTuple):
    kinds: NDArray[np.int64]  # [player]
    trie: BidTrie  # every player's
    roots: NDArray[np.int64]  # [player], then as in DicePlayer
    shelf: Shelf  # a book for each player
    scratch: Scratch
    start: dice.Position
    single_round: bool
    hands: NDArray[np.int64]  # [seat]
    personas: NDArray[np.float64]  # [seat, field]
    memories: NDArray[np.int64]  # [seat, field]
    wins: NDArray[np.int64]  # [player] in this deal
    moves: NDArray[np.int64]
    chances: NDArray[np.float64]


def dice_batches(
    rules: DiceRules, players: Sequence[Player], seed: int
) -> Callable[[range], Score]:
    """A function that plays the matches of some numbers, of which the first begins a deal."""
    count = len(players)
    compiled = [cast(DicePlayer, player.compiled) for player in players]
    distinct = {id(player): player.trie for player in compiled}
    trie, starts = join_tries(list(distinct.values()))
    roots = np.array([each.roots + starts[list(distinct).index(id(each))] for each in compiled])
    shelf = join_shelves([player.shelf for player in players])
    room = _Room(
        np.array([player.kind for player in compiled]),
        trie,
        roots,
        shelf,
        new_scratch(compiled=True),
        rules.start,
        rules.single_round,
        np.zeros(count, np.int64),
        np.zeros((count, 2)),
        np.zeros((count, 4), np.int64),
        np.zeros(count, np.int64),
        np.zeros(dice.MAX_MOVES, np.int64),
        np.zeros(dice.MAX_MOVES),
    )
    return functools.partial(_play_batch, room, rules.payoffs, seed)


def _play_batch(room: _Room, payoffs: tuple[float, float], seed: int, numbers: range) -> Score:
    own: dict[str, Any] = {name: getattr(room, name).copy() for name in _WRITTEN}
    score = Score.zero(len(room.kinds), COUNTS)
    room = room._replace(scratch=new_scratch(compiled=True), **own)
    _play_deals(room, score, seed, numbers.start, numbers.stop)
    score.pay(payoffs, len(numbers))
    return score


def count_action(score: Score, state: pyspiel.State, rotation: int, action: int) -> None:
    """For a match that is played through OpenSpiel."""
    match: DiceMatch = state.match
    if match.turn == CHANCE:
        return
    player = (match.turn + rotation) % len(score.conduct)
    move, hand = match.move_of_action(action), match.hands[match.turn]
    _count_move(score.conduct[player], match.position, hand, sum(match.hands), move)
    score.rounds[0] += move == dice.challenge(match.position.ladder)


def describe_conduct(conduct: NDArray[np.int64], is_table: bool) -> dict[str, float | None]:
    described = {
        "bluff_rate": ratio(conduct[BLUFFS], conduct[BIDS]),
        "challenge_rate": ratio(conduct[CHALLENGES], conduct[CHALLENGES] + conduct[RAISES]),
        "challenge_accuracy": ratio(conduct[GOOD_CHALLENGES], conduct[CHALLENGES]),
    }
    if is_table:
        moves = conduct[BIDS] + conduct[CHALLENGES]
        described["off_tree_rate"] = ratio(conduct[OFF_TREE_MOVES], moves)
        described["fallback_rate"] = ratio(conduct[FALLBACKS], moves)
    return described


@portable
def _count_move(
    conduct: NDArray[np.int64], position: dice.Position, hand: int, all_dice: int, move: int
) -> None:
    ladder = position.ladder
    if move == dice.challenge(ladder):
        conduct[CHALLENGES] += 1
        conduct[GOOD_CHALLENGES] += not dice.proves(ladder, all_dice, position.bid)
    else:
        conduct[BIDS] += 1
        conduct[RAISES] += position.bid != dice.NO_BID
        conduct[BLUFFS] += dice.matches(ladder, hand, dice.face_of(ladder, move)) == 0


@kernel
def _play_deals(room: _Room, score: Score, seed: int, first: int, end: int) -> None:
    seats = len(room.kinds)
    for number in range(first, end):
        rotation = number % seats
        deal, position = mix(mix(0, seed), number - rotation), room.start
        _take_seats(room, mix(deal, _PERSONAS), rotation)
        while True:
            score.rounds[0] += 1
            all_dice = _roll(room, position, mix(mix(deal, _DICE), position.ladder.dice))
            luck = mix(mix(deal, _MOVES + rotation), position.ladder.dice)
            loser = _play_round(room, score, position, rotation, all_dice, luck)
            position = dice.after_loss(position, loser)
            if room.single_round or dice.is_won(position):
                break
        for seat in range(seats):
            won = seat != loser if room.single_round else seat == position.seat
            room.wins[(seat + rotation) % seats] += won
            score.conduct[(seat + rotation) % seats, WINS_AT + seat] += won
        if rotation == seats - 1 or number == end - 1:
            close_deal(score, room.wins)


@step
def _player(room: _Room, seat: int, rotation: int) -> DicePlayer:
    player = (seat + rotation) % len(room.kinds)
    return DicePlayer(room.kinds[player], room.trie, room.roots[player])


@step
def _take_seats(room: _Room, key: int, rotation: int) -> None:
    for seat in range(len(room.kinds)):
        kind = room.kinds[(seat + rotation) % len(room.kinds)]
        persona = persona_of(kind, draw(key, 2 * seat), draw(key, 2 * seat + 1))
        room.personas[seat, 0], room.personas[seat, 1] = persona


@step
def _roll(room: _Room, position: dice.Position, key: int) -> int:
    """A seat's n-th die of a round is the same in every rotation, however the match has gone."""
    all_dice = 0
    for seat in range(len(room.kinds)):
        room.hands[seat] = roll_hand(position, seat, key)
        all_dice += room.hands[seat]
    return all_dice


@step
def _play_round(
    room: _Room, score: Score, position: dice.Position, rotation: int, all_dice: int, luck: int
) -> int:
    """Returns the seat that loses a die."""
    seats, players_left, trail = len(room.kinds), tally.occupied(position.dice), NO_TRAIL
    has_book = False
    for seat in range(seats):
        has_book |= players_left >= room.shelf.fewest[seat]
        _store(room, seat, first_memory(_player(room, seat, rotation), position, seat))
    while True:
        seat, moves, chances = position.seat, room.moves, room.chances
        index = (seat + rotation) % seats
        player, memory = _player(room, seat, rotation), _load(room, seat)
        persona = Persona(int(room.personas[seat, 0]), room.personas[seat, 1])
        view = View(position.ladder, position.bid, room.hands[seat])
        conduct = score.conduct[index]
        if players_left >= room.shelf.fewest[index]:
            count, is_fallback = book_moves(
                room.shelf, index, position, trail, view.hand, room.scratch, moves, chances
            )
            conduct[FALLBACKS] += is_fallback
        else:
            count = moves_at_table(player, persona, view, memory, all_dice, moves, chances)
            conduct[OFF_TREE_MOVES] += persona.kind == TABLE and memory.node == OFF_TREE
        move = moves[pick(chances, count, draw(luck, position.bid + 1))]
        _count_move(conduct, position, view.hand, all_dice, move)
        if move == dice.challenge(position.ladder):
            return dice.loser_of_challenge(position, all_dice)
        for seat in range(seats):
            kind = int(room.personas[seat, 0])
            _store(room, seat, remember(room.trie, kind, seat, _load(room, seat), position, move))
        if has_book:
            trail = trail_after(trail, position.ladder, position.bid, move)
        position = dice.after_bid(position, move)


@step
def _load(room: _Room, seat: int) -> Memory:
    row = room.memories[seat]
    return Memory(row[0], Guesses(row[1], row[2], row[3]))


@step
def _store(room: _Room, seat: int, memory: Memory) -> None:
    row = room.memories[seat]
    row[0], (row[1], row[2], row[3]) = memory
