"""Pointing a source at its new place. Files are recognised by their hashes."""

from __future__ import annotations

import os
from collections import defaultdict
from pathlib import Path, PurePath
from typing import Any

from faim_core.case import log, store
from faim_core.case.case import Case
from faim_core.case.gallery import Gallery
from faim_core.case.paths import below, spellings, stored_path
from faim_core.case.planning import check_source
from faim_core.errors import FaimError
from faim_core.intake.discovery import Found, discover, hash_files

FILES = """SELECT files.id, path, sha256, track FROM files LEFT JOIN crops ON crop = crops.id
    WHERE path >= ? AND path < ? ORDER BY files.id"""


def find_root(typed: Path, sources: list[PurePath]) -> PurePath:
    """The source or folder of sources that a user means, as the case spells it."""
    folders = {folder: folder for source in sources for folder in (source, *source.parents)}
    for name in map(stored_path, spellings(typed)):
        if name in folders:
            return folders[name]
    raise FaimError(f"{typed} is no source of this case. `faim status` lists them.")


def relink(case: Case, old: Path, new: Path, allow_missing: bool = False) -> dict[str, Any]:
    """`old` is a source, or a folder that holds sources. A file that was also renamed is found too."""
    new = new.resolve()
    with case.writing(), case.connect() as db:
        sources = [stored_path(path) for (path,) in db.execute("SELECT path FROM sources")]
        root = find_root(old, sources)
        moving = {
            each: new.joinpath(*each.parts[len(root.parts) :]) for each in sources if root in (each, *each.parents)
        }

        before, after = below(root)[0], below(new)[0]

        def moved(path: bytes) -> bytes:
            return after + path[len(before) :].replace(before[-1:], after[-1:])  # the last bytes are the separators

        rows = db.execute(FILES, below(root)).fetchall()
        taken = {path for (path,) in db.execute("SELECT path FROM files")} - {row[1] for row in rows}
        if any(moved(row[1]) in taken for row in rows):
            raise FaimError(f"{new} is already indexed in this case. Relinking would list its files twice.")
        places = {check_source(case, place) for place in moving.values()}
        there = {os.fsencode(f.path): f for place in places for f in discover(place) if not f.problem}
        there = {path: found for path, found in there.items() if path not in taken}
        hashes = dict(zip(there, hash_files(found.path for found in there.values())))
        spare = defaultdict(list)
        for path in sorted(there.keys() - {moved(row[1]) for row in rows}, reverse=True):
            spare[hashes[path]].append(path)

        changes, missing = [], []
        for id, path, sha256, track in rows:
            target = moved(path)
            if sha256 and hashes.get(target) != sha256 and spare[sha256]:
                target = spare[sha256].pop()
            matched = sha256 and hashes.get(target) == sha256
            missing += [os.fsdecode(path)] if sha256 and not matched else []
            found = there[target] if matched else Found("")  # without size and time, indexing reads it again
            changes.append([target, found.size, found.modified, track and moved(track), id])
        if missing and not allow_missing:
            raise FaimError(
                f"{new} lacks {len(missing):,} of the files or holds other bytes for them, such as {missing[0]}. "
                "Check the folder, or allow missing files."
            )
        with store.transaction(db):
            db.conn.executemany("UPDATE files SET path = CAST(id AS BLOB) WHERE id = ?", [[row[0]] for row in rows])
            db.conn.executemany("UPDATE files SET path = ?, size = ?, modified = ?, track = ? WHERE id = ?", changes)
            renamed = [[os.fsencode(place), os.fsencode(source)] for source, place in moving.items()]
            db.conn.executemany("UPDATE OR REPLACE sources SET path = ? WHERE path = ?", renamed)
            matches = sum(bool(row[2]) for row in rows) - len(missing)
            log.append(db, "relink", {"old": str(root), "new": str(new), "matched": matches, "missing": len(missing)})
        Gallery(case).store()
    return {"matched": matches, "missing": missing}
