"""The learner's strategy at one public state, for every hand at once."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions import dice_move_features as moves
from bluffkit.abstractions.dice_move_features import (
    CLUE_PARTS,
    CLUES,
    COUNTS,
    HEIGHTS,
    MOST_MOVES,
    Evidence,
)
from bluffkit.abstractions.layers import MAX_FEATURES, MAX_SLOTS
from bluffkit.policies.dice.scores import NO_BLOCK, Layers, first_codes, list_codes, plan_of
from bluffkit.rules import dice, tally
from bluffkit.rules.dice import Ladder, Position
from bluffkit.rules.dice.hands import MAX_HANDS, all_hands
from bluffkit.runtime.borrow import Borrowed, value_at
from bluffkit.runtime.jit import routine, step
from bluffkit.runtime.lanes import LANES, Rows, exp2, load, spread, store, zero_rows
from bluffkit.runtime.portable import Buffer
from bluffkit.runtime.tickets import next_ticket

WIDEST = 55.0  # of a logit, in doublings, so that float32 holds any hand's weights
_SURE = 1e36  # the weight of a call that cannot be wrong
_TREMBLE = 3e-4  # any bid has this chance, times one more than the dice held of its face
_FACES = dice.MAX_SIDES + 1


class Model(NamedTuple):
    """The scores as they are learned. Threads share it with no locks."""

    plan: NDArray[np.int32]
    block: NDArray[np.int32]  # [code]
    used: NDArray[np.int64]  # [1] blocks
    logit: Rows  # [block * HEIGHTS + height, dice that count] in doublings
    squares: Rows  # likewise, of the gradients
    reach: NDArray[np.float32]  # [block]
    clues: NDArray[np.float32]  # [key, part]
    samples: NDArray[np.float32]  # [key, part] behind each


class Deck(NamedTuple):
    hands: NDArray[np.int64]  # [dice] how many
    prior: NDArray[np.float64]  # [dice, hand]
    held: NDArray[np.uint8]  # [is_palifico, dice, face, hand] the dice that count


class Node(NamedTuple):
    model: Model
    deck: Deck
    move: NDArray[np.int64]  # [action]
    face: NDArray[np.int64]  # [action]
    rows: NDArray[np.int64]  # [action, layer] of the model, up to a -1
    logit: Rows  # [action, dice that count]
    weight: Rows  # likewise; a hand's chance of an action is this times its `scale`
    by_face: Rows  # [face, dice that count] the sum of its actions' weights
    scale: NDArray[np.float64]  # [hand]
    mass: NDArray[np.float64]  # [face, dice that count] the range, times the scale
    chance: NDArray[np.float64]  # [action] over the range
    features: NDArray[np.int64]  # scratch, as is the next
    codes: NDArray[np.int64]


def new_model(layers: Layers) -> Model:
    """Blocks take up room only once they are used."""
    codes = first_codes(layers)[-1]
    room = 2 * codes  # two threads may both make a block
    return Model(
        plan_of(layers)[None],
        np.full(codes, NO_BLOCK, np.int32),
        np.ones(1, np.int64),
        zero_rows(room * HEIGHTS, LANES),
        zero_rows(room * HEIGHTS, LANES),
        np.zeros(room, np.float32),
        *np.zeros((2, CLUES, CLUE_PARTS), np.float32),
    )


def new_deck(ladder: Ladder) -> Deck:
    hands, prior = np.zeros(COUNTS, np.int64), np.zeros((COUNTS, MAX_HANDS))
    held = np.zeros((2, COUNTS, _FACES, MAX_HANDS), np.uint8)
    for is_palifico, own in enumerate((ladder, ladder._replace(wild=dice.NO_WILD))):
        for count in range(COUNTS):
            _, chances, matches = all_hands(own, count)
            hands[count], prior[count, : len(chances)] = len(chances), chances
            held[is_palifico, count, : len(matches), : len(chances)] = matches
    return Deck(hands, prior, held)


def new_node(model: Model, deck: Deck) -> Node:
    return Node(
        model,
        deck,
        np.zeros(MOST_MOVES, np.int64),
        np.zeros(MOST_MOVES, np.int64),
        np.zeros((MOST_MOVES, MAX_SLOTS + 1), np.int64),
        zero_rows(MOST_MOVES, LANES),
        zero_rows(MOST_MOVES, LANES),
        zero_rows(_FACES, LANES),
        np.zeros(MAX_HANDS),
        np.zeros((_FACES, COUNTS)),
        np.zeros(MOST_MOVES),
        np.zeros(MAX_FEATURES, np.int64),
        np.zeros(MAX_SLOTS, np.int64),
    )


@step
def hands_of(deck: Deck, position: Position, seat: int) -> range:
    return range(deck.hands[tally.count(position.dice, seat)])


@step
def dealt_to(position: Position, seat: int) -> tuple[int, int]:
    """The first two axes of `Deck.held`."""
    return position.ladder.is_palifico, tally.count(position.dice, seat)


@routine
def expand(
    at: Borrowed[Node], position: Position, evidence: Evidence, own: Buffer, grows: bool
) -> int:
    """Fill in the node for a mover with this range. Returns its number of actions."""
    node, actions = value_at(at), 0
    for face in range(_FACES):
        store(node.by_face, face, 0, 0)
    moves.describe_position(position, evidence, node.model.clues, 0, node.features)
    for number in range(moves.option_count(position)):
        option = moves.describe_option(position, evidence, number, node.features)
        quantity = option.least
        layers = _find_blocks(node, option.is_call, grows) if quantity <= option.last else 0
        while quantity <= option.last:
            node.move[actions] = moves.move_of(position, number, option, quantity)
            node.face[actions] = option.face
            _weigh(node, position, actions, layers, moves.height_of(option, quantity))
            actions, quantity = actions + 1, max(quantity + 1, option.first)
    _fill_mass(node, position, own)
    for action in range(actions):
        node.chance[action] = 0.0
        for count in range(COUNTS):
            node.chance[action] += joint_chance(node, action, count)
    return actions


@step
def _find_blocks(node: Node, is_call: int, grows: bool) -> int:
    model, codes = node.model, node.codes
    layers = list_codes(model.plan, 0, is_call, node.features, codes)
    for layer in range(layers):
        if grows and model.block[codes[layer]] == NO_BLOCK:
            model.block[codes[layer]] = next_ticket(model.used)
        codes[layer] = model.block[codes[layer]]
    return layers


@step
def _weigh(node: Node, position: Position, action: int, layers: int, height: int) -> None:
    logit = spread(0)
    for layer in range(layers):
        node.rows[action, layer] = node.codes[layer] * HEIGHTS + height
        logit += load(node.model.logit, node.rows[action, layer], 0)
    node.rows[action, layers] = -1
    store(node.logit, action, 0, logit)
    store(node.weight, action, 0, exp2(min(max(logit, -WIDEST), WIDEST)))
    if not dice.is_bid(position.ladder, node.move[action]):
        for count in range(COUNTS):
            may_be_right, may_be_wrong = dice.chances_of_call(position, node.move[action], count)
            if not (may_be_right and may_be_wrong):
                node.weight[action, count] = _SURE * may_be_right
    face = node.face[action]
    store(node.by_face, face, 0, load(node.by_face, face, 0) + load(node.weight, action, 0))


@step
def _fill_mass(node: Node, position: Position, own: Buffer) -> None:
    held = node.deck.held[dealt_to(position, position.seat)]
    for face in range(_FACES):
        for count in range(COUNTS):
            node.mass[face, count] = 0.0
    for hand in hands_of(node.deck, position, position.seat):
        whole = np.float32(0)
        for face in range(1, _FACES):
            whole += node.by_face[face, held[face, hand]]
        node.scale[hand] = 1 / np.float64(whole)
        mass = own[hand] * node.scale[hand]
        for face in range(1, _FACES):
            node.mass[face, held[face, hand]] += mass


@step
def joint_chance(node: Node, action: int, count: int) -> float:
    """Of the action, from a hand with so many dice that count for its face."""
    return float(node.weight[action, count] * node.mass[node.face[action], count])


@routine
def observe(
    at: Borrowed[Node], position: Position, actions: int, bid: int, before: Buffer, after: Buffer
) -> None:
    """Bayes' rule, for any legal bid at the node."""
    node, action, whole = value_at(at), 0, 0.0
    while action < actions and node.move[action] != bid:
        action += 1
    held = node.deck.held[dealt_to(position, position.seat)][dice.face_of(position.ladder, bid)]
    hands = hands_of(node.deck, position, position.seat)
    for hand in hands:
        chance = node.weight[action, held[hand]] * node.scale[hand] if action < actions else 0.0
        after[hand] = before[hand] * (chance + _TREMBLE * (1 + held[hand]))
        whole += after[hand]
    for hand in hands:
        after[hand] /= whole


@routine
def learn_clue(
    at: Borrowed[Node], position: Position, evidence: Evidence, own: Buffer, memory: float
) -> None:
    """From the mover's range and the evidence, both after its bid."""
    node, seat = value_at(at), position.seat
    key, held = moves.clue_key(position, evidence, seat), node.deck.held[dealt_to(position, seat)]
    prior, clue = node.deck.prior[tally.count(position.dice, seat)], node.model.clues[key]
    for face in range(1, position.ladder.sides + 1):
        surplus, part = 0.0, moves.clue_part(position, evidence, seat, face)
        for hand in hands_of(node.deck, position, seat):
            surplus += (own[hand] - prior[hand]) * held[face, hand]
        samples = node.model.samples[key, part] = min(node.model.samples[key, part] + 1, memory)
        clue[part] += (moves.CLUE_UNIT * surplus - clue[part]) / samples
