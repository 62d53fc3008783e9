"""The `Horizon` of Skull. Beyond the tree, and after the round, the value network judges."""

import functools
from typing import Any, NamedTuple

import numpy as np

from bluffkit.abstractions.skull_odds import bidders_after
from bluffkit.policies.skull.table import SkullTable
from bluffkit.rules import skull, tally
from bluffkit.rules.skull import Position
from bluffkit.rules.skull.fields import put_position
from bluffkit.rules.skull.parameters import SkullRules
from bluffkit.rules.skull.public import PublicSkull
from bluffkit.runtime.networks.panels import Activations, Panels, new_activations, to_panels
from bluffkit.runtime.portable import Buffer, implements
from bluffkit.solvers.search.lookahead import ask_network
from bluffkit.solvers.search.shipped import read_networks
from bluffkit.solvers.self_play.skull.nodes import NODE, NodeRecords, set_estimate
from bluffkit.solvers.spot.tree import Horizon


@implements(Horizon)
class SkullHorizon(NamedTuple):
    game: PublicSkull
    network: Panels
    activations: Activations
    nodes: NodeRecords  # one, to put a question in

    def seats_in(self, state: Position) -> list[int]:
        return tally.seats_from(state.standing.discs, state.seat)

    def weight_of(self, state: Position, action: int) -> float:
        bid = action - skull.BID
        if bid <= state.auction.bid + 1:
            return 1.0
        is_near = bid <= max(state.auction.bid + 2, tally.count(state.stacks, state.seat) + 2)
        return 0.5 if is_near else 0.1

    def can_grow(self, state: Position) -> bool:
        return state.phase != skull.LOSING

    def mark_after(self, mark: int, before: Position, after: Position) -> int:
        return bidders_after(mark, before, after)

    def fill_estimate(self, state: Position, mark: int, ranges: Buffer, values: Buffer) -> None:
        game, node, loser, loss = self.game, self.nodes[0], state.auction.bidder, 0.0
        if state.phase == skull.LOSING:
            loss = skull.chance_of_losing_skull(state, skull.IN_HAND)
            state = game.after(state, skull.GIVE_UP_FLOWER)
        has_ended = state.phase >= skull.SUCCEEDED
        state = game.next_opening(state) if has_ended else state
        for seat in range(game.seats):
            own = node.ranges[seat]
            for secret in range(skull.SECRETS):
                own[secret] = ranges[seat, secret]
            if has_ended:
                game.carry_over(state, seat, own)
                lost = own[skull.IN_HAND] * loss * (seat == loser)
                own[skull.IN_HAND], own[skull.NO_SKULL] = (
                    own[skull.IN_HAND] - lost,
                    own[skull.NO_SKULL] + lost,
                )
        put_position(node.position, state)
        node.has_bid = mark * (not has_ended)
        set_estimate(
            game, node, self.activations.values[ask_network(self.network, node, self.activations)]
        )
        for seat in range(game.seats):
            kept, lost = node.estimate[seat, skull.IN_HAND], node.estimate[seat, skull.NO_SKULL]
            for secret in range(skull.SECRETS):
                values[seat, secret] = node.estimate[seat, secret]
                if has_ended and secret != skull.NO_SKULL:
                    values[seat, secret] = kept + (lost - kept) * loss * (seat == loser)


@functools.cache
def _network(players: int) -> Panels:
    return to_panels(read_networks(SkullRules(players=max(players, 3)))[0].values)


def new_horizon(table: SkullTable, state: Position, memory: Any) -> tuple[Any, Any, int]:
    """Also returns the game, and the root's mark, which a person's memory has."""
    game: Any = table.rules.public_game()
    network = _network(table.rules.players)
    return (
        SkullHorizon(game, network, new_activations(network), np.zeros(1, NODE)),
        game,
        memory.bid,
    )
