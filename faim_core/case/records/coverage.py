"""When each camera has crops of people. Whole frames are not counted, since a search finds nobody in them."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime

from faim_core.case.records.cameras import Cameras, Clock
from faim_core.case.store import coverage
from faim_core.case.store.sql import Connection


@dataclass
class CameraCoverage:
    camera: str | None  # None stands for all crops whose camera is unknown
    hours: dict[datetime, int] = field(default_factory=dict)  # crops by the hour of its corrected clock, in order
    zones: set[str | None] = field(default_factory=set)  # of those hours, by name or as "UTC+01:00"; None is unknown
    without_time: int = 0
    whole_frames: int = 0


def zone_of(offset: str | None, clock: Clock) -> str | None:
    """Times' own offset comes before their camera's zone."""
    return f"UTC{offset}".removesuffix("+00:00") if offset else clock.zone


def by_hour(db: Connection) -> list[CameraCoverage]:
    known = Cameras(db)
    names = known.names
    clocks = {camera: known.clock(camera) for camera in names}
    cameras = {name: CameraCoverage(name) for name in [*names.values(), None]}
    for count in coverage.counts(db, coverage.HOUR):
        own = cameras[names.get(count.camera)]
        if count.whole_frames:
            own.whole_frames += count.crops
        elif count.period:
            hour = datetime.fromisoformat(count.period)
            own.hours[hour] = own.hours.get(hour, 0) + count.crops
            own.zones.add(zone_of(count.offset, clocks.get(count.camera, Clock())))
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
