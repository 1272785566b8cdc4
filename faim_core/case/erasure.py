"""Removing for good all that a case derived from some files. The files themselves are only read."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sqlite_utils import Database

from faim_core.case import log, store
from faim_core.case.case import Case
from faim_core.case.gallery import Gallery, drop_graphs
from faim_core.case.paths import prefix, spellings
from faim_core.errors import FaimError
from faim_core.intake.discovery import discover, hash_files

GONE = "[erased]"
FILES = "SELECT path, sha256 FROM files LEFT JOIN crops ON crop = crops.id"


def named_in(entry: log.Entry) -> Iterator[tuple[str, str]]:
    """The path and hash of each picture that an entry names."""
    yield from entry.details.get("hashes", {}).items() if entry.action == "search" else ()
    for named in [entry.details, *entry.details.get("images", [])]:
        if entry.action in ("search", "verdict") and "sha256" in named:
            yield named["path"], named["sha256"]


@dataclass
class Targets:
    roots: list[str]
    hashes: set[str]
    paths: set[str]  # every name that those bytes have had, and the names of unreadable files

    def covers(self, path: str) -> bool:
        return path in self.paths or prefix(path).startswith(tuple(map(prefix, self.roots)))

    def scrub_text(self, text: str) -> str:
        """Free text loses the erased paths, and the files' own names."""
        names = {*self.roots, *self.paths, *(Path(path).name for path in self.paths)}
        present = sorted((name for name in names if name in text), key=len, reverse=True)
        return re.sub(rf"(?<!\w)({'|'.join(map(re.escape, present))})(?!\w)", GONE, text) if present else text

    def scrub_search(self, details: log.Details) -> log.Details:
        hashes = {path: sha256 for path, sha256 in details["hashes"].items() if sha256 not in self.hashes}

        def scrub(result: dict[str, Any]) -> dict[str, Any]:
            if result.get("path") not in hashes:
                return {"rank": result["rank"], "erased": True}
            routes = {
                name: route | {"chains": [c for c in route["chains"] if all(p in hashes for p in c["intermediaries"])]}
                for name, route in result["routes"].items()
            }
            return result | {"routes": routes}

        images = [{"erased": True} if image.get("sha256") in self.hashes else image for image in details["images"]]
        if self.covers((only := details["settings"]["only"])["source"] or ""):
            details = details | {"settings": details["settings"] | {"only": only | {"source": GONE}}}
        return details | {"images": images, "results": list(map(scrub, details["results"])), "hashes": hashes}

    def scrub(self, entry: log.Entry) -> log.Details:
        details = entry.details
        if entry.action == "search":
            return self.scrub_search(details)
        if entry.action == "verdict" and details.get("sha256") in self.hashes:
            return {"search": details["search"], "erased": True}
        changes: log.Details = {name: self.scrub_text(details[name]) for name in ("note", "reason") if name in details}
        changes |= {
            name: GONE for name in ("old", "new", "metadata") if details.get(name) and self.covers(details[name])
        }
        if "folders" in details:
            changes["folders"] = [GONE if self.covers(folder) else folder for folder in details["folders"]]
        return details | changes


def find_targets(db: Database, paths: Sequence[Path]) -> Targets:
    """A path reaches what the case knows under that name, and whatever has the same bytes as the file there now."""
    known = {(os.fsdecode(path), sha256) for path, sha256 in db.execute(FILES)}
    known |= {named for entry in log.entries(db) for named in named_in(entry)}
    held = {sha256 for _, sha256 in known} | {
        s for (s,) in db.execute("SELECT sha256 FROM crops UNION SELECT * FROM erased")
    }
    sources = [os.fsdecode(path) for (path,) in db.execute("SELECT path FROM sources")]
    targets = Targets([], set(), set())
    for path in paths:
        own = Targets(spellings(path), set(), set())
        named = {(name, sha256) for name, sha256 in known if own.covers(name) or name == str(path)}  # pasted ones
        files = [found.path for found in discover(path)] if path.is_dir() else [str(path)]
        skipped = {os.path.realpath(name) for name, sha256 in named if not sha256}
        hashed = zip(map(os.path.realpath, files), hash_files(files))
        on_disk = {sha256 for file, sha256 in hashed if sha256 and (sha256 in held or file in skipped)}
        if not (named or on_disk or any(map(own.covers, sources))):
            raise FaimError(f"The case holds nothing from {path}. Check the path; nothing was erased.")
        targets.roots += own.roots
        targets.hashes |= on_disk | {sha256 for _, sha256 in named if sha256}
        targets.paths |= {name for name, _ in named}
    targets.paths |= {name for name, sha256 in known if sha256 in targets.hashes}
    return targets


def delete(db: Database, targets: Targets, reason: str) -> dict[str, int]:
    entries, hashes = list(log.entries(db)), [[sha256] for sha256 in sorted(targets.hashes)]
    images = [image for entry in entries for image in entry.details.get("images", [])]
    stills = [[image["still"]] for image in images if image.get("sha256") in targets.hashes]
    # A name that once held these bytes may hold another picture now.
    doomed = [[p] for p, s in db.execute(FILES) if s in targets.hashes or (not s and targets.covers(os.fsdecode(p)))]
    db.conn.executemany("DELETE FROM files WHERE path = ?", doomed)
    crops = db.conn.executemany("DELETE FROM crops WHERE sha256 = ?", hashes).rowcount
    db.conn.executemany("DELETE FROM stills WHERE sha256 = ?", stills)
    db.conn.executemany("DELETE FROM pinned WHERE sha256 = ?", hashes)
    db.conn.executemany("INSERT OR IGNORE INTO erased VALUES (?)", hashes)
    sources = [[path] for (path,) in db.execute("SELECT path FROM sources") if targets.covers(os.fsdecode(path))]
    db.conn.executemany("DELETE FROM sources WHERE path = ?", sources)
    amended = {entry.id: new for entry in entries if (new := targets.scrub(entry)) != entry.details}
    counts = {"files": len(doomed), "crops": max(crops, 0), "amended_entries": len(amended)}
    log.append(
        db, "erasure", {"reason": targets.scrub_text(reason), "hashes": sorted(targets.hashes)} | counts, amended
    )
    db.execute("UPDATE state SET unswept = 1, revision = revision + 1")
    return counts


def erase(case: Case, paths: Sequence[Path], reason: str) -> dict[str, int]:
    if not reason.strip():
        raise FaimError("The reason is empty. Say why these files are erased.")
    with case.writing(), case.connect() as db:
        targets = find_targets(db, paths)
        drop_graphs(case)  # first, since a stop after this only costs building them again
        with store.transaction(db):
            counts = delete(db, targets, reason)
        store.sweep(db)
        Gallery(case).store()
    return counts
