"""Read Gambit's .efg and .nfg files, as "Game representation formats" in its manual has them."""

import functools
import itertools
import math
import re
from pathlib import Path
from typing import NoReturn

import numpy as np

from bluffkit.games.checks import CHANCE_TOLERANCE
from bluffkit.games.tree import MOST_PLAYERS, GameTree
from bluffkit.runtime.errors import InputError
from bluffkit.runtime.files import read_users_text

MOST_NODES, MOST_DEPTH, _LARGEST = 5_000_000, 10_000, 1e100
_MOST_PAYOFFS = 10 * MOST_NODES
_GROWTH = 40  # bytes of memory for each on disk
# Commas only part numbers. A lone quote is a label that is never closed.
_TOKEN = re.compile(r'"(?:\\.|[^"\\])*+"|[{}"]|[^\s{}",]+', re.DOTALL)
_DECIMAL = re.compile(r"[+-]?([0-9]+\.?[0-9]*+|\.[0-9]+)([eE][+-]?[0-9]+)?")
_RATIO = re.compile(r"([+-]?[0-9]{1,300})/([0-9]{1,300})")
_LONGEST_NUMBER = 1000
# Nearly all of a large file is nodes like these, which can be taken whole: an ending with its own
# payoffs, or a choice with no outcome. Anything else, and every mistake, goes token by token.
_PLAIN_NODE = re.compile(
    r'(?:t\s+"[^"\\]*"\s+([1-9][0-9]{0,30})\s+"[^"\\]*"\s*\{([-+.,0-9eE\s]*)\}'
    r'|p\s+"[^"\\]*"\s+([0-9]+\s+[0-9]+\s+"[^"\\]*"\s*(?:\{(?:\s*"[^"\\]*")*\s*\}\s*)?)0)'
    r"\s+(?=[cpt]\s)"
)
_PLAIN_NUMBERS = re.compile(r"[-+.,0-9eE\s]*")


def read_gambit(path: Path, strict: bool = True) -> GameTree:
    return parse_gambit(read_users_text(path, _GROWTH), str(path), strict)


def parse_gambit(text: str, name: str, strict: bool = True) -> GameTree:
    """Unless `strict`, a node may describe an outcome or a chance move anew, as in OpenSpiel."""
    tokens = _Tokens(text, name)
    kind = tokens.next.upper()
    if kind not in ("EFG", "NFG"):
        tokens.fail_for("EFG or NFG, with which Gambit's files begin")
    tokens.take()
    tokens.expect("2" if kind == "EFG" else "1")
    tokens.expect("R", "D")
    tokens.label("the game's title")
    players = len(tokens.labels("a player's name"))
    if not 1 <= players <= MOST_PLAYERS:
        tokens.fail(f"a game has from 1 to {MOST_PLAYERS:,} players, not {players:,}")
    tree = _Extensive(tokens, players, strict).read() if kind == "EFG" else _normal(tokens, players)
    if tokens.next:
        tokens.fail_for("the end of the file, since the game is whole")
    return tree


class _Tokens:
    def __init__(self, text: str, name: str) -> None:
        self._text, self._name = text.replace("\r\n", "\n").replace("\r", "\n"), name
        self.next, self._next_at, self._last_at = "", 0, 0  # `next` is empty at the end
        self.take()

    def take(self, until: int | None = None) -> str:
        """The next token, and with it all the text up to that place."""
        taken, self._last_at = self.next, self._next_at
        found = _TOKEN.search(self._text, until or self._next_at + len(taken))
        self.next, self._next_at = (found[0], found.start()) if found else ("", self._next_at)
        return taken

    def ahead(self, pattern: re.Pattern[str], place: int | None = None) -> re.Match[str] | None:
        return pattern.match(self._text, place or self._next_at) if self.next else None

    def fail(self, reason: str) -> NoReturn:
        """For what has just been read."""
        line = self._text.count("\n", 0, self._last_at) + 1
        raise InputError(f"{self._name}, line {line}: {reason}")

    def fail_for(self, wanted: str) -> NoReturn:
        found = {"": "the file ends", '"': "a quote is never closed"}.get(self.next)
        self._last_at = self._next_at
        self.fail(f"expected {wanted}, but {found or f'found {self.next!r:.40}'}")

    def skip(self, token: str) -> bool:
        return self.next == token and bool(self.take())

    def expect(self, *tokens: str) -> str:
        return self.take().lower() if self.next.upper() in tokens else self.fail_for(tokens[0])

    @property
    def at_label(self) -> bool:
        return len(self.next) > 1 and self.next[0] == '"'

    def label(self, what: str) -> str:
        if not self.at_label:
            self.fail_for(f"{what} in double quotes")
        return self.take()[1:-1].replace('\\"', '"')

    def optional_label(self) -> str:
        return self.label("") if self.at_label else ""

    def labels(self, what: str) -> list[str]:
        self.expect("{")
        labels = []
        while not self.skip("}"):
            labels.append(self.label(f"}} or {what}"))
        return labels

    def whole(self, what: str, low: int = 0, high: int | None = None) -> int:
        is_plain = self.next.isascii() and self.next.isdigit() and len(self.next) < 40
        if not (is_plain and low <= int(self.next) and (high is None or int(self.next) <= high)):
            self.fail_for(what if high is None else f"{what}, from {low:,} to {high:,}")
        return int(self.take())

    def number(self, what: str) -> float:
        if len(self.next) < _LONGEST_NUMBER and _DECIMAL.fullmatch(self.next):
            number = float(self.take())
        elif (ratio := _RATIO.fullmatch(self.next)) and int(ratio[2]):
            number = int(ratio[1]) / int(ratio[2])
            self.take()
        else:
            self.fail_for(f"{what}, such as 2, 0.5 or 1/3")
        if abs(number) > _LARGEST:
            self.fail(f"a number is beyond {_LARGEST:g}")
        return number + 0.0  # -0 is 0

    def payoffs(self, players: int) -> list[float]:
        """Up to the closing brace."""
        payoffs = []
        while not self.skip("}"):
            payoffs.append(self.number("} or a payoff"))
        if len(payoffs) != players:
            self.fail(f"an outcome needs {players} payoffs, one a player, not {len(payoffs)}")
        return payoffs


