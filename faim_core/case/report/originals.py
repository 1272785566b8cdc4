"""Copying the originals of the possible and unsure sightings, with a list of their hashes."""

from __future__ import annotations

import hashlib
import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from faim_core.case.folder import CaseFolder
from faim_core.case.paths import PathLike, resolved, stored_path
from faim_core.case.records import log
from faim_core.case.records.base import Record
from faim_core.case.records.crops import Crop, Original
from faim_core.case.records.events import Export
from faim_core.case.records.originals import origin_warnings, paths_for
from faim_core.case.records.subjects import SubjectSearches, find_subject, list_subjects
from faim_core.case.records.verdicts import current_verdicts
from faim_core.case.report.leaving import check_place, log_export, until_unerased
from faim_core.case.report.phrases import FAULTS
from faim_core.case.report.sightings import Sighting, kept_sightings
from faim_core.case.report.spreadsheet import Cells, crop_cells, table_bytes
from faim_core.case.store.sql import Connection
from faim_core.errors import FaimError
from faim_core.intake.discovery import hash_file
from faim_core.jobs import Job

LIST = "originals.csv"
SUMS = "SHA256SUMS"  # as `sha256sum --check` reads it
UNFINISHED = "unfinished"  # holds everything until the export is logged
COLUMNS = [
    *["subject", "sighting", "verdicts", "file", "sha256", "original", "path", "frame", "box"],
    *["camera", "time", "camera_time", "clock_offset", "clock_zone", "time_source", "warnings"],
]
NOT_LOGGED = "This export is not logged, because the case is read-only."
SHOWS_OTHERS = "Some originals are whole pictures around the person, and may show other people."
UNPORTABLE = re.compile(r"[^\w .,+=@#()-]")  # some file system, or the list of sums, cannot hold these
LONGEST_NAME = 50  # characters, which may take 4 bytes each


class Exported(Record, frozen=True):
    folder: Path
    files: int  # that were copied
    left_out: tuple[str, ...]  # the paths of originals that are offline or altered
    sha256: str  # of the list, which holds each original's hash
    logged: bool
    warnings: tuple[str, ...]


@dataclass
class Wanted:
    """One crop's original."""

    subject: SubjectSearches
    sighting: Sighting
    crop: Crop
    paths: list[str]  # where it may be
    warnings: list[str]
    is_of_all: bool  # whether the export is of all subjects

    @property
    def name(self) -> str:
        """In the export. The frame's number keeps files of one name apart."""
        own = UNPORTABLE.sub("_", stored_path(str(self.crop.path)).name)[-LONGEST_NAME:].rstrip(". ")
        frame = self.sighting.frames.index(self.crop) + 1
        folder = f"subject-{self.subject.id}/" if self.is_of_all else ""
        return f"{folder}sighting-{self.sighting.number:03}/{frame:03}-{own}"


def list_wanted(db: Connection, subject: int | None) -> list[Wanted]:
    wanted = [
        Wanted(each, sighting, crop, paths_for(db, crop), list(origin_warnings(db, crop)), subject is None)
        for each in list_subjects(db)
        if subject in (None, each.id)
        for sighting in kept_sightings(db, current_verdicts(db, each.id))
        for crop in sighting.frames
    ]
    if not wanted:
        raise FaimError("Nothing is marked possible or unsure, so there are no originals to export.")
    return wanted


def copy_checked(wanted: Wanted, copy: Path) -> Original:
    """From the first of its paths that holds the bytes that were indexed. The copy is read back and hashed too."""
    found: Original = "offline"
    for path in wanted.paths:
        sha256 = hash_file(path)
        if sha256 == wanted.crop.sha256:
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)
            if hash_file(str(copy)) != sha256:
                raise FaimError(f"The copy of {path} differs from it, so nothing was exported. Check both disks.")
            status = Path(path).stat()
            os.utime(copy, ns=(status.st_atime_ns, status.st_mtime_ns))
            return "intact"
        if sha256:
            found = "altered"
    return found


def list_row(wanted: Wanted, original: Original, file: str | None) -> Cells:
    verdicts = [verdict for verdict in wanted.sighting.verdicts if wanted.crop.key in verdict.crops]
    return crop_cells(wanted.crop) | {
        "subject": wanted.subject.label,
        "sighting": wanted.sighting.number,
        "verdicts": "; ".join(f"{verdict.verdict} by {verdict.reviewer}" for verdict in verdicts),
        "file": file,
        "original": original,
        "frame": wanted.crop.frame,
        "box": " ".join(map(str, wanted.crop.box or ())),
        "warnings": " ".join(wanted.warnings),
    }


def fill(folder: Path, everything: list[Wanted], job: Job) -> tuple[int, dict[str, Original]]:
    """Write the copies and both lists. Return how many files were copied, and why each of the others was not."""
    copies: dict[str, str] = {}  # by hash, since several crops can be in one file
    left_out: dict[str, Original] = {}
    rows = []
    for done, wanted in enumerate(everything):
        job.step("Copying originals", done, len(everything))
        sha256 = wanted.crop.sha256
        original = "intact" if sha256 in copies else copy_checked(wanted, folder / wanted.name)
        if original == "intact":
            copies.setdefault(sha256, wanted.name)
        else:
            left_out[str(wanted.crop.path)] = original
        rows.append(list_row(wanted, original, copies.get(sha256)))
    if not copies:
        path, original = next(iter(left_out.items()))
        raise FaimError(f"No original could be copied. The first is {path}, and it {FAULTS[original]}.")
    (folder / LIST).write_bytes(table_bytes(COLUMNS, rows))
    (folder / SUMS).write_bytes("".join(f"{sha256}  {name}\n" for sha256, name in copies.items()).encode())
    return len(copies), left_out


def export_once(case: CaseFolder, out: Path, wanted_subject: str | int | None, job: Job) -> Exported:
    with case.reading() as db:
        check_place(case, db, out)
        subject = None if wanted_subject is None else find_subject(db, wanted_subject).id
        everything = list_wanted(db, subject)
        erasures = log.count_erasures(db)
    is_new = not out.exists()
    if not is_new and (not out.is_dir() or any(out.iterdir())):
        raise FaimError(f"{out} already exists and is not an empty folder. Choose a new name.")
    out.mkdir(0o700, exist_ok=True)
    unfinished = out / UNFINISHED
    unfinished.mkdir()
    try:
        files, left_out = fill(unfinished, everything, job)
        sha256 = hashlib.sha256((unfinished / LIST).read_bytes()).hexdigest()
        job.step("Finishing the export")
        export = Export(sha256, "originals", masked=False, subject=subject, originals=files, left_out=len(left_out))
        log_export(case, export, erasures)
    except BaseException:
        shutil.rmtree(out if is_new else unfinished)
        raise
    for part in list(unfinished.iterdir()):
        part.rename(out / part.name)
    unfinished.rmdir()
    warnings = [f"{path} was not copied: it {FAULTS[original]}." for path, original in left_out.items()]
    if any(wanted.crop.box for wanted in everything):
        warnings.append(SHOWS_OTHERS)
    if case.read_only:
        warnings.append(NOT_LOGGED)
    return Exported(out, files, tuple(left_out), sha256, not case.read_only, tuple(warnings))


def export_originals(case: CaseFolder, folder: PathLike, subject: str | int | None, job: Job) -> Exported:
    out = resolved(folder)
    return until_unerased(case, lambda: export_once(case, out, subject, job))
