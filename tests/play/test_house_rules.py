"""Advice, a person's match, saving and the review, under the house rules."""

import random

import pytest

import bluffkit
from bluffkit.games.saved_match import read_match
from bluffkit.play.spots import advice_at

pytestmark = pytest.mark.slow
SPOT_ON = "dice(bidding=quantity_first,wild=ones,spot_on=true,lives=2)"


@pytest.mark.parametrize(
    ("game", "opponents"),
    [
        ("bluff(dice=2)", ["search"]),
        ("dahua", []),
        pytest.param("dahua(dice=1)", ["search", "student"], marks=pytest.mark.thorough),
        ("bluff(dice=1,sides=3,spot_on=true,lives=2,opener=next)", ["uniform", "card"]),
        (SPOT_ON, ["solved"]),
    ],
)
def test_a_person_can_finish_a_match_save_it_and_have_it_reviewed(game, opponents, tmp_path):
    for seed in range(3):
        live, draws = bluffkit.sit_down(game, opponents, seed=seed), random.Random(seed)
        while (view := live.view())["winner"] is None:
            if not view["your_turn"]:
                live.step()
                continue
            hint = live.hint()
            assert sum(hint.moves.values()) == pytest.approx(1)
            assert set(view["calls"]) | set(hint.moves) <= set(hint.values)
            live.play(draws.choice([*view["calls"], *hint.moves]))
        live.save(tmp_path / "match.json")
        saved = read_match(tmp_path / "match.json")
        assert saved.match == live.saved().match
        assert saved.winner == view["winner"]
        assert len(bluffkit.review(tmp_path / "match.json").moves) == len(saved.choices)
        assert all(advice_at(choice.spot, "solved").values for choice in saved.choices)


def test_ones_stop_being_wild_once_they_are_bid():
    before, after = (
        bluffkit.advise("dahua", bids, hand="11112") for bids in ("3x2 4x3", "2x1 4x3")
    )
    assert before.odds_by_dice == 1
    assert after.odds_by_dice == pytest.approx((5 * 5 + 1) / 6**5)


def test_a_call_is_priced_by_how_much_it_loses():
    """Holding five fours, a challenge of one four loses at least four dice of five."""
    low, high = (bluffkit.advise("bluff", bid, hand="44444").values for bid in ("1x4", "5x4"))
    assert low["challenge"] < 0.01 < high["challenge"]


def test_a_calls_value_depends_on_the_lives():
    game = "dice(dice=1,sides=2,bidding=quantity_first,spot_on=true,lives=2)"
    ahead, behind = (bluffkit.advise(game, "2x2", hand="1", lives=n) for n in ([2, 1], [1, 2]))
    assert (ahead.values["challenge"], behind.values["spot on"]) == (1, 0)
    assert ahead.moves == behind.moves == {"challenge": 1}
    assert 0 < behind.values["challenge"] < 1
    assert "2 to 1 lives" in ahead.position


def test_the_log_says_what_everyone_lost():
    said = set()
    for seed in range(12):
        live = bluffkit.sit_down("bluff(dice=3)", ["teacher", "sailor"], seed=seed)
        while (view := live.view())["winner"] is None:
            live.play("liar" if view["bid"] else "3 stars") if view["your_turn"] else live.step()
            if shown := live.view()["showdown"]:
                said.add((shown["count"] - live.view()["bid"][0], shown["result"]))
    assert any(excess == 0 and result.count("lose") == 2 for excess, result in said)
    assert any(abs(excess) == 2 and "2 dice" in result for excess, result in said)
    assert not any(abs(excess) == 1 and "dice" in result for excess, result in said)
