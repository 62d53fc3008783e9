"""A Skull table: pages for two players, and for more, a book that hands over to them."""

import functools
from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from bluffkit.abstractions import skull_summary
from bluffkit.abstractions.layers import new_scratch
from bluffkit.abstractions.pages import (
    CHAPTERS,
    MAX_CHOICES,
    Pages,
    no_pages,
    page_actions,
)
from bluffkit.abstractions.skull_summary import Reads
from bluffkit.lookup.book import Book
from bluffkit.lookup.table import Advice, Table
from bluffkit.rules import skull, tally
from bluffkit.rules.parameters import Rules, SkullRules, parse_rules
from bluffkit.rules.referee import match_at
from bluffkit.rules.skull import Position, Standing
from bluffkit.rules.skull_match import SkullMatch
from bluffkit.rules.skull_sight import after_seen, checked_standing, must_turn_own
from bluffkit.rules.skull_words import match_seen, read_move, spell_action
from bluffkit.runtime.archive import Arrays, is_index, require, under, vector, within
from bluffkit.runtime.errors import InputError, check_whole

if TYPE_CHECKING:
    import pyspiel

_REMEMBERED = 8192  # answers
_RECENT = 24  # moves between one question and the next
_NO_CHOICE = (skull.TURNING, skull.LOSING)  # heads-up


class Sight(NamedTuple):
    """All that a seat keeps of the match."""

    seat: int
    position: Position
    secret: int
    reads: Reads
    pages: dict[int, float]  # the chance of being on each, given its own moves


