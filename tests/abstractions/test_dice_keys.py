import collections
import itertools

import pytest

from bluffkit.abstractions.rounds import rounds_of
from bluffkit.policies.dice.trie import default_move
from bluffkit.rules import dice
from bluffkit.rules.dice.hands import all_hands, hand_index
from bluffkit.rules.parameters import DiceRules


@pytest.mark.parametrize(("count", "sides"), [(1, 2), (3, 4), (5, 6)])
def test_hands_are_numbered_without_gaps_and_weighted_by_their_rolls(count, sides):
    hands = all_hands(DiceRules(sides=sides).start.ladder, count)
    rolls = itertools.product(range(1, sides + 1), repeat=count)
    counted = collections.Counter(hand_index(dice.hand_of(roll)) for roll in rolls)
    assert sorted(counted) == list(range(len(hands.chances)))
    assert list(hands.chances * sides**count) == pytest.approx(
        [counted[i] for i in sorted(counted)]
    )


@pytest.mark.parametrize("bidding", ["face_first", "quantity_first"])
@pytest.mark.parametrize("wild", ["none", "ones"])
def test_the_default_is_legal_never_loses_for_sure_and_raises_only_once(bidding, wild):
    ladder = DiceRules(dice_by_seat="3v1", bidding=bidding, wild=wild).start.ladder
    top = dice.bid_count(ladder) - 1
    for hand, bid in itertools.product(all_hands(ladder, 3).tallies.tolist(), range(-1, top + 1)):
        move = default_move(ladder, hand, bid)
        assert dice.is_legal(ladder, bid, move)
        if bid >= 0:
            assert (move <= top) == (dice.proves(ladder, hand, bid) and bid < top)
        assert not any(dice.proves(ladder, hand, higher) for higher in range(move + 1, top + 1))


def test_a_five_dice_match_has_25_rounds():
    assert len(rounds_of(DiceRules())) == 25
    assert rounds_of(DiceRules(dice_by_seat="1v2")) == [(1, 1), (1, 2), (2, 1)]
