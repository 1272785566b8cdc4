"""Showing what indexing some folders would read from them."""

from __future__ import annotations

import hashlib
import os
from collections import Counter

from faim_core.case.ingest.known_cameras import KnownCameras
from faim_core.case.ingest.planning import Plan
from faim_core.case.records.base import Record
from faim_core.case.records.cameras import Cameras, distinct_names, source_labels
from faim_core.case.records.copies import as_stored, named_origin
from faim_core.case.records.time_sources import TimeSource, find_time_source
from faim_core.case.store import erased, files, sources
from faim_core.case.store.sql import Connection
from faim_core.intake.decode import decode_with_exif
from faim_core.intake.discovery import UnreadableImageError, read_bytes
from faim_core.intake.instants import name_or_exif
from faim_core.intake.labels import folded
from faim_core.intake.origin import Origin
from faim_core.jobs import Job

EXAMPLES = 12


class Example(Record, frozen=True):
    path: str
    camera: str | None
    time: str | None
    track: str | None
    time_source: TimeSource | None = None


class Preview(Record, frozen=True):
    """Counts come from names and the CSV file. Only the examples' EXIF data is read."""

    found: int
    cameras: dict[str, int]
    with_time: int
    tracks: int
    examples: tuple[Example, ...]
    unmatched_metadata: tuple[str, ...]
    ignored_columns: tuple[str, ...]  # of the CSV file
    left_out: int  # files in litter and in what is excluded, which `found` does not count
    left_out_reasons: dict[str, int]
    folders: dict[str, int]  # each with the number of files directly in it
    warnings: tuple[str, ...]


class Previewer:
    def __init__(self, db: Connection, plan: Plan, job: Job) -> None:
        self.db = db
        self.plan = plan
        self.given = {
            path: Origin(earlier.camera, earlier.time, f"#{earlier.track}" if earlier.track else None)
            for folder in plan.folders
            for path, earlier in files.given_below(db, folder)
        }
        self.given |= {path: origin.over(self.given.get(path, Origin())) for path, origin in plan.given.items()}
        self.camera_of: dict[str, tuple[str, str]] = {}  # by path: its outermost source, and its folded name
        self.spellings: dict[tuple[str, str], str] = {}
        self.with_time = 0
        self.tracks: set[str | None] = set()
        for path in job.each("Reading names", plan.found, len(plan.found)):
            self.count(path)
        labels = source_labels(plan.sources)
        self.names = distinct_names({key: (labels[key[0]], name) for key, name in self.spellings.items()})
        self.names |= self.names_in_case()

    def names_in_case(self) -> dict[tuple[str, str], str]:
        """Of the cameras that the case has already, which may have been renamed or merged since."""
        known = KnownCameras(self.db, self.plan.sources)
        names = Cameras(self.db).names
        by_path = {source.path: source for source in self.plan.sources}
        ids = {key: known.find(by_path[key[0]], name) for key, name in self.spellings.items()}
        return {key: names[id] for key, id in ids.items() if id in names}

    def origin(self, path: str) -> Origin:
        return self.given.get(path, Origin()).over(named_origin(sources.owner(self.plan.sources, path), path))

    def count(self, path: str) -> None:
        origin = self.origin(path)
        self.with_time += bool(origin.time)
        self.tracks.add(origin.track)
        source = sources.owner(self.plan.sources, path)
        if source and (name := as_stored(self.plan.sources, path, origin._replace(track=None)).camera):
            self.camera_of[path] = (sources.family(self.plan.sources, source)[0].path, folded(name))
            self.spellings.setdefault(self.camera_of[path], name)

    def example(self, path: str) -> Example | None:
        """An erased picture is never shown or named again."""
        try:
            data = read_bytes(path)
            exif = decode_with_exif(data).exif
        except UnreadableImageError:
            return None
        if erased.among(self.db, [hashlib.sha256(data).hexdigest()]):
            return None
        origin = self.origin(path)
        table_time = self.given.get(path, Origin()).time
        time = table_time or name_or_exif(origin.time, exif.time)
        return Example(
            path=path,
            camera=self.names[self.camera_of[path]] if path in self.camera_of else exif.camera,
            time=time,
            track=origin.track and origin.track.rpartition("#")[2],
            time_source=find_time_source(
                time, path, sources.owner(self.plan.sources, path), bool(table_time), exif.time
            ),
        )

    def preview(self) -> Preview:
        plan = self.plan
        left_out: Counter[str] = Counter()
        for found in plan.left_out.values():
            left_out[str(found.problem)] += found.size
        return Preview(
            found=len(plan.found),
            cameras=dict(Counter(map(self.names.__getitem__, self.camera_of.values()))),
            with_time=self.with_time,
            tracks=len(self.tracks - {None}),
            examples=tuple(filter(None, map(self.example, plan.found[:: len(plan.found) // EXAMPLES or 1][:EXAMPLES]))),
            unmatched_metadata=tuple(plan.unmatched),
            ignored_columns=plan.ignored_columns,
            left_out=left_out.total(),
            left_out_reasons=dict(left_out),
            folders=dict(Counter(map(os.path.dirname, plan.found))),
            warnings=tuple(plan.warnings),
        )
