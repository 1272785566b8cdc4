"""Pixels for the screen and for reports."""

from __future__ import annotations

import io
from typing import NamedTuple

import numpy as np
from PIL import Image

from faim_core.case.records.crops import Crop, Original
from faim_core.case.records.keys import Box
from faim_core.case.records.originals import best_bytes
from faim_core.case.store.sql import Connection
from faim_core.intake.decode import decode
from faim_core.intake.discovery import UnreadableImageError

THUMBNAIL = (96, 128)


class Picture(NamedTuple):
    pixels: np.ndarray | None  # RGB: of the original if that is intact, or else of the thumbnail, if the case has one
    original: Original


def thumbnail(pixels: np.ndarray, size: tuple[int, int] = THUMBNAIL) -> bytes:
    small = Image.fromarray(pixels)
    if min(small.size) * min(size) < max(small.size):  # Pillow would round such a strip down to no pixels
        small = small.resize((min(small.width, size[0]), min(small.height, size[1])))
    small.thumbnail(size)
    jpeg = io.BytesIO()
    small.save(jpeg, "JPEG", quality=80, optimize=True)
    return jpeg.getvalue()


def cut(pixels: np.ndarray, box: Box | None) -> np.ndarray:
    if not box:
        return pixels
    rows, columns = pixels.shape[:2]
    right = box.left + box.width
    bottom = box.top + box.height
    if not (0 <= box.left < right <= columns and 0 <= box.top < bottom <= rows):
        raise UnreadableImageError(f"the box does not lie inside it, since it is {columns} by {rows} pixels")
    return pixels[box.top : bottom, box.left : right]


def picture_of(db: Connection, crop: Crop) -> Picture:
    found = best_bytes(db, crop)
    if not found.data:
        return Picture(None, found.original)
    return Picture(cut(decode(found.data), crop.box if found.original == "intact" else None), found.original)
