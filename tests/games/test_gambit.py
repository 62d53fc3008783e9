import random
import re
from fractions import Fraction
from pathlib import Path

import pyspiel
import pytest
from quick import brackets, iterated, solved

import bluffkit
from bluffkit import InputError
from bluffkit.games import gambit
from bluffkit.games.gambit import parse_gambit, read_gambit
from bluffkit.games.loading import load_game
from bluffkit.games.tree import TreeGame
from bluffkit.policies.sequence_table import PlayerRows, SequenceTable
from bluffkit.runtime.progress import silent
from bluffkit.solvers.sequence_form import compile as compiling
from bluffkit.solvers.sequence_form.engine import SequenceFormEngine

SAMPLES = Path(__file__).parent / "gambit"
VALUES = {
    path: float(Fraction(found[1]))
    for path in sorted(SAMPLES.iterdir())
    if (found := re.search(r'Value ([\d/]+)"', path.read_text()))
}
HEAD = 'EFG 2 R "" { "A" "B" }\n'
CHOICE = 'p "" 1 1 "" { "a" "b" } 0\n'


@pytest.mark.parametrize("path", VALUES, ids=lambda path: path.name)
def test_a_file_has_the_value_in_its_title_however_it_is_named(path):
    for game in path, str(path), f"{path.suffix[1:]}_game(filename={path})":
        assert brackets(solved(game).measure().value, VALUES[path])


@pytest.mark.parametrize("name", ["blank-actions", "blank-chances"])
def test_a_game_that_openspiel_has_already_misread_is_refused(name):
    inner = f"efg_game(filename={SAMPLES / name}.efg)"
    for game in pyspiel.load_game(inner), f"zerosum(game={inner})":
        with pytest.raises(InputError, match="OpenSpiel misreads"):
            load_game(game)


def test_a_table_from_openspiels_misreading_is_refused():
    name = f"efg_game(filename={SAMPLES / 'blank-chances.efg'})"
    table = SequenceTable(name, [PlayerRows.of({"0-0-1-": [(0, 1.0)]}), PlayerRows.of({})])
    with pytest.raises(InputError, match="as OpenSpiel misread it"):
        bluffkit.exploit(name, table)


def test_kuhn_poker_as_a_file_is_openspiels_kuhn_poker():
    game = TreeGame(parse_gambit(pyspiel.get_kuhn_poker_efg_data(), "kuhn", strict=False), "kuhn")
    assert brackets(solved(game).measure().value, -1 / 18)
    kuhn = pyspiel.load_game("kuhn_poker")
    expected = pyspiel.exploitability(kuhn, pyspiel.UniformRandomPolicy(kuhn))
    assert bluffkit.exploit(game, "uniform").exploitability.upper == pytest.approx(expected)


def test_the_first_players_strategy_changes_fastest_in_a_list_of_payoffs():
    numbers = " ".join(map(str, range(36)))
    game = TreeGame(parse_gambit(f'NFG 1 R "" {{ "" "" "" }} {{ 2 3 2 }} {numbers}', "a"), "a")
    state = game.new_initial_state().child(1).child(2).child(0)
    assert state.returns() == [15, 16, 17]  # the sixth cell


def test_what_was_described_once_may_be_named_by_its_number():
    text = HEAD + (
        'c "" 1 "a \\"fair\\" coin" { "h" .5 "t" 5e-1 } 0\n'
        'p "" 1 1 "guess" { "h" "t" } 0 t "" 1 "won" { 3/2 -3/2 } t "" 0\n'
        'p "" 1 1 1 t "" 0 t "" 1\n'
    )
    assert brackets(solved(TreeGame(parse_gambit(text, "a"), "a")).measure().value, 1.5)


