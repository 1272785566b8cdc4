"""Each camera's time zone and clock offset. Stored times stay as the camera gave them."""

from __future__ import annotations

from datetime import datetime, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from sqlite_utils import Database

from faim_core.case import log, store
from faim_core.errors import FaimError


class Clock(NamedTuple):
    zone: str | None = None
    offset: int = 0  # seconds to add to what the clock shows

    def correct(self, shown: str | None) -> str | None:
        """A time that falls in a change of the clocks gets no zone, since it has two readings or none."""
        if not shown or self == (None, 0):
            return shown
        time = datetime.fromisoformat(shown) + timedelta(seconds=self.offset)
        if self.zone and not time.tzinfo:
            first, second = (time.replace(tzinfo=ZoneInfo(self.zone), fold=fold) for fold in (0, 1))
            time = first if first.utcoffset() == second.utcoffset() else time
        return time.isoformat()


def read_clocks(db: Database) -> dict[str | None, Clock]:
    return {camera: Clock(zone, offset) for camera, zone, offset in db.execute("SELECT * FROM clocks")}


def cameras(db: Database) -> list[dict[str, object]]:
    clocks, sql = read_clocks(db), "SELECT camera, count(*) FROM gallery GROUP BY camera"
    return [{"name": name, "crops": crops} | clocks.get(name, Clock())._asdict() for name, crops in db.execute(sql)]


def set_clock(db: Database, camera: str, zone: str | None, offset: int | None) -> Clock:
    """Change what is given, and keep the rest."""
    if camera not in (known := [str(found["name"]) for found in cameras(db) if found["name"]]):
        raise FaimError(f"This case has no camera {camera}. It has: {', '.join(known[:20]) or 'none'}.")
    try:
        zone = zone and ZoneInfo(zone).key
    except (ZoneInfoNotFoundError, ValueError, OSError) as error:
        raise FaimError(f"There is no time zone {zone}. Use a name such as Europe/London.") from error
    with store.transaction(db):
        old = read_clocks(db).get(camera, Clock())
        clock = Clock(old.zone if zone is None else zone or None, old.offset if offset is None else offset)
        db.execute("INSERT OR REPLACE INTO clocks VALUES (?, ?, ?)", [camera, *clock])
        log.append(db, "clock", {"camera": camera} | clock._asdict())
    return clock
