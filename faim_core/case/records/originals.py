"""Reading a crop's original, which is shown only if it still has the bytes that were indexed."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from typing import NamedTuple

from faim_core.case.records.copies import copies_disagree
from faim_core.case.records.crops import ORIGINAL_WARNINGS, Crop, Original
from faim_core.case.store import crops, files
from faim_core.case.store.sql import Connection
from faim_core.intake.discovery import UnreadableImageError, read_bytes, stamp_of


class Bytes(NamedTuple):
    data: bytes | None  # the whole file if it is intact, or else the crop's thumbnail, if the case has one
    original: Original


def read_original(paths: list[str], sha256: str) -> Bytes:
    """The first of those paths that holds the file."""
    found: Original = "offline"
    for path in paths:
        try:
            data = read_bytes(path)
        except UnreadableImageError:
            continue
        if hashlib.sha256(data).hexdigest() == sha256:
            return Bytes(data, "intact")
        found = "altered"
    return Bytes(None, found)


def paths_for(db: Connection, crop: Crop) -> list[str]:
    """Where the case knows the file now. A crop that was read earlier may have been moved or erased since."""
    known = [row.path for row in files.paths_of(db, crop.sha256)]
    return known if crop.id else [*known, str(crop.path)]


def best_bytes(db: Connection, crop: Crop) -> Bytes:
    found = read_original(paths_for(db, crop), crop.sha256)
    return found if found.data else found._replace(data=crops.thumbnails(db, [crop.id]).get(crop.id))


def quick_check(crop: Crop) -> Original:
    """Of the path that is shown for it. The file is hashed only if its size or time has changed."""
    if stamp_of(crop.path) == crop.stamp and crop.state == files.PathState.PRESENT:
        return "intact"
    return read_original([str(crop.path)], crop.sha256).original


def origin_warnings(db: Connection, crop: Crop) -> Iterator[str]:
    if crop.damaged:
        yield "Its stored camera or time is damaged, so both are given as unknown. Repair the case."
    if crop.copies > 1 and copies_disagree(db, crop.sha256):
        yield "An identical file gives another camera or time, so these are in doubt."


def crop_warnings(db: Connection, crop: Crop) -> tuple[str, ...]:
    """All that must be said wherever a crop is put forward as evidence."""
    original = quick_check(crop)
    return *([] if original == "intact" else [ORIGINAL_WARNINGS[original]]), *origin_warnings(db, crop)
