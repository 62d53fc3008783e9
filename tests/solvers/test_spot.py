"""The spot solver, against sequence form and OpenSpiel's best response."""

from typing import NamedTuple

import coins  # noqa: F401
import numpy as np
import pytest
from open_spiel.python.algorithms.best_response import BestResponsePolicy

import bluffkit
from bluffkit.games.loading import load_game
from bluffkit.play.assumptions import Assumptions
from bluffkit.players.rivals import Line, Rivals, follow, root_of
from bluffkit.policies.policy import ask, new_mix
from bluffkit.policies.solved import table_for
from bluffkit.rules import dice, skull, tally
from bluffkit.rules.parameters import parse_rules
from bluffkit.runtime.portable import implements
from bluffkit.solvers.spot import solving
from bluffkit.solvers.spot.dealt import solve_line
from bluffkit.solvers.spot.tree import NOTHING, Horizon

pytestmark = pytest.mark.slow


def root_at(name, rivals, outcomes=()):
    table = table_for(parse_rules(name))
    line = Line(table.rules.public_game().opening(), outcomes)
    return root_of(table, line, follow(table, line), rivals)


@pytest.mark.parametrize(
    "name",
    [
        "dice(dice=1,sides=4,bidding=quantity_first)",
        "perudo(dice_by_seat=2v1,sides=3,single_round=true)",
        "dahua(dice=1,sides=3)",
        "dice(dice=1,sides=3,spot_on=true)",
        "coins",
    ],
)
def test_its_value_is_that_of_sequence_form(name, solve):
    rules, exact = parse_rules(name), solve(name, engine="sequence_form", target=1e-5).value
    if name == "coins":
        found = solve_line(rules, rules.public_game().opening(), [])
    else:
        found = solving.solve(root_at(name, Rivals()))
    assert found.worth[0] == pytest.approx((1 + exact.lower) / 2, abs=0.002)
    assert found.gain < 0.002


@pytest.mark.parametrize(
    "name",
    [
        "dice(players=3,dice=1,sides=2,single_round=true)",
        "perudo(players=4,dice=1,sides=2,single_round=true)",
    ],
)
def test_with_full_trust_its_value_is_openspiels_best_response(name):
    rules, game = parse_rules(name), load_game(name)
    response = BestResponsePolicy(game, 0, bluffkit.make_policy(game, "uniform"))
    exact, (lose, win) = response.value(game.new_initial_state()), rules.payoffs
    found = solving.solve(root_at(name, Assumptions("uniform").rivals(rules, rules.players)))
    assert found.worth[0] == pytest.approx((exact - lose) / (win - lose), abs=0.002)


def test_people_as_a_model_have_the_chances_with_which_they_play():
    ladder = parse_rules("perudo(players=3,calza=true)").start.ladder
    root = root_at(
        "perudo(players=3,calza=true)", Rivals("person", 1.0), [dice.bid_of(ladder, 4, 3)]
    )
    tree, people = solving.solve(root, solving.QUICK).tree, root.model.people
    node = tree.nodes[np.flatnonzero(tree.nodes["depth"] == 1)[6]]  # the next seat's turn
    state = root.game.after(root.state, int(tree.action[node["first_cause"]]))
    memory = people.remember(root.memory, root.state, state)
    calling, raising, _ = root.model.traits[state.seat]
    for secret in (0, 100, 251):
        hand, expected = root.game.holding(state, state.seat, secret), {}
        for first in calling:
            for second in raising:
                pair = people._replace(traits=np.array([first, second]))
                for move, chance in ask(pair, state, memory, tally.one(1), hand, new_mix())[
                    0
                ].items():
                    expected[move] = expected.get(move, 0) + chance / len(calling) ** 2
        slots = range(node["first_slot"], node["end_slot"])
        found = {int(tree.action[slot]): tree.model[slot, secret] for slot in slots}
        assert len(found) > 3
        assert sum(found.values()) == pytest.approx(1, abs=1e-4)
        for move in found.keys() - {NOTHING}:
            assert found[move] == pytest.approx(expected.get(move, 0), abs=1e-4)


@implements(Horizon)
class OneRound(NamedTuple):
    """Whoever scores gets 1, and whoever loses a skull by their own bid a half."""

    seats: int

    def seats_in(self, state):
        return list(range(self.seats))

    def can_grow(self, state):
        return state.phase != skull.LOSING

    def fill_estimate(self, state, mark, ranges, values):
        for seat in range(self.seats):
            for secret in range(skull.SECRETS):
                is_bidder, has_lost = seat == state.auction.bidder, secret == skull.NO_SKULL
                values[seat, secret] = is_bidder * ((state.phase == skull.SUCCEEDED) + has_lost / 2)


def test_in_skull_it_follows_secrets_as_they_change():
    name = "skull(players=3,flowers=1)"
    rules = parse_rules(name)

    def best(position, worlds):
        """By plain enumeration, over (secrets, weight) that seat 0 cannot tell apart."""
        if position.phase >= skull.LOSING:
            lost = sum(
                weight * (tally.count(secrets, 0) == skull.NO_SKULL) for secrets, weight in worlds
            )
            scored = sum(weight for _, weight in worlds) * (position.phase == skull.SUCCEEDED)
            return (position.auction.bidder == 0) * (scored + lost / 2)
        seen = {}
        for secrets, weight in worlds:
            legal = skull.actions_in(
                skull.legal_actions(position, tally.count(secrets, position.seat))
            )
            for action in legal:
                after, kept = skull.after(position, secrets, action)
                own, share = (action, 1) if position.seat == 0 else (None, 1 / len(legal))
                seen.setdefault(own, {}).setdefault(after, []).append((kept, weight * share))
        return max(sum(best(*pair) for pair in parts.items()) for parts in seen.values())

    root = root_at(name, Assumptions("uniform").rivals(rules, 3))._replace(horizon=OneRound(3))
    found = solving.solve(root, solving.Effort(2_000_000, 40, 100))
    assert found.worth[0] == pytest.approx(best(root.state, [(0, 1.0)]), abs=0.002)


@pytest.mark.parametrize("name", ["skull", "skull(players=4)"])
def test_among_solvers_skull_mixes_where_a_fixed_habit_would_be_read(name):
    first = solving.solve(root_at(name, Rivals())).strategy[skull.IN_HAND]
    assert 0.1 < first[skull.LAY_SKULL] < 0.6
    laid = [skull.LAY_FLOWER] * parse_rules(name).players
    opening = solving.solve(root_at(name, Rivals(), laid)).strategy
    assert opening[1, skull.BID + 1] > 0.5  # a trap, which only works if flowers open so too
    assert opening[skull.IN_HAND, skull.BID + 1] > 0.1
