"""Cameras as users name them, and their clocks. Stored times stay as the camera gave them."""

from __future__ import annotations

from collections import Counter
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from faim_core.case.paths import stored_path
from faim_core.case.records import events, log
from faim_core.case.records.base import Record
from faim_core.case.store import cameras, crops, sources
from faim_core.case.store.sql import Connection, checksum
from faim_core.errors import FaimError
from faim_core.intake.labels import checked_camera_name, folded

MOST_OFFSET = 10**9  # seconds, or 31 years


class Clock(Record, frozen=True):
    zone: str | None = None
    offset: int = 0  # seconds to add to what the clock shows

    def correct(self, shown: str | None) -> str | None:
        """A time that falls in a change of the clocks gets no zone, since it has two readings or none."""
        if not shown or not (self.zone or self.offset):
            return shown
        try:
            time = datetime.fromisoformat(shown) + timedelta(seconds=self.offset)
            if self.zone and not time.tzinfo:
                first = time.replace(tzinfo=ZoneInfo(self.zone), fold=0)
                if first.utcoffset() == first.replace(fold=1).utcoffset():
                    time = first
        except (OverflowError, ValueError, ZoneInfoNotFoundError):
            return None  # unknown is better than wrong
        return time.isoformat()


def source_labels(db: Connection) -> dict[int, str]:
    """The shortest end of each source's path that tells it from the others."""
    parts = {source.id: stored_path(source.path).parts for source in sources.read_all(db)}
    labels: dict[int, str] = {}
    for length in range(1, max(map(len, parts.values()), default=0) + 1):
        endings = Counter(own[-length:] for own in parts.values())
        for id, own in parts.items():
            if endings[own[-length:]] == 1:
                labels.setdefault(id, "/".join(own[-length:]).replace("//", "/"))
    return labels


class Cameras:
    """A camera keeps its plain name while that is unique in the case. Otherwise it is SOURCE/NAME."""

    def __init__(self, db: Connection) -> None:
        self.stored = {id: camera for id, camera in cameras.read_all(db).items() if camera.used}
        self.names: dict[int | None, str] = {id: camera.name for id, camera in self.stored.items()}
        if shared := self.sharing_names():
            labels = source_labels(db)
            self.names |= {each.id: f"{labels.get(each.source or 0, each.id)}/{each.name}" for each in shared}
            self.names |= {each.id: f"{self.names[each.id]} ({each.id})" for each in self.sharing_names()}

    def sharing_names(self) -> list[cameras.StoredCamera]:
        uses = Counter(self.names.values())
        return [camera for id, camera in self.stored.items() if uses[self.names[id]] > 1]

    def clock(self, camera: int | None) -> Clock:
        stored = self.stored.get(camera or 0)
        return Clock(stored.zone, stored.offset) if stored else Clock()

    def first_named(self, name: str) -> int | None:
        """The one that formats 1 and 2 meant, which had a single camera of each name."""
        return min((id for id, camera in self.stored.items() if camera.name == name), default=None)

    def find(self, name: str) -> cameras.StoredCamera:
        for id, camera in self.stored.items():
            if self.names[id] == name:
                return camera
        if several := [self.names[id] for id, camera in self.stored.items() if camera.name == name]:
            raise FaimError(f"Several sources have a camera {name}. Name one of: {', '.join(several[:20])}.")
        known = ", ".join(sorted(self.names.values())[:20])
        raise FaimError(f"This case has no camera {name}. It has: {known or 'none'}.")


def set_clock(db: Connection, name: str, zone: str | None, offset: int | None) -> Clock:
    """Change what is given, and keep the rest. An empty zone is no zone."""
    camera = Cameras(db).find(name)
    if offset is not None and not (isinstance(offset, int) and abs(offset) <= MOST_OFFSET):
        raise FaimError(f"A clock's offset is a whole number of seconds, up to {MOST_OFFSET:,} either way.")
    try:
        zone = zone and ZoneInfo(zone).key
    except (ZoneInfoNotFoundError, ValueError, OSError) as error:
        raise FaimError(f"There is no time zone {zone}. Use a name such as Europe/London.") from error
    clock = Clock(camera.zone if zone is None else zone or None, camera.offset if offset is None else offset)
    cameras.set_clock(db, camera.id, clock.zone, clock.offset)
    log.append(db, events.ClockSet(camera.name, clock.zone, clock.offset, camera.id))
    return clock


def rename_camera(db: Connection, camera: str, typed: str) -> str:
    """Its crops and clock stay, and so do the files that come later under its old name."""
    known = Cameras(db)
    old = known.find(camera)
    name = checked_camera_name(typed)
    others = [other for other in known.stored.values() if other.id != old.id]
    if any(folded(name) in (folded(other.name), folded(known.names[other.id])) for other in others):
        raise FaimError(f"This case already has a camera {name}. Choose another name, or merge the two.")
    if name != old.name:
        cameras.rename(db, old.id, name)
        log.append(db, events.CameraRenamed(camera=old.name, camera_id=old.id, name=name))
    return name


def mend_name(db: Connection, camera: int) -> None:
    """From the names that its sources and the log know it by, if its checksum vouches for one."""
    names = cameras.names_by_camera(db)[camera] | {entry.event.name for entry in log.entries(db, events.CameraRenamed)}
    stored = cameras.read_all(db)[camera].checksum
    for name in names:
        if checksum(name) == stored:
            cameras.rename(db, camera, name)


def merge_cameras(db: Connection, name: str, into: str) -> None:
    """The first camera's crops become the second's, and take its clock."""
    known = Cameras(db)
    old = known.find(name)
    new = known.find(into)
    if old == new:
        raise FaimError(f"{name} cannot be merged with itself. Name another camera.")
    if known.clock(old.id) not in (Clock(), known.clock(new.id)):
        raise FaimError(f"{name} has a clock of its own, which would be lost. Give both the same clock first.")
    for crop in crops.from_camera(db, old.id):
        crops.change(db, crop._replace(camera=new.id))
    cameras.give_names(db, old.id, new.id)
    cameras.delete(db, old.id)
    log.append(db, events.CameraMerge(camera=old.name, camera_id=old.id, into=new.name, into_id=new.id))
