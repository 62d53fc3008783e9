"""The reference values are from a separate referee and linear program."""

import random
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st
from plain_dice import PlainDice

import bluffkit
from bluffkit import InputError
from bluffkit.evaluation.arenas import play_policies
from bluffkit.evaluation.dice_matches import BIDS, CHALLENGES
from bluffkit.games.loading import load_game
from bluffkit.players.resolving import resolve_player
from bluffkit.rules import dice, tally
from bluffkit.rules.dice import showdowns
from bluffkit.rules.parameters import DiceRules, parse_rules
from bluffkit.rules.referee import CHANCE, TERMINAL

NEEDS = {"perudo": "ones", "bluff": "highest"}


@st.composite
def any_rules(draw):
    def among(*choices):
        return draw(st.sampled_from(choices))

    bidding, call = among(*dice.ORDERS), among(None, "calza", "spot_on")
    lives, is_single = among(0, 0, 1, 3), among(False, False, False, True)
    counts = draw(st.lists(st.integers(1, 5), min_size=2, max_size=8))
    with suppress(InputError):
        return DiceRules(
            dice_by_seat="v".join(map(str, counts)),
            sides=draw(st.integers(2, 6)),
            bidding=bidding,
            wild=NEEDS.get(bidding) or among("none", "ones", "highest", "ones_until_bid"),
            single_round=is_single,
            palifico=not lives and among(False, True),
            penalty=among(*showdowns.PENALTIES),
            lives=lives,
            opener=among(*showdowns.OPENERS),
            **{call: True} if call else {},
        )
    return reject()


def spelled(match, action):
    described = match.describe_action(0, action)
    return tuple(described.values())[1:] or described["type"]


@settings(max_examples=400)
@given(any_rules(), st.integers(0, 2**32))
def test_the_referee_agrees_with_a_plain_one(rules, seed):
    match, plain, draws = rules.first_match(), PlainDice(rules), random.Random(seed)
    while not plain.is_over:
        while match.turn == CHANCE:
            match = match.after(draws.randrange(rules.sides))
        faces = [dice.faces_of(hand) for hand in match.hands]
        assert (match.turn, list(map(len, faces))) == (plain.seat, plain.dice)
        assert tally.unpack(match.position.ledger.lives, rules.players) == plain.lives
        legal = {spelled(match, action): action for action in match.legal_actions()}
        assert set(legal) == plain.moves()
        ladder, bids = match.position.ladder, [move for move in legal if isinstance(move, tuple)]
        for face in range(1, rules.sides + 1):
            least = min((q for q, each in bids if each == face), default=None)
            found = dice.least_quantity(ladder, match.position.bid, face)
            assert found == least if least else found > ladder.dice
        # Bids near the count, so that every verdict comes up.
        low = [move for move in bids if move[0] <= ladder.dice / 2 + 1]
        calls = [move for move in legal if move not in bids]
        move = draws.choice(calls if calls and (not low or draws.random() < 0.4) else low or bids)
        before, match = match, match.after(legal[move])
        plain.play(move, [face for hand in faces for face in hand])
        if move in calls:
            ending = match.past[-1].ending
            assert showdowns.can_end_so(before.opening, ending)
            assert ending < showdowns.ending_count(rules.start.ladder)
            assert showdowns.after_round(before.opening, ending) == match.opening
    assert match.turn == TERMINAL
    seats = range(rules.players)
    won = [s for s in seats if s not in plain.losers] if rules.single_round else plain.left
    assert [seat for seat in seats if match.returns()[seat] > 0] == won


@pytest.mark.parametrize(
    ("game", "value"),
    [
        ("bluff(dice=1)", -7 / 258),  # Lanctot's published value
        ("bluff(sides=3,dice_by_seat=2v1)", 0.5267490),
        ("bluff(sides=3,dice=2)", 0.0404753),
        ("dice(bidding=quantity_first,spot_on=true,dice=1)", 0.0),
        ("dice(bidding=quantity_first,spot_on=true,sides=3,dice=2)", 0.0035437),
        ("dice(bidding=quantity_first,lives=2,sides=4,dice=1)", -0.0634766),
        ("dahua(sides=3,dice_by_seat=2v1)", 1 / 3),
    ],
)
def test_the_bid_tree_finds_the_reference_value(solve, game, value):
    run = solve(game, target=1e-4)
    assert run.exploitability.exact
    assert run.exploitability.upper <= 1e-4
    assert run.value.lower - 1e-6 <= value <= run.value.upper + 1e-6


def test_random_bluff_has_the_reference_length():
    game, games = load_game("bluff(players=3)"), 200_000
    uniform = resolve_player("uniform", game).compiled
    score = play_policies(game.rules, [uniform] * 3, 1, range(games))
    assert score.rounds[0] / games == pytest.approx(2.130, abs=0.006)
    assert np.sum(score.conduct[:, [BIDS, CHALLENGES]]) / games == pytest.approx(10.457, abs=0.04)


@pytest.mark.parametrize(
    ("game", "reason"),
    [
        ("perudo(lives=2)", "nobody loses dice"),
        ("dice(calza=true,spot_on=true)", "choose one"),
        ("dice(bidding=bluff)", "needs wild=highest"),
        ("dahua(lives=2)", "first loss"),
        ("dahua(players=3,spot_on=true)", "several can lose"),
        ("bluff(players=3,single_round=true)", "several can lose"),
        ("dice(lives=6)", "lives"),
        ("dice(penalty=two)", "difference"),
        ("dice(opener=me)", "winner"),
    ],
)
def test_what_makes_no_sense_is_refused_with_the_reason(game, reason):
    with pytest.raises(InputError, match=reason):
        parse_rules(game)


def test_a_game_string_names_a_new_rule_only_where_it_is_set():
    assert not {"spot_on", "penalty", "lives", "opener"} & set(parse_rules("perudo").parameters)
    for name in ("bluff", "dahua", "bluff --players 3 --spot-on --lives 2"):
        given = parse_rules(
            name.split()[0], **{"players": 3, "spot_on": True, "lives": 2} if " " in name else {}
        )
        assert given.command == name
        assert load_game(str(given)).rules == given


def test_spot_on_is_the_action_after_the_challenge():
    state = load_game("dice(dice=1,spot_on=true)").new_initial_state()
    for action in (0, 3, 0):
        state.apply_action(action)
    assert [state.action_to_string(a) for a in state.legal_actions()[-2:]] == ["Liar", "Spot on"]
    state.apply_action(13)
    assert state.returns() == [-1, 1]


def test_a_table_is_refused_for_other_house_rules():
    with pytest.raises(InputError, match="opener=loser"):
        bluffkit.load_solved("dice").check_game("dice(opener=winner)")
