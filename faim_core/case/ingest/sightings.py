"""Finding which crops may be one sighting, and storing what `matching/sightings.py` makes of them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

import numpy as np

from faim_core.case.store import crops, features, sightings, state
from faim_core.case.store.connections import transaction
from faim_core.case.store.crops import Joinable
from faim_core.case.store.sql import Connection
from faim_core.case.stored_features import StoredFeatures, matrix
from faim_core.matching.centring import CROWD, spread_over, trusted_means
from faim_core.matching.sightings import CAMERA, FOLDER, TRACK, Evidence, join, split_by_time, stranger_cosine
from faim_core.matching.vectors import unit

BLOCK = 1024  # crops that are compared with one another; more would hold more strangers who look alike
SAMPLE = 512  # crops from which a mean is taken


class Setting(NamedTuple):
    """Crops that differ in any of these are never joined."""

    evidence: Evidence
    place: object  # their track, or their folder if their camera is unknown
    has_zone: bool | None  # None if their time is unknown


class Baseline(NamedTuple):
    mean: np.ndarray  # of the clothes features
    strangers: float  # their cosine once that is removed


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
    return time.timestamp() if time.tzinfo else (time - datetime.min).total_seconds()


def blocks(run: list[int], members: list[Joinable]) -> Iterator[list[int]]:
    """Stretches of a run, none of which cuts through a sighting that is already stored."""
    units = defaultdict(list)
    for place in run:
        units[members[place].sighting or -members[place].id].append(place)
    block: list[int] = []
    for places in units.values():
        if block and len(block) + len(places) > BLOCK:
            yield block
            block = []
        block += places
    yield block


class Joiner:
    def __init__(self, db: Connection) -> None:
        self.db = db
        self.model = state.current_model(db).id
        everyone = np.array(crops.gallery_ids(db, None, None, None, None))
        self.overall = self.baseline(everyone, None, least_trust=len(everyone) >= CROWD)

    def baseline(self, ids: np.ndarray, parent: np.ndarray | None, least_trust: float = 0) -> Baseline:
        """As in the matcher, a mean is removed only as far as it cannot be a few people's own."""
        sample = StoredFeatures(self.db, self.model, spread_over(ids, SAMPLE))[:]
        parents = {"clothes": np.zeros(sample.clothes.shape[1], np.float32) if parent is None else parent}
        mean = trusted_means(sample, np.arange(len(sample)), parents, least_trust)["clothes"]
        return Baseline(mean, stranger_cosine(unit(sample.clothes) - mean))

    def join_block(self, block: list[Joinable], seconds: list[float], evidence: Evidence, baseline: Baseline) -> None:
        groups = [[0]]
        if len(block) > 1:
            codes = matrix([row.clothes for row in features.read(self.db, self.model, [crop.id for crop in block])])
            groups = join(unit(codes.astype(np.float32)) - baseline.mean, seconds, evidence, baseline.strangers)
        sightings.replace(self.db, [[block[row].id for row in group] for group in groups])

    def join_camera(self, camera: int | None) -> None:
        """Only the stretches that hold a loose crop are looked at again."""
        members = crops.joinable(self.db, camera)
        own = self.baseline(np.array([crop.id for crop in members]), self.overall.mean)
        # A camera may have seen one person only, so the whole gallery has a say in what strangers look like.
        baseline = own._replace(strangers=min(own.strangers, (own.strangers + self.overall.strangers) / 2))
        times = [datetime.fromisoformat(crop.time) if crop.time else None for crop in members]
        seconds = list(map(seconds_of, times))
        settings = defaultdict(list)
        for place in sorted(range(len(members)), key=lambda place: (seconds[place], members[place].path)):
            settings[setting_of(members[place], times[place], camera)].append(place)
        for setting, places in settings.items():
            for run in split_by_time(places, seconds, setting.evidence.gap):
                for block in blocks(run, members):
                    if any(members[place].sighting is None for place in block):
                        block.sort(key=seconds.__getitem__)
                        block_seconds = [seconds[place] for place in block]
                        self.join_block([members[place] for place in block], block_seconds, setting.evidence, baseline)


def join_all(db: Connection) -> None:
    """One transaction a camera, so that a verdict never waits long. Call this while holding `CaseFolder.changing`."""
    waiting = sightings.cameras_with_loose_crops(db)
    if not waiting:
        return
    joiner = Joiner(db)
    for camera in waiting:
        with transaction(db):
            joiner.join_camera(camera)
            state.gallery_changed(db)
