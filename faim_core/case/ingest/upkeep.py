"""Smaller changes to the gallery: dropping, adding a box, merging cameras, erasing and repairing."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from faim_core.case.folder import CaseFolder
from faim_core.case.ingest.completing import complete
from faim_core.case.ingest.leaving import drop_path, forget_dropped
from faim_core.case.ingest.origins import Origins
from faim_core.case.paths import PathLike, spellings
from faim_core.case.records import cameras, erasure, events, log, naming_crops
from faim_core.case.records.erasure_plan import ErasurePlan
from faim_core.case.records.keys import Box, crop_key, hash_in
from faim_core.case.records.originals import read_original
from faim_core.case.records.settings import stored_folder
from faim_core.case.records.sweeping import sweep, unfinished_erasure
from faim_core.case.records.verification import marked_files
from faim_core.case.store import crops, erased, files, integrity, sightings, sources, state
from faim_core.case.store.connections import transaction
from faim_core.case.store.files import PathState, StoredPath
from faim_core.case.store.sql import Connection
from faim_core.errors import FaimError
from faim_core.intake.discovery import UnreadableImageError
from faim_core.jobs import Job


def droppable(db: Connection, folders: Sequence[str]) -> list[StoredPath]:
    """The paths that are missing or replaced, or in a source that is offline."""
    known = sources.read_all(db)
    online = {source for source in known if source.online}
    rows = {row for folder in folders for row in files.paths_below(db, folder) if row.state != PathState.DROPPED}
    return [row for row in rows if row.state != PathState.PRESENT or sources.owner(known, row.path) not in online]


def drop_offline(case: CaseFolder, given: Sequence[PathLike], job: Job) -> int:
    with case.changing() as db:
        with transaction(db):
            known = [source.path for source in sources.read_all(db)]
            folders = [stored_folder(folder, known) for folder in given]
            rows = droppable(db, folders)
            if not rows:
                raise FaimError("No file there is offline, so nothing was dropped. Refresh the folder first.")
            marked = marked_files(db)  # that one of these was replaced is never dropped, or the case would verify again
            rows = [row for row in rows if row.state != PathState.REPLACED or row.sha256 not in marked]
            for row in rows:
                drop_path(db, row)
            hashes = {row.sha256 for row in rows if row.sha256}
            forget_dropped(db, Origins(db), job.each("Dropping", hashes, len(hashes)))
            log.append(db, events.Drop(tuple(folders), len(rows)))
        complete(case, db, Job(job.on_progress))
    return len(rows)


def add_box(case: CaseFolder, path: PathLike, box: Box, job: Job) -> str:
    """Make a crop of one person in a picture that is in the gallery, and return its key."""
    from faim_core.case.pictures import cut
    from faim_core.intake.decode import decode

    with case.changing() as db:
        sha256 = min(naming_crops.indexed_at(db, spellings(path)), default="")
        file = files.find(db, sha256)
        data = read_original([str(path)], sha256).data
        if not (file and data):
            raise FaimError(f"{path} is not in the gallery, or has changed since. Index its folder first.")
        try:
            cut(decode(data), box)
        except UnreadableImageError as error:
            raise FaimError(f"Cannot cut a crop from {path}: {error}. Correct the box.") from error
        key = crop_key(sha256, box)
        if erased.among(db, [key]):
            raise FaimError("That crop was erased from this case, and would be stored again. Choose another.")
        case.model(state.current_model(db).sha256)  # its features are made next, so a damaged model must stop this
        whole = crops.in_file(db, file.id)[0]
        if integrity.damaged(db, "crops", among=[whole.id]):
            raise FaimError(f"The stored camera or time of {path} is damaged. Run `faim repair`.")
        if not crops.find(db, key):
            with transaction(db):
                crops.add(db, whole._replace(key=key, listed=False, track=None))
                state.gallery_changed(db)
                log.append(db, events.BoxAdded(key))
        complete(case, db, Job(job.on_progress))
    return key


def merge_cameras(case: CaseFolder, camera: str, into: str, job: Job) -> None:
    with case.changing() as db:
        with transaction(db):
            cameras.merge_cameras(db, camera, into)
        complete(case, db, Job(job.on_progress))


def erase(case: CaseFolder, plan: ErasurePlan, reason: str, job: Job) -> erasure.ErasureOutcome:
    """The graphs are built again, because a crop's features could be worked out from the means that they went into."""
    if not reason.strip():
        raise FaimError("The reason is empty. Say why these files are erased.")
    with case.changing() as db:
        job.step("Erasing")
        case.drop_graphs()  # first, since a stop after this only costs building them again
        with transaction(db):
            outcome = erasure.delete(db, plan, reason)
        job.report("Rewriting the database")
        sweep(case, db)
        unfinished = unfinished_erasure(case, db)
        if not unfinished:
            with suppress(FaimError):  # it is erased; graphs only save time, and the next search builds them
                complete(case, db, job)
    return replace(outcome, unfinished=unfinished)


def repair(case: CaseFolder, job: Job) -> int:
    """Make damaged records of crops again from their files. Return how many crops had damage."""
    with case.changing() as db:
        with transaction(db):
            job.step("Checking the case")
            for camera in integrity.damaged(db, "cameras"):
                cameras.mend_name(db, camera)
            misplaced = integrity.damaged(db, "crops")
            misjoined = integrity.damaged(db, "sightings")
            unusable = {id for table in ("features", "thumbnails") for id in integrity.damaged(db, table)}
            unusable |= {id for table in ("features", "thumbnails") for id in integrity.lost(db, table)}
            integrity.discard(db, "features", unusable)
            if misjoined:
                sightings.dissolve_all(db)  # what they were joined to cannot be known
            origins = Origins(db)
            for crop in crops.by_id(db, {*misplaced, *unusable}):
                origins.settle(hash_in(crop.key), afresh=crop.id in misplaced)
            count = len({*misplaced, *misjoined, *unusable})
            if count:
                state.gallery_changed(db)
                log.append(db, events.Repair(count))
        complete(case, db, job)
    return count
