"""The case's SQLite database: its tables, its format version, and how it is opened."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlite_utils import Database, Migrations

from faim_core.errors import FaimError

FORMAT = 1
migrations = Migrations("case")


@migrations()
def create_tables(db: Database) -> None:
    # Paths are blobs because a file's name need not be valid text.
    for table in (
        "about (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
        "sources (path BLOB PRIMARY KEY)",
        """crops (id INTEGER PRIMARY KEY AUTOINCREMENT, sha256 TEXT NOT NULL UNIQUE,
            width INTEGER NOT NULL, height INTEGER NOT NULL, reliability REAL NOT NULL)""",
        """contents (crop INTEGER PRIMARY KEY REFERENCES crops ON DELETE CASCADE,
            features BLOB NOT NULL, thumbnail BLOB NOT NULL)""",
        """files (id INTEGER PRIMARY KEY AUTOINCREMENT, path BLOB NOT NULL UNIQUE, size INTEGER, modified INTEGER,
            crop INTEGER REFERENCES crops, reason TEXT, camera TEXT, time TEXT, track BLOB,
            CHECK ((crop IS NULL) != (reason IS NULL)))""",
        """searches (id INTEGER PRIMARY KEY AUTOINCREMENT, time TEXT NOT NULL,
            request TEXT NOT NULL, results TEXT NOT NULL)""",
    ):
        db.execute(f"CREATE TABLE {table}")
    db.execute("CREATE INDEX files_by_crop ON files (crop)")
    # Of several identical files, the first one found speaks for the crop.
    db.execute("""CREATE VIEW gallery AS
        SELECT crops.*, files.id AS file, path, camera, time, track
        FROM crops JOIN files ON files.id = (SELECT min(id) FROM files WHERE crop = crops.id)""")
    # The revision tells at a glance whether stored neighbour graphs still fit the gallery.
    db.execute("CREATE TABLE revision AS SELECT 0 AS number")
    for change in ("INSERT", "UPDATE", "DELETE"):
        db.execute(
            f"CREATE TRIGGER on_{change} AFTER {change} ON files BEGIN UPDATE revision SET number = number + 1; END"
        )
    db.execute("PRAGMA user_version = 1")


@contextmanager
def connect(path: Path) -> Iterator[Database]:
    """One connection for one job, so that any thread may use a case and nothing stays open."""
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=rw", uri=True, timeout=30)) as connection:
            connection.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;")
            yield Database(connection, execute_plugins=False)
    except sqlite3.DatabaseError as error:
        raise FaimError(f"Cannot use {path}: {error}. Check the disk and the folder, or restore a copy.") from error


def create(path: Path, about: dict[str, str]) -> None:
    path.touch(0o600)
    with connect(path) as db:
        db.execute("PRAGMA page_size = 16384")  # a row of contents would leave a third of a smaller page empty
        db.enable_wal()
        migrations.apply(db)
        with db.atomic():
            db.conn.executemany("INSERT INTO about VALUES (?, ?)", about.items())


def open_store(path: Path) -> dict[str, str]:
    """Bring the tables up to date, and return what the case says about itself."""
    with connect(path) as db:
        version = db.execute("PRAGMA user_version").fetchone()[0]
        if version > FORMAT:
            raise FaimError(f"{path.parent} was made by a newer FAIM. Upgrade FAIM to open it.")
        if 0 < version < FORMAT:
            migrations.apply(db)
        return dict(db.execute("SELECT name, value FROM about"))


def below(folder: Path | str) -> tuple[bytes, bytes]:
    """The range of stored paths that lie under a folder."""
    start = os.fsencode(folder).removesuffix(os.sep.encode())
    return start + os.sep.encode(), start + bytes([ord(os.sep) + 1])
