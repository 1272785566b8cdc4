"""When each camera has crops of people. Whole frames are not counted, since a search finds nobody in them."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime

from faim_core.case.records.cameras import Cameras
from faim_core.case.store import coverage
from faim_core.case.store.sql import Connection


@dataclass
class CameraCoverage:
    camera: str | None  # None stands for all crops whose camera is unknown
    hours: dict[datetime, int] = field(default_factory=dict)  # crops by the hour of its corrected clock, in order
    without_time: int = 0
    whole_frames: int = 0


def by_hour(db: Connection) -> list[CameraCoverage]:
    names = Cameras(db).names
    cameras = {name: CameraCoverage(name) for name in [*names.values(), None]}
    for count in coverage.counts(db, coverage.HOUR):
        own = cameras[names.get(count.camera)]
        if count.whole_frames:
            own.whole_frames += count.crops
        elif count.period:
            own.hours[datetime.fromisoformat(count.period)] = count.crops
        else:
            own.without_time += count.crops
    return [own for own in cameras.values() if own.hours or own.without_time or own.whole_frames]


def by_day(db: Connection) -> dict[tuple[str | None, str | None], int]:
    names = Cameras(db).names
    days: Counter[tuple[str | None, str | None]] = Counter()
    for count in coverage.counts(db, coverage.DAY):
        if not count.whole_frames:
            days[names.get(count.camera), count.period] += count.crops
    return dict(days)
