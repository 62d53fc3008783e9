import itertools
import random

import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms.evaluate_bots import evaluate_bots
from oracles import random_states

import bluffkit
from bluffkit import InputError
from bluffkit.games.loading import load_game
from bluffkit.players.dice import bots
from bluffkit.players.dice.policy import HONEST_BOTS, KINDS
from bluffkit.rules import dice
from bluffkit.rules.parameters import DiceRules

# The original opponents' win rates, from 40,000 matches a pair.
ORIGINAL = {
    ("sailor", "gambler"): 61.8,
    ("sailor", "teacher"): 87.9,
    ("sailor", "fool"): 95.4,
    ("sailor", "captain"): 5.7,
    ("gambler", "teacher"): 91.7,
    ("gambler", "fool"): 76.2,
    ("gambler", "captain"): 0.0,
    ("teacher", "fool"): 96.4,
    ("teacher", "captain"): 1.6,
    ("fool", "captain"): 0.1,
}


@pytest.mark.slow
def test_the_bots_play_as_the_originals_do():
    result = bluffkit.round_robin("dice", [*HONEST_BOTS, "captain"], games=100_000)
    for (row, column), percent in ORIGINAL.items():
        rate = result.win_rates[result.names.index(row)][result.names.index(column)]
        assert 100 * rate == pytest.approx(percent, abs=0.6), (row, column)
    assert [name for name, _ in result.ranking] == ["sailor", "gambler", "teacher", "fool"]


@pytest.mark.slow
@pytest.mark.thorough
def test_the_stranger_is_each_of_the_others_a_sixth_of_the_time():
    def win_rate(opponent):
        return bluffkit.match("dice", ["sailor", opponent]).players[0].win_rate

    mean = np.mean([win_rate(bot) for bot in (*HONEST_BOTS, "student", "captain")])
    assert win_rate("stranger") == pytest.approx(mean, abs=0.007)


@pytest.mark.parametrize(
    ("players", "sides", "bidding", "wild"),
    list(
        itertools.product(
            (2, 3, 8), (2, 5), ("face_first", "quantity_first"), ("none", "ones", "highest")
        )
    ),
)
def test_every_bot_moves_legally_under_every_rule(players, sides, bidding, wild):
    name = f"dice(players={players},dice=3,sides={sides},bidding={bidding},wild={wild})"
    bots = [bluffkit.make_bot(name, bot, 0) for bot in KINDS]
    for state in random_states(name, 12 // players):
        if state.is_player_node():
            assert all(bot.step(state) in state.legal_actions() for bot in bots)


def test_only_the_cheats_react_to_dice_that_they_cannot_see():
    name, draws, peeked = "dice(players=3,dice=3)", random.Random(0), set()
    for state in random_states(name, 4):
        if state.is_player_node():
            other = state.resample_from_infostate(state.current_player(), draws.random)
            for bot in (*HONEST_BOTS, "student", "captain"):
                if (
                    len(
                        {
                            bluffkit.make_bot(name, bot, 0, seed=5).step(each)
                            for each in (state, other)
                        }
                    )
                    > 1
                ):
                    peeked.add(bot)
    assert peeked == {"captain"}


@pytest.mark.parametrize(
    ("hand", "standing", "expected"),
    [
        ([5, 5, 2, 2, 3], (2, 4), (2, 5)),  # (1, 5) is not legal, and two fives are likely enough
        ([5, 2, 2, 2, 3], (3, 4), None),  # three are not, at either step that offers them
        ([4, 4, 4, 1, 1], (2, 4), (3, 4)),
    ],
)
def test_under_quantity_first_a_step_takes_its_least_legal_quantity(hand, standing, expected):
    ladder = DiceRules(bidding="quantity_first").start.ladder
    move = bots.sailor(bots.View(ladder, dice.bid_of(ladder, *standing), dice.hand_of(hand)))
    assert move == (dice.bid_of(ladder, *expected) if expected else dice.challenge(ladder))


def test_the_bots_work_in_both_of_openspiels_match_loops():
    game = load_game("dice(players=3,dice=2)")
    bots = [
        bluffkit.make_bot(game, bot, seat)
        for seat, bot in enumerate(["stranger", "teacher", "fool"])
    ]
    assert max(pyspiel.evaluate_bots(game.new_initial_state(), bots, 1)) == 1
    assert max(evaluate_bots(game.new_initial_state(), bots, np.random.default_rng(0))) == 1


@pytest.mark.parametrize("bot", ["teacher", "captain", "stranger"])
def test_a_bot_with_secrets_of_its_own_has_no_policy(bot):
    with pytest.raises(InputError, match="has no policy"):
        bluffkit.make_policy("dice", bot)
