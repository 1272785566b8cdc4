"""The tables of format 3."""

from __future__ import annotations

from collections.abc import Collection

from faim_core.case.store.sql import Connection

FORMAT = 3

# Paths are blobs because a file's name need not be valid text. Subjects and verdicts live in the log alone, so that
# none can be changed unseen.
TABLES = {
    "about": "name TEXT PRIMARY KEY, value TEXT NOT NULL",
    "state": """
        revision TEXT NOT NULL,      -- random, and new whenever the gallery changes
        entries INTEGER NOT NULL,    -- the log's length and last hash, kept apart from it
        head TEXT NOT NULL,
        unswept INTEGER NOT NULL,    -- erased bytes may linger in the database's pages
        unsettled INTEGER NOT NULL   -- some crops may lack their features or a sighting
    """,
    "models": "id INTEGER PRIMARY KEY, sha256 TEXT NOT NULL UNIQUE, card TEXT NOT NULL, checksum INTEGER",
    "sources": "id INTEGER PRIMARY KEY AUTOINCREMENT, path BLOB NOT NULL UNIQUE, pattern TEXT",
    "cameras": """
        id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, checksum INTEGER,
        zone TEXT, offset INTEGER NOT NULL DEFAULT 0
    """,
    "camera_names": """
        source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
        name TEXT NOT NULL,          -- as that source's files give it
        camera INTEGER NOT NULL REFERENCES cameras ON DELETE CASCADE,
        PRIMARY KEY (source, name)
    """,
    "files": """
        id INTEGER PRIMARY KEY, sha256 TEXT NOT NULL UNIQUE,
        path INTEGER,                -- the one of its paths that speaks for it
        width INTEGER NOT NULL, height INTEGER NOT NULL, exif_camera TEXT, exif_time TEXT
    """,
    "paths": """
        id INTEGER PRIMARY KEY AUTOINCREMENT, path BLOB NOT NULL,
        state TEXT NOT NULL,         -- present, missing, replaced or dropped
        size INTEGER NOT NULL, modified INTEGER NOT NULL,
        file INTEGER REFERENCES files ON DELETE CASCADE,
        reason TEXT,                 -- why it was skipped, if it has no file
        given_camera TEXT, given_time TEXT, given_track INTEGER  -- by a CSV file
    """,
    "crops": """
        id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL UNIQUE,
        file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
        seconds REAL,                -- its frame's time in a video; the frame and the box are in the key
        listed INTEGER NOT NULL,     -- whether it is in the gallery
        camera INTEGER REFERENCES cameras,
        time TEXT,                   -- by the camera's own clock
        track INTEGER, checksum INTEGER
    """,
    "sightings": """
        crop INTEGER PRIMARY KEY REFERENCES crops ON DELETE CASCADE,
        sighting INTEGER NOT NULL,   -- the lowest id among its crops
        checksum INTEGER
    """,
    "thumbnails": "crop INTEGER PRIMARY KEY REFERENCES crops ON DELETE CASCADE, checksum INTEGER, jpeg BLOB NOT NULL",
    "features": """
        crop INTEGER NOT NULL REFERENCES crops ON DELETE CASCADE,
        model INTEGER NOT NULL REFERENCES models ON DELETE CASCADE,
        reliability REAL NOT NULL, checksum INTEGER, identity BLOB NOT NULL, clothes BLOB NOT NULL,
        UNIQUE (crop, model)
    """,
    "stills": "sha256 TEXT PRIMARY KEY, data BLOB NOT NULL",
    "erased": "key TEXT PRIMARY KEY",
    "log": """
        id INTEGER PRIMARY KEY, time TEXT, operator TEXT, action TEXT, digest TEXT, amends TEXT, hash TEXT,
        subject INTEGER,             -- a copy of the one in its details, to find it by
        details TEXT
    """,
}
INDEXES = {
    "camera_names": ["names_by_camera ON camera_names (camera, name, source)"],
    "paths": [
        "paths_by_path ON paths (path)",
        "paths_by_file ON paths (file, state)",
        "paths_of_the_past ON paths (path) WHERE state IN ('replaced', 'dropped')",
    ],
    "crops": ["crops_by_file ON crops (file)", "crops_by_camera ON crops (listed, camera)"],
    "sightings": ["crops_by_sighting ON sightings (sighting)"],
    "log": ["log_by_action ON log (action)", "log_by_subject ON log (subject)"],
}


def create_tables(db: Connection, without: Collection[str] = ()) -> None:
    for table, columns in TABLES.items():
        if table not in without:
            db.execute(f"CREATE TABLE {table} ({columns})")
            for index in INDEXES.get(table, []):
                db.execute(f"CREATE INDEX {index}")
    db.execute(f"PRAGMA user_version = {FORMAT}")


def format_of(db: Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])
