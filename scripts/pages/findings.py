"""The five sentences that open a report. They are read from its own tables, so they cannot differ."""

import re
import statistics
from collections.abc import Callable, Iterable, Iterator

Row = list[str]
Table = list[Row]  # without its head


def _tables_in(page: str) -> list[Table]:
    blocks = re.findall(r"(?:^\|.*\n?)+", page, re.MULTILINE)
    return [
        [[cell.strip() for cell in line.split("|")[1:-1]] for line in block.splitlines()[2:]]
        for block in blocks
    ]


def _number(cell: str) -> float:
    return float(re.findall(r"[-+]?\d+\.?\d*(?:e-\d+)?", cell.replace(",", ""))[0])


def _span(cells: Iterable[str], digits: int = 2, unit: str = "") -> str:
    numbers = [_number(cell) for cell in cells if cell]
    ends = dict.fromkeys(f"{end:.{digits}f}{unit}" for end in (min(numbers), max(numbers)))
    return " to ".join(ends)


def _cells(rows: Iterable[Row], first: int, end: int | None = None) -> list[str]:
    return [cell for row in rows for cell in row[first:end]]


def advice(quality: Table, trusts: Table, following: Table) -> Iterator[str]:
    yield f"An answer takes a median of {_span(_cells(quality, 3, 4))} seconds."
    yield f"A best response in the solved spot adds at worst {_span(_cells(quality, 2, 3), 3)} of what a round is worth."
    people = [row for row in trusts if row[1] != "solved"]
    yield f"Among simple players, advice that takes them for solvers gives up {_span(_cells(people, 2, 3), 1)} points a move, and the default {_span(_cells(people, 5, 6), 1)}."
    for (game, _, hardest), (*_, solved) in zip(following[::2], following[1::2], strict=True):
        yield f"Following it at {game.title()} for four wins {hardest} shares among the hardest simple rivals, and {solved} among `solved`."


def algorithms(races: Table) -> Iterator[str]:
    def behind(row: Row, column: int) -> float:
        return _number(row[column]) / min(_number(c) for c in row[3:] if c.strip("-"))

    for engine in dict.fromkeys(row[0] for row in races):
        worst = max(behind(row, 3) for row in races if row[0] == engine)
        yield f"The {engine}'s default takes at most {worst:.1f} times as long as the best variant for a game."
    yield f"Plain `cfr+` takes {_span([str(behind(row, 5)) for row in races], 1)} times as long as the best."
    yield f"Plain `cfr` does not finish in {sum(row[4] == '-' for row in races)} of the {len(races)} games."


def blueprints(attacks: Table, others: Table, small: Table) -> Iterator[str]:
    perudo, skull, search, *rest = attacks
    yield f"A rival who knows the table wins at least {_span(perudo[1:])} times its share in Perudo, and {_span(skull[1:])} in Skull."
    yield f"Against the player `search` in Skull it wins {_span(search[1:])}."
    yield f"Under other rules of dice it wins {_span(_cells(rest, 1))}."
    for game, *cells in others:
        yield f"Among the simple players who suit it least, {game}'s table wins {_span(cells)}."


def bots(dice: Table, dial: Table, skull: Table, uniform: Table) -> Iterator[str]:
    yield f"A counter-strategy beats each dice bot in {_span(_cells(dice, 3), 1, '%')} of matches."
    for trust, wins, risks in (dial[0], dial[-1]):
        yield f"With a trust of {trust}, it beats the sailor in {wins}, and loses {risks} to a perfect opponent."
    yield f"The Skull bots' exploitability is at least {_span(_cells(skull, 1))}, where 1 is the most there can be."
    yield f"Yet `counter` wins {_span(uniform[0][1:], 0, '%')} of matches against random play, with two to six players."


def cards(*tables: Table) -> Iterator[str]:
    for game, (solved, person, *kinds) in zip(("Perudo", "Skull"), tables[::2], strict=True):
        yield f"{game}'s card wins {_span(person[1:])} shares among modelled people, and {_span(solved[1:])} among `solved`."
        short = [name for name, *cells in kinds if min(map(_number, cells)) < 1]
        yield (
            f"It wins its share at every size among {len(kinds) - len(short) if short else 'all'} of the league's {len(kinds)} kinds of rival"
            + f", and not among {', '.join(short)}" * bool(short)
            + "."
        )
    perudo, skull = (table[0][1] for table in tables[1::2])
    yield f"A rival who has studied a card wins at least {perudo} shares at Perudo for four, and {skull} at Skull."


