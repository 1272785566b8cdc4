"""Reading and writing rows by their columns' names, and the checksums that show damage."""

from __future__ import annotations

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, TypeVar

from msgspec import msgpack
from xxhash import xxh3_64_intdigest

from faim_core.case.paths import prefix

Connection = sqlite3.Connection
Row = TypeVar("Row", bound=tuple[Any, ...])

# The columns that each table's `checksum` covers. These are the derived values, which the log does not hold.
CHECKED = {
    "models": ("sha256", "card"),
    "cameras": ("name",),
    "crops": ("key", "file", "listed", "camera", "time", "track"),
    "sightings": ("crop", "sighting"),
    "thumbnails": ("crop", "jpeg"),
    "features": ("model", "crop", "reliability", "identity", "clothes"),
}
IN_LIST = "IN (SELECT value FROM json_each(:values))"
BELOW = "path >= :first AND path < :beyond"


def checksum(*values: object) -> int:
    """63 bits, so that SQLite stores it as an integer."""
    return xxh3_64_intdigest(msgpack.encode(values)) >> 1


def listed(values: Iterable[int | str]) -> dict[str, str]:
    """The parameter of `IN_LIST`."""
    return {"values": json.dumps(list(values))}


def below(folder: str) -> dict[str, bytes]:
    """The parameters of `BELOW`: the range of stored paths that lie under a folder."""
    first = os.fsencode(prefix(folder))
    return {"first": first, "beyond": first[:-1] + bytes([first[-1] + 1])}


def select(db: Connection, kind: type[Row], clauses: str, **parameters: object) -> Iterator[Row]:
    """Rows of a NamedTuple, whose fields name the columns."""
    columns = ", ".join(kind._fields)  # type: ignore[attr-defined]
    return map(kind._make, db.execute(f"SELECT {columns} {clauses}", parameters))  # type: ignore[attr-defined]


def column(db: Connection, sql: str, **parameters: object) -> list[Any]:
    return [found for (found,) in db.execute(sql, parameters)]


def value(db: Connection, sql: str, **parameters: object) -> Any:
    """The first row's only column, or None."""
    row = db.execute(sql, parameters).fetchone()
    return row[0] if row else None


@cache
def insertion(table: str, columns: tuple[str, ...]) -> str:
    placeholders = ", ".join(f":{name}" for name in columns)
    return f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({placeholders})"


def insert(db: Connection, table: str, **columns: object) -> int:
    """Return the new row's id."""
    if table in CHECKED:
        columns["checksum"] = checksum(*[columns[name] for name in CHECKED[table]])
    return db.execute(insertion(table, tuple(columns)), columns).lastrowid or 0


def update(db: Connection, table: str, id: int, **columns: object) -> None:
    """Give all of a table's checked columns or none, so that a new checksum never vouches for old damage."""
    checked = CHECKED.get(table, ())
    if any(name in columns for name in checked):
        columns["checksum"] = checksum(*[columns[name] for name in checked])
    assignments = ", ".join(f"{name} = :{name}" for name in columns)
    db.execute(f"UPDATE {table} SET {assignments} WHERE id = :id", columns | {"id": id})
