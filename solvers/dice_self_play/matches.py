"""Play matches on public states, and improve the mover's scores at each, for all of its hands.

The step follows the policy gradient with a bonus for entropy, which gives self-play one smooth
fixed point to settle on. Adagrad scales it for each score.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.dice_move_features import (
    COUNTS,
    HEIGHTS,
    MOST_MOVES,
    NO_EVIDENCE,
    Evidence,
    evidence_after,
)
from bluffkit.policies.dice.policy import DicePolicy
from bluffkit.policies.dice.prospects import Prospects, fill_chances, fill_endings, strengthen
from bluffkit.rules import dice, tally
from bluffkit.rules.dice import Position
from bluffkit.rules.dice.hands import MAX_HANDS, hand_index
from bluffkit.rules.dice.rolling import roll_hand
from bluffkit.rules.dice.straying import stray_move
from bluffkit.runtime.borrow import Borrowed, borrow, value_at
from bluffkit.runtime.jit import as_index, kernel, routine, step
from bluffkit.runtime.lanes import LANES, Rows, load, sqrt, store, where, zero_rows
from bluffkit.runtime.random import draw, mix
from bluffkit.runtime.tickets import next_ticket
from bluffkit.solvers.dice_self_play.nodes import (
    WIDEST,
    Deck,
    Model,
    Node,
    dealt_to,
    expand,
    hands_of,
    joint_chance,
    learn_clue,
    new_node,
    observe,
)
from bluffkit.solvers.dice_self_play.rollouts import (
    Bidders,
    Table,
    draw_action,
    fill_right,
    new_table,
    roll_out,
    worth_of_call,
)
from bluffkit.solvers.dice_self_play.sparring import (
    BIDS,
    IS_ON,
    LUCK,
    OPENER,
    new_sparring,
    partners_move,
)

_DORMANT = 1e-6  # an action with less chance is pushed down no further
_COMMON = 0.02  # a raise with this chance is always tried
_LEAST_STAKE = 0.15  # of the chance to win; a smaller one would magnify the noise in the prospects
# Until a bot makes a bid that self-play seldom does, what is learned against it would open holes in
# ordinary play. So it counts for only this share.
_STRANGE, _FAMILIAR = 0.01, 0.08
_STRAY_MOVES = 0.35  # in a stray round


class Settings(NamedTuple):
    seed: int
    entropy: float  # as a share of a die, for each doubling
    prospect_rate: float
    sparring: float  # the weight of such a round, of which every two players add one
    clue_memory: float  # in bids
    rate: float = 0.5  # in doublings
    caution: float = 1e-4  # added to a score's squared gradients
    kept: float = 0.9998  # of those, at each step
    revival: float = 0.01  # added to every action's chance, in its gradient
    unreached: float = 0.05  # the prior's share in the weight of a hand
    rare: float = 0.15  # the least chance that a raise is tried
    stray: float = 0.3  # the share of rounds with random bids in them
    stray_weight: float = 0.5


class Buffers(NamedTuple):
    """All that one thread works with."""

    node: Node
    table: Table
    prospects: Prospects
    chances: NDArray[np.float64]  # [ending, seat], and last at the round's start
    tried: NDArray[np.int64]  # actions
    values: NDArray[np.float64]  # [place in `tried`, hand]
    sums: NDArray[np.float64]  # [2, hand] of the tried actions' chances, and of their values
    gradient: Rows  # [1, dice that count]


def new_buffers(
    model: Model, deck: Deck, prospects: Prospects, partner: DicePolicy, sides: int
) -> Buffers:
    return Buffers(
        new_node(model, deck),
        new_table(new_node(model, deck), new_sparring(partner), sides),
        prospects,
        np.zeros((dice.ENDINGS + 1, tally.SLOTS)),
        np.zeros(MOST_MOVES, np.int64),
        np.zeros((MOST_MOVES, MAX_HANDS)),
        np.zeros((2, MAX_HANDS)),
        zero_rows(1, LANES),
    )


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
            actions = _learn(at, settings, position, evidence, ever, weight, luck)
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


@step
def _learn(
    at: Borrowed[Buffers],
    settings: Settings,
    position: Position,
    evidence: Evidence,
    ever: int,
    weight: float,
    luck: int,
) -> int:
    """Leaves the node filled in, and returns its number of actions."""
    node, table = value_at(at).node, value_at(at).table
    actions = expand(borrow(node), position, evidence, table.ranges[position.seat], True)
    tried = _try_actions(at, settings, position, evidence, ever, actions, mix(luck, 1))
    _improve(at, settings, position, tried, weight)
    return actions


@routine
def _play_round(at: Borrowed[Buffers], settings: Settings, opening: Position, luck: int) -> int:
    """Returns its ending."""
    node, table = value_at(at).node, value_at(at).table
    _deal(table, opening, False)
    position, evidence, ever, weight = opening, NO_EVIDENCE, as_index(0), 1.0
    strays = _STRAY_MOVES * (draw(luck, 1) < settings.stray)
    while True:
        luck, own = mix(luck, 0), table.ranges[position.seat]
        actions = _learn(at, settings, position, evidence, ever, weight, luck)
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


@step
def _fill_worth(table: Table, position: Position, chances: NDArray[np.float64]) -> None:
    """In dice of the mover's own, so that every round counts alike."""
    seat, mean = position.seat, 0.0
    for other in range(tally.SLOTS):
        if other != seat and dice.can_end_so(position, other):
            mean += chances[other, seat] / (tally.occupied(position.dice) - 1)
    stake = max(mean - chances[seat, seat], _LEAST_STAKE * mean)
    for ending in range(dice.ENDINGS):
        table.worth[ending] = (chances[ending, seat] - chances[seat, seat]) / stake