class _Extensive:
    def __init__(self, tokens: _Tokens, players: int, strict: bool) -> None:
        self._tokens, self._tree, self._strict = tokens, GameTree(players), strict
        self._choices: dict[tuple[int, int], tuple[str, list[str]]] = {}  # the key and the labels
        self._lots: dict[int, tuple[list[str], list[float]]] = {}
        self._outcomes: dict[int, list[float]] = {}
        self._described: dict[str, tuple[int, str, list[str]]] = {}  # by a plain choice's text

    def read(self) -> GameTree:
        tokens, tree = self._tokens, self._tree
        tokens.optional_label()  # a comment
        # For each node that is yet to come: its depth, and what has been paid on the way to it.
        waiting = [(0, [0.0] * tree.players)]
        while waiting:
            plain = self._plain_nodes(waiting)
            depth, paid = waiting.pop()
            if tokens.next.upper() not in ("C", "P", "T"):
                tokens.fail_for("a node, which begins with c, p or t")
            kind = tokens.take().lower()
            _check_size(tokens, len(tree.mover) + len(waiting) + 1, tree.players)
            if depth > MOST_DEPTH:
                tokens.fail(f"the game is over {MOST_DEPTH:,} moves deep")
            tokens.label("the node's name")
            labels = [] if kind == "t" else self._lot() if kind == "c" else self._choice(plain)
            if (outcome := self._outcome()) is not None:
                paid = [before + now for before, now in zip(paid, outcome, strict=True)]
            if labels:
                tree.labels[len(tree.mover) - 1] = labels
                waiting += [(depth + 1, paid)] * len(labels)
            else:
                tree.add_ending(paid)
        return tree

    def _plain_nodes(self, waiting: list[tuple[int, list[float]]]) -> str:
        """Take as many as come next. Returns the text of a plain choice that is yet unknown."""
        tokens, tree, end = self._tokens, self._tree, None
        room = _most_nodes(tree.players) - len(tree.mover) - len(waiting)
        while (found := tokens.ahead(_PLAIN_NODE, end)) and len(waiting) > 1 and room >= 0:
            (number, listed, text), (depth, paid) = found.groups(), waiting[-1]
            if depth > MOST_DEPTH or (text and text not in self._described):
                break
            if text:
                player, key, labels = self._described[text]
                tree.labels[len(tree.mover)], room = labels, room - len(labels)
                tree.add_choice(player, key, range(len(labels)))
                waiting[-1:] = [(depth + 1, paid)] * len(labels)
            else:
                given = _few_decimals(listed)
                if (
                    len(given) != tree.players
                    or self._outcomes.setdefault(int(number), given) != given
                ):
                    break
                tree.add_ending(list(map(float.__add__, paid, given)) if any(paid) else given)
                waiting.pop()
            end = found.end()
        if end:
            tokens.take(end)
        return found[3] if found else ""

    def _choice(self, text: str) -> list[str]:
        tokens = self._tokens
        player = tokens.whole("a player's number", 1, self._tree.players)
        number, name = tokens.whole("an information set's number"), tokens.optional_label()
        what = f"player {player}'s information set {number}"
        if tokens.next == "{":
            given = tokens.labels("an action's name")
            if not given:
                tokens.fail(f"{what} has no actions")
            first = self._choices.setdefault((player, number), (f"{number} {name}".strip(), given))
            if first[1] != given:
                tokens.fail(f"{what} had other actions before")
        elif (player, number) not in self._choices:
            tokens.fail_for(f"the actions of {what}, in braces")
        key, labels = self._choices[player, number]
        self._described[text] = player - 1, key, labels
        self._tree.add_choice(player - 1, key, range(len(labels)))
        return labels

    def _lot(self) -> list[str]:
        tokens = self._tokens
        number = tokens.whole("an information set's number")
        tokens.optional_label()
        if tokens.skip("{"):
            given: tuple[list[str], list[float]] = [], []
            while not tokens.skip("}"):
                given[0].append(tokens.label("} or an action's name"))
                given[1].append(tokens.number("its chance"))
            if min(given[1], default=0) < 0:
                tokens.fail("a chance is below 0")
            if abs(math.fsum(given[1]) - 1) > CHANCE_TOLERANCE:
                tokens.fail(f"the chances add up to {math.fsum(given[1]):.8g}, not to 1")
            if self._strict and self._lots.get(number, given)[1] != given[1]:
                tokens.fail(f"chance's information set {number} had other chances before")
            self._lots[number] = given
        elif number not in self._lots:
            tokens.fail_for(f"the actions of chance's information set {number}, in braces")
        labels, chances = self._lots[number]
        whole = math.fsum(chances)  # old versions of Gambit wrote a third as 0.333333
        self._tree.add_chance(range(len(labels)), [chance / whole for chance in chances])
        return labels

    def _outcome(self) -> list[float] | None:
        tokens = self._tokens
        number = tokens.whole("an outcome's number, or 0 for none")
        tokens.optional_label()
        if tokens.skip("{"):
            given = tokens.payoffs(self._tree.players)
            if self._strict and number == 0 and any(given):
                tokens.fail("outcome 0 stands for none, so it cannot have payoffs")
            if self._strict and self._outcomes.get(number, given) != given:
                tokens.fail(f"outcome {number} had other payoffs before")
            self._outcomes[number] = given
            return given
        if number and number not in self._outcomes:
            tokens.fail(f"outcome {number} is used before its payoffs are given")
        return self._outcomes[number] if number else None


