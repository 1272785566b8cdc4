"""Finding the camera that a source's files mean by a name."""

from __future__ import annotations

from collections import defaultdict

from faim_core.case.records import events, log
from faim_core.case.store import cameras, sources
from faim_core.case.store.cameras import StoredCamera, plain_name
from faim_core.case.store.sources import Source
from faim_core.case.store.sql import Connection
from faim_core.intake.labels import folded


class KnownCameras:
    """A name may have its site before it. Spellings that differ only in case or in their accents' encoding are one."""

    def __init__(self, db: Connection, known: list[Source]) -> None:
        self.db = db
        self.families = {source.path: sources.family(known, source) for source in known}
        self.ids: dict[tuple[int, str], int] = {}
        self.plain_names: dict[int | None, set[str]] = defaultdict(set)
        for row in cameras.read_names(db):
            self.remember(row.source, row.name, row.camera)
        for camera in cameras.read_all(db).values():
            if camera.source and not self.answers_to(camera.id, camera.name):  # the name that the user gave it
                self.ids.setdefault((camera.source, folded(camera.name)), camera.id)

    def remember(self, source: int, name: str, camera: int) -> None:
        self.ids.setdefault((source, folded(name)), camera)
        self.plain_names[camera].add(folded(plain_name(name)))

    def answers_to(self, camera: int | None, name: str) -> bool:
        """At any site, in any source."""
        return folded(plain_name(name)) in self.plain_names[camera]

    def find(self, source: Source, name: str) -> int | None:
        spelling = folded(name)
        found = (self.ids.get((other.id, spelling)) for other in reversed(self.families[source.path]))
        return next(filter(None, found), None)

    def give_name(self, source: Source, name: str, camera: int) -> int:
        outermost = self.families[source.path][0]
        cameras.add_name(self.db, outermost.id, name, camera)
        self.remember(outermost.id, name, camera)
        return camera

    def forget_names(self, camera: int) -> None:
        for row in cameras.read_names(self.db):
            if row.camera == camera:
                cameras.forget_name(self.db, row.source, row.name)
                self.ids.pop((row.source, folded(row.name)), None)

    def named(self, source: Source, name: str) -> int:
        """It is made if it is new."""
        return self.find(source, name) or self.give_name(source, name, cameras.add(self.db, plain_name(name)))


def hand_on_clock(db: Connection, old: StoredCamera, new: StoredCamera) -> None:
    if old.zone or old.offset:
        cameras.set_clock(db, new.id, old.zone, old.offset)
        log.append(db, events.ClockSet(new.name, old.zone, old.offset, new.id))
