"""Finding damage in the tables."""

from __future__ import annotations

from collections.abc import Iterable

from faim_core.case.store.schema import FORMAT, format_of
from faim_core.case.store.sql import CHECKED, IN_LIST, Connection, checksum, column, listed

# The column that names each row of a checked table, and the rows that the table must not lack.
NAMED_BY = {"sightings": "crop", "thumbnails": "crop", "features": "crop"}
LOST = {
    "thumbnails": "SELECT id FROM crops WHERE id NOT IN (SELECT crop FROM thumbnails)",
    "features": """SELECT id FROM crops WHERE listed = 1 AND NOT EXISTS (SELECT 1 FROM features
        JOIN models ON models.id = model JOIN about ON value = sha256 WHERE crop = crops.id)""",
    "files": """SELECT crops.id FROM crops LEFT JOIN files ON files.id = crops.file
        LEFT JOIN paths ON paths.id = files.path AND paths.file = files.id
        WHERE paths.id IS NULL OR substr(key, 1, 64) != sha256""",
}


def sqlite_complaints(db: Connection) -> list[str]:
    """SQLite does this without Python's lock, so it can run beside other work."""
    complaints = [line for line in column(db, "PRAGMA integrity_check") if line != "ok"]
    if db.execute("PRAGMA foreign_key_check").fetchone():
        complaints.append("a row refers to one that is lost")
    if (
        format_of(db) == FORMAT
        and db.execute("SELECT 1 FROM files WHERE id NOT IN (SELECT file FROM crops)").fetchone()
    ):
        complaints.append("a file has lost its crops")
    return complaints


def damaged(db: Connection, table: str, among: Iterable[int] | None = None) -> list[int]:
    """The ids of a checked table's rows that do not fit their checksums. Parts of a crop go by the crop's id."""
    id = NAMED_BY.get(table, "id")
    sql = f"SELECT {id}, checksum, {', '.join(CHECKED[table])} FROM {table}"
    rows = db.execute(sql) if among is None else db.execute(f"{sql} WHERE {id} {IN_LIST}", listed(among))
    return [row[0] for row in rows if checksum(*row[2:]) != row[1]]


def lost(db: Connection, table: str) -> list[int]:
    """The ids of the crops that lack their row in that table."""
    return column(db, LOST[table])


def discard(db: Connection, table: str, crops: set[int]) -> None:
    db.executemany(f"DELETE FROM {table} WHERE crop = :crop", ({"crop": crop} for crop in crops))
