"""Checking that a case and its originals are as they were recorded."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterator
from typing import Any

from sqlite_utils import Database

from faim_core.case import log
from faim_core.case.case import Case
from faim_core.case.clocks import Clock, read_clocks
from faim_core.case.paths import prefix
from faim_core.intake.discovery import hash_files


def store_problems(case: Case, db: Database) -> Iterator[str]:
    """The tables against SQLite's own rules and against the log, which must be sound."""
    yield from (f"The database is damaged: {line}" for (line,) in db.execute("PRAGMA integrity_check") if line != "ok")
    lost = "SELECT 1 FROM crops WHERE id NOT IN (SELECT crop FROM contents)"
    if db.execute("PRAGMA foreign_key_check").fetchone() or db.execute(lost).fetchone():
        yield "The database has lost part of a crop's record."
    stills = {name: hashlib.sha256(data).hexdigest() for name, data in db.execute("SELECT * FROM stills")}
    clocks: dict[str | None, Clock] = {}
    about: dict[str, str] = {}
    erased = set()
    for entry in log.entries(db):
        details = entry.details
        if entry.action in ("creation", "model change"):
            about |= {name: details[name] for name in ("purpose", "reference", "model") if name in details}
        elif entry.action == "search":
            if any(stills.get(image["still"]) != image["still"] for image in details["images"] if "still" in image):
                yield f"The query image of search {details['search']} has been altered or removed."
        elif entry.action == "clock" and "camera" in details:
            clocks[details["camera"]] = Clock(details["zone"], details["offset"])
        elif entry.action == "erasure":
            erased.update(details["hashes"])
    yield from (f"The case's {name} has been edited." for name in about if case.about.get(name) != about[name])
    if case.model.sha256() != about.get("model"):
        yield "The model file is not the one that the log names."
    if clocks != read_clocks(db):
        yield "A camera's time zone or clock offset has been edited."
    if erased != {sha256 for (sha256,) in db.execute("SELECT sha256 FROM erased")}:
        yield "The list of erased files has been edited."


def verify(case: Case, known_head: str | None = None) -> dict[str, Any]:
    """The files of a source that is offline are counted, not checked. `known_head` is a hash that the log must hold."""
    offline = tuple(prefix(source["path"]) for source in case.status()["sources"] if not source["online"])
    with case.connect() as db, db.atomic():
        problems = list(log.problems(db)) or list(store_problems(case, db))
        if known_head and not db.execute("SELECT 1 FROM log WHERE hash = ?", [known_head.strip().lower()]).fetchone():
            problems.append(f"The log has no entry with the hash {known_head}.")
        entries, head = log.head(db)
        files = {
            os.fsdecode(p): sha256
            for p, sha256 in db.execute("SELECT path, sha256 FROM files JOIN crops ON crop = crops.id")
        }
    reachable = [path for path in files if not path.startswith(offline)]
    for path, actual in zip(reachable, hash_files(reachable)):
        if actual != files[path]:
            problems.append(f"{path} has been altered." if actual else f"{path} is missing or cannot be read.")
    counts = {"entries": entries, "head": head, "originals": len(reachable), "offline": len(files) - len(reachable)}
    return {"ok": not problems, "problems": problems} | counts
