"""Real rounds between the attacker and the frozen players, and an estimate of each one's luck.

What the attacker may expect from a round is what following the policy would bring, and the
advantage of each of its moves over following (Kakade and Langford 2002). Fresh rollouts give both
with no bias, and with far less noise than the round's own ending has.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.policies.policy import NOTHING_PRIVATE, Memory
from bluffkit.rules import dice, tally
from bluffkit.rules.dice import Position, showdowns
from bluffkit.rules.dice.rolling import roll_hand
from bluffkit.runtime.borrow import Borrowed, borrow, value_at
from bluffkit.runtime.jit import as_index, kernel, routine, step
from bluffkit.runtime.random import draw, mix, pick
from bluffkit.solvers.best_response.dice.rivals import Rivals, deal, member_with, see_bid
from bluffkit.solvers.best_response.dice.rollouts import FOLLOW, draw_member, prepare, roll_out
from bluffkit.solvers.best_response.dice.search import Search, best_move
from bluffkit.solvers.best_response.dice.standings import opening_in, row_of
from bluffkit.solvers.best_response.dice.walk import Aim, aim_of
from bluffkit.solvers.best_response.range_stack import remember

# How a move departs from the policy's.
DEPARTURES = (
    "another opening",
    "a challenge for a raise",
    "a raise for a challenge",
    "another raise",
    "heads-up",
)
_OPENING, _CHALLENGE, _RAISE, _OTHER_RAISE, _HEADS_UP = range(len(DEPARTURES))

_HIGHEST_STAKES = 8.0


class Rounds(NamedTuple):
    """One for each of some matches."""

    opening_of: NDArray[np.int64]  # [row] as from `row_of`; it moves on to the next
    stream: NDArray[np.int64]  # [row] the match's
    worth: NDArray[np.float64]  # [row, ending]
    ending: NDArray[np.int64]  # [row]
    expected: NDArray[np.float64]  # [row] an unbiased estimate of that ending's worth
    gains: NDArray[np.float64]  # [departure] their sums of advantages
    hands: NDArray[np.int64]  # scratch, as is the next
    bids: NDArray[np.int64]


class Effort(NamedTuple):
    """In rollouts."""

    search: int  # with none, the attacker follows the policy
    estimate: int


@kernel
def play_rounds(search: Search, rounds: Rounds, start: Position, usual: Effort) -> None:
    at, own, rivals = borrow(search), borrow(search.rollouts), search.walk.rivals
    policy, hands, bids = rivals.stack.policy, rounds.hands, rounds.bids
    for row in range(len(rounds.stream)):
        standing = rounds.opening_of[row]
        position = opening = opening_in(standing, start)
        # With calza the same dice can come up twice.
        stream = mix(rounds.stream[row] + opening.ledger.calzas, dice.stock_of(opening))
        memory = policy.first_memory(opening)
        if opening.dice == start.dice and opening.ledger == start.ledger:
            policy.begin_match()
        _set_up(rivals, opening, rounds.worth[row])
        prepare(own, opening)
        effort = _for_stakes(usual, aim_of(rivals, opening, standing[2], False, 0), start)
        rounds.expected[row], all_dice = 0.0, 0
        for index in range(effort.estimate):
            key = mix(mix(stream, 0), index)
            member = draw_member(search.rollouts, opening.seat, key)
            value = roll_out(own, opening, memory, member, as_index(FOLLOW), key, True)
            rounds.expected[row] += value / effort.estimate
        for seat in range(tally.SLOTS):
            hands[seat] = roll_hand(opening, seat, mix(stream, 1))
            all_dice += hands[seat]
        for turn in range(dice.MAX_MOVES):
            seat, key = position.seat, mix(stream, 2 + turn)
            if seat == standing[2] and effort.search:
                move, advantage = _attack(at, position, memory, hands[seat], effort, key)
                rounds.expected[row] += advantage
                rounds.gains[_departure(search, position, move)] += advantage
            else:
                settled = policy.settled(0.0, draw(rounds.stream[row], -1 - seat))
                answer = search.rollouts.mix
                count, _ = settled.list_moves(
                    position, memory, NOTHING_PRIVATE, hands[seat], answer
                )
                move = answer.moves[pick(answer.chances, count, draw(key, 0))]
            if not dice.is_bid(position.ladder, move):
                policy.see_showdown(opening, bids[:turn], hands)
                rounds.ending[row] = showdowns.showdown(position, move, all_dice)
                break
            if seat != standing[2] and effort.search:
                see_bid(rivals, position, memory, move)
            bids[turn], memory = move, remember(rivals.stack, memory, position, move)
            position = dice.after_bid(position, move)
        after = showdowns.after_round(position, rounds.ending[row])
        for column, number in enumerate(row_of(after, standing[2])):
            standing[column] = number


@kernel
def move_after(
    search: Search,
    opening: Position,
    worth: NDArray[np.float64],
    bids: NDArray[np.int64],
    hand: int,
    effort: int,
) -> int:
    """The attacker's, in a round that is played elsewhere."""
    rivals, position = search.walk.rivals, opening
    memory = rivals.stack.policy.first_memory(opening)
    _set_up(rivals, opening, worth)
    for bid in bids:
        see_bid(rivals, position, memory, bid)
        memory, position = (
            remember(rivals.stack, memory, position, bid),
            dice.after_bid(position, bid),
        )
    prepare(borrow(search.rollouts), position)
    stream = mix(mix(hand, opening.dice), position.bid)
    return best_move(borrow(search), position, memory, member_with(rivals, hand), effort, stream)


@step
def _for_stakes(usual: Effort, aim: Aim, start: Position) -> Effort:
    """Both the gains and the noise come mostly from the rounds in which much is at stake."""
    stakes = min(2 * (aim.best - aim.worst) * tally.occupied(start.dice), _HIGHEST_STAKES)
    search = math.ceil(usual.search * min(max(stakes, 0.1), 1.0))
    return Effort(search, 2 + int(usual.estimate * stakes))


@step
def _set_up(rivals: Rivals, opening: Position, worth: NDArray[np.float64]) -> None:
    deal(rivals, opening)
    for ending in range(showdowns.ending_count(opening.ladder)):
        rivals.worth[ending] = worth[ending]


@routine
def _attack(
    at: Borrowed[Search], position: Position, memory: Memory, hand: int, effort: Effort, stream: int
) -> tuple[int, float]:
    """Its move, and an estimate of the advantage from rollouts that had no part in the choice."""
    search = value_at(at)
    own, member, advantage = borrow(search.rollouts), member_with(search.walk.rivals, hand), 0.0
    prepare(own, position)
    move = best_move(at, position, memory, member, effort.search, mix(stream, 1))
    for index in range(effort.estimate if search.usual[move] < 1 else 0):
        key = mix(mix(stream, 2), index)
        advantage += roll_out(own, position, memory, member, move, key, True)
        advantage -= roll_out(own, position, memory, member, as_index(FOLLOW), key, True)
    return move, advantage / effort.estimate


@step
def _departure(search: Search, position: Position, move: int) -> int:
    if tally.occupied(position.dice) == 2:
        return _HEADS_UP
    if position.bid == dice.NO_BID:
        return _OPENING
    if not dice.is_bid(position.ladder, move):
        return _CHALLENGE
    return _RAISE if search.usual[dice.challenge(position.ladder)] > 0.5 else _OTHER_RAISE
