"""Crops, their thumbnails, and the gallery that the listed ones make."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from faim_core.case.store import integrity, sightings, state
from faim_core.case.store.files import IS_LIVE, Given
from faim_core.case.store.sql import (
    BELOW,
    IN_LIST,
    Connection,
    below,
    checksum,
    column,
    insert,
    listed,
    select,
    update,
)

# The time on each camera's own wall clock, corrected by its offset. One before the year 1 is unknown.
LOCAL_TIME = "nullif(max(datetime(substr(time, 1, 19), coalesce(offset, 0) || ' seconds'), '0001'), '0001')"
WITH_CLOCKS = "crops NOT INDEXED LEFT JOIN cameras ON cameras.id = camera"


class StoredCrop(NamedTuple):
    id: int
    key: str
    file: int
    listed: int
    camera: int | None
    time: str | None
    track: int | None


class CropDetails(NamedTuple):
    """A crop with what its file, its path and the case's model say of it."""

    id: int
    key: str
    seconds: float | None
    camera: int | None
    time: str | None
    width: int
    height: int
    path: bytes
    state: str
    size: int
    modified: int
    reliability: float | None
    copies: int  # how many paths its file has
    exif_time: str | None
    in_table: bool  # whether a CSV file gave its time


DETAILS = """FROM (SELECT crops.id, key, seconds, camera, time, width, height, paths.path, state, size, modified,
    exif_time, (SELECT count(*) FROM paths WHERE file = crops.file) AS copies,
    EXISTS (SELECT 1 FROM paths WHERE file = crops.file AND given_time = crops.time) AS in_table,
    (SELECT reliability FROM features WHERE crop = crops.id AND model = :model) AS reliability
    FROM crops JOIN files ON files.id = crops.file JOIN paths ON paths.id = files.path)"""


def details_by_id(db: Connection, ids: Iterable[int]) -> Iterator[CropDetails]:
    return select(db, CropDetails, f"{DETAILS} WHERE id {IN_LIST}", model=state.current_model(db).id, **listed(ids))


def ids_of(db: Connection, keys: Iterable[str]) -> list[int]:
    return column(db, f"SELECT id FROM crops WHERE key {IN_LIST}", **listed(keys))


def ids_taken_by(db: Connection, keys: Iterable[str]) -> list[int]:
    """The crops with those keys, and all others in the files with those hashes."""
    sql = f"SELECT id FROM crops WHERE key {IN_LIST} OR file IN (SELECT id FROM files WHERE sha256 {IN_LIST})"
    return column(db, sql, **listed(keys))


def find(db: Connection, key: str) -> StoredCrop | None:
    return next(select(db, StoredCrop, "FROM crops WHERE key = :key", key=key), None)


def by_id(db: Connection, ids: Iterable[int]) -> list[StoredCrop]:
    return list(select(db, StoredCrop, f"FROM crops WHERE id {IN_LIST}", **listed(ids)))


def in_file(db: Connection, file: int) -> list[StoredCrop]:
    return list(select(db, StoredCrop, "FROM crops WHERE file = :file ORDER BY id", file=file))


class PlacedCrop(NamedTuple):
    crop: StoredCrop
    path: str  # that speaks for its file
    given: Given  # to that path
    exif: Given
    copies: int


def placed(db: Connection) -> Iterator[PlacedCrop]:
    sql = """SELECT paths.path, given_camera, given_time, given_track, exif_camera, exif_time,
        (SELECT count(*) FROM paths WHERE file = crops.file), crops.id, key, crops.file, listed, camera, time, track
        FROM crops JOIN files ON files.id = crops.file JOIN paths ON paths.id = files.path"""
    for path, camera, time, track, exif_camera, exif_time, copies, *crop in db.execute(sql):
        given = Given(camera, time, track)
        yield PlacedCrop(StoredCrop(*crop), os.fsdecode(path), given, Given(exif_camera, exif_time), copies)


def checked_columns(crop: StoredCrop) -> dict[str, object]:
    columns = crop._asdict()
    del columns["id"]
    return columns | {"listed": int(crop.listed)}


def add(db: Connection, crop: StoredCrop) -> int:
    """Its `id` is ignored. Call `state.gallery_changed` in the same transaction."""
    return insert(db, "crops", **checked_columns(crop))


