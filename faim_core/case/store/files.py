"""Files, known by their hashes, and the paths at which they were found."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import NamedTuple

from faim_core.case.store.sql import BELOW, IN_LIST, Connection, below, insert, listed, select, update, value
from faim_core.intake.discovery import Found


class PathState(StrEnum):
    """From the best claim to speak for a file to the worst. The first two keep it in the gallery."""

    PRESENT = "present"
    MISSING = "missing"  # a refresh did not find it
    REPLACED = "replaced"  # the path holds other bytes now
    DROPPED = "dropped"  # the user let it go or excluded it


LIVE = (PathState.PRESENT, PathState.MISSING)
IS_LIVE = "state IN ('present', 'missing')"
# A standing person's crop is narrow. A frame is wide, or large and less narrow, or of an upright camera's shape.
IS_WHOLE_FRAME = """(width >= height AND (width >= 320 OR (width >= 160 AND 3 * width >= 4 * height))
    OR width >= 720 AND 10 * height <= 18 * width
    OR height >= 480 AND (16 * width = 9 * height OR 4 * width = 3 * height))"""
IS_HISTORY = "state IN ('replaced', 'dropped')"  # spelled as in the index that lists these few


class File(NamedTuple):
    id: int
    sha256: str
    path: int | None
    width: int
    height: int
    exif_camera: str | None
    exif_time: str | None


class Given(NamedTuple):
    """What a CSV file said of a path."""

    camera: str | None = None
    time: str | None = None
    track: int | None = None

    def over(self, weaker: Given) -> Given:
        return Given(self.camera or weaker.camera, self.time or weaker.time, self.track or weaker.track)

    def columns(self) -> dict[str, object]:
        return {"given_camera": self.camera, "given_time": self.time, "given_track": self.track}


class StoredPath(NamedTuple):
    id: int
    path: str
    state: str
    file: int | None  # None if it was skipped
    sha256: str | None
    size: int
    modified: int


def read_paths(db: Connection, condition: str, **parameters: object) -> Iterator[StoredPath]:
    sql = f"""SELECT * FROM (SELECT paths.id, paths.path, state, file, sha256, size, modified
        FROM paths LEFT JOIN files ON files.id = file) WHERE {condition}"""
    for id, path, state, file, sha256, size, modified in db.execute(sql, parameters):
        yield StoredPath(id, os.fsdecode(path), state, file, sha256, size, modified)


def all_paths(db: Connection) -> Iterator[StoredPath]:
    return read_paths(db, "1")


def paths_below(db: Connection, folder: str) -> Iterator[StoredPath]:
    return read_paths(db, BELOW, **below(folder))


def paths_named(db: Connection, path: str) -> list[StoredPath]:
    """What is there, and what has been. At most one is live."""
    return list(read_paths(db, "path = :path", path=os.fsencode(path)))


def live_path(db: Connection, path: str) -> StoredPath | None:
    return next(read_paths(db, f"path = :path AND {IS_LIVE}", path=os.fsencode(path)), None)


def paths_of(db: Connection, sha256: str) -> list[StoredPath]:
    return list(read_paths(db, "file = (SELECT id FROM files WHERE sha256 = :sha256) ORDER BY id", sha256=sha256))


def speaking_path(db: Connection, sha256: str) -> str | None:
    path = value(db, "SELECT path FROM paths WHERE id = (SELECT path FROM files WHERE sha256 = :sha256)", sha256=sha256)
    return os.fsdecode(path) if path else None


def last_path_id(db: Connection) -> int:
    return int(value(db, "SELECT coalesce(max(id), 0) FROM paths"))


def paths_of_all(db: Connection, hashes: Iterable[str]) -> Iterator[StoredPath]:
    return read_paths(db, f"file IN (SELECT id FROM files WHERE sha256 {IN_LIST})", **listed(hashes))


def paths_ending(db: Connection, ending: str) -> Iterator[StoredPath]:
    return read_paths(db, "substr(path, -length(:ending)) = :ending", ending=os.fsencode(ending))


def stamps_below(db: Connection, folder: str) -> dict[bytes, tuple[int, int, str]]:
    """Size, time and state by encoded path. They are plain tuples, since a refresh reads one for every file."""
    rows = db.execute(f"SELECT path, size, modified, state FROM paths WHERE {BELOW} AND {IS_LIVE}", below(folder))
    return {row[0]: row[1:] for row in rows}


def add_path(db: Connection, found: Found, file: int | None, given: Given) -> int:
    stamp = {"state": PathState.PRESENT, "size": found.size, "modified": found.modified}
    return insert(
        db, "paths", path=os.fsencode(found.path), file=file, reason=found.problem, **stamp, **given.columns()
    )


def change_path(db: Connection, row: StoredPath) -> None:
    update(db, "paths", row.id, path=os.fsencode(row.path), state=row.state, size=row.size, modified=row.modified)


def remark(db: Connection, path: int, text: str | None) -> None:
    update(db, "paths", path, reason=text)


def unstamp_doubtful(db: Connection, folder: str) -> int:
    """Have the next refresh open what an earlier FAIM may have misread: all but the JPEG files that have a time."""
    sql = f"""UPDATE paths SET size = -1 WHERE {BELOW} AND {IS_LIVE} AND (file IS NULL
        OR lower(CAST(substr(path, -4) AS TEXT)) NOT IN ('.jpg', 'jpeg')
        OR file IN (SELECT file FROM crops WHERE time IS NULL))"""
    return db.execute(sql, below(folder)).rowcount


def delete_path(db: Connection, id: int) -> None:
    db.execute("DELETE FROM paths WHERE id = :id", {"id": id})


def forget_past_paths(db: Connection, folder: str) -> None:
    """Those of files that now have a path elsewhere."""
    speaking = "SELECT path FROM files WHERE files.id = file"
    db.execute(f"DELETE FROM paths WHERE {IS_HISTORY} AND {BELOW} AND id != ({speaking})", below(folder))


def forget_dropped_copies(db: Connection, sha256: str) -> None:
    """Of a file that is still in the gallery under another path, which gets what a CSV file said of them."""
    rows = paths_of(db, sha256)
    for row in rows:
        heir = next((other for other in rows if other.state in LIVE), None)
        if row.state == PathState.DROPPED and heir:
            give(db, heir.id, given_to(db, heir.id).over(given_to(db, row.id)))
            delete_path(db, row.id)


def given_to(db: Connection, path: int) -> Given:
    sql = "SELECT given_camera, given_time, given_track FROM paths WHERE id = :id"
    return Given(*db.execute(sql, {"id": path}).fetchone())


def given_below(db: Connection, folder: str) -> Iterator[tuple[str, Given]]:
    sql = f"""SELECT path, given_camera, given_time, given_track FROM paths
        WHERE {BELOW} AND {IS_LIVE} AND coalesce(given_camera, given_time, given_track) NOT NULL"""
    return ((os.fsdecode(path), Given(*given)) for path, *given in db.execute(sql, below(folder)))


def give(db: Connection, path: int, given: Given) -> None:
    update(db, "paths", path, **given.columns())


def find(db: Connection, sha256: str) -> File | None:
    return next(select(db, File, "FROM files WHERE sha256 = :sha256", sha256=sha256), None)


def add(db: Connection, sha256: str, width: int, height: int, exif_camera: str | None, exif_time: str | None) -> int:
    return insert(db, "files", sha256=sha256, width=width, height=height, exif_camera=exif_camera, exif_time=exif_time)


def set_exif_time(db: Connection, file: int, time: str | None) -> None:
    update(db, "files", file, exif_time=time)


def set_speaking_path(db: Connection, file: int, path: int) -> None:
    update(db, "files", file, path=path)


def delete(db: Connection, hashes: Iterable[str]) -> None:
    """Their paths and crops go too, with all that was derived from them."""
    db.executemany("DELETE FROM files WHERE sha256 = :sha256", ({"sha256": sha256} for sha256 in hashes))
