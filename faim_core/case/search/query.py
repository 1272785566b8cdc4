"""The pictures that a search starts from."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence, Sized
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from faim_core.case.paths import PathLike, resolved
from faim_core.case.records.crops import Crop, read_by_key
from faim_core.case.records.keys import Box, crop_key
from faim_core.case.records.marking import CropName, key_of
from faim_core.case.records.originals import best_bytes
from faim_core.case.records.results import QueryRecord
from faim_core.case.store import stills
from faim_core.case.store.sql import Connection
from faim_core.errors import FaimError
from faim_core.intake.discovery import UnreadableImageError, read_bytes

if TYPE_CHECKING:
    import numpy as np


def checked_box(box: Sequence[int]) -> Box:
    if not isinstance(box, Sized) or len(box) != len(Box._fields) or any(int(number) != number for number in box):
        raise FaimError(f"{box} is not a box. Give left, top, width and height in whole pixels.")
    return Box(*map(int, box))


@dataclass(frozen=True)
class Still:
    """A query picture: a whole file, or a box in it."""

    path: Path
    sha256: str  # of the file
    data: bytes  # the file or, for a crop whose file is out of reach, its thumbnail
    box: Box | None = None

    @staticmethod
    def from_bytes(name: PathLike, data: bytes, box: Sequence[int] | None = None) -> Still:
        still = Still(Path(name), hashlib.sha256(data).hexdigest(), data, None if box is None else checked_box(box))
        _ = still.pixels  # a file that is no picture is refused now
        return still

    @staticmethod
    def open(path: PathLike, box: Sequence[int] | None = None) -> Still:
        try:
            data = read_bytes(resolved(path))
        except UnreadableImageError as error:
            raise FaimError(f"Cannot search with {path}: {error}. Choose another image.") from error
        return Still.from_bytes(resolved(path), data, box)

    @property
    def key(self) -> str:
        return crop_key(self.sha256, self.box)

    @cached_property
    def data_hash(self) -> str:
        """The case keeps `data` under it."""
        return hashlib.sha256(self.data).hexdigest()

    @property
    def is_thumbnail(self) -> bool:
        return self.data_hash != self.sha256

    @cached_property
    def pixels(self) -> np.ndarray:
        """RGB, inside the box."""
        from faim_core.case.pictures import cut
        from faim_core.intake.decode import decode

        try:
            return cut(decode(self.data), None if self.is_thumbnail else self.box).copy()  # a view would keep it all
        except UnreadableImageError as error:
            raise FaimError(f"Cannot search with {self.path}: {error}. Choose another image or box.") from error


Reference = Still | CropName


def open_crop(db: Connection, crop: Crop) -> Still:
    data = best_bytes(db, crop).data
    if not data:
        raise FaimError(f"The case no longer holds the picture of {crop.path}. Choose another.")
    return Still(crop.path, crop.sha256, data, crop.box)


def open_reference(db: Connection, reference: Reference) -> Still:
    if isinstance(reference, Still):
        return reference
    key = key_of(reference)
    if not key:
        return Still.open(reference)  # type: ignore[arg-type]
    crop = read_by_key(db, [key]).get(key)
    if not crop:
        raise FaimError(f"This case has no crop {key}. Choose another.")
    return open_crop(db, crop)


def open_record(db: Connection, record: QueryRecord | None) -> Still | None:
    """A logged query picture, unless it was erased or the case's copy is damaged."""
    data = stills.read(db, record.still) if record else None
    if not (record and data):
        return None
    still = Still(Path(record.path), record.sha256, data, record.box)
    return still if still.data_hash == record.still else None
