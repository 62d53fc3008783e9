import random
from pathlib import Path

import numpy as np
import pytest
from oracles import random_states

import bluffkit
from bluffkit import InputError
from bluffkit.games.loading import load_game
from bluffkit.players.dice.policy import HONEST_BOTS
from bluffkit.players.student import features
from bluffkit.players.student.network import (
    STUDENT_FORMAT,
    read_network,
    shipped_network,
    shipped_path,
)
from bluffkit.rules import dice
from bluffkit.runtime.archive import read_archive, write_archive

STORED = Path(__file__).parent.parent / "evaluation" / "training" / "stored"
WILDS = ("none", "ones")


def score(game, player, others, games=4000):
    return bluffkit.match(game, [player, *others], games=games, seed=31).players[0]


@pytest.mark.parametrize("bidding", ["face_first", "quantity_first"])
@pytest.mark.parametrize("wild", WILDS)
@pytest.mark.slow
def test_heads_up_it_beats_the_bots_and_holds_its_own_with_the_table(wild, bidding):
    game = f"dice(wild={wild},bidding={bidding})"
    for bot in HONEST_BOTS:
        assert score(game, "student", [bot], 1000).ci95[0] > 0.7, bot
    assert score(game, "student", ["solved"]).ci95[0] > 0.45


@pytest.mark.parametrize("players", [4, 8])
@pytest.mark.parametrize("wild", WILDS)
def test_it_wins_more_than_its_share_at_a_mixed_table(players, wild):
    others = random.Random(players).sample([*HONEST_BOTS] * 2, players - 1)
    played = score(f"dice(players={players},wild={wild})", "student", others, 400)
    assert played.ci95[0] > 1 / players


@pytest.mark.parametrize("bot", HONEST_BOTS)
def test_it_is_weaker_with_its_memory_cleared_between_rounds(bot):
    forgetful = shipped_network().forgetful()
    assert score("dice", forgetful, [bot]).ci95[1] < score("dice", "student", [bot]).ci95[0]


@pytest.mark.slow
def test_it_plays_alike_in_compiled_matches_and_in_openspiel():
    def through_openspiel(game, seat):
        return bluffkit.make_bot(game, "student", seat)

    compiled = score("dice", "student", ["sailor"])
    forgetful = score("dice", shipped_network().forgetful(), ["sailor"])
    low, high = score("dice", through_openspiel, ["sailor"], 400).ci95
    assert forgetful.win_rate < low < compiled.win_rate < high


def test_its_chances_depend_on_nothing_that_its_seat_cannot_see():
    name, draws = "dice(players=3,dice=3,wild=ones)", random.Random(0)
    policy = bluffkit.make_policy(name, "student")
    for state in random_states(name, 5):
        if state.is_player_node():
            other = state.resample_from_infostate(state.current_player(), draws.random)
            chances = policy.action_probabilities(state)
            assert chances == policy.action_probabilities(other)
            assert sum(chances.values()) == pytest.approx(1)


def test_the_inputs_fit_their_room_under_any_rules():
    for name in ("dice(players=8,wild=highest)", "dice(sides=2,bidding=quantity_first)"):
        for state in random_states(name, 2):
            if state.is_player_node():
                match = state.match
                hand, bids = match.hands[match.turn], list(map(match.move_of_action, match.bids))
                turn, move = np.zeros(features.TURN_INPUTS), np.zeros(features.MOVE_INPUTS)
                position = features.describe_turn(match.opening, bids, hand, turn)
                features.describe_move(position, hand, dice.challenge(position.ladder), move)
                assert position == match.position
                assert max(np.abs(turn).max(), np.abs(move).max()) <= 3


@pytest.mark.slow
@pytest.mark.thorough
def test_the_attacker_finds_most_of_the_exact_gain_and_no_more():
    game = "dice(dice=1,sides=3)"
    exact = bluffkit.exploit(game, "student", engine="sequence_form").exploitability
    found = bluffkit.exploit(game, "student", games=1_500, threads=1).exploitability
    assert exact.exact
    assert found.upper is None
    assert 0.75 * exact.lower < found.lower <= exact.lower


def test_the_weights_are_small():
    assert shipped_path().stat().st_size < 2_000_000


@pytest.mark.parametrize("run", sorted(STORED.iterdir()), ids=lambda run: run.name)
def test_a_stored_student_still_understands_its_inputs(run):
    assert score("dice", run, ["sailor"]).ci95[0] > 0.8
    assert score("dice(wild=ones)", run / "student.safetensors", ["solved"]).ci95[0] > 0.45


def test_a_damaged_or_forged_student_is_refused(tmp_path):
    path, whole = tmp_path / "student.safetensors", shipped_path().read_bytes()
    for content in (b"", whole[:-9], whole[:-1] + bytes([whole[-1] ^ 1])):
        path.write_bytes(content)
        for place in (path, tmp_path):
            with pytest.raises(InputError, match=r"student\.safetensors"):
                bluffkit.make_bot("dice", place, 0)
    header, arrays = read_archive(shipped_path(), STUDENT_FORMAT)
    hidden = arrays["hidden"]
    for forged in (hidden[1:], hidden * np.nan, hidden * 1e30, hidden.astype(np.float64)):
        write_archive(path, STUDENT_FORMAT, header, arrays | {"hidden": forged})
        with pytest.raises(InputError):
            read_network(path)
    write_archive(path, STUDENT_FORMAT._replace(version=2), {}, arrays)
    with pytest.raises(InputError, match="upgrade"):
        bluffkit.make_bot("dice", path, 0)


def test_a_student_plays_only_dice():
    with pytest.raises(InputError, match="only Liar's Dice"):
        bluffkit.make_bot(load_game("skull"), shipped_path(), 0)
