"""The JavaScript reader, against Python."""

import functools
import gzip
import json
import subprocess
import tarfile
from pathlib import Path
from types import SimpleNamespace

import pytest
from make_vectors import person_vectors, player_settings
from own_abstractions import OWN_ABSTRACTIONS
from positions import in_words, plain, played_states, rare_rows_dropped
from tools import needed

import bluffkit
from bluffkit.games.loading import load_game
from bluffkit.policies.loading import shipped_path
from bluffkit.rules import skull
from bluffkit.rules.dice.words import spell_move
from bluffkit.rules.parameters import parse_rules
from bluffkit.rules.referee import CHANCE
from bluffkit.rules.skull.words import ACTIONS, spell_action
from bluffkit.runtime.progress import silent
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.engine import never
from bluffkit.solvers.registry import Job, choose_method, make_engine

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parent.parent.parent
READER, STORED = ROOT / "web/static/bluffkit.js", ROOT / "tests/policies"
SHIPPED = sorted(ROOT.glob("results/tables/*.gz"))
VECTORS = sorted(p for p in ROOT.glob("web/js/vectors/*.json") if p.stem != "people")
HOUSE_RULES = [
    "bluff(players=4,dice=3)",
    "dahua(players=3)",
    "dice(players=3,dice=2,spot_on=true,lives=2,opener=next,wild=ones_until_bid)",
    "dice(players=3,dice=2,bidding=ones_high,penalty=difference,lives=3,calza=true)",
    "perudo(players=4,dice=2,spot_on=true,opener=winner)",
]
# Python runs this network in float32, so a range's weight, which is whole, may round the other way.
ROUNDING = {"range_network": 1e-3}


def ask_node(*jobs):
    command = [needed("node"), Path(__file__).with_name("answer.mjs"), READER]
    asked = json.dumps(jobs, default=str)
    return json.loads(subprocess.check_output(command, input=asked, text=True))


def check_against_python(table, paths, count=300, tolerance=1e-6, **options):
    states = played_states(table, count, 0.15) + played_states(table, count // 4, 0.5, 1, None)
    positions = list(map(plain, states))
    expected = [table.lookup(**position) for position in positions]
    for answers in ask_node(*({"table": p, "positions": positions} | options for p in paths)):
        for position, advice, answer in zip(positions, expected, answers, strict=True):
            moves = in_words(advice.moves)
            assert answer.get("moves") == pytest.approx(moves, abs=tolerance), (position, answer)
            assert answer["fallback"] == advice.fallback, position
            assert answer["drawn"] in moves


def check_both_formats(table, folder, count=300):
    """A multiplayer table's rows are fitted, so they are compared as Python reads them back."""
    check_against_python(table, [bluffkit.export(table, folder / "t.safetensors").path], count)
    rows = bluffkit.export(table, folder / "t.json").path
    check_against_python(bluffkit.load_table(rows), [rows], count, 5e-4)


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.name.partition(".")[0])
def test_it_reads_a_shipped_file_as_python_does(path):
    table = bluffkit.load_table(path)
    endings = shipped_path(table.rules.heads_up())
    heads_up = endings if table.rules.hands_over else None
    check_against_python(table, [path], 240, ROUNDING.get(table.kind, 1e-6), headsUp=heads_up)


def test_a_table_for_more_players_and_dice_plays_a_smaller_start():
    """Whether a calza can regain a die depends on the start."""
    path, game = STORED / "network/v1-table.safetensors.gz", "perudo(players=3,dice=1,calza=true)"
    whole = bluffkit.load_table(path)
    table = whole.with_blueprint(parse_rules(game), whole.blueprint)
    check_against_python(table, [path], 100, players=3, dice=1)


@pytest.mark.parametrize(
    "name",
    [
        *("stored/v1-bid-trie", "stored/v1-pages", "stored/v1-layers-dice"),
        *("stored/v1-layers-skull", "trees/v1-table.safetensors.gz"),
        "network/v1-table.safetensors.gz",
    ],
)
def test_it_reads_every_kind_as_an_export_and_as_a_table_file(name, tmp_path):
    table = bluffkit.load_table(STORED / name)
    check_both_formats(table, tmp_path, 200)


