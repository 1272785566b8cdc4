"""Writing a report to a file, and recording that it left the case."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from faim_core.case.folder import CaseFolder
from faim_core.case.paths import PathLike, resolved
from faim_core.case.records import log
from faim_core.case.records.base import Record
from faim_core.case.records.events import Export
from faim_core.case.records.subjects import checked_name
from faim_core.case.report.contents import Contents, gather
from faim_core.case.report.leaving import check_place, log_export, until_unerased
from faim_core.case.report.spreadsheet import write_csv
from faim_core.case.store.sql import Connection
from faim_core.errors import FaimError
from faim_core.files import replacing
from faim_core.intake.discovery import hash_file
from faim_core.jobs import Job

if TYPE_CHECKING:
    from faim_core.case.report.blocks import Document

FORMATS = ("pdf", "html", "csv")
ToPdf = Callable[[str], bytes]


class Written(Record, frozen=True):
    path: Path
    sha256: str
    head: str  # of the log, as the report gives it
    logged: bool
    warnings: tuple[str, ...]  # those that the report opens with, and then any for its writer alone


@dataclass(frozen=True)
class Order:
    """What report is wanted."""

    subject: str | int | None
    show_intermediaries: bool
    analyst: str | None
    to_pdf: ToPdf | None  # a converter of the caller's own, from HTML


def format_of(out: Path) -> str:
    return out.suffix.lower().removeprefix(".")


def check_destination(case: CaseFolder, db: Connection, out: Path) -> Export | None:
    """Only an unchanged report of this case may be there already. Return its record."""
    if format_of(out) not in FORMATS:
        raise FaimError(f"{out} has no known ending. End it in .pdf, .html or .csv.")
    check_place(case, db, out)
    if not out.exists():
        return None
    sha256 = hash_file(str(out))
    for entry in log.entries(db, Export, newest_first=True):
        if entry.event.report == sha256 and entry.event.format in FORMATS:
            return entry.event
    raise FaimError(f"{out} already exists and is no report of this case. Choose another name.")


def set_aside(out: Path) -> str:
    """Keep a report that the new one is no later version of. Return a sentence that says where."""
    names = (out.with_stem(f"{out.stem} (earlier {number})") for number in count(1))
    kept = out.rename(next(name for name in names if not os.path.lexists(name)))
    return f"The report that was there is not on the same subject, and has been kept as {kept}."


def writers_notices(contents: Contents) -> Iterator[str]:
    """What a report on one subject must not give away about another, but its writer should know."""
    if contents.subject is None:
        return
    (account,) = contents.accounts
    if shared := sorted({account.numbers[key] for key in account.shared if key in account.numbers}):
        numbers = ", ".join(map(str, shared))
        yield f"Sighting {numbers} is also marked for another subject. Only a report on all subjects says so."


def lay_out(document: Document, format: str, order: Order, job: Job) -> tuple[bytes, list[str]]:
    """The file, and any warning that laying it out added."""
    from faim_core.case.report.html import write_html
    from faim_core.case.report.pdf import write_pdf

    job.step("Laying out pages")
    if format == "html":
        return write_html(document).encode(), []
    return (order.to_pdf(write_html(document)), []) if order.to_pdf else write_pdf(document, job)


def write_once(case: CaseFolder, out: Path, order: Order, job: Job) -> Written:
    analyst = log.operator() if order.analyst is None else checked_name(order.analyst, "person")
    document = None
    with case.reading() as db:
        earlier = check_destination(case, db, out)
        contents = gather(case, db, order.subject, order.show_intermediaries, job)
        if format_of(out) == "csv":
            data = write_csv(db, contents, job)
        else:
            from faim_core.case.report.document import compose  # it loads what decodes pictures

            document = compose(db, contents, analyst, job)
    if document:  # the case is let go first, so that an erasure need not wait for a long layout
        data, added = lay_out(document, format_of(out), order, job)
        contents.warnings += added
    job.step("Writing the report")
    sha256 = hashlib.sha256(data).hexdigest()
    notices = list(writers_notices(contents))
    with replacing(out) as file:
        file.write(data)
        file.flush()
        export = Export(sha256, format_of(out), not order.show_intermediaries, contents.subject)
        log_export(case, export, len(contents.erasures))
        if earlier and earlier.subject != contents.subject:
            notices.append(set_aside(out))
    return Written(out, sha256, contents.head, not case.read_only, (*contents.warnings, *notices))


def write_report(case: CaseFolder, given: PathLike, order: Order, job: Job) -> Written:
    out = resolved(given)
    return until_unerased(case, lambda: write_once(case, out, order, job))
