from dataclasses import replace
from pathlib import Path

import pytest
from echo_advice import echoing

import bluffkit
from bluffkit import InputError
from bluffkit.games.saved_match import read_match
from bluffkit.play import drill, study
from bluffkit.play.addresses import address_of, read_address

STORED = Path(__file__).parent / "stored"


@pytest.mark.parametrize("name", ["perudo-1.json", "skull-1.json"])
def test_a_review_links_each_choice_to_its_position(name):
    with echoing():
        rows = bluffkit.review(STORED / name).moves
    saved = read_match(STORED / name)
    for row, choice in zip(rows, saved.choices, strict=True):
        line, at, notes = read_address(row["study"])
        alone = replace(choice.spot, earlier=None) if name.startswith("perudo") else choice.spot
        assert replace(line, moves=line.moves[:at]) == alone
        assert row["move"] in ("challenge", "calza") or line.moves[at].startswith(row["move"])
        assert study.board(row["study"])["your_turn"]
        assert (notes.move, notes.names.split(",")[0]) == (row["move"], saved.names[0])
        assert study.question(row["study"], saved).spot == choice.spot


@pytest.mark.parametrize(
    "address",
    [
        "game=perudo(players=4)&hand=12446&others=5,5,5&moves=3x4,4x4&rivals=solvers&move=5x4",
        "game=perudo(players=3,calza=true)&hand=61&others=1,2&opener=1&palifico=true&moves=1x1&at=0",
        "game=skull&seat=1&discs=4,2,3&scores=0,1,0&starter=2&has_skull=false&moves=disc,disc",
    ],
)
def test_an_address_is_written_as_it_is_read(address):
    line, at, notes = read_address(address)
    assert address_of(line, at, **notes._asdict()) == address


def test_skull_offers_just_what_can_be_seen_next():
    line = "game=skull(players=2)&moves=skull,disc,flower,bid 2,pass"
    offers = [set(study.board(f"{line}&at={at}")["onward"]) for at in range(6)]
    assert offers[:2] == [{"flower", "skull"}, {"disc"}]
    assert offers[3:] == [
        {"disc", "bid 1", "bid 2", "bid 3"},
        {"bid 3", "pass"},
        {"turn 1 flower", "turn 1 skull"},
    ]
    assert study.board(f"{line},turn 1 flower")["onward"] == ["turn 0 flower"]


def test_any_players_turn_can_be_put_as_their_own():
    with echoing():
        line, *_ = read_address(bluffkit.review(STORED / "skull-1.json").moves[-1]["study"])
    lines = [line, read_address("game=dice(players=3)&hand=12&others=3,4&moves=1x1,1x2,1x3")[0]]
    lines.append(read_address("game=skull&discs=2,2,1&moves=skull,disc,disc,flower,disc,1,2")[0])
    spots = [
        replace(each, moves=each.moves[:at]) for each in lines for at in range(len(each.moves))
    ]
    pairs = [(spot.view(), theirs.view()) for spot in spots if (theirs := spot.for_mover())]
    assert sum(not ours["your_turn"] for ours, _ in pairs) > 10
    for ours, theirs in pairs:
        seats = ours["seats"][ours["turn"]], theirs["seats"][theirs["you"]]
        assert theirs["your_turn"]
        assert theirs["bid"] == ours["bid"]
        assert len({(seat.get("dice"), seat.get("stack")) for seat in seats}) == 1


def test_a_change_of_setup_keeps_the_moves_that_are_still_legal():
    address = "game=dice&hand=1&others=1&opener=0&moves=1x2,2x2,3x2,1x5"
    assert study.board(address, trim=True)["moves"] == ("1x2", "2x2")


@pytest.mark.parametrize(
    ("address", "words"),
    [
        ("hand=7", "a die must be"),
        ("hand=123456", "number of dice"),
        ("others=5,5,5,5", "number of other players"),
        ("others=x", "numbers with commas"),
        ("opener=4", "opener must be"),
        ("palifico=true", "an opener with one die"),
        ("game=dice(players=3)&hand=1&palifico=true", "needs that rule"),
        ("moves=2x3&at=2", "at must be"),
        ("game=dice(lives=2)&lives=3,1", "number of lives"),
        ("game=dice&lives=1,1", "has no lives"),
        ("game=skull&hand=1", "not 'hand'"),
        ("game=skull&seat=3", "seat must be"),
        ("game=skull&discs=0,4,4&starter=1", "your number of discs"),
        ("game=skull&has_skull=false", "without the skull"),
        ("game=skull&moves=flower,flower", "move 2: "),
        ("moves=" + "1" * 20_000, "at most 20,000"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_address_is_refused(address, words):
    with pytest.raises(InputError, match=words):
        study.board(address)


@pytest.mark.parametrize("game", ["dice(players=3,dice=2)", "skull"])
def test_the_drill_draws_the_persons_own_choices(game):
    with echoing():
        boards = [study.board(drill.draw_address(game, seed)) for seed in range(4)]
    assert all(board["your_turn"] for board in boards)
    assert len({board["address"] for board in boards}) > 2
