"""Ranges and policies, against every deal of a small game played out in OpenSpiel."""

import random
from collections import defaultdict

import numpy as np
import pytest

import bluffkit
from bluffkit.games.loading import load_game
from bluffkit.players.resolving import resolve_player
from bluffkit.policies.ranges import deal, fill_strategy, new_inference, new_ranges, observe
from bluffkit.policies.skull.policy import observe_end
from bluffkit.rules import skull
from bluffkit.rules.dice.hands import hand_index
from bluffkit.rules.dice.public import ENDING
from bluffkit.rules.skull.words import match_seen, read_move


def expand(worlds, policy, is_done):
    """Every way on from these (state, chance) pairs, until `is_done(start, state)`."""
    for start, weight in worlds:
        waiting = [(start, weight)]
        while waiting:
            state, chance = waiting.pop()
            if is_done(start, state):
                yield state, chance
                continue
            moves = state.chance_outcomes() if state.is_chance_node() else policy(state).items()
            waiting += [(state.child(action), chance * p) for action, p in moves if p > 0]


def one_step(worlds, policy):
    return expand(worlds, policy, lambda start, state: state is not start)


def marginals(worlds, shape, secret_of):
    weights = np.zeros(shape)
    for state, chance in worlds:
        for seat in range(shape[0]):
            weights[seat, secret_of(state.match, seat)] += chance
    return weights / weights.sum(axis=1, keepdims=True)


@pytest.mark.parametrize(
    ("name", "player"),
    [
        ("dice(dice_by_seat=2v1v1,sides=3,wild=ones)", "gambler"),
        ("dice(dice_by_seat=2v1v1,sides=3,bidding=quantity_first)", "sailor"),
        ("dice(players=3,dice=1,sides=3)", "uniform"),
        ("dice(players=3,dice=1,wild=ones)", "solved"),
        ("dice(dice_by_seat=2v1)", "solved"),
        ("bluff(dice_by_seat=2v1v1,sides=3,spot_on=true)", "uniform"),
        ("dahua(dice_by_seat=2v1v1,sides=3)", "uniform"),
    ],
)
def test_dice_ranges_and_showdowns_are_those_of_all_the_deals(name, player):
    loaded, draws = load_game(name), random.Random(1)
    subject, game = resolve_player(player, loaded), loaded.rules.public_game()
    start = [(loaded.new_initial_state(), 1.0)]
    dealt = list(expand(start, None, lambda _, state: not state.is_chance_node()))
    inference, ranges = new_inference(game, subject.compiled), new_ranges(game)
    for _ in range(3):
        worlds, state = dealt, game.opening()
        memory = inference.policy.first_memory(state)
        deal(inference, state, memory, ranges)
        while worlds:
            expected = marginals(worlds, ranges.weights.shape, lambda m, s: hand_index(m.hands[s]))
            assert ranges.weights == pytest.approx(expected)
            by_outcome = defaultdict(list)
            for child, chance in one_step(worlds, subject.policy):
                move = worlds[0][0].match.move_of_action(child.history()[-1])
                ending = child.match.past[0].ending if child.match.past else 0
                by_outcome[move + ENDING * ending].append((child, chance))
            chances = [sum(chance for _, chance in each) for each in by_outcome.values()]
            [(outcome, worlds)] = draws.choices(list(by_outcome.items()), chances)
            chance = sum(chance for _, chance in worlds) / sum(chances)
            assert observe(inference, state, memory, outcome, ranges) == pytest.approx(chance)
            if game.ends_round(state, outcome):
                break
            before, state = state, game.after(state, outcome)
            memory = inference.policy.remember(memory, before, state)


@pytest.mark.parametrize(
    ("name", "player"),
    [
        ("skull(players=3,flowers=1)", "habit"),
        ("skull(players=3,flowers=2,wins=1)", "uniform"),
        ("skull(players=3)", "solved"),
        ("skull(players=2)", "solved"),
    ],
)
def test_skull_ranges_are_those_of_every_history_that_looks_the_same(name, player):
    loaded, draws, nobody = load_game(name), random.Random(2), -1
    subject, game = resolve_player(player, loaded), loaded.rules.public_game()
    inference = new_inference(game, subject.compiled)
    ranges, spare = (new_ranges(game, subject.compiled.most_privates()) for _ in range(2))
    for _ in range(2):
        worlds, state, seen = [(loaded.new_initial_state(), 1.0)], game.opening(), 0
        memory = inference.policy.first_memory(state)
        deal(inference, state, memory, ranges)
        while len(worlds[0][0].match.past) < 3 and not worlds[0][0].is_terminal():
            expected = marginals(worlds, ranges.weights.shape, lambda m, seat: m.secret(seat))
            assert ranges.weights == pytest.approx(expected)
            by_sight = defaultdict(list)
            for child, chance in one_step(worlds, subject.policy):
                by_sight[tuple(match_seen(child.match, nobody)[seen:])].append((child, chance))
            chances = [sum(chance for _, chance in each) for each in by_sight.values()]
            [(moves, worlds)] = draws.choices(list(by_sight.items()), chances)
            for outcome in (read_move(move).outcome for move in moves):
                if game.ends_round(state, outcome):
                    observe_end(inference, state, memory, outcome, ranges, spare)
                else:
                    observe(inference, state, memory, outcome, ranges)
                before, state = state, game.after(state, outcome)
                memory, seen = inference.policy.remember(memory, before, state), seen + 1
            if state.phase >= skull.SUCCEEDED:
                state = skull.opening(skull.standing_after(state))


def test_a_strategy_gives_every_hands_mix_as_a_lookup_would():
    table = bluffkit.load_solved("dice(players=3,dice=1)")
    game = table.rules.public_game()
    inference, ranges = new_inference(game, table.policy), new_ranges(game)
    ranges.weights[:] = ranges.parts[:] = 1 / 6
    first, policy = game.opening(), inference.policy
    second = game.after(first, 4)  # two twos, with three dice on the table
    memory = policy.first_memory(first)
    batch = np.zeros((2, game.secrets, game.actions))
    fill_strategy(inference, first, memory, ranges, batch[0])
    fill_strategy(inference, second, policy.remember(memory, first, second), ranges, batch[1])
    for answers, bids in zip(batch, ([], [(2, 2)]), strict=True):
        for face, row in enumerate(answers, 1):
            moves = {
                ("challenge" if m == 18 else (m % 3 + 1, m // 3 + 1)): row[m]
                for m in np.flatnonzero(row)
            }
            assert moves == pytest.approx(table.lookup([face], [1, 1], bids).moves)
