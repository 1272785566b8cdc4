"""A report's pictures. Each is decoded when it is first needed, and only a copy of the size needed is kept."""

from __future__ import annotations

import base64
import io
from typing import NamedTuple

import numpy as np
import PIL.Image

from faim_core.case.pictures import picture_of
from faim_core.case.records.crops import Crop
from faim_core.case.records.results import QueryRecord
from faim_core.case.report.blocks import Figure, Image, Text
from faim_core.case.search.query import open_record
from faim_core.case.store.sql import Connection
from faim_core.errors import FaimError
from faim_core.intake.discovery import UnreadableImageError
from faim_core.jobs import Job

LARGE_FROM = 30  # millimetres of height
LARGE_PIXELS = 720
SMALL_PIXELS = 256
BLANK = np.full((50, 20, 3), 205, np.uint8)


class Room(NamedTuple):
    """The most that a picture may take on the page, in millimetres."""

    width: float
    height: float


class Copy(NamedTuple):
    source: str  # a data URI
    width: int
    height: int
    remark: str  # why it is not the original, if it is not

    def fitted(self, room: Room, alt: str) -> Image:
        zoom = min(room.width / self.width, room.height / self.height)
        return Image(self.source, alt, max(round(self.width * zoom, 2), 0.1), max(round(self.height * zoom, 2), 0.1))

    def figure(self, room: Room, alt: str, caption: str, least_width: float = 11) -> Figure:
        image = self.fitted(room, alt)
        return Figure([image], Text("\n".join(filter(None, [caption, self.remark]))), max(image.width, least_width))


def copy_of(pixels: np.ndarray, longest_side: int, remark: str = "") -> Copy:
    picture = PIL.Image.fromarray(pixels)
    picture.thumbnail((longest_side, longest_side))
    jpeg = io.BytesIO()
    picture.save(jpeg, "JPEG", quality=90)
    return Copy("data:image/jpeg;base64," + base64.b64encode(jpeg.getvalue()).decode(), *picture.size, remark)


class Album:
    def __init__(self, db: Connection, job: Job) -> None:
        self.db = db
        self.job = job
        self.copies: dict[tuple[type, str, int], Copy] = {}
        self.masked = copy_of(BLANK, SMALL_PIXELS)
        self.lost = self.masked._replace(remark="no picture")

    def copy(self, of: Crop | QueryRecord, room: Room) -> Copy:
        pixels = LARGE_PIXELS if room.height >= LARGE_FROM else SMALL_PIXELS
        name = (type(of), of.key, pixels)
        if name not in self.copies:
            self.job.step("Reading pictures")
            try:
                self.copies[name] = self.of_crop(of, pixels) if isinstance(of, Crop) else self.of_still(of, pixels)
            except (FaimError, UnreadableImageError):  # a damaged thumbnail must not keep a report from being written
                self.copies[name] = self.lost
        return self.copies[name]

    def of_crop(self, crop: Crop, longest_side: int) -> Copy:
        picture = picture_of(self.db, crop)
        if picture.pixels is None:
            return self.lost
        return copy_of(picture.pixels, longest_side, "" if picture.original == "intact" else "thumbnail only")

    def of_still(self, record: QueryRecord, longest_side: int) -> Copy:
        still = open_record(self.db, record)
        if not still:
            return self.lost
        return copy_of(still.pixels, longest_side, "thumbnail only" if still.is_thumbnail else "")
