"""The case's SQLite database: how it is made, opened and written."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import quote

from sqlite_utils import Database

from faim_core.case.schema import FORMAT, migrations
from faim_core.errors import FaimError

# Without `temp_store`, SQLite would put pieces of the case in the system's temporary folder.
PRAGMAS = "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY;"


@contextmanager
def connect(path: Path) -> Iterator[Database]:
    """One connection for one job, so that any thread may use a case and nothing stays open."""
    address = f"file:{quote(os.fsencode(path))}?mode=rw"  # SQLite refuses the URI of a Windows network share
    try:
        with closing(sqlite3.connect(address, uri=True, timeout=30)) as connection:
            connection.executescript(PRAGMAS)
            yield Database(connection, execute_plugins=False)
    except sqlite3.DatabaseError as error:
        raise FaimError(f"Cannot use {path}: {error}. Check the disk and the folder, or restore a copy.") from error


@contextmanager
def transaction(db: Database) -> Iterator[None]:
    """A transaction that waits for other writers at its start. One that read first could not wait."""
    with db.atomic():
        db.execute("UPDATE state SET revision = revision WHERE 0")
        yield


def create(path: Path) -> None:
    path.touch(0o600)
    with connect(path) as db:
        db.execute("PRAGMA page_size = 16384")  # a row of contents would leave a third of a smaller page empty
        db.enable_wal()
        migrations.apply(db)


def sweep(db: Database) -> None:
    """After an erasure, rewrite the database and empty its write-ahead log, so that no old byte is left in either."""
    if db.execute("SELECT 1 FROM state WHERE unswept").fetchone():
        db.conn.execute("VACUUM")
        if db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
            raise FaimError("Another program is reading the case, so an erasure is unfinished. Close it and try again.")
        db.execute("UPDATE state SET unswept = 0")


def open_store(path: Path) -> dict[str, str]:
    """Bring the tables up to date, finish an erasure that was stopped, and return what the case says about itself."""
    with connect(path) as db:
        version = db.execute("PRAGMA user_version").fetchone()[0]
        if version > FORMAT:
            raise FaimError(f"{path.parent} was made by a newer FAIM. Upgrade FAIM to open it.")
        if 0 < version < FORMAT:
            migrations.apply(db)
        sweep(db)
        return dict(db.execute("SELECT name, value FROM about"))


def holds(db: Database, table: str, sha256: str | None) -> bool:
    return bool(db.execute(f"SELECT 1 FROM {table} WHERE sha256 = ?", [sha256]).fetchone())


def hash_at(db: Database, path: str) -> str | None:
    sql = "SELECT sha256 FROM files JOIN crops ON crop = crops.id WHERE path = ?"
    return (db.execute(sql, [os.fsencode(path)]).fetchone() or [None])[0]
