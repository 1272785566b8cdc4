"""The report as CSV: a row for each verdict, and one for each search that has none."""

from __future__ import annotations

import csv
import io
from collections.abc import Callable

from faim_core.case.records.crops import Crop
from faim_core.case.records.erased import GONE
from faim_core.case.records.results import QueryRecord, Result
from faim_core.case.records.verdicts import Verdict
from faim_core.case.report.contents import Account, Contents, frame_warnings, frames_of
from faim_core.case.report.privacy import Privacy
from faim_core.case.report.rankings import CIRCULAR
from faim_core.case.report.searched import Searched
from faim_core.case.search.saved import known_crops
from faim_core.case.store.sql import Connection
from faim_core.jobs import Job
from faim_core.matching.hits import HOPS
from faim_core.text import printable_paragraph

Cells = dict[str, object]
MASKED = "masked"

# Columns are only ever added at the end, since programs may read them by their place.
COLUMNS = [
    *["search", "search_time", "search_operator", "query", "query_sha256", "method", "clothes", "candidates"],
    *["rank", "path", "camera", "time", "distance", "direct_rank"],
    *["verdict", "note", "verdict_time", "verdict_operator", "sha256"],
    *[f"{column}_{name}" for name in HOPS for column in ("feasibility", "chain")],
    *["purpose", "model", "model_sha256", "log_entries", "log_head"],
    *["subject", "reviewer", "crops", "camera_time", "clock_offset", "clock_zone"],
    *[f"query_picture_{name}" for name in HOPS],
    *["warnings", "faim_version", "strength", "sighting", "time_source"],
]


def as_text(cell: object) -> object:
    """A spreadsheet would run text that begins like a formula."""
    if not isinstance(cell, str):
        return cell
    text = printable_paragraph(cell)
    return f"'{text}" if text.lstrip().startswith(tuple("=+-@")) else text


def case_cells(contents: Contents) -> Cells:
    return {
        "purpose": contents.status.purpose,
        "model": contents.status.model.name,
        "model_sha256": contents.status.model.sha256,
        "log_entries": contents.entries,
        "log_head": contents.head,
        "warnings": " ".join(contents.warnings),
        "faim_version": contents.faim,
    }


def search_cells(contents: Contents, account: Account, search: Searched) -> Cells:
    made = search.made

    def of_pictures(field: Callable[[QueryRecord], str]) -> str:
        return "; ".join(
            GONE if not record else field(record) if account.privacy.may_name(record.key) else MASKED
            for record in made.images
        )

    return {
        "search": made.search,
        "search_time": search.time,
        "search_operator": search.operator,
        "subject": account.subject.label,
        "query": of_pictures(lambda record: record.path),
        "query_sha256": of_pictures(lambda record: record.sha256),
        "method": made.settings.method,
        "clothes": made.settings.clothes,
        "candidates": made.listed,
        "warnings": " ".join(contents.warnings + search.warnings),
    }


def link_name(db: Connection, privacy: Privacy, link: Crop) -> str:
    if link.key in privacy.excluded or privacy.shows(db, link):
        return str(link.path)
    return f"{MASKED} {link.key}" if privacy.may_name(link.key) else MASKED


def result_cells(db: Connection, privacy: Privacy, result: Result) -> Cells:
    crops = known_crops(db, (result,))
    cells: Cells = {"rank": result.rank, "distance": result.distance, "direct_rank": result.direct_rank}
    cells["strength"] = result.strength
    for name, route in result.routes.items():
        cells[f"feasibility_{name}"] = route.feasibility
        for chain in [chain for chain in route.chains if not result.is_circular(chain)][:1]:
            cells[f"chain_{name}"] = " > ".join(link_name(db, privacy, crops[key]) for key in chain.crops)
            if chain.reference:
                cells[f"query_picture_{name}"] = chain.reference if privacy.may_name(chain.reference) else MASKED
            elif chain.query is not None:
                cells[f"query_picture_{name}"] = chain.query + 1
    return cells


def crop_cells(crop: Crop) -> Cells:
    return {
        "path": str(crop.path),
        "sha256": crop.sha256,
        "camera": crop.camera,
        "time": crop.time,
        "camera_time": crop.camera_time,
        "clock_offset": crop.clock.offset,
        "clock_zone": crop.clock.zone,
        "time_source": crop.time_source,
    }


def verdict_cells(db: Connection, account: Account, verdict: Verdict, warnings: list[str]) -> Cells:
    """`warnings` are those of the case and the search."""
    frames = frames_of(db, verdict)
    own = [f"{frame.path}: {warning}" for frame in frames for warning in frame_warnings(db, frame)]
    ranked = account.rankings.of_verdict(verdict)
    if ranked and ranked.is_circular:
        own.append(CIRCULAR)
    cells = crop_cells(verdict.crop) | {
        "crops": " ".join(verdict.crops),
        "verdict": verdict.verdict,
        "note": verdict.note,
        "verdict_time": verdict.time,
        "verdict_operator": verdict.operator,
        "reviewer": verdict.reviewer,
        "sighting": next((account.numbers[key] for key in verdict.crops if key in account.numbers), None),
        "warnings": " ".join(warnings + own),
    }
    return cells | (result_cells(db, account.privacy, ranked.result) if ranked else {})


def write_csv(db: Connection, contents: Contents, job: Job) -> bytes:
    rows = []
    searches = {number: account for account in contents.accounts for number in account.searches}
    for number, account in sorted(searches.items()):
        search = account.searches[number]
        given = [verdict for verdict in account.verdicts if verdict.search == number]
        marked = []
        for verdict in sorted(given, key=lambda verdict: verdict.verdict != "possible"):
            job.step("Checking originals")
            marked.append(verdict_cells(db, account, verdict, contents.warnings + search.warnings))
        rows += [search_cells(contents, account, search) | cells for cells in marked or [{}]]
    return table_bytes(COLUMNS, [case_cells(contents) | row for row in rows or [{}]])


def table_bytes(columns: list[str], rows: list[Cells]) -> bytes:
    text = io.StringIO()
    # Quoting all text keeps a semicolon in a note from starting a new cell where lists are separated so.
    writer = csv.DictWriter(text, columns, quoting=csv.QUOTE_NONNUMERIC)
    writer.writeheader()
    for row in rows:
        writer.writerow({name: as_text(cell) for name, cell in row.items()})
    return text.getvalue().encode("utf-8-sig", "replace")
