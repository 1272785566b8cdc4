"""From formats 1 and 2 to format 3.

The same statements serve twice. `migrate` runs them in the case. `preview` runs them into a database in memory, so
that an old case can be read without being changed.
"""

from __future__ import annotations

import json
import os
import secrets
import struct
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from faim_core.case.store import cameras, connections, old_records, sources, state
from faim_core.case.store.schema import create_tables, format_of
from faim_core.case.store.sql import Connection, checksum, column, insert, value

OLD_TABLES = ("about", "state", "sources", "crops", "contents", "files", "clocks", "stills", "pinned", "erased", "log")
OLD_HELPERS = (
    "VIEW gallery",
    "TRIGGER on_insert",
    "TRIGGER on_update",
    "TRIGGER on_delete",
    "INDEX files_by_crop",
    "INDEX log_by_action",
    "TABLE _sqlite_migrations",
)
WIDTH = 256  # of each of an old crop's three features: original, identity and clothes

# The large tables, as their columns and a query. A preview reads these from the case as it goes.
LARGE = {
    "thumbnails": ("crop, checksum, jpeg", "SELECT crop, checksum(crop, thumbnail), thumbnail FROM old_contents"),
    "features": (
        "crop, model, reliability, checksum, identity, clothes",
        """SELECT crop, 1, reliability, features_checksum(crop, reliability, features),
            old_feature(features, 1), old_feature(features, 2)
            FROM old_contents JOIN old_crops ON old_crops.id = crop WHERE length(features)""",
    ),
    "stills": ("sha256, data", "SELECT sha256, data FROM old_stills"),
    "log": (
        "id, time, operator, action, digest, amends, hash, subject, details",
        """SELECT id, time, operator, action, digest, amends, hash,
            iif(json_valid(details), json_extract(details, '$.details.enquiry'), NULL), details FROM old_log""",
    ),
}
COPY_PATHS = """INSERT INTO paths (id, path, state, size, modified, file, reason, given_camera, given_time, given_track)
    SELECT id, path, 'present', coalesce(size, -1), coalesce(modified, -1), crop, reason,
    iif({given} & 1, camera, NULL), iif({given} & 2, time, NULL), iif({given} & 4, track_number(track), NULL)
    FROM old_files"""
# Of several identical files, the first one found spoke for the crop.
COPY_FILES = """INSERT INTO files (id, sha256, path, width, height, exif_camera, exif_time)
    SELECT id, sha256, (SELECT min(id) FROM paths WHERE file = old_crops.id), width, height, exif_camera, exif_time
    FROM old_crops"""
COPY_CROPS = """INSERT INTO crops (id, key, file, listed, camera, time, track, checksum)
    SELECT id, sha256, id, 1, camera, time, track, checksum(sha256, id, 1, camera, time, track)
    FROM (SELECT files.id, sha256, camera_id(coalesce(camera, exif_camera)) AS camera,
        coalesce(time, exif_time) AS time, track_number(track) AS track
        FROM files JOIN old_files ON old_files.id = files.path)"""
NAMED_CAMERAS = """SELECT DISTINCT source_id(path), coalesce(camera, exif_camera) AS name
    FROM old_files LEFT JOIN old_crops ON old_crops.id = crop WHERE name NOT NULL"""


def old_feature(packed: bytes, place: int, old_format: int) -> bytes:
    """One of the three, or nothing if the row is damaged. Format 1 held float16, which is rounded to 8 bits."""
    size = WIDTH * (2 if old_format == 1 else 1)
    part = packed[place * size : (place + 1) * size]
    if len(packed) != 3 * size or not any(part):
        return b""
    if old_format > 1:
        return part
    values = struct.unpack(f"<{WIDTH}e", part)
    scale = 127 / max(*map(abs, values), 1e-30)
    return struct.pack(f"{WIDTH}b", *(round(each * scale) for each in values))


def add_functions(db: Connection, old_format: int, camera_ids: dict[str, int]) -> None:
    known = sources.read_all(db)

    def feature(packed: bytes, place: int) -> bytes:
        return old_feature(packed, place, old_format)

    def features_checksum(crop: int, reliability: float, packed: bytes) -> int | None:
        """Damage gets no checksum, so that it is still found."""
        identity = feature(packed, 1)
        clothes = feature(packed, 2)
        return checksum(1, crop, reliability, identity, clothes) if identity and clothes else None

    def source_id(path: bytes) -> int | None:
        source = sources.owner(known, os.fsdecode(path))
        return source.id if source else None

    def track_number(track: bytes | None) -> int | None:
        source = sources.owner(known, os.fsdecode(track)) if track else None
        return source.track_number(os.fsdecode(track)) if source and track else None

    db.create_function("checksum", -1, checksum, deterministic=True)
    db.create_function("old_feature", 2, feature, deterministic=True)
    db.create_function("features_checksum", 3, features_checksum, deterministic=True)
    db.create_function("source_id", 1, source_id)
    db.create_function("track_number", 1, track_number)
    db.create_function("camera_id", 1, camera_ids.get)


