"""A move's value is the mean of the values that follow it."""

import collections
import functools
import random

import pytest
from positions import in_words

import bluffkit
from bluffkit.rules import dice, skull, tally
from bluffkit.rules.dice.hands import all_hands
from bluffkit.rules.dice.words import read_bids
from bluffkit.rules.parameters import parse_rules
from bluffkit.rules.referee import CHANCE, TERMINAL
from bluffkit.rules.skull.match import Round
from bluffkit.rules.skull.words import ACTIONS, SECRET_WORDS, match_seen

pytestmark = pytest.mark.slow

DUEL = "skull(players=2)"


def as_seen(match):
    """The keywords of `advise` and `lookup`, for the seat to move."""
    first, seat = (*match.past, match.now)[0], match.turn
    start = first.position.standing
    return {
        "seat": seat,
        "moves": tuple(match_seen(match, seat)),
        "discs": tuple(tally.unpack(start.discs, 2)),
        "scores": tuple(tally.unpack(start.scores, 2)),
        "starter": start.starter,
        "has_skull": tally.count(first.secrets, seat) != skull.NO_SKULL,
    }


advise = functools.cache(bluffkit.advise)


def skull_advice(match):
    return advise(DUEL, **as_seen(match))


def table_mix(match):
    return bluffkit.load_solved(DUEL).lookup(**as_seen(match)).moves


def next_value(match, seat):
    """The mean of the seat's values at its next choice."""
    if match.turn == TERMINAL:
        return float(match.returns()[seat] > 0)
    if match.turn == CHANCE:
        chances = dict(match.chance_outcomes())
    elif len(match.legal_actions()) == 1:
        chances = {match.legal_actions()[0]: 1}
    elif match.turn != seat:
        chances = {ACTIONS[move]: p for move, p in table_mix(match).items()}
    else:
        return max(skull_advice(match).values.values())
    return sum(p * next_value(match.after(action), seat) for action, p in chances.items())


def random_choice_of_skull(draws):
    """Every match that the mover cannot tell from one in the first round of some standing."""
    discs, scores = ([draws.choice(each) for _ in range(2)] for each in ((2, 3, 4, 4), (0, 0, 1)))
    start = skull.Standing(tally.pack(discs), tally.pack(scores), draws.randrange(2), 2)
    first = parse_rules(DUEL).first_match()
    secrets = [(skull.IN_HAND, skull.NO_SKULL)[: 1 + (count < 4)] for count in discs]
    alike = [
        first._replace(now=Round(skull.opening(start), tally.pack([own, other]), ()))
        for own in secrets[0]
        for other in secrets[1]
    ]
    real, found = draws.choice(alike), []
    while not real.past and real.turn >= 0:
        seen = real.secret(real.turn), match_seen(real, real.turn)
        if len(real.legal_actions()) > 1:
            found.append([m for m in alike if (m.secret(m.turn), match_seen(m, m.turn)) == seen])
        mix = table_mix(real)
        real = real.after(ACTIONS[draws.choices(list(mix), list(mix.values()))[0]])
        alike = [match.after(action) for match in alike for action in match.legal_actions()]
        alike = [match for match in alike if match.now.positions == real.now.positions]
    return draws.choice(found)


def test_in_skull():
    errors = []
    for seed in range(24):
        alike = random_choice_of_skull(random.Random(seed))
        advice, seat = skull_advice(alike[0]), alike[0].turn
        by_secret = {SECRET_WORDS[match.secret(1 - seat)]: match for match in alike}
        for move, value in advice.values.items():
            following = sum(
                chance * next_value(by_secret[secret].after(ACTIONS[move]), seat)
                for secret, chance in advice.likely_hands[0]["chances"].items()
            )
            errors.append(abs(value - following))
            # No equilibrium fixes the worth of a move that it never makes, so those may differ.
            assert errors[-1] < 0.01 or move not in advice.moves, (seed, move)
    assert sum(errors) / len(errors) < 0.005


@pytest.mark.parametrize("discs", [(4, 4), (3, 4), (2, 3)])
@pytest.mark.parametrize("scores", [(0, 0), (1, 0), (0, 1)])
def test_a_bid_that_turns_the_own_skull_is_worth_the_position_that_it_forces(discs, scores):
    moves, start = ("skull", "disc"), {"discs": discs, "scores": scores}
    forced = advise(DUEL, (*moves, "bid 2", "turn 0 skull"), **start).values
    value = advise(DUEL, moves, **start).values["bid 2"]
    assert value == pytest.approx(max(forced.values()), abs=0.003)
    if discs == (4, 4) and scores != (0, 1):
        assert value == pytest.approx(0.632 if scores[0] else 0.411, abs=0.003)


@pytest.mark.parametrize("name", ["dice(dice=2)", "perudo(dice=2)"])
def test_in_dice(name):
    table, draws = bluffkit.load_solved(name), random.Random(0)
    start = parse_rules(name).start

    def hands(count):
        dealt = all_hands(start.ladder, count)
        return [(tuple(dice.faces_of(hand)), p) for hand, p in zip(*dealt[:2], strict=True)]

    def values(hand, others, bids):
        spelled = tuple(f"{quantity}x{face}" for quantity, face in bids)
        return advise(name, spelled, hand=hand, others=(others,)).values

    def after_reply(hand, weights, bids):
        """The rival is to move, with these weights of its hands."""
        total, raises = 0, collections.Counter()
        for other, weight in weights:
            for move, chance in table.lookup(other, len(hand), bids).moves.items():
                if move == "challenge":
                    total += weight * chance * after_call(hand, other, bids[-1], False)
                else:
                    raises[move] += weight * chance
        others = len(weights[0][0])
        return total + sum(
            p * max(values(hand, others, (*bids, b)).values()) for b, p in raises.items()
        )

    def after_call(hand, other, bid, is_own_call):
        holds = dice.matches(start.ladder, dice.hand_of(hand + other), bid[1]) >= bid[0]
        is_lost = holds == is_own_call
        return new_round(len(hand) - is_lost, len(other) - (not is_lost), is_lost)

    @functools.cache
    def new_round(own, others, opens):
        if not own or not others:
            return float(own > 0)
        if opens:
            return sum(p * max(values(hand, others, ()).values()) for hand, p in hands(own))
        return sum(p * after_reply(hand, hands(others), ()) for hand, p in hands(own))

    for _ in range(3):
        (hand, _), (other, _) = draws.choices(hands(2), k=2)
        bid = table.lookup(other, 2).draw(draws)
        weights = [(each, p * table.lookup(each, 2).moves.get(bid, 0)) for each, p in hands(2)]
        whole = sum(weight for _, weight in weights)
        weights = [(each, weight / whole) for each, weight in weights if weight]
        made = in_words(table.lookup(hand, 2, [bid]).moves)
        for move, value in values(hand, 2, (bid,)).items():
            if move == "challenge":
                following = sum(p * after_call(hand, each, bid, True) for each, p in weights)
            else:
                following = after_reply(hand, weights, (bid, *read_bids(move)))
            # After a move off the table's lines advice solves afresh, and may find more.
            assert value < following + 0.01, (hand, bid, move)
            assert value > following - 0.01 or move not in made, (hand, bid, move)
