"""Telling `matching/joining.py` which crops may be one sighting, and storing what it makes of them."""

from __future__ import annotations

from datetime import datetime

import numpy as np

from faim_core.case.records import moments
from faim_core.case.store import crops, features, sightings, state
from faim_core.case.store.connections import transaction
from faim_core.case.store.crops import Joinable
from faim_core.case.store.sql import Connection
from faim_core.case.stored_features import matrix
from faim_core.matching.joining import Joiner, Member, Setting
from faim_core.matching.sightings import CAMERA, FOLDER, TRACK


def setting_of(crop: Joinable, time: datetime | None, camera: int | None) -> Setting:
    has_zone = bool(time.tzinfo) if time else None
    if crop.is_box:  # two boxes in one picture are two people
        return Setting(CAMERA, -crop.id, has_zone)
    if crop.track is not None:
        return Setting(TRACK, crop.track, has_zone)
    if camera is not None:
        return Setting(CAMERA, None, has_zone)
    return Setting(FOLDER, crop.path[: max(crop.path.rfind("/"), crop.path.rfind("\\"))], has_zone)


def seconds_of(time: datetime | None) -> float:
    if time is None:
        return 0.0
    return time.timestamp() if time.tzinfo else moments.seconds_of(time)


def member_of(crop: Joinable, camera: int | None) -> Member:
    time = datetime.fromisoformat(crop.time) if crop.time else None
    return Member(crop.id, crop.path, setting_of(crop, time, camera), seconds_of(time), crop.sighting)


def join_all(db: Connection) -> None:
    """One transaction a camera, so that a verdict never waits long. Call this while holding `CaseFolder.changing`."""
    waiting = sightings.cameras_with_loose_crops(db)
    if not waiting:
        return
    model = state.current_model(db).id

    def clothes_of(ids: list[int]) -> np.ndarray:
        return matrix([row.clothes for row in features.read(db, model, ids)])

    joiner = Joiner(clothes_of, crops.gallery_ids(db, None, None, None, None))
    for camera in waiting:
        with transaction(db):
            members = [member_of(crop, camera) for crop in crops.joinable(db, camera)]
            for stretch in joiner.join_camera(members):
                sightings.replace(db, stretch)
            state.gallery_changed(db)
