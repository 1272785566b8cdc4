"""The query pictures that a case keeps."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from faim_core.case.store.sql import IN_LIST, Connection, listed, value


def keep(db: Connection, sha256: str, data: bytes) -> None:
    """A damaged copy is mended."""
    sql = """INSERT INTO stills (sha256, data) VALUES (:sha256, :data)
        ON CONFLICT (sha256) DO UPDATE SET data = excluded.data WHERE data != excluded.data"""
    db.execute(sql, {"sha256": sha256, "data": data})


def read(db: Connection, sha256: str) -> bytes | None:
    data: bytes | None = value(db, "SELECT CAST(data AS BLOB) FROM stills WHERE sha256 = :sha256", sha256=sha256)
    return data


def read_all(db: Connection) -> Iterator[tuple[str, bytes]]:
    return db.execute("SELECT sha256, CAST(data AS BLOB) FROM stills")


def keep_only(db: Connection, hashes: Collection[str]) -> None:
    db.execute(f"DELETE FROM stills WHERE sha256 NOT {IN_LIST}", listed(hashes))
