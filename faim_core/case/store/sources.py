"""The folders that were added."""

from __future__ import annotations

import json
import os
from typing import NamedTuple

from faim_core.case.paths import prefix, within
from faim_core.case.store.sql import Connection, checksum, insert, update, value

RULES = 1  # for reading names and pictures; a source that has a lower number is read again
NEW_SOURCE = 2**63  # the id of one that is not stored yet, and so younger than all others
# The last fields of a source are JSON in the table `about`, where a case that lacks them needs no converting.
SETTINGS = ("camera", "exclude", "rules")
SETTINGS_NAME = "'source ' || :id"


class Source(NamedTuple):
    id: int
    path: str
    pattern: str | None
    camera: str | None = None  # of all its files
    exclude: tuple[str, ...] = ()
    rules: int = 0  # the version of the rules by which its files were read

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
    return [with_settings(db, Source(id, os.fsdecode(path), pattern)) for id, path, pattern in rows]


def with_settings(db: Connection, source: Source) -> Source:
    stored = value(db, f"SELECT value FROM about WHERE name = {SETTINGS_NAME}", id=source.id)
    try:
        settings = json.loads(stored) if stored else {}
        return source._replace(**settings | {"exclude": tuple(settings.get("exclude", ()))})
    except (ValueError, TypeError, AttributeError):  # a refresh reads its names again
        return source


def owner(sources: list[Source], path: str) -> Source | None:
    """The innermost of those sources that holds a path."""
    for source in reversed(sources):
        if within(path, source.path):
            return source
    return None


def family(sources: list[Source], source: Source) -> list[Source]:
    """A source added inside another shares that one's cameras. The outermost comes first, and itself last."""
    return [other for other in sources if other.id <= source.id and within(source.path, other.path)]


def add(db: Connection, source: Source) -> None:
    """Its `id` is ignored."""
    change(db, source._replace(id=insert(db, "sources", path=os.fsencode(source.path))))


def change(db: Connection, source: Source) -> None:
    update(db, "sources", source.id, path=os.fsencode(source.path), pattern=source.pattern)
    settings = json.dumps({name: getattr(source, name) for name in SETTINGS})
    sql = f"INSERT OR REPLACE INTO about (name, value) VALUES ({SETTINGS_NAME}, :settings)"
    db.execute(sql, {"id": source.id, "settings": settings})


def delete(db: Connection, source: Source) -> None:
    db.execute("DELETE FROM sources WHERE id = :id", {"id": source.id})
    db.execute(f"DELETE FROM about WHERE name = {SETTINGS_NAME}", {"id": source.id})


def move(db: Connection, moved: list[Source]) -> None:
    """All at once, since one may take the place of another."""
    for source in moved:
        update(db, "sources", source.id, path=source.id)
    for source in moved:
        change(db, source)