@pytest.mark.parametrize(
    ("encoding", "ending"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r")]
)
def test_a_file_reads_the_same_however_an_editor_saved_it(tmp_path, encoding, ending):
    text = (SAMPLES / "blank-actions.efg").read_text().replace("Row", "Zoé")
    (tmp_path / "GAME.EFG.txt").write_bytes(text.replace("\n", ending).encode(encoding))
    clean = read_gambit(SAMPLES / "blank-actions.efg").digest()
    assert load_game(str(tmp_path / "GAME.EFG.txt")).fingerprint == clean


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ((SAMPLES / "chances-over-one.efg").read_text(), "line 4: the chances add up to 2"),
        ("", "line 1: expected EFG or NFG"),
        (HEAD + CHOICE + 't "" 0', "line 3: expected a node.*the file ends"),
        (HEAD + 't "" 0\nt "" 0', "line 3: expected the end"),
        (HEAD + 't "" 1 "" { 1 }', "line 2: an outcome needs 2 payoffs"),
        (HEAD + 't "" 1 "" { 1,5 -1,5 }', "line 2: an outcome needs 2 payoffs"),
        (HEAD + 't "" 1 "" { 1/0 1 }', "line 2: .*found '1/0'"),
        (HEAD + 't "" 1 "" { 1e999 1 }', "line 2: a number is beyond"),
        (HEAD + 't "" 7', "line 2: outcome 7 is used before"),
        (HEAD + 't " 0', "line 2: .*a quote is never closed"),
        (HEAD + CHOICE.replace("1 1", "3 1"), "line 2: .*a player's number, from 1 to 2"),
        (HEAD + CHOICE + CHOICE.replace(' "b"', ""), "line 3: .*had other actions before"),
        (HEAD + CHOICE + 't "" 1 { 1 2 }\nt "" 1 { 2 1 }', "line 4: .*other payoffs before"),
        (HEAD + 'c "" 1 "" { "" 2 "" -1 } 0', "line 2: a chance is below 0"),
        ('NFG 1 R "" { "" "" } { 2 2 }\n1 2 3', "line 2: expected one of 8 payoffs"),
        ('NFG 1 R "" { "" "" }\n{ 99999 99999 }', "line 2: the game has over 5,000,000 nodes"),
        (HEAD + 'p "" 1 1 "" { "a" } 0\n' * (gambit.MOST_DEPTH + 2), "over 10,000 moves deep"),
    ],
    ids=lambda text: text[-24:],
)
def test_an_error_names_its_line(text, reason):
    with pytest.raises(InputError, match=reason):
        parse_gambit(text, "game")


def test_a_mangled_file_is_a_whole_game_or_is_refused_with_a_line():
    draws, loaded = random.Random(0), 0
    odd = ["{", "}", '"', "\\", "0", "-1", "1/0", "9" * 5000, "nan", "²", "\0", "p", "c", "t", ""]
    texts = [re.split(r"(\s+)", path.read_text()) for path in VALUES]
    for _ in range(3000):
        words = list(draws.choice(texts))
        for _ in range(draws.randint(1, 3)):
            words[draws.randrange(len(words))] = draws.choice(draws.choice([odd, words]))
        try:
            game = TreeGame(parse_gambit("".join(words), "a"), "a")
        except InputError as error:
            refusal = str(error)
        else:
            refusal, state, loaded = "a, line 1: ", game.new_initial_state(), loaded + 1
            while not state.is_terminal():
                state.apply_action(draws.choice(state.legal_actions()))
        assert re.fullmatch(r"a, line \d+: .{0,160}", refusal)
    assert 100 < loaded < 2000


def kuhn_like_text(cards):
    """With enough plain nodes for the quick reader, and choices that are described only once."""
    lines, draws = [HEAD, 'c "" 1 "" { ' + f'"" 1/{cards} ' * cards + "} 0"], random.Random(0)
    for card in range(cards):
        lines.append(f'p "" 1 {card % 3 + 1} "" {{ "a" "b" }} 0')
        for move in (1, 2):
            lines.append(f'p "" 2 {move} "" {{ "x" "y" "z" }} 0')
            for won in (draws.randint(-9, 9) / 4 for _ in range(3)):
                lines.append(f't "" {len(lines)} "" {{ {won}, {-won} }}')
    return "\n".join(lines)


def test_the_quick_reader_gives_the_game_that_the_careful_one_does(monkeypatch):
    quick = parse_gambit(kuhn_like_text(12), "game")
    monkeypatch.setattr(gambit, "_PLAIN_NODE", re.compile("(?!)"))
    assert vars(parse_gambit(kuhn_like_text(12), "game")) == vars(quick)


@pytest.mark.parametrize("text", [kuhn_like_text(12), *(path.read_text() for path in VALUES)])
def test_a_tree_that_is_walked_in_a_kernel_gives_the_same_solution(text, monkeypatch):
    def solution():
        form = compiling.compile_game(TreeGame(parse_gambit(text, "game"), "game"), silent)
        return form.keys, iterated(SequenceFormEngine(form, "cfr+"), 20).measure()

    plain = solution()
    monkeypatch.setattr(compiling, "_LARGE_TREE", 0)
    monkeypatch.setattr(compiling, "Line", None)  # which only the plain walk needs
    assert solution() == plain
