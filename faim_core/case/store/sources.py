"""The folders that were added."""

from __future__ import annotations

import os
from typing import NamedTuple

from faim_core.case.paths import prefix, within
from faim_core.case.store.sql import Connection, checksum, insert, update


class Source(NamedTuple):
    id: int
    path: str
    pattern: str | None

    @property
    def online(self) -> bool:
        return os.path.isdir(self.path)  # noqa: PTH112 - `Path.is_dir` raises where permission is denied

    def track_number(self, track: str | None) -> int | None:
        """A track's name holds its folder. Its number holds no name, and stays the same when the source moves."""
        if track is None:
            return None
        return checksum(self.id, os.fsencode(track.removeprefix(prefix(self.path)).replace("\\", "/")))


def read_all(db: Connection) -> list[Source]:
    """In the order of their paths, so a source comes before those inside it."""
    rows = db.execute("SELECT id, path, pattern FROM sources ORDER BY path")
    return [Source(id, os.fsdecode(path), pattern) for id, path, pattern in rows]


def owner(sources: list[Source], path: str) -> Source | None:
    """The innermost of those sources that holds a path."""
    for source in reversed(sources):
        if within(path, source.path):
            return source
    return None


def add(db: Connection, path: str, pattern: str | None) -> None:
    insert(db, "sources", path=os.fsencode(path), pattern=pattern)


def change(db: Connection, source: Source) -> None:
    update(db, "sources", source.id, path=os.fsencode(source.path), pattern=source.pattern)


def delete(db: Connection, source: Source) -> None:
    db.execute("DELETE FROM sources WHERE id = :id", {"id": source.id})


def move(db: Connection, moved: list[Source]) -> None:
    """All at once, since one may take the place of another."""
    for source in moved:
        update(db, "sources", source.id, path=source.id)
    for source in moved:
        change(db, source)
