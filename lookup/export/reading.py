"""Make a table out of an export."""

from collections.abc import Mapping
from typing import Any

from bluffkit.lookup.dice_table import DiceTable
from bluffkit.lookup.export import books, pages, states, tries
from bluffkit.lookup.export.records import Record
from bluffkit.lookup.skull_table import SkullTable
from bluffkit.lookup.table import Table
from bluffkit.rules.parameters import DiceRules, SkullRules, parse_rules
from bluffkit.runtime.archive import Format
from bluffkit.runtime.errors import InputError

EXPORT_FORMAT = Format("export", 1)


def table_of(about: Mapping[str, Any], records: list[Record]) -> Table:
    """Its arrays are yet to be checked."""
    if len(records) != about.get("rows", len(records)):
        raise InputError(
            f"it has {len(records):,} rows and should have {about['rows']!s:.20}; if you meant to "
            "change their number, delete the count of rows from what it says about itself"
        )
    rules = parse_rules(about["game"])
    if about["kind"] == "information_states" or rules is None:
        return states.read_states(about["game"], about["players"], records)
    book = None
    if about["book"] is not None:
        own = (record for record in records if record.round == books.FULL_TABLE)
        book = books.read_book(rules, about["book"], own)
        records = [record for record in records if record.round != books.FULL_TABLE]
    if isinstance(rules, DiceRules):
        return DiceTable(rules, tries.read_tries(rules, records), book)
    assert isinstance(rules, SkullRules)
    return SkullTable(rules, pages.read_pages(rules, records), book)