def change(db: Connection, crop: StoredCrop, afresh: bool = False) -> None:
    """Its sighting is dissolved. A damaged row stays so, unless its values were all worked out `afresh`."""
    stays_damaged = not afresh and integrity.damaged(db, "crops", among=[crop.id])
    update(db, "crops", crop.id, **checked_columns(crop))
    if stays_damaged:
        update(db, "crops", crop.id, checksum=None)
    sightings.dissolve(db, [crop.id])
    state.gallery_changed(db)


def change_camera(db: Connection, old: int, new: int) -> None:
    for crop in list(select(db, StoredCrop, "FROM crops WHERE camera = :camera", camera=old)):
        change(db, crop._replace(camera=new))


def delete(db: Connection, ids: list[int]) -> None:
    sightings.dissolve(db, ids)
    db.executemany("DELETE FROM crops WHERE id = :id", ({"id": id} for id in ids))
    state.gallery_changed(db)


def add_thumbnail(db: Connection, crop: int, jpeg: bytes) -> None:
    db.execute("DELETE FROM thumbnails WHERE crop = :crop", {"crop": crop})
    insert(db, "thumbnails", crop=crop, jpeg=jpeg)


def thumbnails(db: Connection, ids: Iterable[int]) -> dict[int, bytes]:
    """A damaged one is left out."""
    rows = db.execute(f"SELECT crop, jpeg, checksum FROM thumbnails WHERE crop {IN_LIST}", listed(ids))
    return {crop: jpeg for crop, jpeg, stored in rows if checksum(crop, jpeg) == stored}


def lacking_features(db: Connection, model: int) -> list[int]:
    """The crops that belong in the gallery, but have no features from that model."""
    sql = f"""SELECT id FROM crops WHERE NOT EXISTS (SELECT 1 FROM features WHERE crop = crops.id AND model = :model)
        AND EXISTS (SELECT 1 FROM paths WHERE file = crops.file AND {IS_LIVE})"""
    return column(db, sql, model=model)


def gallery_ids(
    db: Connection, folder: str | None, camera: int | None, start: str | None, end: str | None
) -> list[int]:
    """The listed crops within those limits, in the order in which they were indexed."""
    conditions = ["listed"]
    parameters: dict[str, object] = {"camera": camera, "start": start, "end": end}
    if folder:
        conditions.append(f"file IN (SELECT file FROM paths WHERE {BELOW} AND {IS_LIVE})")
        parameters |= below(folder)
    if camera:
        conditions.append("camera = :camera")
    if start:
        conditions.append(f"{LOCAL_TIME} >= :start")
    if end:
        conditions.append(f"{LOCAL_TIME} <= :end")
    tables = WITH_CLOCKS if start or end else "crops NOT INDEXED"
    return column(db, f"SELECT crops.id FROM {tables} WHERE {' AND '.join(conditions)} ORDER BY 1", **parameters)


def gallery_rows(db: Connection) -> Iterator[tuple[int, int, int]]:
    """Each listed crop's id, a fingerprint of all that the matcher takes from it, and its sighting.

    A crop that has no sighting yet stands alone, under the negative of its id.
    """
    sql = """SELECT id, coalesce(crops.checksum, 0) - iif(track IS NULL, 0, coalesce(sighting, 0)),
        coalesce(sighting, -id) FROM crops NOT INDEXED LEFT JOIN sightings ON crop = id WHERE listed ORDER BY id"""
    return db.execute(sql)


class Joinable(NamedTuple):
    id: int
    path: str
    time: str | None
    track: int | None
    is_box: bool
    sighting: int | None


def joinable(db: Connection, camera: int | None) -> list[Joinable]:
    """One camera's listed crops."""
    sql = """SELECT crops.id, paths.path, time, track, key != sha256, sighting
        FROM crops JOIN files ON files.id = crops.file JOIN paths ON paths.id = files.path
        LEFT JOIN sightings ON crop = crops.id WHERE listed = 1 AND camera IS :camera"""
    rows = db.execute(sql, {"camera": camera})
    return [Joinable(id, os.fsdecode(path), *rest) for id, path, *rest in rows]
