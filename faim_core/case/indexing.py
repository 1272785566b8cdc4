"""Bringing a case up to date with folders of crops. Each batch is one transaction, so any stop can be resumed."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from contextlib import closing
from itertools import takewhile
from pathlib import Path
from threading import Event
from typing import Any, NamedTuple

from sqlite_utils import Database

from faim_core.case import log, store
from faim_core.case.case import Case
from faim_core.case.describing import Batch, describe_files
from faim_core.case.gallery import Gallery
from faim_core.case.planning import Plan, make_plan
from faim_core.case.stored_features import pack

SETTLED = """SELECT 1 FROM crops JOIN contents ON crop = id WHERE sha256 = :hash AND length(features)
    UNION ALL SELECT 1 FROM erased WHERE sha256 = :hash"""
UPSERT_CROP = """INSERT INTO crops VALUES (NULL, ?, ?, ?, ?, ?, ?)
    ON CONFLICT (sha256) DO UPDATE SET reliability = excluded.reliability RETURNING id"""
UPSERT_FILE = """INSERT INTO files VALUES
    (NULL, ?, ?, ?, (SELECT id FROM crops WHERE sha256 = ?), ?, ?, ?, ?, (SELECT revision FROM state), ?)
    ON CONFLICT (path) DO UPDATE SET size = excluded.size, modified = excluded.modified, crop = excluded.crop,
    reason = excluded.reason, stamp = excluded.stamp"""
SET_ORIGIN = """UPDATE files SET camera = :camera, time = :time, track = :track, given = :given,
    stamp = iif((camera, time, track) IS (:camera, :time, :track), stamp, (SELECT revision FROM state))
    WHERE path = :path AND (camera, time, track, given) IS NOT (:camera, :time, :track, :given)"""
DROP_ORPHANS = """DELETE FROM crops WHERE NOT EXISTS (SELECT 1 FROM files WHERE crop = crops.id)
    AND sha256 NOT IN (SELECT sha256 FROM pinned)"""


class Progress(NamedTuple):
    stage: str  # "Listing files", "Indexing" or "Linking neighbours"
    done: int = 0
    total: int = 0  # 0 when it is not known


def stored(plan: Plan, file: str) -> dict[str, object]:
    origin = plan.origin(file)
    return {
        "camera": origin.camera and os.fsencode(origin.camera).decode(errors="replace"),
        "time": origin.time,
        "track": origin.track and os.fsencode(origin.track),
        "given": sum(bool(value) << bit for bit, value in enumerate(plan.given.get(file, ()))),
    }


def update_origins(db: Database, plan: Plan) -> None:
    """Give files that are already known what a new pattern or a CSV file says of them."""
    if db.execute("SELECT 1 FROM files").fetchone():
        files = plan.source_of if plan.new_pattern else plan.given
        db.conn.executemany(SET_ORIGIN, (stored(plan, file) | {"path": os.fsencode(file)} for file in files))


def save(db: Database, plan: Plan, batch: Batch) -> list[str]:
    """Return the paths of erased files, which are not stored again."""
    reads, new, features = batch
    erased = {read.found.path for read in reads if store.holds(db, "erased", read.sha256)}
    with store.transaction(db):
        for (sha256, picture), vectors, reliability in (
            zip(new.items(), pack(features), features.reliability) if features else ()
        ):
            row = [sha256, picture.width, picture.height, float(reliability), picture.exif.camera, picture.exif.time]
            ((id,),) = db.execute(UPSERT_CROP, row).fetchall()
            db.execute("INSERT OR REPLACE INTO contents VALUES (?, ?, ?)", [id, vectors, picture.thumbnail])
        for read in reads:
            path, size, modified, problem = read.found
            if path not in erased:
                facts = [size, modified, read.picture and read.sha256, problem, *stored(plan, path).values()]
                db.execute(UPSERT_FILE, [os.fsencode(path), *facts])
        db.conn.executemany("DELETE FROM files WHERE path = ?", [[os.fsencode(path)] for path in erased])
    return sorted(erased)


def begin(case: Case, db: Database, plan: Plan, request: log.Details) -> None:
    with store.transaction(db):
        sources = [[os.fsencode(source), own and own.text] for source, own in plan.patterns.items()]
        db.conn.executemany("INSERT OR REPLACE INTO sources VALUES (?, ?)", sources)
        update_origins(db, plan)
        folders = list(map(str, plan.patterns))
        log.append(db, "indexing begun", {"folders": folders} | request | {"model": case.about["model"]})


def carry_out(
    case: Case, plan: Plan, request: log.Details, runtime: str, report: Callable[[Progress], None], cancel: Event
) -> list[str]:
    """Return the paths of erased files that were met."""

    def is_new(sha256: str) -> bool:
        return not db.execute(SETTLED, {"hash": sha256}).fetchone()

    todo, erased, done = list(plan.todo.values()), [], 0
    embedder = case.embedder(len(todo), runtime) if todo else None
    with case.connect() as db:
        begin(case, db, plan, request | {"runtime": embedder and embedder.name})
        report(Progress("Indexing", done, len(todo)))
        if embedder:
            with closing(describe_files(todo, case.model.architecture, embedder, is_new)) as batches:
                for batch in takewhile(lambda _: not cancel.is_set(), batches):
                    erased += save(db, plan, batch)
                    report(Progress("Indexing", done := done + len(batch.reads), len(todo)))
        gone = [] if (cancelled := cancel.is_set()) else plan.gone
        with store.transaction(db):  # last, so that a file that was only renamed keeps its crop
            db.conn.executemany("DELETE FROM files WHERE path = ?", [[path] for path in gone])
            db.execute(DROP_ORPHANS)
            log.append(db, "indexing ended", {"read": done, "gone": len(gone), "cancelled": cancelled})
    return erased


def index(
    case: Case,
    folders: Sequence[Path],
    report: Callable[[Progress], None] = lambda _: None,
    cancel: Event | None = None,
    pattern: str | None = None,
    metadata: Path | None = None,
    runtime: str = "auto",
) -> dict[str, Any]:
    """Add or refresh folders, and return the case's status with the erased files that were met.

    Setting `cancel` stops after the current batch and keeps what is done.
    """
    cancel, request = cancel or Event(), {"pattern": pattern, "metadata": metadata and str(metadata.resolve())}
    with case.writing():
        report(Progress("Listing files"))
        plan = make_plan(case, folders, pattern, metadata, cancel)
        erased, unmatched = carry_out(case, plan, request, runtime, report, cancel), plan.unmatched
        del plan  # linking needs its memory
        if not cancel.is_set():
            report(Progress("Linking neighbours"))
            Gallery(case).store()
    status = case.status()
    skipped = status["skipped"] + [{"path": path, "reason": "erased from this case"} for path in erased]
    return status | {"found": status["found"] + len(erased), "skipped": skipped, "unmatched_metadata": unmatched}
