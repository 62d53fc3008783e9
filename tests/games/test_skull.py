"""The numbers in these names are those of the rules in docs/rules.md."""

import collections

import pytest
from oracles import after, everything_seen, random_states

import bluffkit
from bluffkit import InputError
from bluffkit.games.loading import load_game
from bluffkit.rules import skull

FLOWER, SKULL = "Lay flower", "Lay skull"


def play(name, *moves):
    state = load_game(name).new_initial_state()
    for move in moves:
        state.apply_action(state.string_to_action(move))
    return state


def options(state):
    return [state.action_to_string(action) for action in state.legal_actions()]


def test_1_everyone_lays_a_disc_from_the_starter_on_and_discs_come_back():
    for laid in range(3):
        state = play("skull", *[SKULL] * laid)
        assert (state.current_player(), options(state)) == (laid, [FLOWER, SKULL])
    state = play("skull", SKULL, FLOWER, SKULL, FLOWER, "Bid 1", "Pass", "Pass")
    assert state.to_dict()["stacks"] == [0, 0, 0]
    assert state.to_dict()["skulls"] == ["hand"] * 3
    assert state.current_player() == 1


def test_2_a_player_lays_or_opens_and_must_open_with_an_empty_hand():
    assert options(play("skull", SKULL, FLOWER, FLOWER)) == [FLOWER, "Bid 1", "Bid 2", "Bid 3"]
    state = play("skull(players=2,flowers=1)", FLOWER, FLOWER, SKULL, SKULL)
    assert options(state) == ["Bid 1", "Bid 2", "Bid 3", "Bid 4"]


def test_3_a_pass_is_final_and_the_top_bid_ends_the_bidding():
    moves = [FLOWER] * 4 + ["Bid 1", "Pass", "Bid 2"]
    assert options(play("skull", *moves)) == ["Pass", "Bid 3", "Bid 4"]
    state = play("skull", *[FLOWER] * 6, "Bid 1", "Pass", "Bid 2", "Bid 3")
    assert state.current_player() == 2
    assert play("skull", *[FLOWER] * 3, "Bid 3").to_dict()["phase"] == "turning"


def test_4_own_discs_come_first_from_the_top_then_any_other_top_disc():
    laid = [SKULL, FLOWER, FLOWER, FLOWER, SKULL, FLOWER]
    assert play("skull", *laid, "Bid 1", "Pass", "Pass").to_dict()["scores"] == [1, 0, 0]
    assert play("skull", *laid, "Bid 2", "Pass", "Pass").to_dict()["phase"] == "giving_up"
    bidding = [*laid, "Bid 1", "Pass", "Bid 5", "Pass"]
    assert options(play("skull", *bidding)) == ["Turn 0", "Turn 1"]
    assert options(play("skull", *bidding, "Turn 0")) == ["Turn 0", "Turn 1"]
    assert play("skull", *bidding, "Turn 0", "Turn 1").is_chance_node()


def test_5_a_lost_disc_is_chosen_for_an_own_skull_and_random_for_another():
    own = [SKULL, FLOWER, FLOWER, "Bid 3"]
    assert options(play("skull", *own)) == ["Give up flower", "Give up skull"]
    state = play("skull", *own, "Give up skull")
    assert (state.to_dict()["discs"], options(state)) == ([3, 4, 4], [FLOWER])
    state = play("skull", FLOWER, SKULL, FLOWER, "Bid 3", "Turn 1")
    assert state.chance_outcomes() == [(skull.GIVE_UP_FLOWER, 0.75), (skull.GIVE_UP_SKULL, 0.25)]


def test_6_the_challenger_starts_or_if_out_the_skulls_owner_or_the_next_player():
    name = "skull(flowers=1)"
    with_a_flower = [SKULL, FLOWER, FLOWER, "Bid 3", "Give up skull"]
    assert play(name, *with_a_flower).current_player() == 0
    state = play(name, *with_a_flower, FLOWER, FLOWER, SKULL, "Bid 3", "Turn 2", "Lose flower")
    assert (state.current_player(), state.to_dict()["discs"]) == (2, [0, 2, 2])
    with_a_skull = [SKULL, FLOWER, FLOWER, "Bid 3", "Give up flower"]
    state = play(name, *with_a_skull, SKULL, FLOWER, SKULL, "Bid 3", "Give up skull")
    assert state.current_player() == 1
    assert (
        play(
            name, *with_a_skull, SKULL, FLOWER, SKULL, "Bid 3", "Give up skull", FLOWER, FLOWER
        ).current_player()
        == 1
    )


