"""A known file that is decoded again can show what an earlier FAIM missed: its EXIF time, or its very picture."""

from __future__ import annotations

import numpy as np

from faim_core.case.folder import CaseFolder
from faim_core.case.ingest.reading import Picture
from faim_core.case.store import crops, files, integrity
from faim_core.case.store.sql import Connection
from faim_core.intake.decode import decode

ALIKE = 4  # levels of 255, by which two thumbnails of one picture differ on average at most


def look_alike(first: bytes, second: bytes) -> bool:
    if first == second:
        return True
    ours, theirs = (decode(jpeg).astype(np.float32) for jpeg in (first, second))
    return ours.shape != theirs.shape or float(np.abs(ours - theirs).mean()) <= ALIKE


def take_new_decoding(case: CaseFolder, db: Connection, picture: Picture) -> bool:
    """Return whether anything changed. Settle the file afterwards, so that discarded features are made again."""
    file = files.find(db, picture.key)
    whole = crops.find(db, picture.key)
    if not (file and whole):
        return False
    has_other_time = file.exif_time != picture.exif.time
    if has_other_time:
        files.set_exif_time(db, file.id, picture.exif.time)
    if look_alike(crops.thumbnails(db, [whole.id]).get(whole.id, picture.thumbnail), picture.thumbnail):
        return has_other_time
    case.drop_graphs()  # they could not tell that a crop's features are new
    integrity.discard(db, "features", {crop.id for crop in crops.in_file(db, file.id)})
    crops.add_thumbnail(db, whole.id, picture.thumbnail)
    return True
