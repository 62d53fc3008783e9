"""Compiled matches of Liar's Dice, and what is counted about how each player plays."""

import functools
from collections.abc import Callable, Sequence

import numpy as np
import pyspiel
from numpy.typing import NDArray

from bluffkit.bots import dice_room
from bluffkit.bots.dice_room import Company, Room, Round
from bluffkit.bots.players import Player
from bluffkit.evaluation.score import Score, close_deal, ratio
from bluffkit.rules import dice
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


def dice_batches(
    rules: DiceRules, players: Sequence[Player], seed: int
) -> Callable[[range], Score]:
    """A function that plays the matches of some numbers, of which the first begins a deal."""
    return functools.partial(_play_batch, dice_room.company_of(players), rules, seed)


def _play_batch(company: Company, rules: DiceRules, seed: int, numbers: range) -> Score:
    room, score = dice_room.new_room(company, rules.players), Score.zero(rules.players, COUNTS)
    wins = np.zeros(rules.players, np.int64)
    _play_deals(
        room, rules.start, rules.single_round, score, wins, seed, numbers.start, numbers.stop
    )
    score.pay(rules.payoffs, len(numbers))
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
def _play_deals(
    room: Room,
    start: dice.Position,
    single_round: bool,
    score: Score,
    wins: NDArray[np.int64],
    seed: int,
    first: int,
    end: int,
) -> None:
    """A seat's n-th die of a round is the same in every rotation, however the match has gone."""
    seats = len(room.seated)
    for number in range(first, end):
        rotation = number % seats
        deal, position = mix(mix(0, seed), number - rotation), start
        for seat in range(seats):
            room.seated[seat] = (seat + rotation) % seats
        dice_room.begin_match(room, mix(deal, _PERSONAS))
        while True:
            score.rounds[0] += 1
            round_ = dice_room.begin_round(
                room, position, mix(mix(deal, _DICE), position.ladder.dice)
            )
            luck = mix(mix(deal, _MOVES + rotation), position.ladder.dice)
            loser = _play_round(room, score, round_, luck)
            position = dice.after_loss(position, loser)
            if single_round or dice.is_won(position):
                break
        for seat in range(seats):
            won = seat != loser if single_round else seat == position.seat
            wins[room.seated[seat]] += won
            score.conduct[room.seated[seat], WINS_AT + seat] += won
        if rotation == seats - 1 or number == end - 1:
            close_deal(score, wins)


@step
def _play_round(room: Room, score: Score, round_: Round, luck: int) -> int:
    """Returns the seat that loses a die."""
    while True:
        position = round_.position
        conduct = score.conduct[room.seated[position.seat]]
        count, is_off_tree, is_fallback = dice_room.list_moves(room, round_)
        conduct[OFF_TREE_MOVES] += is_off_tree
        conduct[FALLBACKS] += is_fallback
        move = room.moves[pick(room.chances, count, draw(luck, position.bid + 1))]
        _count_move(conduct, position, room.hands[position.seat], room.hands[-1], move)
        if move == dice.challenge(position.ladder):
            dice_room.show_dice(room, round_)
            return dice.loser_of_challenge(position, room.hands[-1])
        round_ = dice_room.after_bid(room, round_, move)
