"""A heads-up Skull table: pages, of which a player carries one from round to round."""

import functools
from collections import defaultdict
from typing import TYPE_CHECKING, Self

import numpy as np

from bluffkit.abstractions.pages import (
    CHAPTERS,
    MAX_CHOICES,
    Pages,
    first_page_of,
    no_pages,
    page_actions,
    pages_after,
)
from bluffkit.lookup.table import Table
from bluffkit.rules import skull, tally
from bluffkit.rules.parameters import SkullRules, parse_rules
from bluffkit.rules.referee import match_at
from bluffkit.rules.skull_match import Round, SkullMatch
from bluffkit.runtime.archive import Arrays, is_index, require, vector

if TYPE_CHECKING:
    import pyspiel

_Mixture = dict[int, float]  # the chance of being on each page
_REMEMBERED = 4096  # answers


class SkullTable(Table):
    kind = "pages"
    abstraction = "belief_grid"

    def __init__(self, rules: SkullRules, pages: Pages) -> None:
        super().__init__(str(rules))
        self._first_match, self._pages = SkullMatch.begin(rules), pages
        self._mixture_after = functools.lru_cache(_REMEMBERED)(self._find_mixture_after)
        self._row = functools.lru_cache(_REMEMBERED)(self._find_row)

    def _action_probabilities(self, state: "pyspiel.State", player: int) -> dict[int, float]:
        """The pages' rows, weighted by how likely each page is after the player's own moves."""
        match = match_at(state, self._first_match)
        mixture = self._given_moves(self._mixture_after(match.past, player), match.now, player)
        chances: dict[int, float] = defaultdict(float)
        for page, weight in mixture.items():
            for action, chance in self._row(page, match.now.position, match.secret(player)).items():
                chances[action] += weight * chance
        return chances

    def _find_row(self, page: int, position: skull.Position, secret: int) -> dict[int, float]:
        actions, chances = [0] * MAX_CHOICES, [0.0] * MAX_CHOICES
        count, _ = page_actions(self._pages, page, position, secret, actions, chances)
        return dict(zip(actions[:count], chances, strict=False))

    def _find_mixture_after(self, past: tuple[Round, ...], player: int) -> _Mixture:
        if not past:
            return {first_page_of(self._pages, self._first_match.rules.start, player): 1.0}
        last = past[-1]
        # The last move is the one that may have cost the skull.
        has_skull = (
            tally.count(skull.after(last.moves[-1][0], last.secrets, last.moves[-1][1])[1], player)
            != skull.NO_SKULL
        )
        mixture: _Mixture = defaultdict(float)
        pages, chances = [0] * MAX_CHOICES, [0.0] * MAX_CHOICES
        for page, weight in self._given_moves(
            self._mixture_after(past[:-1], player), last, player
        ).items():
            for index in range(
                pages_after(self._pages, page, last.position, player, has_skull, pages, chances)
            ):
                mixture[pages[index]] += weight * chances[index]
        return mixture

    def _given_moves(self, mixture: _Mixture, round_: Round, player: int) -> _Mixture:
        """Bayes' rule. A move that no page would make says nothing about the page."""
        final = tally.count(round_.secrets, player)
        for position, action in round_.moves:
            if position.seat == player and position.phase != skull.LOSING:
                is_unlaid = tally.count(position.stacks, player) < final < skull.NO_SKULL
                secret = skull.IN_HAND if is_unlaid else final
                weights = {
                    page: weight * self._row(page, position, secret).get(action, 0.0)
                    for page, weight in mixture.items()
                }
                if whole := sum(weights.values()):
                    mixture = {page: weight / whole for page, weight in weights.items() if weight}
        return mixture

    def _to_arrays(self) -> Arrays:
        return self._pages._asdict()

    @classmethod
    def _from_arrays(cls, game: str, arrays: Arrays) -> Self:
        rules = parse_rules(game)
        if not isinstance(rules, SkullRules) or rules.players != 2:
            raise ValueError(game)
        return cls(rules, checked_pages(arrays))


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
