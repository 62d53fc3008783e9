"""Compiled matches of Liar's Dice, and what is counted about how each player plays."""

import numpy as np
import pyspiel
from numpy.typing import NDArray

from bluffkit.evaluation.score import Score, close_deal, ratio, seat_players
from bluffkit.evaluation.tape import Tape, new_tape, record
from bluffkit.players.dice import batches
from bluffkit.players.dice.batches import Batch, Lineup, Round
from bluffkit.rules import dice
from bluffkit.rules.dice.match import DiceMatch
from bluffkit.rules.parameters import DiceRules
from bluffkit.rules.referee import CHANCE
from bluffkit.runtime.jit import kernel, step
from bluffkit.runtime.portable import portable
from bluffkit.runtime.random import draw, mix, pick

BIDS, BLUFFS, RAISES, CHALLENGES, GOOD_CHALLENGES, CALZAS, OFF_TREE_MOVES, FALLBACKS = range(8)
WINS_AT = FALLBACKS + 1  # plus the seat
COUNTS = WINS_AT + dice.MAX_PLAYERS
_DICE, _PERSONAS, _MOVES = range(3)  # the streams of a deal


def play_deals(
    rules: DiceRules,
    lineup: Lineup,
    score: Score,
    seed: int,
    numbers: range,
    shuffles: bool = False,
    tape: Tape | None = None,
) -> None:
    """The tape gets each mover's hand and then its move, and after a call, the ending."""
    tape = new_tape() if tape is None else tape
    batch, wins = batches.new_batch(lineup, rules.players), np.zeros(rules.players, np.int64)
    _play_deals(
        batch,
        rules.start,
        rules.single_round,
        tape,
        score,
        wins,
        seed,
        numbers.start,
        numbers.stop,
        shuffles,
    )


def count_action(
    score: Score, state: pyspiel.State, seated: NDArray[np.int64], action: int
) -> None:
    """For a match that is played through OpenSpiel."""
    match: DiceMatch = state.match
    if match.turn == CHANCE:
        return
    player = seated[match.turn]
    move, hand = match.move_of_action(action), match.hands[match.turn]
    _count_move(score.conduct[player], match.position, hand, sum(match.hands), move)
    score.rounds[0] += not dice.is_bid(match.position.ladder, move)


def describe_conduct(conduct: NDArray[np.int64], is_table: bool) -> dict[str, float | None]:
    replies = conduct[CHALLENGES] + conduct[CALZAS] + conduct[RAISES]
    described = {
        "bluff_rate": ratio(conduct[BLUFFS], conduct[BIDS]),
        "challenge_rate": ratio(conduct[CHALLENGES], replies),
        "challenge_accuracy": ratio(conduct[GOOD_CHALLENGES], conduct[CHALLENGES]),
    }
    if conduct[CALZAS]:
        described["calza_rate"] = ratio(conduct[CALZAS], replies)
    if is_table:
        moves = conduct[BIDS] + conduct[CHALLENGES] + conduct[CALZAS]
        described["off_tree_rate"] = ratio(conduct[OFF_TREE_MOVES], moves)
        described["fallback_rate"] = ratio(conduct[FALLBACKS], moves)
    return described


@portable
def _count_move(
    conduct: NDArray[np.int64], position: dice.Position, hand: int, all_dice: int, move: int
) -> None:
    ladder = position.ladder
    if move == dice.calza(ladder):
        conduct[CALZAS] += 1
    elif move == dice.challenge(ladder):
        conduct[CHALLENGES] += 1
        conduct[GOOD_CHALLENGES] += dice.showdown(position, move, all_dice) == dice.ending_of(
            position, move, True
        )
    else:
        conduct[BIDS] += 1
        conduct[RAISES] += position.bid != dice.NO_BID
        conduct[BLUFFS] += dice.matches(ladder, hand, dice.face_of(ladder, move)) == 0


@kernel
def _play_deals(
    batch: Batch,
    start: dice.Position,
    single_round: bool,
    tape: Tape,
    score: Score,
    wins: NDArray[np.int64],
    seed: int,
    first: int,
    end: int,
    shuffles: bool,
) -> None:
    """A seat's n-th die of a round is the same in every rotation, however the match has gone."""
    seats = len(batch.seated)
    for number in range(first, end):
        rotation = number % seats
        deal, position = mix(mix(0, seed), number - rotation), start
        seat_players(batch.seated, deal, rotation, shuffles)
        batches.begin_match(batch, mix(deal, _PERSONAS))
        countdown = start.ladder.dice  # it numbers the rounds, even if a calza gives a die back
        while True:
            score.rounds[0] += 1
            round_ = batches.begin_round(batch, position, mix(mix(deal, _DICE), countdown))
            stream = mix(mix(deal, _MOVES + rotation), countdown)
            ending = _play_round(batch, tape, score, round_, stream)
            record(tape, ending)
            position, countdown = dice.after_round(position, ending), countdown - 1
            if single_round or dice.is_won(position):
                break
        for seat in range(seats):
            won = seat != dice.loser_of(ending) if single_round else seat == position.seat
            wins[batch.seated[seat]] += won
            score.conduct[batch.seated[seat], WINS_AT + seat] += won
        if rotation == seats - 1 or number == end - 1:
            close_deal(score, wins)


@step
def _play_round(batch: Batch, tape: Tape, score: Score, round_: Round, stream: int) -> int:
    """Returns its ending."""
    while True:
        position = round_.position
        conduct = score.conduct[batch.seated[position.seat]]
        count, is_off_tree, is_fallback = batches.list_moves(batch, round_)
        conduct[OFF_TREE_MOVES] += is_off_tree
        conduct[FALLBACKS] += is_fallback
        move = batch.mix.moves[pick(batch.mix.chances, count, draw(stream, position.bid + 1))]
        record(tape, batch.hands[position.seat])
        record(tape, move)
        _count_move(conduct, position, batch.hands[position.seat], batch.hands[-1], move)
        if not dice.is_bid(position.ladder, move):
            batches.show_dice(batch, round_)
            return dice.showdown(position, move, batch.hands[-1])
        round_ = batches.after_bid(batch, round_, move)
