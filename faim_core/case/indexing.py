"""Bringing a case up to date with folders of crops. Each batch is one transaction, so any stop can be resumed."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from threading import Event
from typing import Any, NamedTuple

import numpy as np
from sqlite_utils import Database

from faim_core.case import log, store
from faim_core.case.case import Case
from faim_core.case.gallery import Gallery, pack
from faim_core.case.planning import Plan, make_plan
from faim_core.case.reading import Read, read_ahead
from faim_core.intake.naming import Origin

DESCRIBED = "SELECT 1 FROM crops JOIN contents ON crop = id WHERE sha256 = ? AND length(features)"
UPSERT_CROP = """INSERT INTO crops VALUES (NULL, ?, ?, ?, ?, ?, ?)
    ON CONFLICT (sha256) DO UPDATE SET reliability = excluded.reliability RETURNING id"""
UPSERT_FILE = """INSERT INTO files VALUES
    (NULL, ?, ?, ?, (SELECT id FROM crops WHERE sha256 = ?), ?, ?, ?, ?, (SELECT revision FROM state))
    ON CONFLICT (path) DO UPDATE SET size = excluded.size, modified = excluded.modified, crop = excluded.crop,
    reason = excluded.reason, stamp = excluded.stamp"""
SET_ORIGIN = """UPDATE files SET camera = :camera, time = :time, track = :track, stamp = (SELECT revision FROM state)
    WHERE path = :path AND (camera, time, track) IS NOT (:camera, :time, :track)"""
DROP_ORPHANS = """DELETE FROM crops WHERE NOT EXISTS (SELECT 1 FROM files WHERE crop = crops.id)
    AND sha256 NOT IN (SELECT sha256 FROM pinned)"""


class Progress(NamedTuple):
    stage: str  # "Listing files", "Indexing" or "Linking neighbours"
    done: int = 0
    total: int = 0  # 0 when it is not known


def stored(origin: Origin) -> dict[str, object]:
    camera = origin.camera and os.fsencode(origin.camera).decode(errors="replace")
    return {"camera": camera, "time": origin.time, "track": origin.track and os.fsencode(origin.track)}


def update_origins(db: Database, plan: Plan) -> None:
    """Give files that are already known what a new pattern or a CSV file says of them."""
    for file in plan.source_of if plan.new_pattern else plan.given:
        path = os.fsencode(file)
        if row := db.execute("SELECT camera, time, track FROM files WHERE path = ?", [path]).fetchone():
            old = Origin(row[0], row[1], row[2] and os.fsdecode(row[2]))
            new = plan.origin(file) if plan.new_pattern else plan.given[file].over(old)
            db.execute(SET_ORIGIN, stored(new) | {"path": path})


def save(case: Case, db: Database, plan: Plan, batch: list[Read]) -> list[str]:
    """Return the paths of erased files, which are not stored again."""
    erased = {read.found.path for read in batch if store.holds(db, "erased", read.sha256)}
    batch = [read for read in batch if read.found.path not in erased]
    new = {
        read.sha256: read.picture
        for read in batch
        if read.picture and not db.execute(DESCRIBED, [read.sha256]).fetchone()
    }
    features = case.embedder(np.stack([picture.pixels for picture in new.values()])) if new else None
    with store.transaction(db):
        for (sha256, picture), vectors, reliability in (
            zip(new.items(), pack(features), features.reliability) if features else ()
        ):
            row = [sha256, picture.width, picture.height, float(reliability), picture.exif.camera, picture.exif.time]
            ((id,),) = db.execute(UPSERT_CROP, row).fetchall()
            db.execute("INSERT OR REPLACE INTO contents VALUES (?, ?, ?)", [id, vectors, picture.thumbnail])
        for read in batch:
            path, size, modified, problem = read.found
            origin = stored(plan.origin(path)).values()
            db.execute(UPSERT_FILE, [os.fsencode(path), size, modified, read.picture and read.sha256, problem, *origin])
        db.conn.executemany("DELETE FROM files WHERE path = ?", [[os.fsencode(path)] for path in erased])
    return sorted(erased)


def index(
    case: Case,
    folders: Sequence[Path],
    report: Callable[[Progress], None] = lambda _: None,
    cancel: Event | None = None,
    pattern: str | None = None,
    metadata: Path | None = None,
) -> dict[str, Any]:
    """Add or refresh folders, and return the case's status with the erased files that were met.

    Setting `cancel` stops after the current batch and keeps what is done.
    """
    cancel, erased, done = cancel or Event(), [], 0
    with case.writing(), case.connect() as db:
        report(Progress("Listing files"))
        plan = make_plan(case, folders, pattern, metadata, cancel)
        with store.transaction(db):
            sources = [[os.fsencode(source), own and own.text] for source, own in plan.patterns.items()]
            db.conn.executemany("INSERT OR REPLACE INTO sources VALUES (?, ?)", sources)
            update_origins(db, plan)
            request = {
                "folders": list(map(str, plan.patterns)),
                "pattern": pattern,
                "metadata": metadata and str(metadata.resolve()),
            }
            log.append(db, "indexing begun", request | {"model": case.about["model"]})
        report(Progress("Indexing", done, len(plan.todo)))
        for batch in read_ahead(list(plan.todo.values()), case.model.architecture):
            if cancel.is_set():
                break
            erased += save(case, db, plan, batch)
            report(Progress("Indexing", done := done + len(batch), len(plan.todo)))
        gone = [] if (cancelled := cancel.is_set()) else plan.gone
        with store.transaction(db):  # last, so that a file that was only renamed keeps its crop
            db.conn.executemany("DELETE FROM files WHERE path = ?", [[path] for path in gone])
            db.execute(DROP_ORPHANS)
            log.append(db, "indexing ended", {"read": done, "gone": len(gone), "cancelled": cancelled})
        if not cancelled:
            report(Progress("Linking neighbours"))
            Gallery(case).store()
    status = case.status()
    skipped = status["skipped"] + [{"path": path, "reason": "erased from this case"} for path in erased]
    return status | {"found": status["found"] + len(erased), "skipped": skipped, "unmatched_metadata": plan.unmatched}
