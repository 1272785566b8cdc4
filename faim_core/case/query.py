"""What a search starts from: its images and its settings."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from sqlite_utils import Database

from faim_core.case.browsing import Filter
from faim_core.case.case import Case, Crop
from faim_core.errors import FaimError
from faim_core.intake.decode import UnreadableImageError, decode, read_bytes

TINY, POOR = 64, 0.25  # pixels of height, and reliability
Box = tuple[int, int, int, int]  # left, top, width and height, in the upright picture


@dataclass(frozen=True)
class Settings:
    top: int = 20
    method: str = "kr"
    clothes: str = "any"
    rejected: tuple[str, ...] = ()  # the hashes of crops that take no part
    only: Filter = Filter()  # which crops may be results

    @staticmethod
    def of(logged: dict[str, Any]) -> Settings:
        return replace(Settings(**logged), rejected=tuple(logged["rejected"]), only=Filter(**logged["only"]))


@dataclass(frozen=True)
class QueryImage:
    path: Path
    sha256: str
    data: bytes  # the file, or the thumbnail of a gallery crop whose file is out of reach
    box: Box | None
    pixels: np.ndarray  # inside the box

    def warning(self, reliability: float) -> str:
        if len(self.pixels) < TINY:
            return f"Tiny: only {len(self.pixels)} pixels tall. Add a larger picture if you have one."
        return "Poor: it shows little of the person but clothes. Add a clearer picture." if reliability < POOR else ""

    @cached_property
    def still(self) -> str:
        """The hash of `data`, under which the case keeps it."""
        return hashlib.sha256(self.data).hexdigest()

    def record(self) -> dict[str, Any]:
        return {"path": str(self.path), "sha256": self.sha256, "still": self.still, "box": self.box}


def cut(path: Path, sha256: str, data: bytes, box: Box | None) -> QueryImage:
    pixels = decode(data)
    if box:
        (left, top, width, height), (rows, columns) = box, pixels.shape[:2]
        if min(left, top) < 0 or min(width, height) < 1 or left + width > columns or top + height > rows:
            raise FaimError(f"The box does not lie inside {path}, which is {columns} by {rows} pixels. Correct it.")
        pixels = pixels[top : top + height, left : left + width]
    return QueryImage(path, sha256, data, box, pixels)


def open_data(name: Path, data: bytes, box: Box | None = None) -> QueryImage:
    return cut(name, hashlib.sha256(data).hexdigest(), data, box)


def open_file(path: Path, box: Box | None = None) -> QueryImage:
    try:
        return open_data(path.resolve(), read_bytes(path), box)
    except UnreadableImageError as error:
        raise FaimError(f"Cannot search with {path}: {error}. Choose another image.") from error


def open_crop(case: Case, crop: Crop) -> QueryImage:
    if not (data := case.original(crop.path, crop.sha256)):
        raise FaimError("That crop is no longer in the case. Choose another.")
    return cut(crop.path, crop.sha256, data, None)


def open_record(db: Database, record: dict[str, Any]) -> QueryImage | None:
    """A logged query image, unless it is gone."""
    row = db.execute("SELECT data FROM stills WHERE sha256 = ?", [record.get("still")]).fetchone()
    return row and cut(Path(record["path"]), record["sha256"], row[0], record["box"] and tuple(record["box"]))