def league(shark: Table, heads_up: Table, *_: Table) -> Iterator[str]:
    for game, rows in (("Perudo", shark[:6]), ("Skull", shark[6:])):
        yield f"In {game}, `shark` wins {_span(rows[3][2:])} shares among modelled people, and {_span(rows[1][2:])} among the hardest rivals that were kept out of its tuning."
    yield f"Among `solved` it wins {_span(_cells(shark[4::6], 2))}."
    yield f"Among rivals who change their style in the middle of a match it wins {_span(_cells(shark[5::6], 2))}."
    shark_wins, solved = (statistics.fmean(_number(row[n]) for row in heads_up) for n in (2, 3))
    yield f"Heads-up against the bots it wins a mean of {shark_wins:.0f}% of matches, where `solved` wins {solved:.0f}%."


def levels(rows: Table) -> Iterator[str]:
    for skull, perudo in zip(rows[:3], rows[3:], strict=True):
        yield f"Among `solved`, `{skull[1]}` wins {_span(skull[2:] + perudo[2:])} of a fair share."
    for game, (novice, _, sharp) in (("Skull", rows[:3]), ("Perudo", rows[3:])):
        yield f"Heads-up at {game}, `novice` wins {_number(novice[2]) / 2:.0%} of matches against it, and `sharp` {_number(sharp[2]) / 2:.0%}."


def lookup_tables(rows: Table) -> Iterator[str]:
    (*perudo, skull), large, small = rows, rows[:4:2], rows[1:4:2]
    yield f"A lookup table of Perudo wins {_span(_cells(large, 4, 5))} of a share among `solved`, in about {_span(_cells(large, 2, 3), 1)} MB."
    yield f"With only {small[0][1]} rows it still wins {_span(_cells(small, 4, 5))}."
    yield f"One of Skull wins {skull[4]}."
    yield f"Among simple players they win {_span(_cells(rows, 5, 6))} of what `solved` does."
    yield f"A rival who has read the table wins at least {_span(_cells(perudo, 6))} shares in Perudo, and {skull[6]} in Skull."


def search(safety: Table, gains: Table) -> Iterator[str]:
    changes = [_number(row[3]) - _number(row[2]) for row in safety]
    yield f"Search makes a half-solved table more exploitable in {sum(c > 0 for c in changes)} of {len(changes)} small games."
    yield f"It makes it less so in {sum(c < 0 for c in changes)}, by up to {-min(changes):.2f}."
    for game, _, *cells in gains:
        yield f"Against the bots at {game} it adds {_span(cells, 1)} points to the shipped table's win rate."
    clear = [c for c in _cells(gains, 2) if abs(_number(c)) > _number(c.partition("±")[2])]
    yield f"Of those {len(_cells(gains, 2))} figures, {len(clear)} are outside their interval."


def student(heads_up: Table, mixed: Table, attacks: Table) -> Iterator[str]:
    kept, cleared = heads_up[::2], heads_up[1::2]
    yield f"Heads-up, the student beats the bots in {_span(_cells(kept, 2, 6), 1, '%')} of matches."
    yield f"With its memory of them cleared every round, that is {_span(_cells(cleared, 2, 6), 1, '%')}."
    yield f"Against `solved` it wins {_span(_cells(kept, 6), 1, '%')}."
    yield f"At a table of four mixed bots it wins {_span(_cells(mixed[::2], 2, 3))} times its share."
    yield f"An attacker beats it in at least {_span(_cells(attacks, 1, 2), 0, '%')} of matches."


_FINDINGS: dict[str, Callable[..., Iterator[str]]] = {
    each.__name__.replace("_", "-"): each
    for each in (
        advice,
        algorithms,
        blueprints,
        bots,
        cards,
        league,
        levels,
        lookup_tables,
        search,
        student,
    )
}


def with_findings(name: str, page: str) -> str:
    """The other reports work theirs out as they go."""
    if name not in _FINDINGS:
        return page
    title, _, rest = page.partition("\n")
    return "\n".join([title, "", *_FINDINGS[name](*_tables_in(page)), rest])
