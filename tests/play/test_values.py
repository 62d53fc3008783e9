"""Advice and the player `search`, against plain enumeration and OpenSpiel."""

import random

import pytest
from oracles import exact_win_rate, openspiel_exploitability, random_states
from positions import plain

import bluffkit
from bluffkit import InputError
from bluffkit.games.loading import load_game
from bluffkit.play.advice import load_adviser
from bluffkit.policies.solved import is_shipped
from bluffkit.rules import skull, tally
from bluffkit.rules.dice.words import spell_move
from bluffkit.rules.parameters import parse_rules
from bluffkit.rules.skull.words import spell_action


def advice_at(name, state, **options):
    position = plain(state)
    if "seat" in position:
        return bluffkit.advise(name, position["moves"], seat=position["seat"], **options)
    return bluffkit.advise(
        name,
        [f"{quantity}x{face}" for quantity, face in position["bids"]],
        hand=position["hand"],
        others=position["opposing_dice"],
        palifico=position.get("palifico", False),
        **options,
    )


def spell(state, action):
    if hasattr(state.match, "first_ladder"):
        return spell_move(state.match.first_ladder, action)
    return spell_action(action)


def enumerated(game, policy):
    """A state of each likely information set in the first round, and its moves' values."""
    found, known = {}, {}

    def wins(state):
        match = state.match
        key = state.is_chance_node() and getattr(match, "past", ()) and str(state).split("|")[-1]
        if state.is_terminal():
            return [float(payoff > 0) for payoff in state.returns()]
        if hasattr(match, "first_ladder") and key:  # dice forget their earlier rounds
            if key not in known:
                known[key] = mean(state, dict(state.chance_outcomes()), wins)
            return known[key]
        return mean(
            state, dict(state.chance_outcomes()) if state.is_chance_node() else policy(state), wins
        )

    def mean(state, chances, value):
        rows = [
            [chance * x for x in value(state.child(a))] for a, chance in chances.items() if chance
        ]
        return list(map(sum, zip(*rows, strict=True)))

    def visit(state, reach):
        if state.is_terminal() or state.match.past or reach < 1e-4:
            return
        chances = dict(state.chance_outcomes()) if state.is_chance_node() else policy(state)
        if state.is_player_node():
            entry = found.setdefault(state.information_state_string(), [0, state, {}])
            entry[0] += reach
            for action in (action for action, chance in chances.items() if chance > 0.05):
                value = reach * wins(state.child(action))[state.current_player()]
                entry[2][spell(state, action)] = entry[2].get(spell(state, action), 0) + value
        for action, chance in chances.items():
            visit(state.child(action), reach * chance)

    visit(game.new_initial_state(), 1.0)
    for reach, state, values in found.values():
        if reach > 0.02:
            yield state, {move: value / reach for move, value in values.items()}


@pytest.mark.parametrize(
    "name",
    [
        "perudo(dice_by_seat=2v1,sides=3)",
        "dice(dice=1)",
        "skull(players=2,flowers=1,wins=1)",
    ],
)
@pytest.mark.slow
def test_heads_up_the_values_are_those_of_exact_enumeration(name, solve):
    is_ours = is_shipped(parse_rules(name))
    table = load_adviser(name, "solved" if is_ours else solve(name, target=3e-5).table)
    game, checked = load_game(name), 0
    for state, exact in enumerated(game, table.to_openspiel(game)):
        advice = advice_at(name, state, table=table)
        assert {move: advice.values[move] for move in exact} == pytest.approx(exact, abs=0.005)
        checked += 1
    assert checked > 5


def loses_by_own_hand(state, move):
    match = state.match
    if hasattr(match, "first_ladder"):
        if not match.bids:
            return False
        quantity, face = plain(state)["bids"][-1]
        own, wild = plain(state)["hand"], match.position.ladder.wild
        held, unseen = sum(die in (face, wild) for die in own), sum(plain(state)["opposing_dice"])
        if held + unseen < quantity:
            return move != "challenge"
        return (move, held >= quantity) == ("challenge", True) or (move, held > quantity) == (
            "calza",
            True,
        )
    position, secret = match.now.position, tally.count(match.now.secrets, state.current_player())
    is_last = tally.count(position.standing.discs, position.seat) == 1 and secret != skull.NO_SKULL
    return is_last and move == f"bid {tally.total(position.stacks)}"