@pytest.mark.parametrize("game", ["perudo(dice=2)", "skull(players=2)"])
def test_it_falls_back_as_python_does_where_an_export_lacks_rows(game, tmp_path):
    path, is_dice = tmp_path / "thin.json", game.startswith("perudo")
    table = rare_rows_dropped(
        bluffkit.load_solved(game), path, 0.003 if is_dice else 0.1, "" if is_dice else "4v4"
    )
    check_against_python(table, [path], 600, 1e-4)  # Python rounds an export's chances again


@pytest.mark.parametrize(
    ("game", "abstraction"),
    [
        ("dice(players=4,bidding=quantity_first,wild=highest,single_round=true)", "fine"),
        ("dice(players=3,dice=1,sides=3,single_round=true)", "exact"),
        ("skull(players=6,flowers=1,wins=1)", "fine"),
        ("perudo(players=4,dice=2,calza=true)", "fine"),
        ("dice(players=3,dice=1,sides=3,spot_on=true,lives=2,wild=ones_until_bid)", "exact"),
        ("bluff(players=3,dice=1)", "counting"),
    ],
)
def test_it_reads_other_rules_and_abstractions_too(game, abstraction, tmp_path):
    table = sampled(game, abstraction)
    check_both_formats(table, tmp_path)


@pytest.mark.parametrize("name", ["network/v3-export.json", "trees/v2-export.json"])
def test_it_reads_an_older_export(name):
    check_against_python(bluffkit.load_table(STORED / name), [STORED / name], 100)


@pytest.mark.parametrize("game", OWN_ABSTRACTIONS)
def test_it_reads_a_users_own_features_and_actions(game, tmp_path):
    made = bluffkit.export(
        "card", tmp_path / "own.gz", game=game, abstraction=OWN_ABSTRACTIONS[game]
    )
    check_both_formats(bluffkit.load_table(made.path), tmp_path, 150)


def sampled(game, abstraction):
    """With none of the measuring that a solve does."""
    rules = parse_rules(game)
    method = choose_method(rules, "monte_carlo", None, abstraction, 1.0)
    job = Job(load_game(rules), rules, method, None, 0, Workers(1), silent)
    engine = make_engine(job)
    engine._learner.train(3000, never)
    return engine.table()


@pytest.mark.parametrize("path", VECTORS, ids=lambda path: path.stem)
def test_both_readers_meet_the_test_vectors(path):
    document = json.loads(path.read_text())
    table, cases = path.with_name(document["table"]), document["vectors"]
    loaded, rounding = bluffkit.load_table(table), ROUNDING.get(document["kind"], 1e-9)
    for case in cases:
        advice = loaded.lookup(**case["position"])
        assert in_words(advice.moves) == pytest.approx(case["moves"], abs=rounding)
        assert advice.fallback == case["fallback"]
    if document["kind"] == "information_states":
        return
    (answers,) = ask_node({"table": table, "positions": [case["position"] for case in cases]})
    for case, answer in zip(cases, answers, strict=True):
        assert answer["moves"] == pytest.approx(case["moves"], abs=rounding)
        assert answer["fallback"] == case["fallback"]
        for name, value in case["features"].items():
            if name in ("pages", "inputs"):
                near = functools.partial(pytest.approx, abs=1e-9)
                value = near(value) if name == "pages" else list(map(near, value))
            assert answer["features"][name] == value, name


