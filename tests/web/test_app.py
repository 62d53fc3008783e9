import copy
import json
import random
import socket
from pathlib import Path
from types import SimpleNamespace

import pytest
from echo_advice import echoing

import bluffkit
from bluffkit import InputError
from bluffkit.play.seating import sit_down
from bluffkit.web import app as web
from bluffkit.web import learning_routes, match_routes, matches

DICE = {"game": "dice(players=3,dice=2,wild=ones)", "opponents": ["solved", "stranger"]}
ROUTES = ("", "/hint", "/habits", "/review", "/saved")
SAVED = Path(__file__).parent.parent / "play" / "stored" / "perudo-1.json"
SKULL = {"game": "skull", "opponents": ["solved", "bluffer"]}


@pytest.fixture
def client(tmp_path, monkeypatch):
    monkeypatch.setenv("BLUFFKIT_MATCHES", str(tmp_path))
    return web.create_app().test_client()


@pytest.fixture
def echo():
    with echoing() as asked:
        yield asked


def begin(client, setup):
    view = client.post("/api/matches", json=setup).json
    return f"/api/matches/{view['id']}", view


def some_move(view, draws):
    if view["game"] == "skull":
        return draws.choice(view["legal"][:4])
    bids = [f"{least}x{face}" for face, least in enumerate(view["least"], 1) if least]
    return draws.choice(bids + ["liar"] * bool(view["bid"]))


@pytest.mark.parametrize("setup", [DICE, SKULL])
@pytest.mark.slow
def test_no_response_depends_on_what_is_hidden(client, setup, monkeypatch, echo):
    """Deal the others' secrets afresh, and every answer must stay the same, byte for byte."""
    live_matches, draws, redealt = [], random.Random(0), 0

    def seeded(*arguments, **options):
        live_matches.append(sit_down(*arguments, **options, seed=len(live_matches)))
        return live_matches[-1]

    monkeypatch.setattr(match_routes, "sit_down", seeded)
    for _ in range(4):
        (path, view), live = begin(client, setup), live_matches[-1]
        while view["winner"] is None:
            real = live._state
            if real.is_player_node() and not getattr(live, "_waiting", None):
                before = [client.get(path + end).data for end in ROUTES]
                live._state = real.resample_from_infostate(0, draws.random)
                redealt += live._state.history() != real.history()
                assert [client.get(path + end).data for end in ROUTES] == before
                live._state = real
            what = "move" if view["your_turn"] else "step"
            body = {"step": view["step"], "move": view["your_turn"] and some_move(view, draws)}
            view = client.post(f"{path}/{what}", json=body).json
            assert view == client.get(path).json
        assert 0 < len(client.get(f"{path}/review").json["moves"]) == len(live.saved().choices)
    assert redealt > 20


def test_dice_are_shown_only_at_a_showdown(client):
    path, view = begin(client, DICE)
    assert [seat["hand"] is None for seat in view["seats"]] == [False, True, True]
    view = client.post(f"{path}/move", json={"step": 0, "move": "6 sixes"}).json
    view = client.post(f"{path}/step", json={"step": 1}).json
    dice = [face for seat in view["seats"] for face in seat["hand"]]
    assert view["showdown"]["count"] == dice.count(6) + dice.count(1)
    assert view["showdown"]["loser"] == (view["showdown"]["count"] == 6)


@pytest.mark.parametrize(
    ("what", "body", "status", "words"),
    [
        ("move", {"step": 0, "move": "liar"}, 400, "no bid to challenge"),
        ("move", {"step": 0, "move": "7x2"}, 400, "quantity"),
        ("move", {"step": 0, "move": ["1x1", {}]}, 400, "not a bid"),
        ("move", {"step": 3, "move": "1x1"}, 409, "moved on"),
        ("step", {"step": 0}, 400, "your turn"),
        ("skip", {"step": 0}, 400, "once you are out"),
        ("move", [], 400, "JSON object"),
        ("move", {"step": 0, "move": "x" * 5000}, 413, "exceeds"),
    ],
)
def test_a_bad_move_is_refused_and_changes_nothing(client, what, body, status, words):
    path, view = begin(client, DICE)
    answer = client.post(f"{path}/{what}", json=body)
    assert (answer.status_code, words in answer.json["error"]) == (status, True)
    assert client.get(path).json | {"id": view["id"]} == view


def test_a_move_out_of_turn_is_refused(client):
    path, _ = begin(client, SKULL)
    client.post(f"{path}/move", json={"step": 0, "move": "flower"})
    answer = client.post(f"{path}/move", json={"step": 1, "move": "flower"})
    assert answer.json == {"error": "it is not your turn"}


