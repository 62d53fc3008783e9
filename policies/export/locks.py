"""Rows, in an export's format, that stay fixed while the rest of a game is solved."""

import json
from pathlib import Path
from typing import NamedTuple

from bluffkit.policies.export.files import FILE_KINDS, GROWTH, kind_by_content
from bluffkit.policies.export.reading import EXPORT_FORMAT
from bluffkit.policies.export.records import Record
from bluffkit.runtime.archive import reading
from bluffkit.runtime.errors import InputError
from bluffkit.runtime.files import write_text
from bluffkit.runtime.memory import check_room


class Lock(NamedTuple):
    name: str
    records: list[Record]

    def save(self, path: Path) -> None:
        """With every digit, so that a run resumes under the very same chances."""
        rows = [record._asdict() for record in self.records]
        write_text(path, json.dumps({"about": EXPORT_FORMAT.stamp({}), "rows": rows}))


def read_lock(path: Path) -> Lock:
    """Only its rows matter, so it needs to say nothing about itself."""
    with reading(path, EXPORT_FORMAT):
        kind = kind_by_content(path)
        if kind is None:
            raise InputError(f"{path} is a table: export the rows that are to be locked")
        check_room(path, GROWTH)
        about, records = FILE_KINDS[kind].read(path)
        EXPORT_FORMAT.check(EXPORT_FORMAT.stamp(about), path)
    if not records:
        raise InputError(f"{path} has no rows to lock")
    places = set()
    for record in records:
        if record[:3] in places:
            raise InputError(f"{path} gives the row {record.place} twice")
        places.add(record[:3])
    return Lock(str(path), [record._replace(reach=0.0) for record in records])