@pytest.mark.parametrize(
    "game",
    [
        "perudo(players=4,dice=3,calza=true)",
        "dice(dice_by_seat=2v3v1)",
        "skull(players=4)",
        *HOUSE_RULES,
    ],
)
def test_its_referee_plays_by_pythons_rules(game):
    rules = parse_rules(game)
    is_dice, (matches,) = "dice" in rules.parameters, ask_node({"rules": game, "count": 25})
    for played in matches:
        match = rules.first_match()
        for step in played["steps"]:
            for face in (
                [face for hand in step["hands"] for face in hand] if match.turn == CHANCE else ()
            ):
                match = match.after(face - 1)
            legal = {
                spell_move(match.first_ladder, action) if is_dice else spell_action(action): action
                for action in match.legal_actions()
            }
            assert (step["turn"], sorted(step["legal"])) == (match.turn, sorted(legal))
            seen = step["position"] | {"opposing_dice": step["position"].get("opposingDice")}
            expected = plain(SimpleNamespace(match=match))
            assert expected.items() <= seen.items()
            match = match.after(legal[step["move"]])
            if not is_dice and match.turn == CHANCE:
                match = match.after(ACTIONS[step["lastSeen"][skull.mover(match.now.position)]])
        winners = [seat for seat, payoff in enumerate(match.returns()) if payoff > 0]
        assert played["winner"] == (winners[0] if len(winners) == 1 else None)


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ({"dice": 5, "zhai": True}, "no rule called zhai"),
        ({"dice": 5, "penalty": "double"}, "penalty cannot be double"),
        ("perudo(lives=2)", "with lives nobody loses dice"),
        ("skull(players=7)", "players cannot be 7"),
        ("chess", "must be perudo"),
    ],
)
def test_its_referee_refuses_a_rule_that_it_does_not_know(rules, words):
    assert words in ask_node({"rules": rules, "count": 1})[0]["error"]


def test_its_person_is_pythons():
    stored = json.loads((ROOT / "web/js/vectors/people.json").read_bytes())
    games = [
        *HOUSE_RULES,
        *(each["game"] for each in stored),
        "dice(players=3)",
        "perudo",
        "skull(players=2)",
        "skull(players=6)",
    ]
    people = stored + [person_vectors(game, seed) for game in games for seed in range(6)]
    jobs = (
        each | {"player": "person", "positions": [case["position"] for case in each["vectors"]]}
        for each in people
    )
    for each, answers in zip(people, ask_node(*jobs), strict=True):
        for case, answer in zip(each["vectors"], answers, strict=True):
            moves = dict.fromkeys(case["moves"], 0) | answer["moves"]
            expected = dict.fromkeys(moves, 0) | case["moves"]
            assert moves == pytest.approx(expected, abs=1e-9), (each["game"], case)


@pytest.mark.parametrize(
    ("game", "level"),
    [
        ("perudo(players=3,dice=2)", "casual"),
        ("dice(dice=3)", "novice"),
        ("bluff(players=3,dice=2)", "sharp"),
        ("skull(players=4)", "novice"),
        ("skull(players=2)", "casual"),
    ],
)
def test_its_levels_are_pythons(game, level):
    rules, policy = parse_rules(game), bluffkit.make_policy(load_game(game), level)
    states = played_states(bluffkit.load_solved(game), 200, 0.3)
    job = {"table": shipped_path(rules), "player": level, "positions": list(map(plain, states))}
    job |= {"players": rules.players, "headsUp": shipped_path(rules.heads_up())}
    (answers,) = ask_node(job | ({"dice": rules.dice} if "dice" in rules.parameters else {}))
    for state, answer in zip(states, answers, strict=True):
        spell = functools.partial(rules.spec.record.spell_action, state.match)
        expected = {spell(action): chance for action, chance in policy(state).items() if chance}
        assert answer["moves"] == pytest.approx(expected, abs=1e-3), plain(state)


def test_its_settings_are_pythons():
    assert (ROOT / "web/js/src/player-settings.js").read_text() == player_settings()


def test_the_odds_of_a_bid_are_binomial():
    """Two of the five unseen dice must count, each with a chance of a third, or else a sixth."""
    position = {"hand": [1, 4, 2, 2, 2], "opposing_dice": 5}
    positions = [position | {"bids": bids} for bids in ([[4, 4]], [[1, 1], [3, 4]], [[8, 4]])]
    (answers,) = ask_node(
        {"game": "dahua", "player": "person", "ranks": [0.5] * 22, "positions": positions}
    )
    assert [answer["odds"] for answer in answers] == pytest.approx([131 / 243, 1526 / 7776, 0])


