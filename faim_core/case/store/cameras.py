"""Cameras, their clocks, and the names under which each source knows them."""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

from faim_core.case.paths import within
from faim_core.case.store import sources
from faim_core.case.store.sources import Source
from faim_core.case.store.sql import Connection, checksum, column, insert, select, update, value

NAMING_SOURCE = "SELECT min(source) FROM camera_names WHERE camera = id"
WITH_SOURCE = f"""FROM (SELECT *, coalesce(({NAMING_SOURCE} AND name = cameras.name), ({NAMING_SOURCE})) AS source,
    EXISTS (SELECT 1 FROM crops WHERE listed IN (0, 1) AND camera = cameras.id) AS used FROM cameras)"""


class StoredCamera(NamedTuple):
    id: int
    name: str
    zone: str | None
    offset: int
    source: int | None  # the first that named it
    used: bool  # whether any crop is from it
    checksum: int | None

    @property
    def is_damaged(self) -> bool:
        return checksum(self.name) != self.checksum


def read_all(db: Connection) -> dict[int, StoredCamera]:
    return {camera.id: camera for camera in select(db, StoredCamera, f"{WITH_SOURCE} ORDER BY id")}


def all_names(db: Connection) -> set[str]:
    return set(column(db, "SELECT name FROM cameras UNION SELECT name FROM camera_names"))


def add(db: Connection, name: str) -> int:
    return insert(db, "cameras", name=name)


def add_name(db: Connection, source: int, name: str, camera: int) -> None:
    insert(db, "camera_names", source=source, name=name, camera=camera)


def forget_name(db: Connection, source: int, name: str) -> None:
    db.execute("DELETE FROM camera_names WHERE source = :source AND name = :name", {"source": source, "name": name})


def named(db: Connection, source: Source, name: str) -> int:
    """That source's camera, which is made if it is new. A source added inside another shares that one's cameras."""
    around = [other for other in sources.read_all(db) if other.id <= source.id and within(source.path, other.path)]
    for other in reversed(around):
        sql = "SELECT camera FROM camera_names WHERE source = :source AND name = :name"
        if camera := value(db, sql, source=other.id, name=name):
            return int(camera)
    camera = add(db, name)
    add_name(db, around[0].id, name, camera)
    return int(camera)


def names_by_camera(db: Connection) -> dict[int, set[str]]:
    """What the sources' files call each."""
    names = defaultdict(set)
    for camera, name in db.execute("SELECT camera, name FROM camera_names"):
        names[camera].add(name)
    return names


def rename(db: Connection, camera: int, name: str) -> None:
    """Its files go on calling it as they did."""
    update(db, "cameras", camera, name=name)


def set_clock(db: Connection, camera: int, zone: str | None, offset: int) -> None:
    update(db, "cameras", camera, zone=zone, offset=offset)


def give_names(db: Connection, old: int, new: int) -> None:
    db.execute("UPDATE camera_names SET camera = :new WHERE camera = :old", {"old": old, "new": new})


def delete(db: Connection, camera: int) -> None:
    db.execute("DELETE FROM cameras WHERE id = :id", {"id": camera})


def crop_counts(db: Connection) -> dict[int | None, int]:
    return dict(db.execute("SELECT camera, count(*) FROM crops WHERE listed = 1 GROUP BY camera"))
