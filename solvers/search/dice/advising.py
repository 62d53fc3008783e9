"""The mix and the value of every move, at any position of Liar's Dice with two players left."""

from collections.abc import Callable, Sequence

import numpy as np

from bluffkit.abstractions.rounds import MARGIN, Payoffs, payoffs_at
from bluffkit.policies.dice.table import DiceTable
from bluffkit.rules import dice, tally
from bluffkit.rules.dice import Position
from bluffkit.rules.dice.hands import hand_index
from bluffkit.solvers.search.answer import Answer, Chances, Vector, normalised, row_of, sifted
from bluffkit.solvers.search.dice.reading import (
    Reading,
    hands_at,
    read_round,
    strategy_at,
)
from bluffkit.solvers.search.dice.resolving import Effort, Line, Resolver, at_seat_0, best_against
from bluffkit.solvers.spot.endings import payoffs_of, worth_of_endings

_EFFORT = Effort(900, 30_000_000)
_MOSTLY = 0.8  # of each range must come from the table, for its row to be trusted
_OWN_WEIGHT = 0.002  # the least that the asker's hand has in its own range
# A move is clearly worse if it trails the best by this share of what the round is worth.
_CLEARLY, _CLEARLY_SOLVED = 0.05, 0.02


def dice_answer(
    table: DiceTable,
    opening: Position,
    bids: Sequence[int],
    hand: int,
    of_people: Callable[[], Vector],
) -> Answer:
    """From the table on its own lines, and otherwise from a bid tree that is solved from here.

    `of_people` gives [seat, hand] the ranges of people, for a seat that has left the table's lines.
    """
    policy = table.heads_up_policy
    reading, index = read_round(policy, opening, bids), hand_index(hand)
    position, nodes, ranges, by_table = reading
    worth = worth_of_endings(table, position)[:, position.seat]
    usual, is_fallback = table.answer(opening, list(bids), position, hand)
    line, payoffs = Line(policy, nodes), payoffs_of(position, worth, position.seat)
    if dice.has_varied_losses(position.ladder):  # the payoffs are then chances of the match
        won, lost, unit = 1.0, 0.0, stake(position, worth)
    else:
        lost, won = payoffs_at(position, worth.__getitem__, position.seat)[1, 0, [-1, 0]]
        unit = 1.0
    is_on_lines = min(own.sum() for own in by_table) > _MOSTLY
    for seat, own in enumerate(() if is_on_lines else of_people()):
        ranges[seat] = by_table[seat] + (1 - by_table[seat].sum()) * own[: len(ranges[seat])]
    has_row = is_on_lines and not is_fallback and by_table[position.seat][index] > 0
    if has_row:
        chances = _chances_against(line, reading, payoffs, index)
        has_row = sound(position, hand, usual, chances, _CLEARLY * unit) == usual
    if not has_row:
        line = _resolved(line, reading, payoffs, index)
        chances = _chances_against(line, reading, payoffs, index)
    strategy = strategy_at(line.policy, position, line.nodes)
    if not dice.can_raise(position.ladder, position.bid):  # it only has the calls to weigh
        strategy[index] = np.arange(strategy.shape[1]) == max(chances, key=chances.__getitem__)
    if not has_row:
        usual = sound(position, hand, row_of(strategy, index), chances, _CLEARLY_SOLVED * unit)
    values = {move: float(lost + chance * (won - lost)) for move, chance in chances.items()}
    return Answer(usual, bool(has_row), values, ranges, _without_blunders(position, strategy))


def legal_moves(position: Position) -> list[int]:
    moves = [0] * dice.MAX_MOVES
    return moves[: dice.list_legal(position.ladder, position.bid, moves)]


def stake(position: Position, worth: Vector) -> float:
    """What the mover's own die costs it, beside another's."""
    others = [seat for seat in range(tally.SLOTS) if tally.count(position.dice, seat)]
    others.remove(position.seat)
    return abs(float(worth[others].mean() - worth[position.seat]))


def sound(
    position: Position, hand: int, mix: Chances, values: dict[int, float], margin: float
) -> Chances:
    """Less the moves that are clearly worse, and those that the hand itself shows to be wrong."""
    allowed = dice.sensible_moves(position, hand, list(values))
    return sifted(mix, {move: values[move] for move in allowed}, margin)


def _without_blunders(position: Position, strategy: Vector) -> Vector:
    moves, cleaned = legal_moves(position), np.zeros_like(strategy)
    for place, hand in enumerate(hands_at(position, position.seat).tallies.tolist()):
        row = {int(move): strategy[place, move] for move in np.flatnonzero(strategy[place])}
        if any(dice.is_blunder(position, hand, move) for move in row):
            allowed = dice.sensible_moves(position, hand, moves)
            row = normalised({move: row[move] for move in allowed if move in row}) or {
                allowed[0]: 1.0
            }
        cleaned[place, list(row)] = list(row.values())
    return cleaned


def _opposing(reading: Reading) -> Vector:
    return reading.ranges[tally.next_seat(reading.position.dice, reading.position.seat)]


def _resolved(line: Line, reading: Reading, payoffs: Payoffs, index: int) -> Line:
    position, own = reading.position, reading.ranges[reading.position.seat].copy()
    if not dice.can_raise(position.ladder, position.bid):
        return line
    own[index] = max(own[index], _OWN_WEIGHT)
    solver = Resolver(at_seat_0(position), payoffs, own / own.sum(), _opposing(reading))
    return solver.solve(_EFFORT)


def _chances_against(line: Line, reading: Reading, payoffs: Payoffs, index: int) -> Chances:
    """The payoff of each move, with the best play against the line's from there on."""
    position, opposing, chances = at_seat_0(reading.position), _opposing(reading), {}
    ladder, bid = position.ladder, position.bid
    for move in legal_moves(position):
        if dice.is_bid(ladder, move):
            after = line.after(position, move), dice.after_bid(position, move)
            chances[move] = min(float(best_against(*after, 1, opposing, payoffs, index)[0]), 1.0)
        else:
            own, other = (hands_at(position, s).matches[dice.face_of(ladder, bid)] for s in (0, 1))
            excess = MARGIN + own[index] + other - dice.quantity_of(ladder, bid)
            chances[move] = float(opposing @ payoffs[1, move - dice.challenge(ladder), excess])
    return chances
