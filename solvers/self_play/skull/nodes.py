"""Public states with their ranges: expand one into all its children, and back their values up.

A value is a seat's chance of winning the match, given its own secret. Self-play and search both
use these.
"""

import math
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.skull_inputs import describe, value_output
from bluffkit.abstractions.skull_odds import MOST_RAISE, bidders_after, weighed_actions
from bluffkit.policies.ranges import bayes
from bluffkit.policies.skull.network import add_mix
from bluffkit.rules import skull, tally
from bluffkit.rules.public import IMPOSSIBLE
from bluffkit.rules.skull import Position
from bluffkit.rules.skull.fields import POSITION_FIELDS, position_in, put_position
from bluffkit.rules.skull.public import SHOWS_SKULL, PublicSkull
from bluffkit.runtime.jit import routine, step

MOST_CHILDREN = 2 * (skull.MAX_PLAYERS - 1)
_MOST_ACTIONS = MOST_RAISE + 3
_BY_SEAT, _BY_ACTION = (skull.MAX_PLAYERS, skull.SECRETS), (skull.SECRETS, skull.MAX_ACTIONS)

Node: TypeAlias = Any
NodeRecords: TypeAlias = NDArray[Any]
NODE = np.dtype(
    [
        ("position", np.int64, POSITION_FIELDS),
        ("has_bid", np.int64),  # a tally by seat
        ("ranges", np.float64, _BY_SEAT),
        ("estimate", np.float64, _BY_SEAT),  # the network's values
        ("values", np.float64, _BY_SEAT),  # the children's, or else the estimate
        # How its parent leads here.
        ("outcome", np.int64),
        ("chosen", np.float64),  # the mover's factor in the outcome's chance
        ("shown", np.float64),  # that of the rival whose disc was turned
        ("ends_round", np.int64),
        ("loser", np.int64),  # the seat that lost a disc at random, or IMPOSSIBLE
        ("loss", np.float64),  # the chance that it was the skull, if there was one
        ("weight", np.float64),  # the chance with which it was drawn
        # Once it is expanded.
        ("first_child", np.int64),
        ("end_child", np.int64),
        ("action_count", np.int64),
        ("actions", np.int64, _MOST_ACTIONS),
        ("strategy", np.float64, _BY_ACTION),
        ("expected", np.float64, _BY_ACTION),  # the mover's strategy, as the others take it to be
        ("worth", np.float64, _BY_ACTION),  # the mover's value of each action
    ],
    align=True,
)


@step
def begin(game: PublicSkull, node: Node) -> None:
    put_position(node.position, game.opening())
    node.has_bid = 0
    for seat in range(game.seats):
        game.fill_prior(game.opening(), seat, node.ranges[seat])


@step
def is_over(node: Node) -> bool:
    return skull.is_won(position_in(node.position).standing)


@routine
def describe_node(node: Node, inputs: NDArray[np.float32]) -> None:
    if not is_over(node):
        describe(position_in(node.position), node.has_bid, node.ranges, inputs)


@routine
def set_strategy(game: PublicSkull, node: Node, logits: NDArray[np.float32]) -> None:
    """A softmax over each secret's abstract actions. An illegal action gets a chance of 0."""
    state, count = position_in(node.position), 0
    offered = 1 << skull.TURN + state.seat
    if game.is_choice(state):
        either = skull.legal_actions(state, skull.IN_HAND) | skull.legal_actions(
            state, skull.NO_SKULL
        )
        offered = weighed_actions(state, either)
    for action in range(skull.BID + tally.total(state.stacks) + 1):
        if offered >> action & 1:
            node.actions[count], count = action, count + 1
    node.action_count = count
    for secret in range(skull.SECRETS):
        actions, own = range(skull.BID + tally.total(state.stacks) + 1), node.strategy[secret]
        for action in actions:
            own[action] = 0.0
        if node.ranges[state.seat, secret] > 0:
            add_mix(state, secret, logits, 1.0, own)
        for action in actions:
            node.expected[secret, action] = own[action]


@routine
def expect_crowd(node: Node, logits: NDArray[np.float32], trust: float) -> None:
    """After `set_strategy`, given the outputs of the network that models the crowd."""
    state = position_in(node.position)
    for secret in range(skull.SECRETS):
        if node.ranges[state.seat, secret] > 0:
            for action in node.actions[: node.action_count]:
                node.expected[secret, action] *= 1 - trust
            add_mix(state, secret, logits, trust, node.expected[secret])


@routine
def set_estimate(game: PublicSkull, node: Node, logits: NDArray[np.float32]) -> None:
    """From the value network's outputs, which are not needed if the match is over."""
    state = position_in(node.position)
    is_won, seat = skull.is_won(state.standing), state.seat
    for other in range(game.seats):
        for secret in range(skull.SECRETS):
            node.estimate[other, secret] = is_won and other == state.standing.starter
    for place in range(0 if is_won else tally.occupied(state.standing.discs)):
        for secret in range(skull.SECRETS):
            if node.ranges[seat, secret] > 0:
                logit = logits[value_output(state, place, seat, secret)]
                node.estimate[seat, secret] = 1 / (1 + math.exp(-logit))
        seat = tally.next_seat(state.standing.discs, seat)
    for other in range(game.seats):
        for secret in range(skull.SECRETS):
            node.values[other, secret] = node.estimate[other, secret]


