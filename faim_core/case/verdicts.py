"""Verdicts on candidates. They live in the log alone, so none can be changed unseen."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from sqlite_utils import Database

from faim_core.case import log, store
from faim_core.case.case import Case
from faim_core.errors import FaimError

VERDICTS = ("possible", "excluded", "unsure")


def paths_in(result: dict[str, Any]) -> list[str]:
    """A logged result's candidate and intermediaries."""
    chains = [chain for route in result["routes"].values() for chain in route["chains"]]
    return [result["path"], *(path for chain in chains for path in chain["intermediaries"])]


def mark(case: Case, path: Path, verdict: str, note: str = "", search: int | None = None) -> log.Details:
    """Record a verdict on a candidate of that search, or of the latest. It replaces an earlier one."""
    if verdict not in VERDICTS:
        raise FaimError(f"There is no verdict {verdict}. Choose {', '.join(VERDICTS)}.")
    with case.connect() as db, store.transaction(db):
        logged = log.logged_search(db, search).details
        spellings, hashes = store.spellings(path), logged["hashes"]
        sought = {hashes.get(name) for name in spellings} | {store.hash_at(db, name) for name in spellings}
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
        details = {"search": logged["search"], "path": name, "sha256": hashes[name], "verdict": verdict, "note": note}
        log.append(db, "verdict", details)
    return details


def current_verdicts(db: Database) -> dict[tuple[int, str], log.Entry]:
    """The latest verdict on each search's candidates, by the search's number and the crop's hash."""
    marked = [entry for entry in log.entries(db, "action = 'verdict'") if "sha256" in entry.details]
    return {(entry.details["search"], entry.details["sha256"]): entry for entry in marked}
