import random

import pyspiel
import pytest

import bluffkit
from bluffkit.games.loading import load_game
from bluffkit.players.levels.calibration import LEVELS
from bluffkit.rules import dice, skull, tally
from bluffkit.rules.parameters import parse_rules


def states_of(name, player, matches):
    """Every choice in matches between random players, so that odd positions come up."""
    game, draws = load_game(name), random.Random(1)
    policy = bluffkit.make_policy(game, player)
    for _ in range(matches):
        state = game.new_initial_state()
        while not state.is_terminal():
            if not state.is_chance_node():
                yield state, policy.action_probabilities(state)
            state.apply_action(draws.choice(state.legal_actions()))


@pytest.mark.parametrize(
    ("game", "games", "margin"),
    [("perudo", 12_000, 0.05), ("skull(players=2)", 12_000, 0.05), ("skull", 4_500, 0.08)],
)
@pytest.mark.parametrize("level", LEVELS)
def test_a_level_wins_what_it_should_among_solved(game, games, margin, level):
    seats = parse_rules(game).players
    won = bluffkit.match(game, [level, *["solved"] * (seats - 1)], games=games, seed=5).players[0]
    assert seats * won.win_rate == pytest.approx(LEVELS[level], abs=margin)


@pytest.mark.parametrize("game", ["dice(dice=2)", "dice(players=3,dice=2,wild=ones)", "perudo"])
def test_a_novice_makes_no_move_that_its_dice_show_to_lose(game):
    tempted = 0
    for state, chances in states_of(game, "novice", 25):
        match = state.match
        legal = [match.move_of_action(action) for action in state.legal_actions()]
        sensible = dice.sensible_moves(match.position, match.hands[match.turn], legal)
        tempted += len(sensible) < len(legal)
        assert {match.move_of_action(action) for action in chances if chances[action]} <= {
            *sensible
        }
        assert sum(chances.values()) == pytest.approx(1)
    assert tempted > 20


@pytest.mark.parametrize("players", [2, 4])
def test_a_novice_walks_into_its_own_skull_only_to_stop_a_win(players):
    tempted = 0
    for state, chances in states_of(f"skull(players={players})", "novice", 12):
        position = state.match.now.position
        assert {action for action in chances if chances[action]} <= {*state.legal_actions()}
        assert sum(chances.values()) == pytest.approx(1)
        is_down = skull.IN_HAND < state.match.secret(position.seat) < skull.NO_SKULL
        may_win = position.auction.bid and tally.count(
            position.standing.scores, position.auction.bidder
        )
        if is_down and position.phase < skull.TURNING and not may_win:
            tempted += 1
            assert not chances.get(skull.BID + tally.total(position.stacks))
    assert tempted > 20


@pytest.mark.parametrize("name", ["perudo", "skull"])
def test_a_level_is_an_openspiel_bot(name):
    game = load_game(name)
    bots = [
        bluffkit.make_bot(game, level, seat)
        for seat, level in enumerate(LEVELS)
        if seat < game.num_players()
    ]
    assert max(pyspiel.evaluate_bots(game.new_initial_state(), bots, 1)) == 1


def test_a_level_needs_a_table():
    with pytest.raises(bluffkit.InputError, match="no solved table ships"):
        bluffkit.make_bot("dice(sides=4)", "novice", 0)
