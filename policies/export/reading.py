"""Make a table out of an export."""

from collections.abc import Mapping
from typing import Any

from bluffkit.policies.dice.network import NetworkBlueprint
from bluffkit.policies.export import blueprints, states
from bluffkit.policies.export.records import Record
from bluffkit.policies.game_table import AnyBlueprint
from bluffkit.policies.sequence_table import KEYINGS
from bluffkit.policies.skull.tree import TreeBlueprint
from bluffkit.policies.stored.exported_network import read_network
from bluffkit.policies.stored.exported_trees import READING, read_trees
from bluffkit.policies.table import Table
from bluffkit.rules.base import Rules
from bluffkit.runtime.archive import Format
from bluffkit.runtime.errors import InputError

EXPORT_FORMAT = Format("export", 4)


def table_of(about: Mapping[str, Any], rules: Rules | None, records: list[Record]) -> Table:
    """Its arrays are yet to be checked."""
    if len(records) != about.get("rows", len(records)):
        raise InputError(
            f"it has {len(records):,} rows and should have {about['rows']!s:.20}; if you meant to "
            "change their number, delete the count of rows from what it says about itself"
        )
    if about["kind"] in KEYINGS or rules is None:
        return states.read_states(about["game"], about["players"], records, "fingerprint" in about)
    blueprint: AnyBlueprint | None = None
    if about["kind"] == TreeBlueprint.KIND:
        blueprint = read_trees(about["book"], records)
        records = [each for each in records if each.round not in (blueprints.FULL_TABLE, READING)]
    elif about["book"] is not None:
        own = (record for record in records if record.round == blueprints.FULL_TABLE)
        if about["kind"] == NetworkBlueprint.KIND:
            blueprint = read_network(about["book"], own)
        else:
            blueprint = blueprints.read_blueprint(rules, about["book"], own)
        records = [record for record in records if record.round != blueprints.FULL_TABLE]
    if blueprint is not None and blueprint.fewest == 2:
        alone: Table = rules.spec.table.blank(rules).with_blueprint(rules, blueprint)
        return alone
    rows = rules.spec.heads_up_rows
    table: Table = rules.spec.table(rules, rows and rows.read_heads_up(rules, records), blueprint)
    return table
