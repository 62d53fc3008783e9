"""A match from a real table, entered with only what the person saw."""

import random
from pathlib import Path

import pytest
from echo_advice import echoing

import bluffkit
from bluffkit import InputError
from bluffkit.games.saved_match import parse_match, read_match
from bluffkit.play.entering import entered
from bluffkit.players.shark.seats import habits_in
from bluffkit.rules.skull.words import round_seen

STORED = Path(__file__).parent / "stored"
NAMES = ["Me", "Ann", "Bob"]


def saved_from(game, steps, opener=0):
    return parse_match(entered(game, NAMES, opener, steps)["saved"], Path("entered"))


def played(game, seed):
    live, draws = bluffkit.sit_down(game, ["person"] * 2, seed=seed), random.Random(seed)
    while (view := live.view())["winner"] is None and not view["out"]:
        if view["your_turn"]:
            bids = [
                f"{least}x{face}" for face, least in enumerate(view.get("least", ()), 1) if least
            ]
            live.play(draws.choice(view.get("legal") or view["calls"] + bids[:2]))
        else:
            live.step()
    return live.saved()


@pytest.mark.parametrize("game", ["perudo(players=3,dice=3,calza=true)", "bluff(players=3)"])
@pytest.mark.parametrize("seed", range(3))
def test_dice_with_every_hand_are_the_match_itself(game, seed):
    real, steps = played(game, seed), []
    for round_ in real.rounds:
        own, *others = ("".join(map(str, hand)) for hand in round_["hands"])
        steps += [own, *round_["moves"], ",".join(filter(None, others))]
    again = saved_from(game, steps)
    assert (again.choices, again.winner) == (real.choices, real.winner)


def test_a_count_alone_settles_a_round_and_shows_no_hand():
    steps = ["14466", "2x4", "3x4", "5x4", "liar"]
    lost = [
        entered("perudo(players=3)", NAMES, 1, [*steps, f"count {count}"])["seats"]
        for count in (4, 5)
    ]
    assert [[seat["dice"] for seat in seats] for seats in lost] == [[4, 5, 5], [5, 4, 5]]
    saved = saved_from("perudo(players=3)", [*steps, "count 5"], 1)
    assert saved.rounds[0]["hands"] == [[1, 4, 4, 6, 6], None, None]
    with pytest.raises(InputError, match="count must be a whole number from 3 to 13"):
        entered("perudo(players=3)", NAMES, 1, [*steps, "count 2"])


@pytest.mark.parametrize("seed", range(4))
def test_skull_from_what_was_seen_asks_and_learns_the_same(seed):
    real = played("skull", seed)
    again = saved_from("skull", [move for past in real.match.past for move in round_seen(past, 0)])
    assert (again.choices, again.winner) == (real.choices, real.winner)
    assert habits_in(again.match)[1:] == habits_in(real.match)[1:]


@pytest.mark.parametrize(
    ("name", "moves"), [("perudo", ["5x4", "challenge"]), ("skull", ["skull"])]
)
def test_the_stored_matches_of_version_2_open(name, moves):
    saved = read_match(STORED / f"{name}-2.json")
    assert (saved.names, saved.opener) == (NAMES, 1)
    with echoing():
        assert [row["move"] for row in bluffkit.review(saved).moves][: len(moves)] == moves


@pytest.mark.parametrize(
    ("game", "steps", "words"),
    [
        ("perudo(players=3)", ["123"], "number of your dice"),
        ("perudo(players=3)", ["12345", "3x4", "2x4"], "2 fours does not raise 3 fours"),
        ("perudo(players=3)", ["12345", "3x4", "liar", "11111"], "every other player"),
        ("perudo", [], "a name for each player"),
        ("skull", ["flower", "flower"], "move 2"),
    ],
)
def test_a_step_that_cannot_be_is_refused(game, steps, words):
    with pytest.raises(InputError, match=words):
        entered(game, NAMES, 0, steps)
