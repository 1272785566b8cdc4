"""The report as CSV: a row for each verdict, and one for each search that has none."""

from __future__ import annotations

import csv
import io

from faim_core.case.records.crops import Crop
from faim_core.case.records.erased import GONE
from faim_core.case.records.results import Result
from faim_core.case.report.contents import Contents, Marked, Searched
from faim_core.matching.hits import HOPS
from faim_core.text import printable_paragraph

Cells = dict[str, object]

# Columns are only ever added at the end, since programs may read them by their place.
COLUMNS = [
    *["search", "search_time", "search_operator", "query", "query_sha256", "method", "clothes", "candidates"],
    *["rank", "path", "camera", "time", "distance", "direct_rank"],
    *["verdict", "note", "verdict_time", "verdict_operator", "sha256"],
    *[f"{column}_{name}" for name in HOPS for column in ("feasibility", "chain")],
    *["purpose", "model", "model_sha256", "log_entries", "log_head"],
    *["subject", "reviewer", "crops", "camera_time", "clock_offset", "clock_zone"],
    *[f"query_picture_{name}" for name in HOPS],
    *["warnings", "faim_version", "strength"],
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


def search_cells(contents: Contents, search: Searched) -> Cells:
    made = search.made
    return {
        "search": made.search,
        "search_time": search.time,
        "search_operator": search.operator,
        "subject": search.subject,
        "query": "; ".join(image.path if image else GONE for image in made.images),
        "query_sha256": "; ".join(image.sha256 if image else GONE for image in made.images),
        "method": made.settings.method,
        "clothes": made.settings.clothes,
        "candidates": made.listed,
        "warnings": " ".join(contents.warnings + search.warnings),
    }


def result_cells(contents: Contents, result: Result) -> Cells:
    cells: Cells = {"rank": result.rank, "distance": result.distance, "direct_rank": result.direct_rank}
    cells["strength"] = result.strength
    for name, route in result.routes.items():
        cells[f"feasibility_{name}"] = route.feasibility
        for chain in route.chains[:1]:
            links = zip(chain.crops, chain.intermediaries)
            cells[f"chain_{name}"] = " > ".join(path if contents.shows(key) else f"masked {key}" for key, path in links)
            cells[f"query_picture_{name}"] = chain.reference or ("" if chain.query is None else chain.query + 1)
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
    }


def verdict_cells(contents: Contents, search: Searched, marked: Marked) -> Cells:
    cells = crop_cells(marked.frames[0]) | {
        "crops": " ".join(marked.verdict.crops),
        "verdict": marked.verdict.verdict,
        "note": marked.verdict.note,
        "verdict_time": marked.verdict.time,
        "verdict_operator": marked.verdict.operator,
        "reviewer": marked.verdict.reviewer,
        "warnings": " ".join(contents.warnings + search.warnings + marked.warnings),
    }
    return cells | (result_cells(contents, marked.result) if marked.result else {})


def write_csv(contents: Contents) -> bytes:
    rows = [
        search_cells(contents, search) | cells
        for search in contents.searches
        for cells in [verdict_cells(contents, search, marked) for marked in search.marked] or [{}]
    ]
    return table_bytes(COLUMNS, [case_cells(contents) | row for row in rows or [{}]])


def table_bytes(columns: list[str], rows: list[Cells]) -> bytes:
    text = io.StringIO()
    # Quoting all text keeps a semicolon in a note from starting a new cell where lists are separated so.
    writer = csv.DictWriter(text, columns, quoting=csv.QUOTE_NONNUMERIC)
    writer.writeheader()
    for row in rows:
        writer.writerow({name: as_text(cell) for name, cell in row.items()})
    return text.getvalue().encode("utf-8-sig", "replace")
