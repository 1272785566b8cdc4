"""The report as CSV: a row for each verdict, and one for each search that has none."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterator

from faim_core.case.report.contents import Contents, Marked
from faim_core.matching.hits import HOPS

SEARCH = ["search", "search_time", "search_operator", "query", "query_sha256", "method", "clothes", "candidates"]
RESULT = ["rank", "path", "camera", "time", "distance", "direct_rank"]
VERDICT = ["verdict", "note", "verdict_time", "verdict_operator", "sha256"]
ROUTES = [f"{column}_{name}" for name in HOPS for column in ("feasibility", "chain")]
CASE = ["purpose", "model", "model_sha256", "log_entries", "log_head"]


def as_text(cell: object) -> object:
    """A spreadsheet would run text that begins like a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(tuple("=+-@")) else cell


def verdict_cells(contents: Contents, hashes: dict[str, str], marked: Marked) -> Iterator[object]:
    entry, result = marked.verdict, marked.result
    yield from (result[name] for name in RESULT)
    yield from (entry.details["verdict"], entry.details["note"], entry.time, entry.operator, entry.details["sha256"])
    for route in result["routes"].values():
        paths = route["chains"][0]["intermediaries"] if route["chains"] else []
        yield route["feasibility"]
        yield " > ".join(path if contents.shows(hashes[path]) else f"masked {hashes[path]}" for path in paths)


def write_csv(contents: Contents) -> bytes:
    model, rows = contents.status["model"], []
    case = [contents.status["purpose"], model["card"]["name"], model["sha256"], contents.entries, contents.head]
    for search in contents.searches:
        entry, details = search.entry, search.entry.details
        query = ["; ".join(image.get(name, "[erased]") for image in details["images"]) for name in ("path", "sha256")]
        settings = [details["settings"]["method"], details["settings"]["clothes"], len(details["results"])]
        start = [details["search"], entry.time, entry.operator, *query, *settings]
        cells = [list(verdict_cells(contents, details["hashes"], marked)) for marked in search.marked]
        rows += [[*start, *each, *case] for each in cells or [[""] * len(RESULT + VERDICT + ROUTES)]]
    header, text = SEARCH + RESULT + VERDICT + ROUTES + CASE, io.StringIO()
    rows = rows or [[""] * (len(header) - len(case)) + case]
    # Quoting all text keeps a semicolon in a note from starting a new cell where lists are separated so.
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows([header, *(map(as_text, row) for row in rows)])
    return text.getvalue().encode("utf-8-sig", "replace")