def _decimals(text: str) -> list[float]:
    """None of them, unless all are numbers that we take."""
    try:
        numbers = [float(each) + 0.0 for each in text.replace(",", " ").split()]
    except ValueError:
        return []
    return numbers if max(map(abs, numbers), default=0) <= _LARGEST else []


_few_decimals = functools.lru_cache(4096)(_decimals)


def _normal(tokens: _Tokens, players: int) -> GameTree:
    """The players move in order, and none sees the others' moves."""
    tokens.expect("{")
    counts, labels = [], []
    while not tokens.skip("}"):
        labels.append(tokens.labels("a strategy's name") if tokens.next == "{" else [])
        counts.append(len(labels[-1]) or tokens.whole("a number of strategies", 1, MOST_NODES))
        if len(counts) > players:
            break
    if len(counts) != players:
        tokens.fail(f"there must be strategies for each of the {players} players, and no more")
    _check_size(tokens, 1 + sum(itertools.accumulate(counts, int.__mul__)), players)
    tokens.optional_label()  # a comment

    profiles = range(math.prod(counts))
    if tokens.skip("{"):
        outcomes = [[0.0] * players]
        while not tokens.skip("}"):
            tokens.expect("{")
            tokens.optional_label()
            outcomes.append(tokens.payoffs(players))
        last = len(outcomes) - 1
        cells = [outcomes[tokens.whole("an outcome's number", 0, last)] for _ in profiles]
        payoffs = list(itertools.chain.from_iterable(cells))
    else:
        count, plain = players * len(profiles), tokens.ahead(_PLAIN_NUMBERS)
        if plain and plain.end() == plain.endpos and len(payoffs := _decimals(plain[0])) == count:
            tokens.take(plain.end())
        else:
            payoffs = [tokens.number(f"one of {count:,} payoffs") for _ in range(count)]

    # In the file it is the first player's strategy that changes fastest.
    strides, tree = [1, *itertools.accumulate(counts, int.__mul__)], GameTree(players)
    by_cell, waiting = np.reshape(payoffs, (-1, players)), [(0, 0)]
    while waiting:
        player, cell = waiting.pop()
        tree.labels[len(tree.mover)], actions = labels[player], range(counts[player])
        tree.add_choice(player, "1", actions)
        if player == players - 1:
            tree.add_endings(by_cell[cell :: strides[player]])
        else:
            waiting += [(player + 1, cell + each * strides[player]) for each in reversed(actions)]
    return tree


def _most_nodes(players: int) -> int:
    return min(MOST_NODES, _MOST_PAYOFFS // players)


def _check_size(tokens: _Tokens, nodes: int, players: int) -> None:
    if nodes > (most := _most_nodes(players)):
        tokens.fail(f"the game has over {most:,} nodes, which is more than we read")
