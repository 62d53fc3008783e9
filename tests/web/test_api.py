"""The HTTP API, and its description."""

import dataclasses
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings

import bluffkit
from bluffkit import InputError
from bluffkit.web import api, openapi
from bluffkit.web.app import create_app

ADVISE, GUEST = "/api/v1/advise", "http://localhost:5173"
QUESTION = {"game": "dice", "hand": [1, 2, 4, 4, 6], "moves": ["3x4"]}


@pytest.fixture
def client():
    return create_app(origins={GUEST}).test_client()


@pytest.fixture(scope="module")
def operation():
    schema = schemathesis.openapi.from_wsgi("/api/v1/openapi.json", create_app())
    schema.validate()
    schema.config.checks.negative_data_rejection.expected_statuses = ["400", "413"]
    return schema[ADVISE]["POST"]


def test_it_answers_as_the_command_does(client):
    expected = dataclasses.asdict(bluffkit.advise(**QUESTION))
    assert client.post(ADVISE, json=QUESTION).json == expected
    assert client.post(ADVISE, json=QUESTION | {"others": [5.0], "starter": 0.0}).json == expected
    assert set(openapi.DESCRIPTION["components"]["schemas"]["Answer"]["required"]) == set(expected)


@pytest.mark.slow
def test_a_request_can_name_its_rivals_but_never_a_file(client):
    answer = client.post(ADVISE, json=QUESTION | {"against": "person", "trust": 0.5}).json
    assert (answer["against"], answer["trust"]) == ("person", 0.5)
    for more in ({"against": "README.md"}, {"against": "trapper"}, {"match": "README.md"}):
        assert client.post(ADVISE, json=QUESTION | more).status_code == 400


@pytest.mark.slow
def test_the_descriptions_examples_get_the_answers_that_it_describes(operation):
    content = openapi.DESCRIPTION["paths"][ADVISE]["post"]["requestBody"]["content"]
    for example in content["application/json"]["examples"].values():
        case = operation.Case(body=example["value"], media_type="application/json")
        assert case.call_and_validate().status_code == 200


@pytest.mark.slow
@pytest.mark.parametrize("mode", list(schemathesis.GenerationMode))
def test_a_fuzzer_gets_only_the_responses_that_are_described(operation, mode):
    """Most of what fits the schema is still no position, so it may be refused."""
    games = iter(["dice(dice=2)", "skull(players=2)", "skull(players=2)"] * 1000)

    @given(operation.as_strategy(generation_mode=mode))
    @settings(max_examples=60, suppress_health_check=list(HealthCheck))
    def fuzz(case):
        if mode.is_positive:  # or it would never get past the game's name
            case.body["game"] = next(games)
        case.call_and_validate(excluded_checks=[schemathesis.checks.positive_data_acceptance])

    fuzz()


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"table": "results/runs/mine"}, "table must be one of"),
        ({"heat_map": "map.png"}, "no 'heat_map'"),
        ({"game": "kuhn.efg"}, "perudo, dice and skull"),
        ({"game": "os:system"}, "perudo, dice and skull"),
        ({"hands": [1]}, "did you mean hand"),
        ({"hand": [1, 9]}, "hand[1] must be"),
        ({"moves": [[3, 4]]}, "moves[0] must be string"),
        ({"moves": ["3x4", "2x4"]}, "does not raise"),
        ({"seat": 1}, "seat is not for this game"),
    ],
)
def test_bad_input_is_named(client, change, words):
    response = client.post(ADVISE, json=QUESTION | change)
    assert response.status_code == 400
    assert words in response.json["error"]


@pytest.mark.parametrize(
    ("data", "status"),
    [("{", 400), ("[]", 400), ("[" * 20_000, 400), (" " * 40_000, 413)],
    ids=lambda value: repr(value)[:5],
)
def test_what_is_no_question_is_refused(client, data, status):
    response = client.post(ADVISE, data=data)
    assert (response.status_code, list(response.json)) == (status, ["error"])


def test_only_a_named_origin_may_ask_and_only_the_api(client):
    asked = client.post(ADVISE, json=QUESTION, headers={"Origin": GUEST})
    preflight = client.options(ADVISE, headers={"Origin": GUEST})
    for response in (asked, preflight):
        assert (response.status_code, response.access_control_allow_origin) == (200, GUEST)
    assert "Content-Type" in preflight.access_control_allow_headers
    for path, origin in ((ADVISE, "http://localhost:5174"), ("/api/matches", GUEST)):
        response = client.post(path, json=QUESTION, headers={"Origin": origin})
        assert (response.status_code, response.access_control_allow_origin) == (403, None)


def test_an_origin_is_spelled_as_a_browser_does():
    assert api.checked_origin("HTTPS://Games.example:443/") == "https://games.example"
    for text in ("*", "localhost:5173", "http://localhost/game.html"):
        with pytest.raises(InputError, match="an origin is as in"):
            bluffkit.serve(0, allow_origin=text)


def test_an_address_that_asks_too_often_is_told_when_to_ask_again(client, monkeypatch):
    monkeypatch.setattr(openapi, "MOST_A_MINUTE", 2)
    responses = [client.post(ADVISE, json=QUESTION) for _ in range(3)]
    assert [response.status_code for response in responses] == [200, 200, 429]
    assert 0 < int(responses[-1].headers["Retry-After"]) <= 60


def test_slow_searches_block_nothing_and_only_so_many_are_let_in(monkeypatch):
    app, answer = create_app(), bluffkit.advise(**QUESTION)
    started, may_end = threading.Semaphore(0), threading.Event()

    def slowly(**question):
        if "table" in question:
            started.release()
            may_end.wait(60)
        return answer

    def ask(**more):
        return app.test_client().post(ADVISE, json=QUESTION | more).status_code

    monkeypatch.setattr(api, "advise", slowly)
    with ThreadPoolExecutor(openapi.MOST_AT_ONCE) as pool:
        slow, quick = [], []
        for _ in range(openapi.MOST_AT_ONCE):
            slow.append(pool.submit(ask, table="solved"))
            started.acquire(timeout=60)
            quick.append(ask())
        page = app.test_client().get("/api/v1/openapi.json").status_code
        may_end.set()
    assert (quick, page) == ([200] * (openapi.MOST_AT_ONCE - 1) + [429], 200)
    assert {each.result() for each in slow} == {ask()} == {200}
