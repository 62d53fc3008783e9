"""Play matches on public states, and learn at each turn: in self-play, and against the bots."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.dice_move_features import (
    NO_EVIDENCE,
    Evidence,
    evidence_after,
)
from bluffkit.policies.dice.prospects import fill_chances, fill_endings, strengthen
from bluffkit.rules import dice, tally
from bluffkit.rules.dice import Position
from bluffkit.rules.dice.hands import hand_index
from bluffkit.rules.dice.rolling import roll_hand
from bluffkit.rules.dice.straying import stray_move
from bluffkit.runtime.borrow import Borrowed, borrow, value_at
from bluffkit.runtime.jit import as_index, kernel, routine, step
from bluffkit.runtime.random import draw, mix
from bluffkit.runtime.tickets import next_ticket
from bluffkit.solvers.dice_self_play.gradient import Buffers, Settings, learn
from bluffkit.solvers.dice_self_play.nodes import (
    expand,
    hands_of,
    joint_chance,
    learn_clue,
    observe,
)
from bluffkit.solvers.dice_self_play.rollouts import (
    Bidders,
    Table,
    draw_action,
    fill_right,
)
from bluffkit.solvers.dice_self_play.sparring import (
    BIDS,
    IS_ON,
    LUCK,
    OPENER,
    partners_move,
)

# Until a bot makes a bid that self-play seldom does, what is learned against it would open holes in
# ordinary play. So it counts for only this share.
_STRANGE, _FAMILIAR = 0.01, 0.08
_STRAY_MOVES = 0.35  # in a stray round


class Matches(NamedTuple):
    start: Position
    single_round: bool
    fewest: int  # players
    dice: NDArray[np.int64]  # [match] a tally by seat
    first: int  # the number of the first


@kernel
def play_matches(
    buffers: Buffers, matches: Matches, settings: Settings, tickets: NDArray[np.int64]
) -> None:
    """Every thread calls this with the same tickets."""
    at, index, ledger = borrow(buffers), next_ticket(tickets), matches.start.ledger
    while index < len(matches.dice):
        luck, held = mix(settings.seed, matches.first + index), matches.dice[index]
        own = dice.Ledger(ledger.palificos, ledger.calzas, held * (ledger.full > 0), ledger.wild)
        opening = dice.opening_with(matches.start.ladder, own, held, as_index(0), as_index(0))
        while tally.occupied(opening.dice) >= matches.fewest:
            luck = mix(luck, 0)
            fill_endings(buffers.prospects, opening, matches.single_round, buffers.chances)
            for bout in range(tally.occupied(opening.dice) // 2 if settings.sparring else 0):
                _spar(at, settings, opening, mix(luck, 2 + bout))
            ending = _play_round(at, settings, opening, mix(luck, 1))
            if matches.single_round:
                break
            opening = dice.after_round(opening, ending)
        index = next_ticket(tickets)


@step
def _deal(table: Table, opening: Position, is_sparring: bool) -> None:
    deck, table.sparring.round[IS_ON], table.sparring.round[BIDS] = table.node.deck, is_sparring, 0
    for seat in range(tally.SLOTS):
        for hand in hands_of(deck, opening, seat):
            table.ranges[seat, hand] = deck.prior[tally.count(opening.dice, seat), hand]


@routine
def _spar(at: Borrowed[Buffers], settings: Settings, opening: Position, luck: int) -> None:
    node, table, hero = value_at(at).node, value_at(at).table, opening.seat
    sparring, position, evidence, ever = table.sparring, opening, NO_EVIDENCE, as_index(0)
    for _ in range(int(draw(luck, 1) * tally.occupied(opening.dice))):
        hero = tally.next_seat(opening.dice, hero)
    _deal(table, opening, True)
    sparring.round[OPENER], sparring.round[LUCK] = opening.seat, mix(luck, 2)
    for seat in range(tally.SLOTS):
        sparring.hands[seat] = roll_hand(opening, seat, mix(luck, 3))
        for hand in hands_of(node.deck, opening, seat) if seat != hero else range(0):
            table.ranges[seat, hand] = hand == hand_index(sparring.hands[seat])
    weight = _FAMILIAR * settings.sparring
    for made in range(dice.MAX_MOVES):
        luck, own, sparring.round[BIDS] = mix(luck, 0), table.ranges[hero], made
        if position.seat == hero:
            actions = learn(at, settings, position, evidence, ever, weight, luck)
            move = node.move[draw_action(node, actions, draw(luck, 2))]
            if dice.is_bid(position.ladder, move):
                observe(borrow(node), position, actions, move, own, own)
        else:
            move = partners_move(borrow(sparring), position, made, draw(luck, 2))
            if weight < settings.sparring and _chance_of(at, position, evidence, move) < _STRANGE:
                weight = settings.sparring
        if not dice.is_bid(position.ladder, move):
            return
        sparring.bids[made], ever = move, ever | 1 << position.seat
        evidence = evidence_after(evidence, position, move)
        if position.seat != hero and draw(luck, 3) < weight:
            learn_clue(
                borrow(node), position, evidence, table.ranges[position.seat], settings.clue_memory
            )
        position = dice.after_bid(position, move)


@step
def _chance_of(at: Borrowed[Buffers], position: Position, evidence: Evidence, move: int) -> float:
    """That the learner would make it."""
    node, chance = value_at(at).node, 0.0
    prior = node.deck.prior[tally.count(position.dice, position.seat)]
    for action in range(expand(borrow(node), position, evidence, prior, False)):
        chance += node.chance[action] * (node.move[action] == move)
    return chance


@routine
def _play_round(at: Borrowed[Buffers], settings: Settings, opening: Position, luck: int) -> int:
    """Returns its ending."""
    node, table = value_at(at).node, value_at(at).table
    _deal(table, opening, False)
    position, evidence, ever, weight = opening, NO_EVIDENCE, as_index(0), 1.0
    strays = _STRAY_MOVES * (draw(luck, 1) < settings.stray)
    while True:
        luck, own = mix(luck, 0), table.ranges[position.seat]
        actions = learn(at, settings, position, evidence, ever, weight, luck)
        action = draw_action(node, actions, draw(luck, 2))
        move = node.move[action]
        if draw(luck, 3) < strays:
            stray = stray_move(position, draw(luck, 4), draw(luck, 5) ** 2)
            if dice.is_bid(position.ladder, stray):
                move, weight = stray, settings.stray_weight
        if not dice.is_bid(position.ladder, move):
            rate = settings.prospect_rate * (strays == 0)
            return _end_round(at, opening, position, ever, action, rate, draw(luck, 6))
        observe(borrow(node), position, actions, move, own, own)
        ever |= 1 << position.seat
        evidence = evidence_after(evidence, position, move)
        learn_clue(borrow(node), position, evidence, own, settings.clue_memory)
        position = dice.after_bid(position, move)


@step
def _end_round(
    at: Borrowed[Buffers],
    opening: Position,
    position: Position,
    ever: int,
    action: int,
    rate: float,
    drawn: float,
) -> int:
    """Draw the call's ending, and move the seats' prospects toward their mean after it."""
    node, table, prospects, chances, _, _, _, _ = value_at(at)
    call, right, steps = node.move[action], 0.0, chances[dice.ENDINGS]
    fill_right(borrow(table), position, call, Bidders(ever, as_index(0)), position.seat)
    for count in range(tally.count(position.dice, position.seat) + 1):
        right += table.right[count] * joint_chance(node, action, count) / node.chance[action]
    if_right, if_wrong = dice.ending_of(position, call, True), dice.ending_of(position, call, False)
    if tally.occupied(opening.dice) > 2:
        fill_chances(prospects, opening, steps)
        for seat in range(tally.SLOTS):
            found = right * chances[if_right, seat] + (1 - right) * chances[if_wrong, seat]
            steps[seat] = rate * (found - steps[seat]) / (steps[seat] + 0.05)
        strengthen(prospects, opening, steps)
    return if_right if drawn < right else if_wrong
