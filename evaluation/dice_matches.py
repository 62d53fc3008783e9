"""Compiled matches of Liar's Dice, and what is counted about how each player plays."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyspiel
from numpy.typing import NDArray

from bluffkit.abstractions.bid_trie import OFF_TREE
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
from bluffkit.evaluation.score import Score, ratio
from bluffkit.rules import dice, tally
from bluffkit.rules.dice_match import DiceMatch
from bluffkit.rules.parameters import DiceRules
from bluffkit.runtime.jit import kernel, routine, step
from bluffkit.runtime.portable import portable
from bluffkit.runtime.random import draw, mix, pick

BIDS, BLUFFS, RAISES, CHALLENGES, GOOD_CHALLENGES, OFF_TREE_MOVES, COUNTS = range(7)
_DICE, _PERSONAS, _MOVES = range(3)  # the streams of a deal


class _Room(NamedTuple):
    players: tuple[DicePlayer, ...]  # always MAX_PLAYERS, so that it compiles once
    count: int
    start: dice.Position
    single_round: bool
    hands: NDArray[np.int64]  # [seat]
    kinds: NDArray[np.int64]  # [seat]
    thresholds: NDArray[np.float64]  # [seat]
    memories: NDArray[np.int64]  # [seat, 4]
    wins: NDArray[np.int64]  # [player] in this deal
    moves: NDArray[np.int64]
    chances: NDArray[np.float64]


def play_dice(
    rules: DiceRules, players: Sequence[DicePlayer], seed: int, first: int, end: int
) -> Score:
    """Play the matches with these numbers. `first` must begin a deal."""
    count = len(players)
    room = _Room(
        (*players, *[players[0]] * (dice.MAX_PLAYERS - count)),
        count,
        rules.start,
        rules.single_round,
        np.zeros(count, np.int64),
        np.zeros(count, np.int64),
        np.zeros(count),
        np.zeros((count, 4), np.int64),
        np.zeros(count, np.int64),
        np.zeros(dice.MAX_MOVES, np.int64),
        np.zeros(dice.MAX_MOVES),
    )
    score = Score.zero(count, COUNTS)
    _play_deals(room, score, seed, first, end)
    lose, win = rules.payoffs
    score.payoff[:] = [lose * (end - first) + (win - lose) * score.wins(p) for p in range(count)]
    return score


def count_action(score: Score, state: pyspiel.State, player: int, action: int) -> None:
    """For a match that is played through OpenSpiel."""
    match: DiceMatch = state.match
    move, hand = match.move_of_action(action), match.hands[match.turn]
    _count_move(score.conduct[player], match.position, hand, sum(match.hands), move)
    score.rounds[0] += move == dice.challenge(match.position.ladder)


def describe_conduct(
    conduct: NDArray[np.int64], games: int, is_table: bool
) -> dict[str, float | None]:
    described = {
        "bluff_rate": ratio(conduct[BLUFFS], conduct[BIDS]),
        "challenge_rate": ratio(conduct[CHALLENGES], conduct[CHALLENGES] + conduct[RAISES]),
        "challenge_accuracy": ratio(conduct[GOOD_CHALLENGES], conduct[CHALLENGES]),
        "bids_a_match": ratio(conduct[BIDS], games),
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
    for start in range(first, end, room.count):
        deal = mix(mix(0, seed), start)
        for player in range(room.count):
            room.wins[player] = 0
        for rotation in range(min(room.count, end - start)):
            decider = _play_match(room, score, deal, rotation)
            for seat in range(room.count):
                won = (seat == decider) != room.single_round
                room.wins[(seat + rotation) % room.count] += won
        for player in range(room.count):
            score.deals_by_wins[player, room.wins[player]] += 1


@routine
def _play_match(room: _Room, score: Score, deal: int, rotation: int) -> int:
    """Returns the winning seat, or in a single round the losing one."""
    for seat in range(room.count):
        player = (seat + rotation) % room.count
        key = mix(mix(deal, _PERSONAS), seat)
        persona = persona_of(room.players[player].kind, draw(key, 0), draw(key, 1))
        room.kinds[seat], room.thresholds[seat] = persona
    position, luck = room.start, mix(deal, _MOVES + rotation)
    while not dice.is_won(position):
        score.rounds[0] += 1
        all_dice = _roll(room, position, mix(mix(deal, _DICE), position.ladder.dice))
        loser = _play_round(
            room, score, position, rotation, all_dice, mix(luck, position.ladder.dice)
        )
        if room.single_round:
            return loser
        position = dice.after_loss(position, loser)
    return position.seat


@step
def _roll(room: _Room, position: dice.Position, key: int) -> int:
    """A seat's n-th die of a round is the same in every rotation, however the match has gone."""
    all_dice = 0
    for seat in range(room.count):
        hand = 0
        for die in range(tally.count(position.dice, seat)):
            hand += tally.one(
                1 + int(draw(key, seat * dice.MAX_DICE + die) * position.ladder.sides)
            )
        room.hands[seat] = hand
        all_dice += hand
    return all_dice


@step
def _play_round(
    room: _Room, score: Score, position: dice.Position, rotation: int, all_dice: int, luck: int
) -> int:
    """Returns the seat that loses a die."""
    for seat in range(room.count):
        _store(
            room, seat, first_memory(room.players[(seat + rotation) % room.count], position, seat)
        )
    while True:
        seat = position.seat
        player, memory = (seat + rotation) % room.count, _load(room, seat)
        persona = Persona(room.kinds[seat], room.thresholds[seat])
        view = View(position.ladder, position.bid, room.hands[seat])
        count = moves_at_table(
            room.players[player], persona, view, memory, all_dice, room.moves, room.chances
        )
        move = room.moves[pick(room.chances, count, draw(luck, position.bid + 1))]
        _count_move(score.conduct[player], position, view.hand, all_dice, move)
        score.conduct[player, OFF_TREE_MOVES] += persona.kind == TABLE and memory.node == OFF_TREE
        if move == dice.challenge(position.ladder):
            return dice.loser_of_challenge(position, all_dice)
        for seat in range(room.count):
            listener = room.players[(seat + rotation) % room.count]
            _store(
                room,
                seat,
                remember(listener, room.kinds[seat], seat, _load(room, seat), position, move),
            )
        position = dice.after_bid(position, move)


@step
def _load(room: _Room, seat: int) -> Memory:
    row = room.memories[seat]
    return Memory(row[0], Guesses(row[1], row[2], row[3]))


@step
def _store(room: _Room, seat: int, memory: Memory) -> None:
    row = room.memories[seat]
    row[0], (row[1], row[2], row[3]) = memory
