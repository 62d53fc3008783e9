import random
import statistics

import pyspiel
import pytest
from oracles import after
from quick import brackets, solved

import bluffkit
from bluffkit import InputError
from bluffkit.games.loading import load_game
from bluffkit.rules import dice, tally
from bluffkit.rules.dice import showdowns
from bluffkit.rules.parameters import parse_rules


def is_raise(old, new):
    """The rules as the box words them."""
    (was, on), (quantity, face) = old, new
    if on == 1:
        return quantity > was if face == 1 else quantity >= 2 * was + 1
    return 2 * quantity >= was if face == 1 else (quantity, face) > (was, on)


@pytest.mark.parametrize("sides", [2, 3, 6])
@pytest.mark.parametrize("total", [2, 3, 7, 10])
def test_the_ladder_is_the_order_in_the_box(total, sides):
    ladder = dice.Ladder(total, sides, dice.PERUDO, 1)
    ranks = range(dice.bid_count(ladder))
    bids = [(dice.quantity_of(ladder, bid), dice.face_of(ladder, bid)) for bid in ranks]
    assert [dice.bid_of(ladder, *bid) for bid in bids] == list(ranks)
    assert set(bids) == {(q, f) for q in range(1, total + 1) for f in range(1, sides + 1)}
    for old in (dice.NO_BID, *ranks):
        legal = {new for new in bids if (is_raise(bids[old], new) if old >= 0 else new[1] > 1)}
        assert {bids[new] for new in ranks if dice.is_legal(ladder, old, new)} == legal
        for face in range(1, sides + 1):
            least = min((q for q, f in legal if f == face), default=total + 1)
            assert min(dice.least_quantity(ladder, old, face), total + 1) == least


@pytest.mark.parametrize(
    ("game", "value"),
    [
        pytest.param("dice=1", -1 / 18, marks=pytest.mark.thorough),
        ("dice=1,sides=4", 0),
        ("dice_by_seat=2v1,sides=3", 1 / 27),
    ],
)
def test_a_round_has_the_value_of_a_separate_linear_program(solve, game, value):
    game = f"perudo({game},single_round=true)"
    assert brackets(solve(game, target=2e-4).value, value)
    assert brackets(solved(game, iterations=800).measure().value, value)


@pytest.mark.parametrize(
    ("calza", "rounds", "decisions"), [(False, 12.873, 59.17), (True, 12.937, 55.59)]
)
@pytest.mark.slow
def test_random_matches_are_as_long_as_a_separate_referees(calza, rounds, decisions):
    game = f"perudo(players=3,calza={calza})"
    played = bluffkit.match(game, ["uniform"] * 3, games=90_000, seed=1)
    assert played.mean_rounds == pytest.approx(rounds, abs=0.03)
    draws, start, lengths = random.Random(0), parse_rules(game).start, []
    for _ in range(2_500):
        position, moves = start, [0] * dice.MAX_MOVES
        lengths.append(0)
        while not dice.is_won(position):
            lengths[-1] += 1
            move = moves[draws.randrange(dice.list_legal(position.ladder, position.bid, moves))]
            if dice.is_bid(position.ladder, move):
                position = dice.after_bid(position, move)
            else:
                shown = dice.hand_of(draws.choices(range(1, 7), k=position.ladder.dice))
                position = showdowns.after_round(
                    position, showdowns.showdown(position, move, shown)
                )
    margin = 0.1 + 3 * statistics.stdev(lengths) / len(lengths) ** 0.5
    assert statistics.mean(lengths) == pytest.approx(decisions, abs=margin)


def play(state, *moves):
    """Everyone rolls twos, unless a roll is given as a number."""
    for move in moves:
        while state.is_chance_node() and isinstance(move, str):
            state.apply_action(1)
        if isinstance(move, int):
            state.apply_action(move - 1)
        elif move in ("challenge", "calza"):
            state.apply_action(state.match.action_of({"type": move}))
        else:
            quantity, face = map(int, move.split("x"))
            state.apply_action(dice.bid_of(state.match.first_ladder, quantity, face))
    return state