def test_it_reads_a_packed_table(tmp_path):
    made = bluffkit.export("solved", tmp_path / "t.gz", game="perudo(dice=3)", max_size="40KB")
    assert b"packed/gap" in gzip.decompress(made.path.read_bytes())
    check_against_python(bluffkit.load_table(made.path), [made.path])


def test_it_refuses_what_cannot_be(tmp_path):
    dice, trees = (
        STORED / "network/v1-table.safetensors.gz",
        STORED / "trees/v1-table.safetensors.gz",
    )
    alone = shipped_path(parse_rules("skull"))
    whole = (STORED / "stored/v1-bid-trie/table.safetensors").read_bytes()
    (tmp_path / "changed").write_bytes(whole[:-1] + bytes([whole[-1] ^ 1]))
    (tmp_path / "cut").write_bytes(dice.read_bytes()[:-20])
    cases = [
        (dice, {"hand": [7], "opposing_dice": 1}, "no die has that face"),
        (dice, {"hand": [1], "opposing_dice": 1, "bids": [[2, 3], [1, 2]]}, "would do is 2x4"),
        (dice, {"hand": [1], "opposing_dice": 1, "bids": [[1, 1]]}, "not a legal raise"),
        (dice, {"hand": [1], "opposing_dice": [1, 1, 1, 1]}, "no round of"),
        (dice, {"hand": [1, 2], "opposing_dice": [1, 1], "palifico": True}, "has one die"),
        (trees, {"seat": 0, "moves": ["flower", "skull"]}, "cannot be the next move"),
        (trees, {"seat": 1}, "no choice"),
        (trees, {"seat": 0, "discs": [9, 1, 1]}, "discs needs"),
        (alone, {"seat": 0, "discs": [4, 4, 0]}, "skull-2-3-flowers-2-wins.safetensors.gz"),
        (tmp_path / "changed", {}, "damaged"),
        (tmp_path / "cut", {}, "damaged"),
        (STORED / "stored/v1-information-states/table.safetensors", {}, "dice or Skull"),
    ]
    results = ask_node(*({"table": table, "positions": [position]} for table, position, _ in cases))
    for result, (*_, words) in zip(results, cases, strict=True):
        assert words in (result if isinstance(result, dict) else result[0])["error"]


def test_a_browser_that_cannot_unpack_is_told_so_and_not_that_its_file_is_damaged():
    (result,) = ask_node({"table": SHIPPED[0], "positions": [], "lacking": "DecompressionStream"})
    assert "this browser has no DecompressionStream" in result["error"]


@pytest.mark.parametrize(("script", "ending"), [("bundle", ".js"), ("bundle-script", ".min.js")])
def test_the_one_file_is_built_from_the_packages_source(script, ending):
    needed(ROOT / "web/js/node_modules/.bin/esbuild")  # from `npm install` in web/js
    bundle = [needed("npm"), "run", "--silent", script]
    built = subprocess.check_output(bundle, cwd=ROOT / "web/js")
    assert built == READER.with_suffix(ending).read_bytes()


def test_the_package_packs_and_its_readme_runs(tmp_path):
    pack = [needed("npm"), "pack", "--silent", "--offline", ROOT / "web/js"]
    packed = subprocess.check_output(pack, cwd=tmp_path, text=True).strip()
    with tarfile.open(tmp_path / packed) as archive:
        archive.extractall(tmp_path / "node_modules", filter="data")
    package = (tmp_path / "node_modules/package").rename(tmp_path / "node_modules/bluffkit")
    assert (package / json.loads((package / "package.json").read_text())["types"]).is_file()
    (tmp_path / "perudo.gz").write_bytes(shipped_path(parse_rules("perudo")).read_bytes())
    example = (package / "README.md").read_text().partition("```js")[2].partition("```")[0]
    (tmp_path / "example.mjs").write_text(f"{example}console.log(match.winner);")
    assert subprocess.check_output([needed("node"), "example.mjs"], cwd=tmp_path) in (
        b"0\n",
        b"1\n",
    )
