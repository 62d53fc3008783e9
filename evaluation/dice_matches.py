"""What is counted in a match of Liar's Dice about how each player plays."""

from typing import NamedTuple

import numpy as np
import pyspiel
from numpy.typing import NDArray

from bluffkit.evaluation.arenas import Arena
from bluffkit.evaluation.score import Score, ratio
from bluffkit.evaluation.tape import Tape, record
from bluffkit.players.dice.batches import Batch, Round, lineup_of, new_batch
from bluffkit.players.playing import Choice, Watcher
from bluffkit.rules import dice
from bluffkit.rules.dice.match import DiceMatch
from bluffkit.rules.referee import CHANCE
from bluffkit.runtime.portable import implements, portable

BIDS, BLUFFS, RAISES, CHALLENGES, GOOD_CHALLENGES, CALZAS, OFF_TREE_MOVES, FALLBACKS = range(8)


@implements(Watcher)
class DiceCounter(NamedTuple):
    score: Score
    tape: Tape  # each mover's hand and then its move, and after a call, the ending

    def see_choice(self, seating: Batch, state: Round, choice: Choice) -> None:
        seat = state.position.seat
        conduct, hand = self.score.conduct[seating.seated[seat]], seating.hands[seat]
        conduct[OFF_TREE_MOVES] += choice.is_off_tree
        conduct[FALLBACKS] += choice.is_fallback
        record(self.tape, hand)
        record(self.tape, choice.move)
        _count_move(conduct, state.position, hand, seating.hands[-1], choice.move)

    def see_end(self, seating: Batch, end: Round) -> bool:
        self.score.rounds[0] += 1
        record(self.tape, end.ending)
        return False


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
    if move == dice.exact(ladder):
        conduct[CALZAS] += 1
    elif move == dice.challenge(ladder):
        conduct[CHALLENGES] += 1
        conduct[GOOD_CHALLENGES] += not dice.proves(ladder, all_dice, position.bid)
    else:
        conduct[BIDS] += 1
        conduct[RAISES] += position.bid != dice.NO_BID
        conduct[BLUFFS] += dice.matches(ladder, hand, dice.face_of(ladder, move)) == 0


ARENA = Arena(lineup_of, new_batch, DiceCounter, FALLBACKS + 1, count_action, describe_conduct)
