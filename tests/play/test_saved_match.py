"""The files in stored/ are never replaced: a new version of the format adds its own."""

import json
import random
from pathlib import Path

import pytest

import bluffkit
from bluffkit import InputError
from bluffkit.games import saved_match
from bluffkit.games.saved_match import parse_match, read_match

STORED = Path(__file__).parent / "stored"


def test_the_stored_matches_still_open():
    perudo, skull = read_match(STORED / "perudo-1.json"), read_match(STORED / "skull-1.json")
    assert (perudo.names[0], perudo.winner, skull.winner) == ("Zoë", 0, 2)
    made = "2x4 challenge 3x6 challenge 2x5 calza 2x6 3x1 challenge 2x4 2x5"
    assert [choice.move for choice in perudo.choices] == made.split()
    round_, spot, _ = perudo.choices[7]
    assert (round_, spot.moves) == (6, ("1x1", "2x1"))
    assert (sorted(spot.hand), spot.others, spot.palifico) == ([1, 1, 3], (1, 2), True)
    assert skull.choices[2][::2] == (1, "lose flower")
    assert skull.choices[2].spot.moves == ("skull", "disc", "disc", "bid 3", "turn 0 skull")


@pytest.mark.parametrize(
    ("game", "opponents"),
    [("perudo(dice=3,calza=true)", ["fool", "sailor", "fool"]), ("skull", ["blind", "trapper"])],
)
def test_a_saved_match_has_every_choice_that_was_made(game, opponents, tmp_path):
    for seed in range(5):
        live, draws, made = bluffkit.sit_down(game, opponents, seed=seed), random.Random(seed), []
        while (view := live.view())["winner"] is None:
            if not view["your_turn"]:
                live.step()
                continue
            legal = view.get("legal") or view["calls"] + [
                f"{quantity}x{face}"
                for face, least in enumerate(view["least"], 1)
                for quantity in range(least or view["dice"] + 1, view["dice"] + 1)
            ]
            move = draws.choice(legal[:4])
            made += [(view["round"], live.spot(), move)] * (len(legal) > 1)
            live.play(move)
        live.save(tmp_path / "match.json")
        saved = read_match(tmp_path / "match.json")
        assert (saved.choices, saved.winner, saved.names) == (made, view["winner"], live.names)
        assert [line for lines in view["rounds"] for line in lines] == live.log


def first_round(**changes):
    hands = [[1, 4, 6], [4, 4, 5], [2, 3, 3]]
    return {"rounds": [{"hands": hands, "moves": ["2x4", "challenge"]} | changes]}


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"version": 3}, "upgrade bluffkit"),
        ({"format": "table"}, "not a match"),
        ({"game": "kuhn.efg"}, "perudo, dice or skull"),
        ({"game": 7}, "is damaged"),
        ({"names": ["A", "B"]}, "list of 3"),
        ({"names": ["A", "B", 3]}, "list of 3"),
        ({"version": "1"}, "version must be a whole number"),
        ({"rounds": {}}, "is damaged"),
        ({"rounds": [None]}, "is damaged"),
        (first_round(hands=[[1], [2], [3]]), "round 1: the hands must have 3, 3, 3 dice"),
        (first_round(hands=[[1, 1, 7]] * 3), "a die must be"),
        (first_round(moves=["2x4"]), "stop before its end"),
        (first_round(moves=["2x4", "1x4"]), "does not raise"),
        (first_round(moves=["2x4", "challenge", "1x2"]), "over before '1x2'"),
        (first_round(moves=[3]), "is damaged"),
        ({"padding": "x" * saved_match.MAX_BYTES}, "over 200 KB"),
    ],
)
def test_a_bad_file_is_refused_in_a_line(change, words):
    text = json.dumps(json.loads((STORED / "perudo-1.json").read_bytes()) | change)
    with pytest.raises(InputError, match=rf"^my\.json.*{words}"):
        parse_match(text, Path("my.json"))


@pytest.mark.parametrize(
    ("name", "names"),
    [
        ("solver", ["solver (you)", "Solver 1", "Solver 2"]),
        ("Solver  2", ["Solver 2 (you)", "Solver 1", "Solver 2"]),
        ("you", ["You", "Solver 1", "Solver 2"]),
    ],
)
def test_no_two_players_share_a_name(name, names):
    assert bluffkit.sit_down("dice", ["solved"] * 2, name=name).names == names
