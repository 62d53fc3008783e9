"""The words of a card: what its file calls each fact and option, and how its page says them."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from bluffkit.runtime.errors import listed

ANY = 999  # no fact goes beyond this, either way


class Condition(NamedTuple):
    fact: str
    low: int = -ANY
    high: int = ANY


class Fact(NamedTuple):
    """A number, said with {} for its range; or if `denied` is given, a yes or no."""

    number: int
    said: str
    denied: str = ""
    term: str = ""  # in the glossary
    least: tuple[int, str] = (-ANY, "")  # its lowest value, and what is said of that alone

    def words(self, low: int, high: int) -> str:
        if self.denied:
            return self.said if low > 0 else self.denied
        if high == self.least[0]:
            return self.least[1]
        span = f"{low}" if low == high else f"{low} to {high}"
        if high == ANY:
            span = f"{low}+" if low > 0 else f"at least {low}"
        span = f"at most {high}" if low == -ANY else span
        return self.said.format(span.replace("-", "\N{MINUS SIGN}"))


class Option(NamedTuple):
    number: int
    said: str
    term: str = ""


class Moment(NamedTuple):
    number: int
    title: str
    facts: tuple[str, ...]
    options: Mapping[str, Option]
    otherwise: str  # the option that is taken if no rule applies
    last_resort: str = ""  # said of the move that is made if that one cannot be
    closers: tuple[str, ...] = ()  # the options that are legal whenever `otherwise` is


class Vocabulary(NamedTuple):
    game: str
    title: str
    size: str  # what picks the column
    columns: tuple[int, ...]  # the least size in each, as the shipped card has them
    largest: int
    facts: Mapping[str, Fact]
    moments: Mapping[str, Moment]
    glossary: Mapping[str, str]
    footnote: str
    new_policy: Callable[[Any, Any], Any]  # from its rows and the rules

    def sentence(self, conditions: Iterable[Condition]) -> str:
        parts = [self.facts[fact].words(low, high) for fact, low, high in conditions]
        return listed(parts, "and") if parts else ""
