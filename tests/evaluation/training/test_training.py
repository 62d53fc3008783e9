import csv
import json
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import jax
import numpy as np
import pytest
from oracles import random_states

import bluffkit
from bluffkit import InputError
from bluffkit.evaluation.training import model, tape
from bluffkit.evaluation.training.curriculum import COPYING_UPDATES, Curriculum
from bluffkit.evaluation.training.practice import practise
from bluffkit.evaluation.training.tape import BLANK, SPAN
from bluffkit.players.student import features
from bluffkit.players.student.network import MEMORY, shipped_network
from bluffkit.rules import dice
from bluffkit.rules.dice import showdowns

pytestmark = pytest.mark.slow

STORED = sorted((Path(__file__).parent / "stored").iterdir())


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("student")
    return bluffkit.train(iterations=24, seed=5, threads=1, out=folder)


@pytest.mark.slow
@pytest.mark.thorough
def test_a_short_run_lowers_the_loss(run):
    with (run.student.parent / "curve.csv").open() as file:
        first, *_, last = csv.DictReader(file)
    assert float(last["copying_loss"]) == run.loss < 0.8 * float(first["copying_loss"])
    assert float(last["win_rate_solved"]) > float(first["win_rate_solved"])
    assert (run.iterations, run.stopped_by) == (24, "iterations")
    assert (run.student.parent / "curve.png").stat().st_size > 10_000


@pytest.mark.thorough
def test_two_halves_make_the_whole_at_any_thread_count(run, tmp_path):
    bluffkit.train(iterations=12, seed=5, threads=2, out=tmp_path)
    resumed = bluffkit.train(iterations=12, resume=tmp_path)
    assert resumed.student.read_bytes() == run.student.read_bytes()


@pytest.mark.parametrize("stored", STORED, ids=lambda stored: stored.name)
@pytest.mark.slow
def test_a_stored_run_resumes_and_learns_by_play(stored, tmp_path):
    shutil.copytree(stored, tmp_path / "run")
    result = bluffkit.train(iterations=3, resume=tmp_path / "run")
    assert result.iterations > COPYING_UPDATES
    assert result.ci95["sailor"][0] > 0.8


