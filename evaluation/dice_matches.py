"""Compiled matches of Liar's Dice, and what is counted about how each player plays."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import pyspiel
from numpy.typing import NDArray

from bluffkit.abstractions.bid_trie import OFF_TREE, BidTrie, join_tries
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
from bluffkit.evaluation.score import Score, close_deal, ratio
from bluffkit.rules import dice, tally
from bluffkit.rules.dice_match import DiceMatch
from bluffkit.rules.parameters import DiceRules
from bluffkit.rules.referee import CHANCE
from bluffkit.runtime.jit import kernel, routine, step
from bluffkit.runtime.portable import portable
from bluffkit.runtime.random import draw, mix, pick

BIDS, BLUFFS, RAISES, CHALLENGES, GOOD_CHALLENGES, OFF_TREE_MOVES, COUNTS = range(7)
_DICE, _PERSONAS, _MOVES = range(3)  # the streams of a deal


class _Room(NamedTuple):
    kinds: NDArray[np.int64]  # [player]
    trie: BidTrie  # every player's
    roots: NDArray[np.int64]  # [player], then as in DicePlayer
    start: dice.Position
    single_round: bool
    hands: NDArray[np.int64]  # [seat]
    personas: NDArray[np.float64]  # [seat, field]
    memories: NDArray[np.int64]  # [seat, field]
    wins: NDArray[np.int64]  # [player] in this deal
    moves: NDArray[np.int64]
    chances: NDArray[np.float64]


def dice_batches(
    rules: DiceRules, players: Sequence[DicePlayer], seed: int
) -> Callable[[int, int], Score]:
    """A function that plays the matches from one number, which begins a deal, up to another."""
    count = len(players)
    trie, starts = join_tries([player.trie for player in players])
    roots = np.array([player.roots + start for player, start in zip(players, starts, strict=True)])

    def play(first: int, end: int) -> Score:
        room = _Room(
            np.array([player.kind for player in players]),
            trie,
            roots,
            rules.start,
            rules.single_round,
            np.zeros(count, np.int64),
            np.zeros((count, 2)),
            np.zeros((count, 4), np.int64),
            np.zeros(count, np.int64),
            np.zeros(dice.MAX_MOVES, np.int64),
            np.zeros(dice.MAX_MOVES),
        )
        score = Score.zero(count, COUNTS)
        _play_deals(room, score, seed, first, end)
        score.pay(rules.payoffs, end - first)
        return score

    return play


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
        described["off_tree_rate"] = ratio(
            conduct[OFF_TREE_MOVES], conduct[BIDS] + conduct[CHALLENGES]
        )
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
        hand = 0
        for die in range(tally.count(position.dice, seat)):
            hand += tally.one(
                1 + int(draw(key, seat * dice.MAX_DICE + die) * position.ladder.sides)
            )
        room.hands[seat] = hand
        all_dice += hand
    return all_dice


@routine
def _play_round(
    room: _Room, score: Score, position: dice.Position, rotation: int, all_dice: int, luck: int
) -> int:
    """Returns the seat that loses a die."""
    seats = len(room.kinds)
    for seat in range(seats):
        _store(room, seat, first_memory(_player(room, seat, rotation), position, seat))
    while True:
        seat = position.seat
        player, memory = _player(room, seat, rotation), _load(room, seat)
        persona = Persona(int(room.personas[seat, 0]), room.personas[seat, 1])
        view = View(position.ladder, position.bid, room.hands[seat])
        count = moves_at_table(player, persona, view, memory, all_dice, room.moves, room.chances)
        move = room.moves[pick(room.chances, count, draw(luck, position.bid + 1))]
        conduct = score.conduct[(seat + rotation) % seats]
        _count_move(conduct, position, view.hand, all_dice, move)
        conduct[OFF_TREE_MOVES] += persona.kind == TABLE and memory.node == OFF_TREE
        if move == dice.challenge(position.ladder):
            return dice.loser_of_challenge(position, all_dice)
        for seat in range(seats):
            kind = int(room.personas[seat, 0])
            _store(room, seat, remember(room.trie, kind, seat, _load(room, seat), position, move))
        position = dice.after_bid(position, move)


@step
def _load(room: _Room, seat: int) -> Memory:
    row = room.memories[seat]
    return Memory(row[0], Guesses(row[1], row[2], row[3]))


@step
def _store(room: _Room, seat: int, memory: Memory) -> None:
    row = room.memories[seat]
    row[0], (row[1], row[2], row[3]) = memory
