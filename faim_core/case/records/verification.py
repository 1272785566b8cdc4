"""Checking that a case and its originals are as they were recorded. Nothing is changed."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from faim_core.case.folder import CaseFolder
from faim_core.case.paths import prefix
from faim_core.case.records import events, log
from faim_core.case.records.base import Record
from faim_core.case.records.cameras import Clock
from faim_core.case.records.keys import hash_in
from faim_core.case.records.legacy import clocks_in_log
from faim_core.case.records.sweeping import unfinished_erasure
from faim_core.case.records.verdicts import standing_entries
from faim_core.case.store import (
    cameras,
    connections,
    crops,
    erased,
    file_counts,
    files,
    integrity,
    sources,
    state,
    stills,
)
from faim_core.case.store import log as log_rows
from faim_core.case.store.sql import Connection
from faim_core.errors import FaimError
from faim_core.intake.discovery import hash_files
from faim_core.jobs import Job
from faim_core.text import counted

MOST_NAMED = 20  # paths in one kind of warning
PARTS = {
    "crops": "camera, time or track",
    "sightings": "sighting",
    "thumbnails": "thumbnail",
    "features": "features",
    "files": "file",
}


class Verification(Record, frozen=True):
    ok: bool
    problems: tuple[str, ...]
    warnings: tuple[str, ...]  # what could not be checked, or is unfinished
    entries: int
    head: str
    originals: int  # that were checked
    offline: int  # that were not


class LogAgainstTables:
    """Follows a sound log, to see what the tables must hold."""

    def __init__(self, folder: CaseFolder, db: Connection) -> None:
        self.db = db
        self.problems: list[str] = []
        self.stills = {name: hashlib.sha256(data).hexdigest() for name, data in stills.read_all(db)}
        self.about: dict[str, str] = {}
        self.clocks: dict[int | None, Clock] = {}
        self.erased: set[str] = set()
        self.read_clocks(clocks_in_log(db) if folder.is_old else ())
        for entry in log.entries(db, events.Event):
            try:
                self.read(entry)
            except FaimError as error:
                self.problems.append(str(error))
        self.problems += self.differences()

    def read_clocks(self, settings: tuple[events.ClockSet, ...]) -> None:
        self.clocks |= {each.camera_id: Clock(each.zone, each.offset) for each in settings}

    def read(self, entry: log.Entry[events.Event]) -> None:
        event = entry.event
        if getattr(event, "subject", None) != entry.row.subject:
            self.problems.append(f"The subject of log entry {entry.id} has been edited.")
        match event:
            case events.Creation():
                self.about = {"purpose": event.purpose, "reference": event.reference, "model": event.model}
                self.about["name"] = event.name
            case events.ModelChange():
                self.about["model"] = event.model
            case events.SearchMade() if any(self.stills.get(i.still) != i.still for i in event.images if i):
                self.problems.append(f"The query image of search {event.search} has been altered or removed.")
            case events.ClockSet():
                self.read_clocks((event,))
            case events.Migration():
                self.read_clocks(event.clocks)
            case events.Erasure():
                self.erased.update(event.hashes)
                for id in event.found_edited:
                    self.problems.append(f"The details of log entry {id} had been edited before an erasure.")

    def differences(self) -> Iterator[str]:
        about = state.about(self.db)
        yield from (f"The case's {name} has been edited." for name in self.about if about[name] != self.about[name])
        for id, camera in cameras.read_all(self.db).items():
            if Clock(camera.zone, camera.offset) != self.clocks.get(id, Clock()):
                yield f"The time zone or clock offset of camera {camera.name} has been edited."
        if self.erased != erased.read_all(self.db):
            yield "The list of erased files has been edited."


def record_problems(folder: CaseFolder, db: Connection) -> list[str]:
    """In the log, or in what the log vouches for. A report prints these."""
    return log.Audit(db).problems or LogAgainstTables(folder, db).problems


def crop_problem(db: Connection, ids: list[int], what: str) -> Iterator[str]:
    if ids:
        keys = [crop.key for crop in crops.by_id(db, ids[:1])]
        example = f", such as {keys[0]}" if keys else ""
        yield f"{what} of {counted(len(ids), 'crop')}{example}. `faim repair` mends what it can."


def table_problems(db: Connection, job: Job) -> Iterator[str]:
    for table in integrity.CHECKED:
        job.step("Checking the case")
        damaged = integrity.damaged(db, table)
        if table in PARTS:
            yield from crop_problem(db, damaged, f"There is damage in the stored {PARTS[table]}")
        elif damaged:
            yield f"There is damage in the record of the case's {table}."
    for table in integrity.LOST:
        yield from crop_problem(
            db, integrity.lost(db, table), f"The database has lost part of a record: the {PARTS[table]}"
        )


def named(words: str, paths: list[str]) -> Iterator[str]:
    yield from (f"{words} {path}." for path in paths[:MOST_NAMED])
    if len(paths) > MOST_NAMED:
        yield f"{words} {counted(len(paths) - MOST_NAMED, 'more path')}."


class Originals:
    """The files of a source that is offline, and those that a refresh has found missing, are counted but not checked.

    A refresh never hides that an original was replaced, and that stays a problem if a verdict rests on it.
    """

    def __init__(self, db: Connection, marked: set[str]) -> None:
        unplugged = tuple(prefix(source.path) for source in sources.read_all(db) if not source.online)
        rows = [row for row in files.all_paths(db) if row.sha256 and (row.state in files.LIVE or row.sha256 in marked)]
        self.rows = [row for row in rows if not row.path.startswith(unplugged)]
        self.unchecked = [row for row in rows if row.path.startswith(unplugged)]
        self.replaced = file_counts.replaced(db)
        self.marked = marked
        self.sound: set[str] = set()  # those of them that were found intact
        self.checked = 0
        self.problems: list[str] = []

    def check(self, job: Job) -> None:
        for row, actual in zip(self.rows, hash_files([row.path for row in self.rows], job)):
            if actual is None and row.state in (files.PathState.MISSING, files.PathState.DROPPED):
                self.unchecked.append(row)
                continue
            self.checked += 1
            if actual is None and row.state == files.PathState.PRESENT:
                self.problems.append(f"{row.path} is missing or cannot be read.")
            elif actual != row.sha256:
                rests = ", and a verdict rests on what it held" if row.sha256 in self.marked else ""
                self.problems.append(f"{row.path} has been altered{rests}.")
            elif actual in self.marked:
                self.sound.add(actual)

    def warnings(self) -> Iterator[str]:
        if self.unchecked:
            yield f"Not checked, since they are missing or offline: {counted(len(self.unchecked), 'original')}."
        out_of_reach = self.marked - self.sound
        for row in self.unchecked:
            if row.sha256 in out_of_reach:
                yield f"A verdict rests on {row.path}, which is offline."
        missing = [row.path for row in self.unchecked if row.state == files.PathState.MISSING]
        yield from named("A refresh did not find", missing)
        yield from named("A refresh took in a changed file at", self.replaced)


def marked_files(db: Connection) -> set[str]:
    try:
        return {hash_in(key) for keys in standing_entries(db, None).values() for key in keys}
    except FaimError:
        return set()  # the log's own check reports it


def verify(folder: CaseFolder, known_head: str | None, job: Job) -> Verification:
    with connections.for_reading(folder.database) as first, ThreadPoolExecutor(1) as pool:
        state.about(first)  # the first connection to read must be the last to close, or it leaves files behind
        complaints = pool.submit(integrity.sqlite_complaints, first)
        with folder.reading() as db:
            problems = record_problems(folder, db)
            if known_head and not log_rows.holds_hash(db, known_head.strip().lower()):
                problems.append(f"The log has no entry with the hash {known_head}.")
            if not folder.model_is_sound(state.about(db)["model"]):
                problems.append("The model file is missing, or is not the one that the log names.")
            problems += table_problems(db, job)
            last = state.read(db)
            unfinished = unfinished_erasure(folder, db)
            originals = Originals(db, marked_files(db))
        problems += [f"The database is damaged: {complaint}." for complaint in complaints.result()]
    originals.check(job)
    problems += originals.problems
    return Verification(
        ok=not problems,
        problems=tuple(problems),
        warnings=tuple(filter(None, [*originals.warnings(), unfinished])),
        entries=last.entries,
        head=last.head,
        originals=originals.checked,
        offline=len(originals.unchecked),
    )
