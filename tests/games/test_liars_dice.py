import itertools
import random

import pyspiel
import pytest
from oracles import after, everything_seen, random_states

from bluffkit import InputError
from bluffkit.games.loading import load_game

ORDERS = [("quantity_first", "reset-face"), ("face_first", "reset-quantity")]


def assert_same(ours, theirs):
    assert ours.current_player() == theirs.current_player()
    assert ours.legal_actions() == theirs.legal_actions()
    assert ours.returns() == theirs.returns()
    if ours.is_chance_node():
        assert ours.chance_outcomes() == theirs.chance_outcomes()


@pytest.mark.parametrize(("bidding", "rule"), ORDERS)
def test_agrees_with_openspiel_in_every_state(bidding, rule):
    ours = load_game(f"dice(dice=1,sides=4,single_round=true,wild=highest,bidding={bidding})")
    theirs = pyspiel.load_game(f"liars_dice(dice_sides=4,bidding_rule={rule})")
    waiting, keys = [(ours.new_initial_state(), theirs.new_initial_state())], set()
    while waiting:
        own, other = waiting.pop()
        assert_same(own, other)
        if own.is_player_node():
            keys.add(
                (
                    own.information_state_string(),
                    (other.current_player(), other.information_state_string()),
                )
            )
            assert [own.action_to_string(a) for a in own.legal_actions()] == [
                other.action_to_string(a) for a in other.legal_actions()
            ]
        waiting += [(own.child(a), other.child(a)) for a in own.legal_actions()]
    assert len(keys) == len(dict(keys)) == len({theirs for _, theirs in keys}) == 1024


@pytest.mark.parametrize(("bidding", "rule"), ORDERS)
@pytest.mark.parametrize("count", [1, 2, 5])
def test_agrees_with_openspiel_on_random_rounds(bidding, rule, count):
    game = pyspiel.load_game(f"liars_dice(numdice={count},bidding_rule={rule})")
    name = f"dice(dice={count},single_round=true,wild=highest,bidding={bidding})"
    for state in random_states(name, 100):
        assert_same(state, after(game, state.history()))


@pytest.mark.parametrize("players", [2, 3, 8])
def test_nobody_sees_dice_that_are_hidden_from_them(players):
    name, draws, compared = f"dice(players={players},dice=2,wild=ones)", random.Random(0), 0
    for state in itertools.islice(random_states(name, 6), 150):
        counts, history = state.to_dict()["dice"], state.history()
        if not state.is_player_node():
            continue
        first_roll = len(history) - len(state.to_dict()["bids"]) - sum(counts)
        owners = [seat for seat, count in enumerate(counts) for _ in range(count)]
        seat = draws.randrange(players)
        for index, owner in enumerate(owners, first_roll):
            history[index] = history[index] if owner == seat else (history[index] + 1) % 6
        other = after(name, history)
        compared += str(other) != str(state)
        assert everything_seen(other, seat) == everything_seen(state, seat)
    assert compared > 10


def play(name, *steps):
    """A list is some dice to roll, and a string a move."""
    state = load_game(name).new_initial_state()
    for step in steps:
        for action in (
            [face - 1 for face in step]
            if isinstance(step, list)
            else [state.string_to_action(step)]
        ):
            state.apply_action(action)
    return state


@pytest.mark.parametrize(
    ("wild", "bid", "loser"),
    [
        ("none", "2-3", 0),
        ("ones", "2-3", 1),
        ("ones", "3-3", 0),
        ("ones", "1-1", 1),
        ("ones", "2-1", 0),
        ("highest", "2-3", 1),
        ("highest", "2-6", 0),
    ],
)
def test_the_wild_face_counts_for_every_bid_and_once_for_itself(wild, bid, loser):
    state = play(f"dice(dice=2,wild={wild})", [1, 3, 6, 4], bid, "Liar").to_dict()
    assert state["dice"][loser] == 1
    assert state["opener"] == loser


def test_the_next_player_opens_when_the_loser_is_out_and_the_last_one_wins():
    steps = [[2, 2, 2], "1-2", "3-6", "Liar", [5, 5]]
    assert play("dice(players=3,dice=1)", *steps).current_player() == 2
    assert play("dice(players=3,dice=1)", *steps, "2-5", "Liar").returns() == [-0.5, -0.5, 1]


def test_a_single_round_has_one_loser():
    state = play("dice(players=3,dice=1,single_round=true)", [2, 2, 2], "3-6", "Liar")
    assert state.returns() == [-1, 0.5, 0.5]


@pytest.mark.parametrize(
    ("steps", "action", "reason"),
    [
        ([[1, 1, 1, 1]], 24, "the opener must bid"),
        ([[1, 1, 1, 1], "2-3"], 0, "1 one does not raise 2 threes: bid more of the same face"),
        (
            [[1, 1, 1, 1], "4-6", "Liar", [1, 1, 1]],
            3,
            "4 ones is no quantity to bid, with 3 dice in play",
        ),
        ([], 6, "cannot show 7"),
    ],
)
def test_an_illegal_move_says_why(steps, action, reason):
    with pytest.raises(InputError, match=reason):
        play("dice(dice=2)", *steps).apply_action(action)


@pytest.mark.parametrize(
    "parameter",
    ["players=9", "players=1", "dice=6", "sides=1", "wild=twos", "bidding=up", "dice_by_seat=6v1"],
)
def test_openspiel_itself_cannot_load_bad_parameters(parameter):
    with pytest.raises(InputError, match=f"^{parameter.partition('=')[0]} must be"):
        pyspiel.load_game(f"bluffkit_liars_dice({parameter})")
