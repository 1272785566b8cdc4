"""Working out what an erasure would take, before anything is changed."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from faim_core.case.paths import PathLike, moved, resolved, spellings, within
from faim_core.case.records import log, naming_crops
from faim_core.case.records.base import Record
from faim_core.case.records.erased import Erased
from faim_core.case.records.events import Event, Mention, Relink, SearchMade, VerdictGiven
from faim_core.case.records.keys import hash_in
from faim_core.case.records.marking import CropName, key_of
from faim_core.case.records.verdicts import standing_entries
from faim_core.case.store import crops, erased, files, sightings, sources
from faim_core.case.store.sql import Connection
from faim_core.errors import FaimError
from faim_core.intake.discovery import discover, hash_files
from faim_core.jobs import Job

NOTHING_ERASED = "nothing was erased"


class ErasurePlan(Record, frozen=True):
    """Show it to the user, then give it to `Case.erase`, which takes these pictures and no others."""

    keys: frozenset[str]  # hashes of whole files, and keys of single crops
    folders: frozenset[str]  # whose names go, with any source in them
    skipped: frozenset[str]  # the paths of unreadable files, whose names go
    paths: tuple[str, ...]  # where the pictures are
    crops: tuple[int, ...]  # their numbers in the gallery
    verdicts: int  # that go
    notes: int  # that go
    searches: int  # whose results go, because they started from one of the pictures
    frames_left: int  # other crops of the same sightings, which stay


def earlier_places(folders: set[str], relink: Relink) -> set[str]:
    """Where those folders were before a relinking."""
    inside = {moved(folder, relink.new, relink.old) for folder in folders if within(folder, relink.new)}
    return inside | {relink.old for folder in folders if within(relink.new, folder)}


def entries_with_places(db: Connection, folders: set[str]) -> Iterator[tuple[log.Entry[Event], set[str]]]:
    """The log from its end, each entry with all the names that those folders have had since."""
    for entry in log.entries(db, Event, newest_first=True):
        if isinstance(entry.event, Relink):
            folders = folders | earlier_places(folders, entry.event)
        yield entry, folders


class Planner:
    def __init__(self, db: Connection, job: Job) -> None:
        self.db = db
        self.job = job
        self.mentions: set[Mention] = {each for entry in log.entries(db, Event) for each in entry.event.mentions()}
        self.logged = {key for mention in self.mentions for key in (mention.key, hash_in(mention.key))}
        self.keys: set[str] = set()
        self.folders: set[str] = set()
        self.skipped: set[str] = set()

    def holds(self, key: str) -> bool:
        return bool(key in self.logged or crops.find(self.db, key) or erased.among(self.db, [key]))

    def is_live(self, sha256: str) -> bool:
        return any(row.state in files.LIVE for row in files.paths_of(self.db, sha256))

    def add(self, name: CropName) -> None:
        key = key_of(name)
        if key:
            found = self.holds(key)
            self.keys.add(key)
        else:
            path = checked_path(name)  # type: ignore[arg-type]
            found = self.add_folder(path) or self.add_file(path)
        if not found:
            raise FaimError(f"The case holds nothing from {key or name}. Check the path; {NOTHING_ERASED}.")

    def add_file(self, path: PathLike) -> bool:
        """One picture: the one that is there now. Only if there is none does the path's history count."""
        names = [*spellings(path), str(path)]  # a pasted picture has a name, but no place
        rows = [row for name in names for row in files.paths_named(self.db, name)]
        on_disk = naming_crops.on_disk_at(path)
        hashes = naming_crops.indexed_at(self.db, names)
        if not hashes and (skipped := {row.path for row in rows if row.file is None}):
            self.skipped |= skipped
            self.keys |= on_disk
            return True
        if not hashes and not any(map(self.holds, on_disk)):
            hashes = {row.sha256 for row in rows if row.sha256} | naming_crops.logged_at(self.mentions, names)
            hashes = {sha256 for sha256 in hashes if not self.is_live(sha256)}
            if not hashes:
                return False
        self.keys.add(str(naming_crops.only_one(path, hashes | on_disk, NOTHING_ERASED)))
        return True

    def add_folder(self, path: PathLike) -> bool:
        """What is in it, and what was in it and has not turned up elsewhere since."""
        if Path(path).is_file():
            return False
        names = set(spellings(path))
        rows = [row for name in names for row in files.paths_below(self.db, name)]
        skipped = {row.path for row in rows if row.file is None}
        keys = {row.sha256 for row in rows if row.sha256 and (row.state in files.LIVE or not self.is_live(row.sha256))}
        for entry, places in entries_with_places(self.db, names):
            there = Erased(folders=places)
            hashes = {hash_in(each.key) for each in entry.event.mentions() if each.path and there.covers(each.path)}
            keys |= {sha256 for sha256 in hashes - keys if not files.find(self.db, sha256)}
        if Path(path).is_dir():
            stamps = {row.path: (row.size, row.modified) for row in rows if row.sha256 and row.state in files.LIVE}
            listing = self.job.each("Listing files", discover(resolved(path)))
            unknown = [
                each.path
                for each in listing
                if not each.problem and stamps.get(each.path) != (each.size, each.modified)
            ]
            for name, sha256 in zip(unknown, hash_files(unknown, self.job)):
                if sha256 and (name in skipped or self.holds(sha256)):
                    keys.add(sha256)
        holds_source = any(within(source.path, name) for source in sources.read_all(self.db) for name in names)
        if not (keys or rows or holds_source):
            return False
        self.keys |= keys
        self.skipped |= skipped | names  # a folder that cannot be read is skipped under its own name
        self.folders |= names
        return True

    def plan(self) -> ErasurePlan:
        doomed = Erased(self.keys)
        ids = crops.ids_taken_by(self.db, self.keys)
        standing = standing_entries(self.db, None)
        searches = [entry.event for entry in log.entries(self.db, SearchMade)]
        return ErasurePlan(
            keys=frozenset(self.keys),
            folders=frozenset(self.folders),
            skipped=frozenset(self.skipped),
            paths=tuple(sorted(row.path for row in files.paths_of_all(self.db, map(hash_in, self.keys)))),
            crops=tuple(ids),
            verdicts=sum(all(map(doomed.holds, keys)) for keys in standing.values()),
            notes=sum(loses_note(entry.event, doomed) for entry in standing),
            searches=sum(search.is_whole and not search.without(doomed).is_whole for search in searches),
            frames_left=sightings.count_companions(self.db, ids),
        )


def loses_note(given: VerdictGiven, doomed: Erased) -> bool:
    return bool(given.note) and not given.without(doomed).note


def checked_path(path: PathLike) -> PathLike:
    """An unset variable in a script leaves an empty path or "/", and neither should mean everything."""
    is_empty = path == Path() or not os.fspath(path).strip()  # Path("") is Path(".")
    if is_empty or os.fspath(path) in ("/", "\\"):
        raise FaimError(
            f"{os.fspath(path)!r} names no file or folder of its own, so {NOTHING_ERASED}. Name it in full."
        )
    return path


def plan_erasure(db: Connection, names: Sequence[CropName], job: Job) -> ErasurePlan:
    if not names:
        raise FaimError(f"No file or folder is named, so {NOTHING_ERASED}.")
    planner = Planner(db, job)
    for name in names:
        planner.add(name)
    return planner.plan()
