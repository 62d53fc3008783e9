import pytest

from bluffkit import InputError
from bluffkit.rules.parameters import DiceRules, parse_rules


def test_a_game_string_may_have_spaces_and_either_name():
    expected = DiceRules(dice=2, wild="ones", single_round=True)
    assert parse_rules("dice( dice = 2, wild=ones, single_round=TRUE )") == expected
    assert parse_rules(str(expected)) == expected
    assert parse_rules("leduc_poker") is None


def test_dice_by_seat_sets_the_players():
    rules = parse_rules("dice(dice_by_seat=5v3v4,dice=1)")
    assert (rules.players, rules.starting_dice) == (3, [5, 3, 4])


@pytest.mark.parametrize(
    ("game", "message"),
    [
        ("dice(dice=0)", "dice must be a whole number from 1 to 5, not 0"),
        ("dice(dice=true)", "dice must be a whole number"),
        ("dice(dice=2.5)", "dice must be a whole number"),
        ("dice(wild=twos)", "wild must be none, ones, highest or ones_until_bid"),
        ("dice(dice_by_seat=5)", "dice_by_seat must be even, or"),
        ("dice(single_round=1)", "single_round must be true or false"),
        ("dice(flowers=1)", "dice has no parameter 'flowers'"),
        ("dice(dice=2", "closing bracket"),
        ("dice(ones)", "name=value"),
        ("skull(players=7)", "players must be a whole number from 2 to 6"),
        ("skull(wins=3)", "wins must be"),
    ],
)
def test_a_bad_parameter_is_named_with_what_is_allowed(game, message):
    with pytest.raises(InputError, match=message):
        parse_rules(game)
