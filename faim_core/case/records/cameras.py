"""Cameras as users name them, and their clocks. Stored times stay as the camera gave them."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import TypeVar
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from faim_core.case.paths import stored_path
from faim_core.case.records import events, log
from faim_core.case.records.base import Record
from faim_core.case.store import cameras, crops, sources
from faim_core.case.store.cameras import plain_name
from faim_core.case.store.sources import Source
from faim_core.case.store.sql import Connection, checksum
from faim_core.errors import FaimError
from faim_core.intake.instants import placed_in
from faim_core.intake.labels import checked_camera_name, folded

MOST_OFFSET = 5 * 10**9  # seconds, or 158 years: a clock that lost its setting may show 1900
Key = TypeVar("Key")


class Clock(Record, frozen=True):
    zone: str | None = None
    offset: int = 0  # seconds to add to what the clock shows

    def correct(self, shown: str | None) -> str | None:
        if not shown or not (self.zone or self.offset):
            return shown
        try:
            time = datetime.fromisoformat(shown) + timedelta(seconds=self.offset)
            if self.zone and not time.tzinfo:
                time = placed_in(time, ZoneInfo(self.zone))
        except (OverflowError, ValueError, ZoneInfoNotFoundError):
            return None  # unknown is better than wrong
        return time.isoformat()


def source_labels(known: list[Source]) -> dict[str, str]:
    """By each source's path, the shortest end of it that tells it from the others."""
    parts = {source.path: stored_path(source.path).parts for source in known}
    labels: dict[str, str] = {}
    for length in range(1, max(map(len, parts.values()), default=0) + 1):
        endings = Counter(own[-length:] for own in parts.values())
        for path, own in parts.items():
            if endings[own[-length:]] == 1:
                labels.setdefault(path, "/".join(own[-length:]).replace("//", "/"))
    return labels


def distinct_names(given: Mapping[Key, tuple[str, str]]) -> dict[Key, str]:
    """From each camera's source's label and its name with its site, a name with as much of those as it needs."""
    namesakes = defaultdict(list)
    for label, name in given.values():
        namesakes[folded(plain_name(name))].append(label)
    per_source = {name: Counter(labels) for name, labels in namesakes.items()}
    names = {}
    for key, (label, name) in given.items():
        counts = per_source[folded(plain_name(name))]
        site = cameras.site_in(name) if counts[label] > 1 else ""
        needs_source = len(counts) > 1 or (counts[label] > 1 and not site)
        names[key] = "/".join(filter(None, [label if needs_source else "", site, plain_name(name)]))
    return names


class Cameras:
    """A camera keeps its plain name while that is unique in the case. Otherwise it is SOURCE/NAME or SITE/NAME."""

    def __init__(self, db: Connection) -> None:
        self.stored = {id: camera for id, camera in cameras.read_all(db).items() if camera.used}
        self.names: dict[int | None, str] = {id: camera.name for id, camera in self.stored.items()}
        if shared := self.sharing_names():
            known = sources.read_all(db)
            by_path = source_labels(known)
            labels: dict[int | None, str] = {source.id: by_path[source.path] for source in known}
            sites = {(row.camera, row.source): cameras.site_in(row.name) for row in cameras.read_names(db)[::-1]}
            given: dict[int | None, tuple[str, str]] = {
                each.id: (
                    labels.get(each.source, str(each.id)),
                    cameras.at_site(sites.get((each.id, each.source or 0), ""), each.name),
                )
                for each in shared
            }
            self.names |= distinct_names(given)
            self.names |= {each.id: f"{self.names[each.id]} ({each.id})" for each in self.sharing_names()}

    def sharing_names(self) -> list[cameras.StoredCamera]:
        uses = Counter(map(folded, self.names.values()))
        return [camera for id, camera in self.stored.items() if uses[folded(self.names[id])] > 1]

    def clock(self, camera: int | None) -> Clock:
        stored = self.stored.get(camera or 0)
        return Clock(stored.zone, stored.offset) if stored else Clock()

    def first_named(self, name: str) -> int | None:
        """The one that formats 1 and 2 meant, which had a single camera of each name."""
        return min((id for id, camera in self.stored.items() if camera.name == name), default=None)

    def find(self, name: str) -> cameras.StoredCamera:
        for id, camera in self.stored.items():
            if folded(self.names[id]) == folded(name):
                return camera
        if several := [self.names[id] for id, camera in self.stored.items() if folded(camera.name) == folded(name)]:
            raise FaimError(f"Several sources or sites have a camera {name}. Name one of: {', '.join(several[:20])}.")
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
    names = cameras.all_names(db) | {entry.event.name for entry in log.entries(db, events.CameraRenamed)}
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
    crops.change_camera(db, old.id, new.id)
    cameras.give_names(db, old.id, new.id)
    cameras.delete(db, old.id)
    log.append(db, events.CameraMerge(camera=old.name, camera_id=old.id, into=new.name, into_id=new.id))
