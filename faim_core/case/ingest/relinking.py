"""Pointing a source at its new place. Files are recognised by their hashes, whatever they are called there."""

from __future__ import annotations

from collections import defaultdict
from pathlib import PurePath
from typing import Any

from faim_core.case.folder import CaseFolder
from faim_core.case.ingest.completing import complete
from faim_core.case.ingest.origins import Origins
from faim_core.case.ingest.planning import check_source
from faim_core.case.paths import PathLike, moved, resolved, spellings, stored_path, within
from faim_core.case.records import events, log
from faim_core.case.records.base import Record
from faim_core.case.store import files, sources
from faim_core.case.store.connections import transaction
from faim_core.case.store.files import PathState, StoredPath
from faim_core.case.store.sources import Source
from faim_core.errors import FaimError
from faim_core.intake.discovery import Found, discover, hash_files
from faim_core.jobs import Job


class Relinked(Record, frozen=True):
    matched: int
    missing: tuple[str, ...]


def find_root(typed: PathLike, known: list[Source]) -> str:
    """The source or folder of sources that a user means, as the case spells it."""
    paths = [stored_path(source.path) for source in known]
    folders: dict[PurePath, PurePath] = {folder: folder for path in paths for folder in (path, *path.parents)}
    for name in map(stored_path, spellings(typed)):
        if name in folders:
            return str(folders[name])
    raise FaimError(f"{typed} is no source of this case. The case's status lists them.")


def match(rows: list[StoredPath], there: dict[str, Found], hashes: dict[str, str | None]) -> dict[int, Found]:
    """Each row's file at the new place: under its own name if that holds it, or else under any name that is left."""
    matches = {
        row.id: there[row.path] for row in rows if row.state in files.LIVE and hashes.get(row.path) == row.sha256
    }
    spare = defaultdict(list)
    for path in sorted(there.keys() - {found.path for found in matches.values()}, reverse=True):
        spare[hashes[path]].append(there[path])
    for row in sorted(rows, key=lambda row: row.state not in files.LIVE):
        if row.id not in matches and spare.get(row.sha256):
            matches[row.id] = spare[row.sha256].pop()
    return matches


def relink(case: CaseFolder, old: PathLike, new_place: PathLike, allow_missing: bool, job: Job) -> Relinked:
    """`old` is a source, or a folder that holds sources."""
    new = str(resolved(new_place))
    with case.changing() as db:
        known = sources.read_all(db)
        root = find_root(old, known)
        moving = [source._replace(path=moved(source.path, root, new)) for source in known if within(source.path, root)]
        staying = {source.path for source in known if not within(source.path, root)}
        before = {row.id: row for row in files.paths_below(db, root)}
        rows = [row._replace(path=moved(row.path, root, new)) for row in before.values()]
        taken = {row.path for row in files.paths_below(db, new) if row.id not in before and row.state in files.LIVE}
        if any(row.path in taken for row in rows) or any(source.path in staying for source in moving):
            raise FaimError(f"{new} is already indexed in this case. Relinking would list its files twice.")
        outermost = [each.path for each in moving if sum(within(each.path, other.path) for other in moving) == 1]
        listings = (found for path in outermost for found in discover(check_source(case, path)))
        there = {each.path: each for each in job.each("Listing files", listings) if not each.problem}
        there = {path: found for path, found in there.items() if path not in taken}
        pictures = [row for row in rows if row.sha256]
        matches = match(pictures, there, dict(zip(there, hash_files(list(there), job))))
        missing = [before[row.id].path for row in pictures if row.id not in matches and row.state == PathState.PRESENT]
        if missing and not allow_missing:
            raise FaimError(
                f"{new} lacks {len(missing):,} of the files or holds other bytes for them, such as {missing[0]}. "
                "Check the folder, or allow missing files."
            )
        claimed = {found.path for found in matches.values()}
        with transaction(db):
            sources.move(db, moving)
            unsettled = []
            for row in rows:
                relinked = relinked_row(row, matches.get(row.id), claimed)
                if relinked.state == PathState.REPLACED and not row.file:
                    files.delete_path(db, row.id)
                elif relinked != before[row.id]:
                    files.change_path(db, relinked)
                if row.sha256 and relinked.state != row.state:
                    unsettled.append(row.sha256)
            origins = Origins(db)
            for sha256 in unsettled:
                origins.settle(sha256)
            log.append(db, events.Relink(root, new, len(matches), len(missing)))
        complete(case, db, Job(job.on_progress))
    relinked_files = Relinked(len(matches), tuple(missing))
    empty_gradually(before, rows, pictures, claimed, matches, there)
    return relinked_files


def empty_gradually(*collections: dict[Any, Any] | list[Any] | set[Any]) -> None:
    """Freeing large ones at once would keep a window's thread waiting for a tenth of a second or more."""
    for collection in collections:
        remove_one = collection.popitem if isinstance(collection, dict) else collection.pop
        while collection:
            remove_one()


def relinked_row(row: StoredPath, found: Found | None, claimed: set[str]) -> StoredPath:
    if found:
        return row._replace(path=found.path, state=PathState.PRESENT, size=found.size, modified=found.modified)
    if row.path in claimed and row.state in files.LIVE:
        return row._replace(state=PathState.REPLACED)
    return row._replace(size=-1)  # so that the next refresh reads whatever is there