@pytest.mark.parametrize(
    "name",
    [
        "dice(dice=2,bidding=quantity_first)",
        "perudo(players=3,dice=2,calza=true)",
        "skull",
        "skull(players=2,flowers=1)",
    ],
)
@pytest.mark.slow
def test_in_random_play_every_move_is_priced_and_no_advice_loses_by_the_askers_own_hand(name):
    states = [state for state in random_states(name, 8) if state.is_player_node()]
    for state in random.Random(0).sample(states, 40):
        advice, legal = advice_at(name, state), [spell(state, a) for a in state.legal_actions()]
        assert sorted(advice.values) == sorted(legal)
        assert sum(advice.moves.values()) == pytest.approx(1)
        assert not advice.fallback
        if not all(loses_by_own_hand(state, move) for move in legal):
            assert not any(loses_by_own_hand(state, move) for move in advice.moves)


def test_positions_off_the_tables_lines_get_sound_advice():
    game = "dice(bidding=quantity_first,wild=ones,dice=4)"
    assert "challenge" not in bluffkit.advise(game, "3x2 4x6 5x6", hand="1116", others=[4]).moves
    nearly_true = bluffkit.advise(game, "1x2 1x3 3x2 4x6 5x6", hand="1116", others=[4])
    assert "challenge" not in nearly_true.moves
    assert nearly_true.source == "search"
    assert "sixes" in nearly_true.likely_hands[0]["words"]
    false = bluffkit.advise("dice(bidding=quantity_first)", "1x6 2x2 2x6", hand="22244", others=[1])
    assert (false.moves, false.values["challenge"]) == ({"challenge": 1}, pytest.approx(1))
    moves = "skull, disc, flower, disc, flower, bid 1"
    last_chance = bluffkit.advise("skull(players=2)", moves, scores=[1, 1])
    assert "pass" not in last_chance.moves
    assert last_chance.values["pass"] < 0.05 < 0.4 < last_chance.values["bid 2"]


def test_on_its_own_lines_the_table_answers():
    advice = bluffkit.advise("dice", hand="12446")
    row = bluffkit.load_solved("dice").lookup([1, 2, 4, 4, 6], 5).moves
    assert (advice.source, advice.moves) == ("table", {f"{q}x{f}": p for (q, f), p in row.items()})


def test_discs_that_a_player_cannot_have_are_refused():
    all_flowers = "flower, disc, bid 2, turn 0 flower, turn 1 flower"
    then_a_skull = "flower, disc, bid 2, turn 0 flower, turn 1 skull, lose flower"
    with pytest.raises(InputError, match="seat 1 cannot have held"):
        bluffkit.advise("skull(players=2)", f"{all_flowers}, {then_a_skull}", discs=[3, 1])


@pytest.mark.parametrize(
    ("name", "iterations"),
    [
        ("dice(dice=1,bidding=quantity_first,sides=4)", 75),
        ("perudo(dice_by_seat=2v1,sides=3,single_round=true)", 15),
    ],
)
@pytest.mark.slow
def test_search_from_a_half_solved_table_is_no_more_exploitable_and_beats_a_stranger_more(
    solve, name, iterations
):
    game, path = load_game(name), solve(name, iterations=iterations).table
    table, search = (bluffkit.make_policy(game, each) for each in (str(path), f"search({path})"))
    before = openspiel_exploitability(game, table)
    assert before > 0.01
    assert openspiel_exploitability(game, search) <= before + 0.002
    stranger = bluffkit.make_policy(game, "uniform")
    assert exact_win_rate(game, search, stranger) >= exact_win_rate(game, table, stranger)


def test_a_bid_that_the_table_never_makes_is_read_as_a_persons():
    advice = bluffkit.advise("perudo", "5x6", hand="23456")
    assert advice.odds_by_dice < advice.odds < 0.4
    assert advice.moves == {"challenge": 1}
