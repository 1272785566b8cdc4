"""A crop as the case knows it now: its place, its camera, and its corrected time."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from faim_core.case.records.base import Record
from faim_core.case.records.cameras import Cameras, Clock
from faim_core.case.records.keys import Box, box_in, frame_in, hash_in
from faim_core.case.records.settings import Filter
from faim_core.case.records.time_sources import TimeSource, find_time_source
from faim_core.case.store import crops, integrity, sources
from faim_core.case.store.sql import Connection

Original = Literal["intact", "offline", "altered"]
ORIGINAL_WARNINGS: dict[Original, str] = {
    "offline": "Its original is missing or offline, so only the case's thumbnail of it can be shown.",
    "altered": "Its original has been altered or replaced: the file at this path is no longer this picture.",
}


class Crop(Record, frozen=True):
    key: str
    path: Path  # where its file was last found
    id: int = 0  # its number in `Case.gallery`; 0 if the log alone knows it
    state: str = "dropped"  # of that path, as of the last refresh: present, missing, replaced or dropped
    width: int = 0
    height: int = 0
    reliability: float = 0.0
    camera: str | None = None
    time: str | None = None  # corrected by the camera's clock
    camera_time: str | None = None  # as the camera showed it
    clock: Clock = Clock()
    seconds: float | None = None  # into its video
    stamp: tuple[int, int] = (-1, -1)  # its file's size and time of change when it was hashed
    copies: int = 1  # how many paths its file has
    damaged: bool = False  # its record is, so its camera and time are given as unknown
    time_source: TimeSource | None = None  # `time_source_words` words it

    @property
    def sha256(self) -> str:
        """Of its file."""
        return hash_in(self.key)

    @property
    def frame(self) -> int | None:
        return frame_in(self.key)

    @property
    def box(self) -> Box | None:
        return box_in(self.key)


def read_by_id(db: Connection, ids: Iterable[int]) -> dict[int, Crop]:
    cameras = Cameras(db)
    known = sources.read_all(db)
    ids = list(ids)
    damaged_rows = set(integrity.damaged(db, "crops", among=ids))

    def make(row: crops.CropDetails) -> Crop:
        camera = cameras.stored.get(row.camera or 0)
        damaged = row.id in damaged_rows or bool(camera and camera.is_damaged)
        if damaged:
            row = row._replace(camera=None, time=None)
        clock = cameras.clock(row.camera)
        size = box_in(row.key) or row
        path = os.fsdecode(row.path)
        return Crop(
            key=row.key,
            path=Path(path),
            id=row.id,
            state=row.state,
            width=size.width,
            height=size.height,
            reliability=row.reliability or 0.0,
            camera=cameras.names.get(row.camera),
            time=clock.correct(row.time),
            camera_time=row.time,
            clock=clock,
            seconds=row.seconds,
            stamp=(row.size, row.modified),
            copies=row.copies,
            damaged=damaged,
            time_source=find_time_source(row.time, path, sources.owner(known, path), row.in_table, row.exif_time),
        )

    return {row.id: make(row) for row in crops.details_by_id(db, ids)}


def read_by_key(db: Connection, keys: Iterable[str]) -> dict[str, Crop]:
    return {crop.key: crop for crop in read_by_id(db, crops.ids_of(db, keys)).values()}


def gallery_ids(db: Connection, only: Filter) -> list[int]:
    camera = Cameras(db).find(only.camera).id if only.camera else None
    return crops.gallery_ids(db, only.source, camera, only.start, only.end)