def test_a_first_fall_to_one_die_brings_one_palifico_round():
    state = play(after("perudo(players=3,dice=2,calza=true)", []), "6x6", "challenge")
    assert state.to_dict()["palifico"]
    with pytest.raises(InputError, match="no calza in a palifico"):
        play(state.clone(), "1x1", "calza")
    with pytest.raises(InputError, match=r"more of the same face; the least .* is 2 ones"):
        play(state.clone(), "1x1", "2x2")
    play(state, 1, 1, 1, 1, 2, "2x2", "challenge")  # the ones do not count
    assert state.to_dict()["dice"] == [0, 2, 2]
    assert not state.to_dict()["palifico"]
    assert not play(state, "4x6", "challenge").to_dict()["palifico"]  # only two are left


def test_calza_regains_a_die_up_to_the_start_and_brings_no_second_palifico():
    state = after("perudo(dice_by_seat=3v3v2,calza=true)", [])

    def standing(*moves):
        seen = play(state, *moves).to_dict()
        return seen["dice"], seen["opener"], seen["palifico"]

    assert standing("8x2", "calza") == ([3, 3, 2], 1, False)
    assert standing("1x2", "calza") == ([3, 3, 1], 2, True)
    assert standing("1x2", "challenge") == ([2, 3, 1], 0, False)
    assert standing("1x2", "6x2", "calza") == ([2, 3, 2], 2, False)
    assert [state.to_dict()["past"][-1][key] for key in ("loser", "calza")] == [None, 2]
    assert standing("7x6", "challenge") == ([2, 3, 1], 2, False)


def test_calza_ends_after_a_hundred_rounds_and_with_two_players():
    position = parse_rules("perudo(players=3,calza=true)").start
    for _ in range(100):
        assert position.ladder.calls == 2
        position = showdowns.after_round(position, showdowns.SEATS)
    assert (position.ladder.calls, tally.total(position.dice)) == (1, 15)
    with pytest.raises(InputError, match="two players left"):
        play(after("perudo(calza=true)", []), "1x2", "calza")


@pytest.mark.parametrize(
    ("bids", "reason"),
    [
        ("2x1", "only in a palifico round; the least that would do is 1 two"),
        ("5x4 2x1", "half the quantity, rounded up; the least that would do is 3 ones"),
        ("3x4 2x1 4x6", "twice as many and one more .*; the least that would do is 5 sixes"),
        ("3x4 1x6", "as many of a higher face; the least that would do is 3 sixes"),
        ("3x4 10x1 10x6", "no bid is left"),
    ],
)
def test_an_illegal_bid_is_told_its_rule_and_the_least_that_would_do(bids, reason):
    with pytest.raises(InputError, match=reason):
        play(after("perudo", []), *bids.split())


def test_older_games_keep_their_strings():
    spelled = "bidding=face_first,dice=5,dice_by_seat=even,players=2,sides=6,single_round=False"
    assert str(load_game("dice")) == f"bluffkit_liars_dice({spelled},wild=none)"
    game = pyspiel.load_game("bluffkit_liars_dice(bidding=perudo,wild=ones,palifico=True)")
    assert game.rules == parse_rules("perudo")
    assert parse_rules("perudo(players=4,calza=true)").command == "perudo --players 4 --calza"


@pytest.mark.parametrize(
    ("game", "reason"),
    [
        ("dice(bidding=perudo)", "needs wild=ones"),
        ("perudo(calza=true,single_round=true)", "must have a loser"),
        ("perudo(palifico=2)", "true or false"),
    ],
)
def test_rules_that_do_not_fit_together_are_refused(game, reason):
    with pytest.raises(InputError, match=reason):
        load_game(game)
