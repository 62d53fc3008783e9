import math
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from positions import plain, played_states

import bluffkit
from bluffkit import InputError
from bluffkit.rules.dice import words
from bluffkit.rules.parameters import parse_rules
from bluffkit.rules.skull.words import read_move


@pytest.mark.parametrize(
    "text",
    ["2x3 3x6", "2 X 3, 3×6", "two threes, 3 sixes", "2-3;3-6", "2 3s then 3 6's", "2⚂ 3⚅"],  # noqa: RUF001
)
def test_bids_are_read_as_people_write_them(text):
    assert words.read_bids(text) == [(2, 3), (3, 6)]


@given(st.lists(st.tuples(st.integers(1, 40), st.integers(1, 6))))
def test_what_is_said_of_a_bid_reads_back(bids):
    assert words.read_bids(", ".join(words.say_bid(*bid) for bid in bids)) == bids


@pytest.mark.parametrize("read", [words.read_bids, words.read_hand, read_move, parse_rules])
@given(st.text("0123456789x-,=() \u00b2\u0663sdice") | st.text())
def test_a_parser_reads_any_text_or_refuses_it_in_one_line(read, text):
    refusal = ""
    try:
        read(text)
    except InputError as error:
        refusal = str(error)
    assert "\n" not in refusal


def test_the_odds_by_the_dice_are_binomial():
    advice = bluffkit.advise(
        "dice(players=3,wild=ones)", "5 fours", hand="1 2 4 4 6", others=[3, 4]
    )
    needed = sum(math.comb(7, k) * 2 ** (7 - k) for k in range(2, 8)) / 3**7
    assert advice.odds_by_dice == pytest.approx(needed)
    assert list(advice.moves.values()) == sorted(advice.moves.values(), reverse=True)


def test_the_odds_against_the_table_are_borne_out_in_its_own_play():
    table, errors = bluffkit.load_solved("dice(dice=2)"), {"odds": 0.0, "odds_by_dice": 0.0}
    for state in played_states(table, 900, stray=0):
        position = plain(state)
        if position["bids"]:
            bids = [f"{quantity}x{face}" for quantity, face in position["bids"]]
            advice = bluffkit.advise(
                table.game, bids, hand=position["hand"], others=position["opposing_dice"]
            )
            quantity, face = position["bids"][-1]
            stands = sum(hand.count(face) for hand in state.to_dict()["hands"]) >= quantity
            for name in errors:
                errors[name] += (getattr(advice, name) - stands) ** 2
    assert errors["odds"] < 0.8 * errors["odds_by_dice"]


def test_a_skull_bid_that_needs_your_skull_cannot_stand():
    safe, doomed = (
        bluffkit.advise("skull", ["disc", "disc", own, "bid 1", "bid 2"]).odds
        for own in ("flower", "skull")
    )
    assert 0 <= doomed <= safe < 1
    assert bluffkit.advise("skull(players=2)", "disc, skull, disc, flower, bid 3").odds > 0
    assert bluffkit.advise("skull(players=2)", "disc, flower, disc, skull, bid 3").odds == 0


@pytest.mark.parametrize(
    ("game", "moves", "options"),
    [("dice", "3x4", {"hand": "12446"}), ("skull", "flower, disc, disc", {})],
)
def test_the_heat_map_is_drawn(tmp_path, game, moves, options):
    bluffkit.advise(game, moves, heat_map=tmp_path / "map.svg", **options)
    assert ("1 2 4 4 6" if game == "dice" else "skull at 1") in (tmp_path / "map.svg").read_text()


@pytest.mark.parametrize(
    ("game", "opponents"),
    [
        ("dice(dice=2)", ["captain", "solved", "fool"]),
        ("dice(dice=1,players=3,bidding=quantity_first)", ["teacher"]),
        ("skull", ["solved"]),
        ("skull", ["blind", "solved", "berserker", "habit", "solved"]),
    ],
)
def test_a_person_can_always_finish_a_match_and_have_it_reviewed(game, opponents):
    for seed in range(6):
        live, draws = bluffkit.sit_down(game, opponents, seed=seed), random.Random(seed)
        while (view := live.view())["winner"] is None:
            if view["out"]:
                live.skip_to_end()
            elif not view["your_turn"]:
                live.step()
            elif "legal" in view:
                assert set(live.hint().moves) <= set(view["legal"])
                live.play(draws.choice(view["legal"]))
            else:
                live.play("liar" if view["bid"] else "1 six")
        assert live._state.returns()[view["winner"]] == 1
        assert all(made["mix"] for made in live.review())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("moves", "scores", "mildest"),
    [("skull, disc", [0, 0], "bid 1"), ("skull, disc", [0, 1], "bid 1")],
)
def test_a_lone_skull_is_not_told_to_give_the_match_away(moves, scores, mildest):
    advice = bluffkit.advise("skull(players=2)", moves, discs=[1, 3], scores=scores)
    assert advice.moves == {mildest: 1.0}
    assert "only a rival's mistake" in advice.why[-1]