@pytest.mark.thorough
def test_ctrl_c_leaves_a_student_that_plays(run, tmp_path):
    command = [sys.executable, "-m", "bluffkit", "train", "--out", tmp_path, "--json"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        next(line for line in process.stderr if line.startswith("Training"))
        process.send_signal(signal.SIGINT)
        result = json.loads(process.communicate()[0])
    assert (process.returncode, result["stopped_by"]) == (130, "interrupt")
    assert bluffkit.match("dice", [tmp_path, "fool"], games=10).games == 10


def test_what_cannot_be_done_is_refused(run, solve, tmp_path):
    folder, table = run.student.parent, solve("kuhn_poker").table.parent
    for call, reason in (
        (lambda: bluffkit.train(out=folder), "already holds"),
        (lambda: bluffkit.train(resume=folder, seed=1), "its own seed"),
        (lambda: bluffkit.train(resume=tmp_path), "no checkpoint"),
        (lambda: bluffkit.train(resume=table), "training checkpoint"),
        (lambda: bluffkit.train(iterations=0), "iterations"),
        (lambda: bluffkit.train(time=float("nan")), "time"),
        (lambda: bluffkit.train(seed=-1), "seed"),
        (lambda: bluffkit.resume(folder), "train --resume"),
        (lambda: bluffkit.plot([folder], tmp_path / "plot.png"), "holds a student"),
    ):
        with pytest.raises(InputError, match=reason):
            call()


def test_it_plays_without_jax_and_says_what_training_needs():
    script = (
        "import sys; sys.modules['jax'] = None\n"
        "import bluffkit\n"
        "print(bluffkit.match('dice', ['student', 'fool'], games=10).games)\n"
        "try: bluffkit.train()\n"
        "except bluffkit.InputError as error: print(error)"
    )
    games, refusal = subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()
    assert games == "10"
    assert "[train]" in refusal


def test_the_memories_in_practice_are_those_that_jax_works_out():
    network, filled = shipped_network(), tape.blank_tape()
    curriculum = Curriculum(network)
    for part in range(tape.PARTS):
        fixtures = curriculum.draw(np.random.default_rng(part), COPYING_UPDATES, 256)
        practise(curriculum.lineup, fixtures, filled.part(part), part)
    filled = filled.by_mover()
    after = np.asarray(model.memories(network.weights, filled))
    goes_on = (filled.mover[1:] == filled.mover[:-1]) & (filled.mover[1:] != BLANK)
    assert goes_on.sum() > 1000
    assert after[:-1][goes_on] == pytest.approx(filled.memory[1:][goes_on], abs=1e-4)
    played = filled.credit[~filled.is_copied]
    assert np.abs(played).sum() > 100
    assert played.sum(axis=1) == pytest.approx(0, abs=1e-5)


def chances_in_jax(match, weights):
    """One turn, from a tape that is filled in plain Python."""
    seen, opening = [[] for _ in range(match.rules.players)], match.rules.start
    for hands, actions, loser, *_ in match.past:
        position = opening
        bids = [dice.translate(match.first_ladder, action, opening.ladder) for action in actions]
        for move in (*bids, dice.challenge(opening.ladder)):
            seen[position.seat].append(inputs := np.zeros(features.MOVE_INPUTS))
            features.describe_move(position, hands[position.seat], move, inputs)
            position = dice.after_bid(position, move)
        opening = showdowns.after_round(opening, loser)
    if max(map(len, seen)) > SPAN:
        return None
    hand, bids = match.hands[match.turn], list(map(match.move_of_action, match.bids))
    turn, (abstract_actions, stretches) = (
        np.zeros(features.TURN_INPUTS),
        np.zeros((2, features.SLOTS), int),
    )
    position = features.describe_turn(opening, bids, hand, turn)
    features.fill_abstract_actions(position, hand, abstract_actions, stretches)
    following = dice.after_bid(position, 0).seat
    watched = [seen[position.bidder] if bids else [], seen[following]]
    moves = np.zeros((2, SPAN, features.MOVE_INPUTS))
    for rows, inputs in zip(moves, watched, strict=True):
        rows[: len(inputs)] = np.reshape(inputs, (-1, features.MOVE_INPUTS))
    last = [index * SPAN + len(each) - 1 if each else BLANK for index, each in enumerate(watched)]
    filled = tape.Tape(
        turn_inputs=turn[None],
        stretches=np.where(abstract_actions == features.NO_MOVE, BLANK, stretches)[None],
        recalled=np.array([last]),
        credit=None,
        is_copied=None,
        move_inputs=moves.reshape(2 * SPAN, -1),
        mover=np.repeat([0, 1], SPAN),
        kind=None,
        memory=np.zeros((2 * SPAN, MEMORY)),
    )
    chances = np.exp(forward(weights, filled)[0])
    return {
        match.action_of_move(move): p
        for move, p in zip(abstract_actions, chances, strict=True)
        if move >= 0
    }


@jax.jit
def forward(weights, filled):
    return model.log_chances(weights, filled, model.memories(weights, filled))


@pytest.mark.parametrize("name", ["dice", "dice(players=4,wild=ones,bidding=quantity_first)"])
def test_the_shipped_forward_pass_equals_jaxs(name):
    policy, compared = bluffkit.make_policy(name, "student"), 0
    for state in random_states(name, 3):
        if state.is_player_node():
            expected = chances_in_jax(state.match, shipped_network().weights)
            if expected is not None:
                chances = policy.action_probabilities(state)
                assert chances == pytest.approx(dict.fromkeys(chances, 0) | expected, abs=1e-4)
                compared += bool(state.match.past)
    assert compared > 20
