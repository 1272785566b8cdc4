"""Correcting what an earlier FAIM read from a source's files. It happens once, at that source's next refresh."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from typing import NamedTuple

from faim_core.case.ingest.known_cameras import KnownCameras, hand_on_clock
from faim_core.case.paths import stored_path
from faim_core.case.records import events, log
from faim_core.case.records.copies import copies_of, named
from faim_core.case.records.keys import hash_in
from faim_core.case.records.verification import marked_files
from faim_core.case.store import cameras, crops, files, sources
from faim_core.case.store.crops import PlacedCrop, StoredCrop
from faim_core.case.store.files import Given
from faim_core.case.store.sources import RULES, Source
from faim_core.case.store.sql import Connection
from faim_core.intake.instants import completed, name_or_exif
from faim_core.intake.labels import folded
from faim_core.jobs import Job

NUMBERED = re.compile(r"cam(era)?[-_ ]?\d+")
LIKE_VC_CLOTHES = re.compile(r"\d{4,5}-\d{2,3}-\d\d-\d\d\.jpg")  # as 2026-03-02-14.jpg is
FROM_VIDEO = re.compile(r"crops.person.[^/\\]+$|(person|people|pedestrian|0)[/\\]\d+[/\\]\d+\.\w+$", re.IGNORECASE)


class Naming(NamedTuple):
    """A camera as today's rules read it."""

    source: Source
    name: str


def was_in_name(time: str | None, path: str) -> bool:
    """Whether the earlier rules can have read that time from this path."""
    return re.sub(r"\D", "", time or "") in re.sub(r"\D", "", stored_path(path).name)


def was_in_path(camera: str, path: str) -> bool:
    """The same for a camera's folded name. They took any number after cam, and a detector's or tracker's video."""
    if NUMBERED.fullmatch(camera):
        return camera in folded(path) or bool(LIKE_VC_CLOTHES.fullmatch(stored_path(path).name))
    return camera in folded(path) and bool(FROM_VIDEO.search(path))


class Rereading:
    """What the user did stays: a crop never leaves a camera that was merged or renamed, nor loses a clock."""

    def __init__(self, db: Connection, stale: list[Source]) -> None:
        self.db = db
        self.stale = stale
        self.sources = sources.read_all(db)
        self.known = KnownCameras(db, self.sources)
        self.before = cameras.read_all(db)
        name_counts = Counter(row.camera for row in cameras.read_names(db))
        self.edited = {camera for camera, count in name_counts.items() if count > 1}
        self.edited |= {entry.event.camera_id for entry in log.entries(db, events.CameraRenamed)}
        self.earlier_cameras: dict[Naming, set[int | None]] = defaultdict(set)
        self.readings: list[tuple[StoredCrop, StoredCrop, Naming | None]] = []

    def clock(self, camera: int | None) -> tuple[str | None, int]:
        stored = self.before.get(camera or 0)
        return (stored.zone, stored.offset) if stored else (None, 0)

    def must_keep(self, camera: int | None, heir: int | None) -> bool:
        return camera in self.edited or self.clock(camera) not in (self.clock(None), self.clock(heir))

    def is_correctable(self, placed: PlacedCrop, path: str, name: str | None) -> bool:
        """Whether a crop's camera came from this path or from EXIF, if it has one, or else has that name anyway."""
        camera = placed.crop.camera
        if not camera or (name and self.known.answers_to(camera, name)):
            return True
        serial = folded(placed.exif.camera or "")
        return any(each == serial or was_in_path(each, path) for each in self.known.plain_names[camera])

    def read(self, placed: PlacedCrop) -> None:
        """A value that the file's path does not hold came from an earlier name or a CSV file, and stays."""
        crop = placed.crop
        path = placed.path
        given = placed.given
        if placed.copies > 1:
            believed = copies_of(self.db, self.sources, hash_in(crop.key))[0]
            path = believed.row.path
            given = believed.given
        source = sources.owner(self.sources, path)
        if not source or source not in self.stale:
            return
        said = named(self.sources, path)
        is_table_or_kept = crop.time not in (None, placed.exif.time) and not was_in_name(crop.time, path)
        named_time = completed(crop.time, said.time) if is_table_or_kept else said.time
        track = crop.track or (said.track if crop.key == hash_in(crop.key) else None)
        corrected = crop._replace(time=given.time or name_or_exif(named_time, placed.exif.time), track=track)
        name = given.camera or said.camera
        if not self.is_correctable(placed, path, name):
            name = None
        elif not name and not self.must_keep(crop.camera, None):
            corrected = corrected._replace(camera=None)
            name = placed.exif.camera
        naming = Naming(source, name) if name else None
        if naming:
            self.earlier_cameras[naming].add(crop.camera)
        if corrected != crop or (naming and (not crop.camera or self.known.find(*naming) != crop.camera)):
            self.readings.append((crop, corrected, naming))

    def heir(self, naming: Naming, taken: set[int | None]) -> int:
        """The first site to need an earlier camera of its name takes it. Others get new ones, with the same clock."""
        if found := self.known.find(*naming):
            return found
        earlier = self.earlier_cameras[naming]
        for camera in sorted(filter(None, earlier)):
            is_same = self.known.answers_to(camera, naming.name)
            if (is_same and camera not in taken) or (camera in self.edited and (is_same or len(earlier) == 1)):
                taken.add(camera)
                if camera not in self.edited:
                    self.known.forget_names(camera)
                return self.known.give_name(*naming, camera)
        camera = self.known.named(*naming)
        if len(set(map(self.clock, earlier))) == 1 and (old := self.before.get(min(earlier, key=bool) or 0)):
            self.before[camera] = old._replace(id=camera, name=cameras.plain_name(naming.name))
            hand_on_clock(self.db, old, self.before[camera])
        return camera

    def camera_for(self, crop: StoredCrop, naming: Naming, heir: int) -> int:
        if not crop.camera or crop.camera == heir or not self.must_keep(crop.camera, heir):
            return heir
        if not self.known.answers_to(crop.camera, naming.name):  # so that no later change takes the crop from it
            own_site = cameras.at_site(f"#{crop.camera}", cameras.plain_name(naming.name))
            self.known.give_name(naming.source, own_site, crop.camera)
        return crop.camera

    def apply(self) -> events.Rereading:
        taken = {self.known.find(*naming) for naming in self.earlier_cameras}
        heirs = {naming: self.heir(naming, taken) for naming in self.earlier_cameras}
        marked = marked_files(self.db)
        changed: Counter[str] = Counter()
        marked_times = []
        for crop, corrected, naming in self.readings:
            if naming:
                corrected = corrected._replace(camera=self.camera_for(crop, naming, heirs[naming]))
            if corrected != crop:
                crops.change(self.db, corrected)
            changed.update(field for field in Given._fields if getattr(corrected, field) != getattr(crop, field))
            if corrected.time != crop.time and hash_in(crop.key) in marked:
                marked_times.append(events.CorrectedTime(crop.key, crop.time, corrected.time))
        return events.Rereading(RULES, changed["time"], changed["camera"], changed["track"], tuple(marked_times))


def reread(db: Connection, stale: list[Source], job: Job) -> tuple[events.Rereading, int]:
    """Call this inside a transaction. Return what changed, and how many files the refresh must open again."""
    rereading = Rereading(db, stale)
    for placed in job.each("Reading names again", crops.placed(db)):
        rereading.read(placed)
    done = rereading.apply()
    if done.times or done.cameras or done.tracks:
        log.append(db, done)
    for source in stale:
        sources.change(db, source._replace(rules=RULES))
    return done, sum(files.unstamp_doubtful(db, source.path) for source in stale)
