"""Writing a report to a file, and recording that it left the case."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from pathlib import Path

from faim_core.case.folder import CaseFolder
from faim_core.case.paths import PathLike, resolved, within
from faim_core.case.records import log
from faim_core.case.records.base import Record
from faim_core.case.records.events import Erasure, Export
from faim_core.case.report.contents import Contents, gather
from faim_core.case.report.spreadsheet import write_csv
from faim_core.case.store import log as log_rows
from faim_core.case.store import sources
from faim_core.case.store.sql import Connection
from faim_core.errors import FaimError
from faim_core.files import replacing
from faim_core.intake.discovery import hash_file
from faim_core.jobs import Job

ENDINGS = (".pdf", ".html", ".csv")
ToPdf = Callable[[str], bytes]


class Written(Record, frozen=True):
    path: Path
    sha256: str
    head: str  # of the log, as the report gives it
    logged: bool
    warnings: tuple[str, ...]  # those about the whole case, which the report gives too


class ErasedMeanwhile(Exception):
    """The report may show what has been erased since it was gathered."""


def check_destination(case: CaseFolder, db: Connection, out: Path) -> None:
    """Only an unchanged report of this case is overwritten."""
    if out.suffix.lower() not in ENDINGS:
        raise FaimError(f"{out} has no known ending. End it in .pdf, .html or .csv.")
    if not out.parent.is_dir():
        raise FaimError(f"There is no folder at {out.parent}. Create it, or choose another place.")
    if any(within(str(out), folder) for folder in [str(case.path), *(each.path for each in sources.read_all(db))]):
        raise FaimError(f"{out} lies inside the case or one of its sources. Write the report elsewhere.")
    if out.exists() and hash_file(str(out)) not in {entry.event.report for entry in log.entries(db, Export)}:
        raise FaimError(f"{out} already exists and is no report of this case. Choose another name.")


def save(case: CaseFolder, out: Path, data: bytes, contents: Contents) -> Written:
    export = Export(
        hashlib.sha256(data).hexdigest(), out.suffix.lower()[1:], contents.shown is not None, contents.subject
    )
    with replacing(out) as file:
        file.write(data)
        file.flush()
        with case.reading() if case.read_only else case.writing() as db:
            if log_rows.count(db, Erasure.action) != len(contents.erasures):
                raise ErasedMeanwhile
            if not case.read_only:
                log.append(db, export)
    return Written(out, export.report, contents.head, not case.read_only, tuple(contents.warnings))


def export(
    case: CaseFolder,
    given: PathLike,
    subject: str | int | None,
    show_intermediaries: bool,
    to_pdf: ToPdf | None,
    job: Job,
) -> Written:
    """`to_pdf` lays out HTML. The core has no Qt, so the app lends it."""
    out = resolved(given)
    ending = out.suffix.lower()
    if ending == ".pdf" and not to_pdf:
        raise FaimError("A PDF is laid out by Qt. Pass to_pdf=app.pdf.to_pdf, or write .html or .csv.")
    if not case.read_only:
        case.upgrade()
    while True:
        with case.reading() as db:
            check_destination(case, db, out)
            contents = gather(case, db, subject, show_intermediaries, job)
            if ending == ".csv":
                data = write_csv(contents)
            else:
                from faim_core.case.report.page import write_html

                data = write_html(db, contents, job)
        if to_pdf and ending == ".pdf":
            job.step("Laying out pages")
            data = to_pdf(data.decode())
        job.step("Writing the report")
        try:
            return save(case, out, data, contents)
        except ErasedMeanwhile:
            continue
