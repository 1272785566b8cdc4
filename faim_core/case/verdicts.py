"""Verdicts on candidates. They live in the log alone, so none can be changed unseen."""

from __future__ import annotations

from pathlib import Path

from sqlite_utils import Database

from faim_core.case import log, store
from faim_core.case.case import Case, Crop
from faim_core.case.paths import spellings
from faim_core.case.saved import paths_in
from faim_core.errors import FaimError

VERDICTS = ("possible", "excluded", "unsure")


def mark(
    case: Case, candidate: Path | Crop, verdict: str | None, note: str = "", search: int | None = None
) -> log.Details:
    """Record a verdict on a candidate of that search, or of the latest. None withdraws an earlier one."""
    if verdict not in (*VERDICTS, None):
        raise FaimError(f"There is no verdict {verdict}. Choose {', '.join(VERDICTS)}.")
    with case.connect() as db, store.transaction(db):
        logged = log.logged_search(db, search).details
        path, hashes = candidate.path if isinstance(candidate, Crop) else candidate, logged["hashes"]
        sought = {sha256 for name in spellings(path) for sha256 in (hashes.get(name), store.hash_at(db, name))}
        sought = {candidate.sha256} if isinstance(candidate, Crop) else sought
        results = [result for result in logged["results"] if "path" in result and hashes[result["path"]] in sought]
        if not results:
            raise FaimError(
                f"{path} is no candidate of search {logged['search']}. Name another search, or list more results."
            )
        # A report must still show these when their files are gone.
        db.conn.executemany(
            "INSERT OR IGNORE INTO pinned VALUES (?)", [[hashes[name]] for name in paths_in(results[0])]
        )
        name = results[0]["path"]
        details = {"search": logged["search"], "enquiry": logged["enquiry"], "path": name, "sha256": hashes[name]}
        details |= {"verdict": verdict, "note": note}
        log.append(db, "verdict", details)
    return details


def current_verdicts(db: Database) -> dict[tuple[int, str], log.Entry]:
    """By enquiry and the crop's hash. A verdict holds for a search and for all its refinements."""
    marked = [entry for entry in log.entries(db, "action = 'verdict'") if "sha256" in entry.details]
    latest = {(entry.details["enquiry"], entry.details["sha256"]): entry for entry in marked}
    return {key: entry for key, entry in latest.items() if entry.details["verdict"]}