@pytest.mark.parametrize(
    "change",
    [
        {"opponents": ["own_game:Timid"]},
        {"opponents": ["README.md"]},
        {"opponents": [["fool"]]},
        {"opponents": ["fool"] * 8},
        {"opponents": []},
        {"game": "chess"},
        {"game": ["dice"]},
        {"game": "dice(players=3,dice=1e99)"},
        {"game": "dice(players=3,calza=true,spot_on=true)"},
        {"game": "perudo(players=3,calza=yes)"},
        {"game": "perudo(players=3,wild=none)"},
        {"game": "perudo(players=3,sides=4)"},  # for which `solved` has no table
    ],
)
def test_a_bad_table_is_refused(client, change):
    answer = client.post("/api/matches", json=copy.deepcopy(DICE) | change)
    assert (answer.status_code, list(answer.json)) == (400, ["error"])


@pytest.mark.parametrize(
    ("names", "headers", "status"),
    [
        ((), {"Host": "127.0.0.1:8000", "Origin": "http://127.0.0.1:8000"}, 200),
        ((), {"Host": "[::1]:8000"}, 200),
        ((), {"Host": "rebound.example"}, 403),
        ((), {"Host": "192.0.2.1"}, 403),
        ((), {"Origin": "http://other.example"}, 403),
        ((), {"Origin": "http://localhost:9"}, 403),
        ((), {"Origin": "null"}, 403),
        (("desk",), {"Host": "192.0.2.1"}, 200),
        (("desk",), {"Host": "desk:8000"}, 200),
        (("desk",), {"Host": "rebound.example"}, 403),
    ],
)
def test_host_and_origin_are_checked(names, headers, status):
    client = web.create_app(names).test_client()  # it makes no connection
    assert client.post("/api/matches", json=SKULL, headers=headers).status_code == status


def test_every_opponent_on_offer_can_take_a_seat(client):
    for game, cast in client.get("/api/cast").json.items():
        assert {"novice", "sharp", "search", "card", "person", "shark"} <= {
            bot["id"] for bot in cast
        }
        for bot in cast:
            _, view = begin(client, {"game": f"{game}(players=3)", "opponents": [bot["id"]] * 2})
            assert view["seats"][2]["name"] == f"{bot['name']} 2"


def test_a_form_from_another_page_is_not_json(client):
    assert client.post("/api/matches", data=json.dumps(SKULL)).status_code == 415


def test_the_longest_idle_match_makes_room(client, monkeypatch):
    monkeypatch.setattr(matches, "MAX_MATCHES", 2)
    first, second = begin(client, SKULL)[0], begin(client, SKULL)[0]
    client.get(first)
    begin(client, SKULL)
    assert [client.get(path).status_code for path in (first, second)] == [200, 404]


@pytest.mark.parametrize("setup", [DICE, SKULL])
def test_a_match_outlives_the_server(client, setup):
    (path, view), draws = begin(client, setup), random.Random(0)
    while view["winner"] is None:
        what = "move" if view["your_turn"] else "step"
        body = {"step": view["step"], "move": view["your_turn"] and some_move(view, draws)}
        view = client.post(f"{path}/{what}", json=body).json
        if view["step"] % 7 == 0 or view["winner"] is not None:
            client = web.create_app().test_client()
            assert client.get(path).json == view
    assert json.loads(client.get(f"{path}/saved").data)["rounds"]


def test_a_review_comes_in_parts_and_asks_nothing_twice(client, echo, monkeypatch):
    monkeypatch.setattr(learning_routes, "time", SimpleNamespace(monotonic=lambda: len(echo) / 10))
    text, answers = SAVED.read_text() + " " * 10_000, []
    while not answers or answers[-1]["review"] is None:
        answers.append(client.post("/api/review", data=text, mimetype="application/json").json)
    assert 0 < answers[0]["done"] < answers[-1]["done"] == 1
    assert len(answers[-1]["review"]["moves"]) == len(echo) == 11


@pytest.mark.parametrize(
    ("route", "body", "status", "words"),
    [
        ("review", {"format": "match"}, 400, "that file is damaged"),
        ("review", "x" * 200_001, 413, "exceeds"),
        ("study/board", {}, 400, "needs its address"),
        ("study/board", {"address": "game=README.md"}, 400, "perudo, dice or skull"),
        ("study/advice", {"address": "table=README.md"}, 400, "not 'table'"),
        ("study/advice", {"address": "opener=1"}, 400, "not your turn"),
        (
            "study/mixes",
            {"address": "moves=3x4,2x4"},
            400,
            "2 fours does not raise 3 fours",
        ),
        ("drill", {"game": "own_game:Timid"}, 400, "perudo, dice or skull"),
        ("drill/answer", {"address": "", "move": "liar"}, 400, "no bid to challenge"),
        ("drill/answer", {"address": "game=skull", "move": "bid 1"}, 400, "must lay a first disc"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_question_is_refused(client, echo, route, body, status, words):
    answer = client.post(f"/api/{route}", json=body)
    assert (answer.status_code, words in answer.json["error"], echo) == (status, True, [])


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as mine, pytest.raises(InputError, match="in use"):
        bluffkit.serve(mine.getsockname()[1])
