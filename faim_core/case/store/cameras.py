"""Cameras, their clocks, and the names under which each source knows them."""

from __future__ import annotations

from typing import NamedTuple

from faim_core.case.store.sql import Connection, checksum, column, insert, select, update

SITE_END = "\x1f"  # no camera's name holds a control character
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


class CameraName(NamedTuple):
    source: int
    name: str  # as that source's files give it, after its site if it has one
    camera: int


def at_site(site: str, name: str) -> str:
    return f"{site}{SITE_END}{name}" if site else name


def plain_name(name: str) -> str:
    return name.rpartition(SITE_END)[2]


def site_in(name: str) -> str:
    return name.rpartition(SITE_END)[0]


def read_names(db: Connection) -> list[CameraName]:
    """In the order in which they were given."""
    return list(select(db, CameraName, "FROM camera_names ORDER BY rowid"))


def all_names(db: Connection) -> set[str]:
    return set(map(plain_name, column(db, "SELECT name FROM cameras UNION SELECT name FROM camera_names")))


def add(db: Connection, name: str) -> int:
    return insert(db, "cameras", name=name)


def add_name(db: Connection, source: int, name: str, camera: int) -> None:
    insert(db, "camera_names", source=source, name=name, camera=camera)


def forget_name(db: Connection, source: int, name: str) -> None:
    db.execute("DELETE FROM camera_names WHERE source = :source AND name = :name", {"source": source, "name": name})


def rename(db: Connection, camera: int, name: str) -> None:
    """Its files go on calling it as they did."""
    update(db, "cameras", camera, name=name)


def set_clock(db: Connection, camera: int, zone: str | None, offset: int) -> None:
    update(db, "cameras", camera, zone=zone, offset=offset)


def give_names(db: Connection, old: int, new: int) -> None:
    """They come after its own."""
    for row in read_names(db):
        if row.camera == old:
            forget_name(db, row.source, row.name)
            add_name(db, row.source, row.name, new)


def delete(db: Connection, camera: int) -> None:
    db.execute("DELETE FROM cameras WHERE id = :id", {"id": camera})


def crop_counts(db: Connection) -> dict[int | None, int]:
    return dict(db.execute("SELECT camera, count(*) FROM crops WHERE listed = 1 GROUP BY camera"))