def test_7_enough_scores_win_and_so_does_being_the_last():
    success = [FLOWER, FLOWER, FLOWER, "Bid 1", "Pass", "Pass"]
    assert not play("skull", *success).is_terminal()
    assert play("skull", *success * 2).returns() == [1, -0.5, -0.5]
    assert play("skull(wins=1)", *success).returns() == [1, -0.5, -0.5]
    failure = [SKULL, FLOWER, "Bid 2"]
    state = play(
        "skull(players=2,flowers=1)", *failure, "Give up flower", *failure, "Give up skull"
    )
    assert state.returns() == [-1, 1]


@pytest.mark.parametrize("name", ["skull(players=2)", "skull(players=4)"])
@pytest.mark.slow
def test_nobody_sees_a_face_down_disc_or_which_disc_another_player_lost(name):
    """Swap one hidden choice at a time, and compare up to the disc that gives it away."""
    swaps = {skull.LAY_FLOWER: skull.LAY_SKULL, skull.GIVE_UP_FLOWER: skull.GIVE_UP_SKULL}
    swaps |= {second: first for first, second in swaps.items()}
    compared = collections.Counter()
    for state in random_states(name, 2):
        for action in state.legal_actions():
            if swaps.get(action) not in state.legal_actions():
                continue
            position = state.match.now.position
            owner = position.seat if action <= skull.LAY_SKULL else position.auction.bidder
            one, other = state.child(action), state.child(swaps[action])
            # Play on for as long as the same moves are legal and no disc has been turned.
            while shared := [a for a in one.legal_actions() if a in other.legal_actions()]:
                for seat in set(range(state.num_players())) - {owner}:
                    assert everything_seen(one, seat) == everything_seen(other, seat)
                assert one.information_state_string(owner) != other.information_state_string(owner)
                compared[action] += 1
                one, other = one.child(shared[0]), other.child(shared[0])
                if one.match.now.position.phase not in (skull.OPENING, skull.BIDDING):
                    break
    assert set(compared) == set(swaps)


def test_discs_are_conserved():
    for state in random_states("skull(players=5)", 10):
        seen = state.to_dict()
        failures = sum(past["phase"] == "failed" for past in seen["past"])
        assert sum(seen["discs"]) == 20 - failures
        assert sum(seen["scores"]) == len(seen["past"]) - failures
        assert all(laid <= owned for laid, owned in zip(seen["stacks"], seen["discs"], strict=True))


@pytest.mark.parametrize(
    ("actions", "reason"),
    [
        ([skull.PASS], "must lay a first disc now, and cannot pass"),
        ([skull.LAY_SKULL] * 4, "seat 0 has no skull in hand"),
        ([skull.LAY_FLOWER] * 3 + [skull.BID + 4], "at most the 3 discs"),
    ],
)
def test_an_illegal_move_says_why(actions, reason):
    with pytest.raises(InputError, match=reason):
        after("skull", actions)


@pytest.mark.parametrize(("players", "rounds"), [(2, 4.96), (4, 11.91)])
@pytest.mark.slow
def test_even_play_lasts_as_long_as_under_a_separate_referee(players, rounds):
    result = bluffkit.match(f"skull(players={players})", ["uniform"] * players, games=200_000)
    assert result.mean_rounds == pytest.approx(rounds, abs=0.04)


@pytest.mark.slow
def test_the_starter_wins_52_percent_under_even_play():
    """Exactly, by playing out the rules, with all that lies ahead remembered."""
    known = {}

    def starter_wins(position, secrets):
        if position.phase >= skull.SUCCEEDED:
            standing = skull.standing_after(position)
            if skull.is_won(standing):
                return standing.starter == 0
            position, secrets = skull.opening(standing), skull.picked_up(secrets)
        key = position._replace(auction=position.auction._replace(bids=0)), secrets
        if key not in known:
            match = first._replace(now=first.now._replace(position=position, secrets=secrets))
            legal = match.legal_actions()
            chances = (
                match.chance_outcomes() if match.turn < 0 else [(a, 1 / len(legal)) for a in legal]
            )
            known[key] = sum(
                p * starter_wins(*skull.after(position, secrets, a)) for a, p in chances
            )
        return known[key]

    first = load_game("skull(players=2)").first_match
    assert starter_wins(first.now.position, 0) == pytest.approx(0.520, abs=0.002)
