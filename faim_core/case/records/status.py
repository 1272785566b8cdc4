"""What a case holds, with every file accounted for."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from faim_core.case.folder import CaseFolder
from faim_core.case.records.base import Record
from faim_core.case.records.cameras import Cameras
from faim_core.case.records.sweeping import unfinished_erasure
from faim_core.case.store import cameras, erased, file_counts, sightings, sources, state
from faim_core.case.store.sql import Connection
from faim_core.intake.discovery import BLANK
from faim_core.text import counted

OUTDATED = "An earlier FAIM read the names of some files, so their times and cameras may be wrong. Refresh each source."


class Skipped(Record, frozen=True):
    path: Path
    reason: str


class CameraStatus(Record, frozen=True):
    name: str | None  # None stands for all crops whose camera is unknown
    crops: int
    zone: str | None
    offset: int


class SourceStatus(Record, frozen=True, omit_defaults=True):
    path: str
    found: int
    online: bool
    missing: int = 0  # files that the last refresh did not find
    pattern: str | None = None
    camera: str | None = None  # of all its files
    exclude: tuple[str, ...] = ()

    @property
    def offline(self) -> int:
        return self.missing if self.online else self.found


class ModelStatus(Record, frozen=True):
    sha256: str
    card: dict[str, Any]

    @property
    def name(self) -> str:
        return str(self.card.get("name", "unknown"))

    def card_lines(self) -> list[str]:
        from faim_core.model.card import card_lines

        return card_lines(self.card) if len(self.card) > 1 else [self.name]


class Status(Record, frozen=True):
    """`found` = `indexed` + `duplicates` + the number of `skipped`. All four count files, offline ones too."""

    found: int
    indexed: int
    duplicates: int
    skipped: tuple[Skipped, ...]
    partly_read: tuple[Skipped, ...]  # indexed, but without their further pages, or perhaps cut short
    blank: tuple[str, ...]  # indexed, but all one colour
    left_out: int  # files in litter and in what is excluded; a folder of them is one entry of `skipped`
    offline: int
    replaced: tuple[str, ...]  # paths whose earlier picture has left the gallery, since they hold other bytes now
    crops: int
    sightings: int
    whole_frames: tuple[str, ...]
    erased: int
    cameras: tuple[CameraStatus, ...]
    purpose: str
    reference: str
    sources: tuple[SourceStatus, ...]
    model: ModelStatus
    warnings: tuple[str, ...]


def model_status(db: Connection) -> ModelStatus:
    model = state.current_model(db)
    try:
        return ModelStatus(model.sha256, dict(json.loads(model.card)))
    except (ValueError, TypeError):  # `verify` reports it
        return ModelStatus(model.sha256, {})


def camera_statuses(db: Connection) -> tuple[CameraStatus, ...]:
    known = Cameras(db)
    listed = [
        CameraStatus(known.names.get(id), crops, known.clock(id).zone, known.clock(id).offset)
        for id, crops in cameras.crop_counts(db).items()
    ]
    return tuple(sorted(listed, key=lambda camera: camera.name or ""))


def read_status(folder: CaseFolder, db: Connection) -> Status:
    counts = file_counts.counts(db)
    known = sources.read_all(db)
    skipped = tuple(Skipped(Path(path), reason) for path, reason in file_counts.skipped(db).items())
    listed = tuple(
        SourceStatus(
            path=source.path,
            found=file_counts.count_below(db, source.path),
            online=source.online,
            missing=file_counts.missing_below(db, source.path) if counts.missing else 0,
            pattern=source.pattern,
            camera=source.camera,
            exclude=source.exclude,
        )
        for source in known
    )
    unplugged = {id for source in listed if not source.online for id in file_counts.present_below(db, source.path)}
    offline = counts.missing + len(unplugged)
    seen_by = camera_statuses(db)
    crops = sum(camera.crops for camera in seen_by)
    about = state.about(db)
    remarks = file_counts.remarks(db)
    outdated = any(source.rules < sources.RULES for source in known)
    warnings = [
        f"Offline: {counted(offline, 'file')}. They stay in the gallery until they are dropped." if offline else None,
        OUTDATED if outdated else None,
        unfinished_erasure(folder, db),
    ]
    return Status(
        found=counts.readable + len(skipped),
        indexed=counts.indexed,
        duplicates=counts.readable - counts.indexed,
        skipped=skipped,
        partly_read=tuple(Skipped(Path(path), reason) for path, reason in remarks.items() if reason != BLANK),
        blank=tuple(path for path, reason in remarks.items() if reason == BLANK),
        left_out=file_counts.count_left_out(db),
        offline=offline,
        replaced=tuple(file_counts.replaced(db)),
        crops=crops,
        sightings=sightings.count(db, crops),
        whole_frames=tuple(file_counts.whole_frames(db)),
        erased=erased.count(db),
        cameras=seen_by,
        purpose=about["purpose"],
        reference=about["reference"],
        sources=listed,
        model=model_status(db),
        warnings=tuple(filter(None, warnings)),
    )