class SkullTable(Table):
    def __init__(self, rules: SkullRules, pages: Pages, book: Book | None = None) -> None:
        super().__init__(str(rules), "belief_grid")
        self._rules, self._first_match = rules, SkullMatch.begin(rules)
        self._pages, self._book = pages, book
        self._quick_pages = Pages._make(np.ascontiguousarray(array).data for array in pages)
        self._sights: dict[tuple[object, ...], Sight] = {}
        self._row = functools.lru_cache(_REMEMBERED)(self._find_row)

    @property
    def kind(self) -> str:
        return "pages" if self._book is None else "layers"

    def lookup(
        self,
        seat: int,
        moves: Sequence[str] = (),
        *,
        discs: Sequence[int] | None = None,
        scores: Sequence[int] | None = None,
        starter: int = 0,
        has_skull: bool = True,
    ) -> Advice:
        """The moves for this seat, after the moves that it has seen, over any number of rounds.

        They are from the start of the match, unless the other arguments give a later round's start.
        """
        sight = self._follow(seat, moves, discs, scores, starter, has_skull)
        position = sight.position
        if skull.is_won(position.standing):
            raise InputError(f"the match is over: seat {position.standing.starter} has won")
        if position.phase == skull.LOSING or must_turn_own(position):
            step = "lost" if position.phase == skull.LOSING else "turned from its own stack"
            raise InputError(
                f"there is no choice yet: say what seat {position.auction.bidder} {step}"
            )
        if position.seat != seat:
            raise InputError(f"it is seat {position.seat}'s turn, not seat {seat}'s")
        actions, fallback = self._answer(sight)
        return Advice({spell_action(a): chance for a, chance in actions.items()}, fallback)

    def _follow(
        self,
        seat: int,
        moves: Sequence[str],
        discs: Sequence[int] | None = None,
        scores: Sequence[int] | None = None,
        starter: int = 0,
        has_skull: bool = True,
    ) -> Sight:
        """A game loop asks again a few moves later, so this goes on from the last that it can."""
        if isinstance(moves, str) or not set(map(type, moves)) <= {str, np.str_}:
            raise InputError('moves must be a list of texts, such as ["flower", "disc", "bid 1"]')
        counts = (None if each is None else tuple(each) for each in (discs, scores))
        start = seat, *counts, starter, has_skull
        known, sight = len(moves) + 1, None
        while sight is None and known > max(len(moves) - _RECENT, 0):
            known -= 1
            sight = self._sights.get((start, *moves[:known]))
        if sight is None:
            standing = checked_standing(self._rules, discs, scores, starter)
            known, sight = 0, self._first_sight(seat, standing, has_skull)
        for number, move in enumerate(moves[known:], known + 1):
            try:
                sight = self._after(sight, str(move))
            except InputError as error:
                raise InputError(f"move {number}: {error}") from None
        if len(self._sights) > _REMEMBERED:
            self._sights.clear()
        self._sights[start, *moves] = sight
        return sight

    def _first_sight(self, seat: int, standing: Standing, has_skull: bool) -> Sight:
        check_whole("seat", seat, 0, self._rules.players - 1)
        full_hand = self._rules.flowers + 1
        if not has_skull and tally.count(standing.discs, seat) == full_hand:
            raise InputError("a player who has lost no disc still has the skull")
        reads = skull_summary.likely_reads(standing, full_hand)
        page = skull_summary.page_for(self._quick_pages, standing, reads, seat)
        secret = skull.IN_HAND if has_skull else skull.NO_SKULL
        return Sight(seat, skull.opening(standing), secret, reads, {page: 1.0})

    def _after(self, sight: Sight, move: str) -> Sight:
        seat, before, secret, reads, pages = sight
        seen = read_move(move)
        position, secret = after_seen(self._rules, before, seat, secret, seen)
        if len(pages) > 1 and before.seat == seat and before.phase not in _NO_CHOICE:
            pages = self._given_action(sight, seen.action)
        reads = skull_summary.reads_after(reads, before, position)
        if position.phase < skull.SUCCEEDED:
            return Sight(seat, position, secret, reads, pages)
        standing, has_skull = skull.standing_after(position), secret != skull.NO_SKULL
        following: dict[int, float] = defaultdict(float)
        choices, chances = [0] * MAX_CHOICES, [0.0] * MAX_CHOICES
        for page, weight in () if skull.is_won(standing) else pages.items():
            count = skull_summary.next_pages(
                self._quick_pages, page, position, reads, seat, has_skull, choices, chances
            )
            for index in range(count):
                following[choices[index]] += weight * chances[index]
        secret = skull.IN_HAND if has_skull else skull.NO_SKULL
        return Sight(seat, skull.opening(standing), secret, reads, following)

    def _given_action(self, sight: Sight, action: int) -> dict[int, float]:
        """Bayes' rule. A move that no page would make says nothing about the page."""
        weights = {
            page: weight * self._row(page, sight.position, sight.secret).moves.get(action, 0.0)
            for page, weight in sight.pages.items()
        }
        whole = sum(weights.values())
        return {page: w / whole for page, w in weights.items() if w} if whole else sight.pages

    def _answer(self, sight: Sight) -> Advice:
        _, position, secret, reads, pages = sight
        if self._book is not None and tally.occupied(position.standing.discs) >= self._book.fewest:
            actions, chances = [0] * MAX_CHOICES, [0.0] * MAX_CHOICES
            count, fallback = skull_summary.book_actions(
                self._book.quick_shelf, 0, position, reads, secret, new_scratch(), actions, chances
            )
            return Advice(dict(zip(actions[:count], chances, strict=False)), fallback)
        mixed: dict[int, float] = defaultdict(float)
        rows = [(self._row(page, position, secret), weight) for page, weight in pages.items()]
        for row, weight in rows:
            for action, chance in row.moves.items():
                mixed[action] += weight * chance
        return Advice(dict(sorted(mixed.items())), all(row.fallback for row, _ in rows))

    def _find_row(self, page: int, position: Position, secret: int) -> Advice:
        actions, chances = [0] * MAX_CHOICES, [0.0] * MAX_CHOICES
        count, fallback = page_actions(self._quick_pages, page, position, secret, actions, chances)
        return Advice(dict(zip(actions[:count], chances, strict=False)), fallback)

    def _action_probabilities(self, state: "pyspiel.State", player: int) -> dict[int, float]:
        moves = match_seen(match_at(state, self._first_match), player)
        return self._answer(self._follow(player, moves)).moves

    def _with_book(self, rules: Rules, book: Book | None) -> "SkullTable":
        assert isinstance(rules, SkullRules)
        return SkullTable(rules, self._pages, book)

    def _to_arrays(self) -> Arrays:
        return self._pages._asdict() | under("book", self._book.to_arrays() if self._book else {})

    @classmethod
    def _from_arrays(cls, game: str, arrays: Arrays) -> Self:
        rules, own = parse_rules(game), within("book", arrays)
        if not isinstance(rules, SkullRules) or (rules.players > 2 and not own):
            raise ValueError(game)
        book = Book.from_arrays(own, skull_summary.FACTS) if own else None
        return cls(rules, checked_pages(arrays), book)


def checked_pages(arrays: Arrays) -> Pages:
    pages = Pages(
        *(vector(arrays, name, like.dtype.type) for name, like in no_pages()._asdict().items())
    )
    count, entries = len(pages.own_belief), len(pages.entry_key)
    require(
        len(pages.first_page) == CHAPTERS + 1,
        len(pages.opposing_belief) == len(pages.first_entry) - 1 == count,
        len(pages.entry_choice) == len(pages.entry_weight) == entries,
        is_index(pages.first_page, count),
        is_index(pages.first_entry, entries),
        (pages.own_belief >= 0) & (pages.own_belief <= 1),
        np.isfinite(pages.opposing_belief),
        pages.entry_weight > 0,
    )
    row = np.repeat(np.arange(count) << 16, np.diff(pages.first_entry)) | pages.entry_key
    require(np.diff(row << 16 | pages.entry_choice) > 0, row[MAX_CHOICES:] != row[:-MAX_CHOICES])
    return pages