@routine
def _try_actions(
    at: Borrowed[Buffers],
    settings: Settings,
    position: Position,
    evidence: Evidence,
    ever: int,
    actions: int,
    luck: int,
) -> int:
    """Fill in the values of the calls, the common raises and some others. Returns how many."""
    node, table, _, chances, tried, values, _, _ = value_at(at)
    own, count = borrow(table), 0
    _fill_worth(table, position, chances)
    for action in range(actions):
        move = node.move[action]
        if not dice.is_bid(position.ladder, move):
            fill_right(own, position, move, Bidders(ever, as_index(0)), position.seat)
            held = node.deck.held[dealt_to(position, position.seat)][node.face[action]]
            for hand in hands_of(node.deck, position, position.seat):
                values[count, hand] = worth_of_call(table, position, move, held[hand])
        elif draw(luck, action) < settings.rare + node.chance[action] / _COMMON:
            roll_out(own, position, evidence, ever, move, mix(luck, -1), values[count])
        else:
            continue
        tried[count], count = action, count + 1
    return count


@routine
def _improve(
    at: Borrowed[Buffers], settings: Settings, position: Position, count: int, weight: float
) -> None:
    """Each tried action is compared with the other tried ones."""
    node, table, _, _, tried, values, sums, gradient = value_at(at)
    hands, held = (
        hands_of(node.deck, position, position.seat),
        node.deck.held[dealt_to(position, position.seat)],
    )
    prior, own = (
        node.deck.prior[tally.count(position.dice, position.seat)],
        table.ranges[position.seat],
    )
    for hand in hands:
        sums[0, hand] = sums[1, hand] = 0.0
    for place in range(count):
        action = tried[place]
        for hand in hands:
            matches = held[node.face[action], hand]
            chance = node.weight[action, matches] * node.scale[hand]
            values[place, hand] -= settings.entropy * node.logit[action, matches]
            sums[0, hand] += chance
            sums[1, hand] += chance * values[place, hand]
    for place in range(count):
        action = tried[place]
        for matches in range(COUNTS):
            table.by_count[matches] = 0.0
        for hand in hands:
            matches = held[node.face[action], hand]
            chance = node.weight[action, matches] * node.scale[hand]
            advantage = sums[0, hand] * values[place, hand] - sums[1, hand]
            chance += settings.revival * (chance > _DORMANT or (advantage > 0 and chance > 0))
            share = own[hand] + settings.unreached * prior[hand]
            table.by_count[matches] += share * chance * advantage
        for matches in range(COUNTS):
            gradient[0, matches] = weight * table.by_count[matches]
        _step(node, settings, action, gradient, weight * node.chance[action])


@step
def _step(node: Node, settings: Settings, action: int, gradient: Rows, reach: float) -> None:
    model, logit, slope = node.model, load(node.logit, action, 0), load(gradient, 0, 0)
    is_outward = (slope * logit > 0) & (logit * logit > WIDEST * WIDEST)
    slope = where((slope * slope > 1e-18) & ~is_outward, slope, 0)
    for row in node.rows[action]:
        if row < 0:
            return
        squares = max(settings.kept * load(model.squares, row, 0), 1e-18) + slope * slope
        moved = settings.rate * slope / sqrt(squares + settings.caution)
        store(model.squares, row, 0, squares)
        store(model.logit, row, 0, load(model.logit, row, 0) + moved)
        model.reach[row // HEIGHTS] += reach
