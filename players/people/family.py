"""What the people of any game have in common: a few traits each, which can be put into words."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from bluffkit.policies.policy import Memory, Mix, Policy
from bluffkit.rules import tally
from bluffkit.rules.public import PublicState
from bluffkit.runtime.jit import step
from bluffkit.runtime.portable import Buffer, portable
from bluffkit.runtime.random import draw

PERSON = "person"
_EVERY_FACET = tally.pack([1] * (tally.SLOTS - 1))


class Trait(NamedTuple):
    facet: int  # the kind of decision that shows it best
    quantiles: Sequence[float]  # among people: the least, the quartiles and the most
    low: str = ""  # in words
    high: str = ""
    looks_like: Mapping[str, float] = {}  # other traits that pass for this one, and how much


class People(Policy, Protocol):
    """A `Policy` with a row of traits for each of several people.

    A move is a product of independent decisions, its facets. A seat's private number is a tally
    that names a row for each facet, so n rows and f facets make n^f different people.
    """

    @property
    def traits(self) -> NDArray[np.float64]:
        """[row, trait]"""

    @abstractmethod
    def facets_of(self, state: PublicState, outcome: int) -> range:
        """Those that go into this step. With none, everyone plays it alike."""

    @abstractmethod
    def fill_factors(
        self, facet: int, state: PublicState, memory: Memory, outcome: int, mix: Mix, rows: Buffer
    ) -> None:
        """[row, the mover's secret after it] this facet's factor in the outcome's chance."""

    def is_telling(self, state: PublicState) -> bool:
        """If not, the step only changes the secrets with which the round was played."""
        return True


class Family(NamedTuple):
    """All the people of one game."""

    traits: Mapping[str, Trait]
    new_people: Callable[[NDArray[np.float64]], Any]  # from [row, trait]
    # Taken from the log odds of a solver at each move, so that a good person is not taken for one
    handicap: float = 0.0

    @property
    def facets(self) -> int:
        return 1 + max(trait.facet for trait in self.traits.values())

    @property
    def quantiles(self) -> NDArray[np.float64]:
        return np.array([trait.quantiles for trait in self.traits.values()], np.float64)

    def shown_ranks(self, traits: NDArray[np.float64]) -> NDArray[np.float64]:
        """[row, trait] the share of these rows that would seem, to an onlooker, to have less."""
        seeming, names = traits.copy(), list(self.traits)
        for index, trait in enumerate(self.traits.values()):
            for name, weight in trait.looks_like.items():
                seeming[:, index] += weight * traits[:, names.index(name)]
        return np.asarray((1 + np.sign(seeming[:, None] - seeming).mean(axis=1)) / 2)

    def people_at(self, ranks: NDArray[np.float64]) -> Any:
        """From [row, trait] the share of people who have less of it."""
        traits, quantiles = ranks.copy(), self.quantiles
        for row in traits:
            settle(quantiles, row)
        return self.new_people(traits)


@portable
def settle(quantiles: Buffer, row: Buffer) -> None:
    """Turn each trait's rank, from 0 up to 1, into its value."""
    for trait in range(len(row)):
        place = row[trait] * (quantiles.shape[1] - 1)
        low, high = quantiles[trait, int(place)], quantiles[trait, int(place) + 1]
        row[trait] = low + (high - low) * (place - int(place))


@step
def draw_traits(quantiles: Buffer, key: int, row: Buffer) -> None:
    for trait in range(len(row)):
        row[trait] = draw(key, trait)
    settle(quantiles, row)


@portable
def whole_row(row: int) -> int:
    """The private number of one who takes every facet from this row."""
    return row * _EVERY_FACET


@portable
def near(aim: Any, whole: int) -> Any:
    """The chance that the aim is rounded to this number, if it is rounded at random."""
    return max(1.0 - max(aim - whole, whole - aim), 0.0)