def copy_cameras(db: Connection, camera_ids: dict[str, int]) -> None:
    """One camera a name, since the old formats merged all that had the same name."""
    named = db.execute(NAMED_CAMERAS).fetchall()
    names = {name for _, name in named} | set(column(db, "SELECT camera FROM old_clocks"))
    camera_ids.update({name: cameras.add(db, name) for name in sorted(names)})
    for source, name in named:
        if source:
            cameras.add_name(db, source, name, camera_ids[name])
    for name, zone, offset in db.execute("SELECT camera, zone, offset FROM old_clocks").fetchall():
        cameras.set_clock(db, camera_ids[name], zone, offset)


def copy_small_tables(db: Connection, old_format: int, card: Mapping[str, Any]) -> None:
    db.execute("INSERT INTO about (name, value) SELECT name, value FROM old_about")
    db.execute("INSERT INTO erased (key) SELECT sha256 FROM old_erased")
    db.execute("INSERT INTO sources (path, pattern) SELECT path, pattern FROM old_sources ORDER BY path")
    for entries, head, unswept in db.execute("SELECT entries, head, unswept FROM old_state").fetchall():
        insert(db, "state", revision=secrets.token_hex(8), entries=entries, head=head, unswept=unswept, unsettled=True)
    insert(db, "models", id=1, sha256=state.about(db)["model"], card=json.dumps(card))
    camera_ids: dict[str, int] = {}
    add_functions(db, old_format, camera_ids)
    copy_cameras(db, camera_ids)
    has_given = value(db, "SELECT 1 FROM pragma_table_info('old_files') WHERE name = 'given'")
    db.execute(COPY_PATHS.format(given="given" if has_given else "0"))
    db.execute(COPY_FILES)
    db.execute(COPY_CROPS)
    old_records.keep_crops_without_files(db, camera_ids)


@contextmanager
def migrating(db: Connection, folder: Path, card: Mapping[str, Any]) -> Iterator[None]:
    """Convert the case in one transaction, within which the caller logs it."""
    db.execute("PRAGMA foreign_keys = OFF")
    with connections.spilling_into(db, folder), connections.transaction(db):
        old_format = format_of(db)
        for helper in OLD_HELPERS:
            kind, name = helper.split()
            db.execute(f"DROP {kind} IF EXISTS {name}")
        for table in OLD_TABLES:
            db.execute(f"ALTER TABLE {table} RENAME TO old_{table}")
        create_tables(db)
        copy_small_tables(db, old_format, card)
        for table, (columns, query) in LARGE.items():
            db.execute(f"INSERT INTO {table} ({columns}) {query}")
        for table in OLD_TABLES:
            db.execute(f"DROP TABLE old_{table}")
        yield
    db.execute("PRAGMA foreign_keys = ON")


class Preview:
    """An old case as it would be after its migration. It holds the case open only while it is read."""

    def __init__(self, path: Path, card: Mapping[str, Any]) -> None:
        self.path = path
        self.db = connections.open_connection(":memory:", private_index=not connections.is_writable(path))
        self.db.execute("PRAGMA foreign_keys = OFF")
        with self.attached(), connections.transaction(self.db, wait=False):
            for table in OLD_TABLES:
                self.db.execute(f"CREATE TEMP VIEW old_{table} AS SELECT * FROM old.{table}")
            create_tables(self.db, without=LARGE)
            copy_small_tables(self.db, value(self.db, "PRAGMA old.user_version"), card)
            for table, (columns, query) in LARGE.items():
                self.db.execute(f"CREATE TEMP VIEW {table} ({columns}) AS {query}")

    @contextmanager
    def attached(self) -> Iterator[Connection]:
        with connections.explained(self.path):
            self.db.execute("ATTACH :address AS old", {"address": connections.reading_address(self.path)})
            try:
                yield self.db
            finally:
                self.db.execute("DETACH old")
