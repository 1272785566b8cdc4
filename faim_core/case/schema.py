"""The case's tables, as the steps that make them. A new format adds a step, and never changes an earlier one."""

from __future__ import annotations

import numpy as np
from sqlite_utils import Database, Migrations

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


@migrations()
def narrow_features(db: Database) -> None:
    """From float16 to int8, with each vector's largest value at 127."""

    def narrow(packed: bytes) -> bytes:
        vectors = np.frombuffer(packed, "<f2").reshape(3, -1).astype(np.float32)
        return bytes(np.rint(127 * vectors / np.abs(vectors).max(1, keepdims=True, initial=1e-30)).astype(np.int8))

    db.conn.create_function("narrow", 1, narrow)
    db.execute("UPDATE contents SET features = narrow(features) WHERE length(features)")
    db.execute("PRAGMA user_version = 2")
