"""The case's SQLite database: its tables, its format version, and how it is opened."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import quote

from sqlite_utils import Database, Migrations

from faim_core.errors import FaimError

FORMAT = 2
migrations = Migrations("case")


SCHEMA = """
CREATE TABLE about (name TEXT PRIMARY KEY, value TEXT NOT NULL);
-- One row. `revision` counts changes to files; `unswept` is set while erased bytes may linger in free pages.
CREATE TABLE state (revision INTEGER, entries INTEGER, head TEXT, unswept INTEGER);
INSERT INTO state VALUES (0, 0, '', 0);
-- Paths are blobs because a file's name need not be valid text.
CREATE TABLE sources (path BLOB PRIMARY KEY, pattern TEXT);
CREATE TABLE crops (id INTEGER PRIMARY KEY AUTOINCREMENT, sha256 TEXT NOT NULL UNIQUE,
    width INTEGER NOT NULL, height INTEGER NOT NULL, reliability REAL NOT NULL, exif_camera TEXT, exif_time TEXT);
CREATE TABLE contents (crop INTEGER PRIMARY KEY REFERENCES crops ON DELETE CASCADE,
    features BLOB NOT NULL, thumbnail BLOB NOT NULL);
-- `stamp` is the revision at which the file's crop, camera, time or track was last set.
CREATE TABLE files (id INTEGER PRIMARY KEY AUTOINCREMENT, path BLOB NOT NULL UNIQUE, size INTEGER, modified INTEGER,
    crop INTEGER REFERENCES crops, reason TEXT, camera TEXT, time TEXT, track BLOB, stamp INTEGER NOT NULL,
    CHECK ((crop IS NULL) != (reason IS NULL)));
CREATE INDEX files_by_crop ON files (crop);
CREATE TRIGGER on_insert AFTER INSERT ON files BEGIN UPDATE state SET revision = revision + 1; END;
CREATE TRIGGER on_update AFTER UPDATE ON files BEGIN UPDATE state SET revision = revision + 1; END;
CREATE TRIGGER on_delete AFTER DELETE ON files BEGIN UPDATE state SET revision = revision + 1; END;
-- Of several identical files, the first one found speaks for the crop.
CREATE VIEW gallery AS SELECT crops.id, sha256, width, height, reliability, path, track,
    coalesce(camera, exif_camera) AS camera, coalesce(time, exif_time) AS time
    FROM crops JOIN files ON files.id = (SELECT min(id) FROM files WHERE crop = crops.id);
CREATE TABLE clocks (camera TEXT PRIMARY KEY, zone TEXT, offset INTEGER NOT NULL);
CREATE TABLE stills (sha256 TEXT PRIMARY KEY, data BLOB NOT NULL);
-- Crops that a verdict rests on, which are kept when their files go.
CREATE TABLE pinned (sha256 TEXT PRIMARY KEY);
CREATE TABLE erased (sha256 TEXT PRIMARY KEY);
CREATE TABLE log (id INTEGER PRIMARY KEY, time TEXT, operator TEXT, action TEXT, digest TEXT, amends TEXT,
    hash TEXT, details TEXT);
CREATE INDEX log_by_action ON log (action);
PRAGMA user_version = 1;
"""


@migrations()
def create_tables(db: Database) -> None:
    for statement in SCHEMA.split(";\n"):
        db.execute(statement)


@migrations()
def remember_given_values(db: Database) -> None:
    """`given` has the bits 1, 2 and 4 if a CSV file gave the camera, time and track."""
    db.execute("ALTER TABLE files ADD COLUMN given INTEGER NOT NULL DEFAULT 0")
    db.execute("PRAGMA user_version = 2")


@contextmanager
def connect(path: Path) -> Iterator[Database]:
    """One connection for one job, so that any thread may use a case and nothing stays open."""
    address = f"file:{quote(os.fsencode(path))}?mode=rw"  # SQLite refuses the URI of a Windows network share
    try:
        with closing(sqlite3.connect(address, uri=True, timeout=30)) as connection:
            connection.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;")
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
        db.execute("PRAGMA temp_store = MEMORY")  # or the copy would be made outside the case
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