@routine
def expand(game: PublicSkull, nodes: NodeRecords, parent: int, first: int) -> int:
    """Put the children of a node that has its strategy from `first` on. Returns where they end."""
    node, end = nodes[parent], first
    state = position_in(node.position)
    for action in node.actions[: node.action_count]:
        is_hidden = action in (skull.LAY_SKULL, skull.GIVE_UP_SKULL)
        if is_hidden and node.actions[0] == action - 1:
            continue  # it looks like the flower
        for shows_skull in range(1 + (state.phase == skull.TURNING)):
            outcome = action - is_hidden + SHOWS_SKULL * shows_skull
            end += _enter_child(game, node, state, outcome, nodes[end])
    node.first_child, node.end_child = first, end
    return end


@step
def _enter_child(game: PublicSkull, node: Node, state: Position, outcome: int, child: Node) -> bool:
    """Returns whether the outcome can happen."""
    child.outcome, child.shown, child.loser, child.loss = outcome, 1.0, IMPOSSIBLE, 0.0
    for seat in range(game.seats):
        before, after, mass = node.ranges[seat], child.ranges[seat], 1.0
        if seat == state.seat or outcome % SHOWS_SKULL == skull.TURN + seat:
            mass = bayes(game, state, outcome, seat, node.expected, before, after)
            if mass == 0:
                return False
            if seat == state.seat:
                child.chosen = mass
            else:
                child.shown = mass
            before = after
        for secret in range(skull.SECRETS):
            after[secret] = before[secret] / mass
    following = game.after(state, outcome)
    if following.phase == skull.LOSING:  # which shows nothing, so it needs no node
        child.loser = following.auction.bidder
        child.loss = skull.chance_of_losing_skull(following, skull.IN_HAND)
        following = game.after(following, skull.GIVE_UP_FLOWER)
    child.has_bid = bidders_after(node.has_bid, state, following)
    child.ends_round = following.phase >= skull.SUCCEEDED
    if child.ends_round:
        following = skull.opening(skull.standing_after(following))
        for seat in range(game.seats):
            own, held = child.ranges[seat], 0.0
            for secret in range(skull.NO_SKULL):
                held, own[secret] = held + own[secret], 0.0
            lost = held * child.loss * (seat == child.loser)
            own[skull.IN_HAND], own[skull.NO_SKULL] = held - lost, own[skull.NO_SKULL] + lost
    put_position(child.position, following)
    return True


@routine
def through(
    game: PublicSkull, node: Node, child: Node, action: int, seat: int, secret: int, values: Any
) -> tuple[float, float]:
    """The child's chance as this seat sees it, if the action is taken, and its value there."""
    state = position_in(node.position)
    after = game.secret_after(state, child.outcome, action, seat, secret)
    if after == IMPOSSIBLE:
        return 0.0, 0.0
    chance = 1.0 if seat == state.seat else child.chosen
    if action != skull.TURN + seat:
        chance *= child.shown
    if not child.ends_round or after == skull.NO_SKULL:
        return chance, values[seat, after]
    kept, lost = values[seat, skull.IN_HAND], values[seat, skull.NO_SKULL]
    return chance, kept + (lost - kept) * child.loss * (seat == child.loser)


@step
def actions_to(game: PublicSkull, state: Position, child: Node, seat: int) -> range:
    """The mover's that lead to the child. For another seat they all count as one."""
    actions = game.actions_behind(state, child.outcome)
    return range(actions.start, actions.stop if seat == state.seat else actions.start + 1)


@routine
def back_up(game: PublicSkull, nodes: NodeRecords, parent: int) -> None:
    node = nodes[parent]
    state = position_in(node.position)
    for seat in range(game.seats):
        for secret in range(skull.SECRETS):
            node.values[seat, secret] = 0.0
            if node.ranges[seat, secret] == 0:
                continue
            for action in node.actions[: node.action_count * (seat == state.seat)]:
                node.worth[secret, action] = 0.0
            for index in range(node.first_child, node.end_child):
                child = nodes[index]
                for action in actions_to(game, state, child, seat):
                    chance, value = through(game, node, child, action, seat, secret, child.values)
                    if seat == state.seat:
                        node.worth[secret, action] += chance * value
                        chance *= node.strategy[secret, action]
                    node.values[seat, secret] += chance * value


@routine
def draw_child(nodes: NodeRecords, parent: int, evenly: float, drawn: float) -> int:
    """By the ranges, or with this chance evenly. Each child's weight becomes its chance."""
    children, found = range(nodes[parent].first_child, nodes[parent].end_child), 0
    for index in children:
        chance = nodes[index].chosen * nodes[index].shown
        nodes[index].weight = chance + evenly * (1 / len(children) - chance)
        found, drawn = index if drawn >= 0 else found, drawn - nodes[index].weight
    return found
