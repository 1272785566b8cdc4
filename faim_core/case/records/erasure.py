"""Removing for good all that a case derived from some pictures. The files themselves are only read."""

from __future__ import annotations

import re
from functools import partial

from faim_core.case.records import log
from faim_core.case.records.base import Record
from faim_core.case.records.erased import Erased, endings
from faim_core.case.records.erasure_plan import ErasurePlan, entries_with_places
from faim_core.case.records.events import CameraMerge, CameraRenamed, Erasure, Event, SearchMade, VerdictGiven
from faim_core.case.records.keys import hash_in
from faim_core.case.store import cameras, crops, erased, file_counts, files, sources, state, stills
from faim_core.case.store.sql import Connection


class ErasureOutcome(Record, frozen=True):
    files: int  # names that went
    crops: int
    amended_entries: int
    unfinished: str | None = None  # what is left to do, and the room that it needs


def names_another_file(db: Connection, doomed: Erased, logged: set[str], mention: str) -> bool:
    """Whether the end of a path also fits a file that stays. Call this once the doomed files are deleted."""
    staying = {row.path for row in files.paths_ending(db, mention)} | (logged - doomed.paths)
    return any(mention in endings(path) for path in staying if path.endswith(mention))


def delete_files(db: Connection, plan: ErasurePlan, doomed: Erased) -> tuple[int, int]:
    """Return how many names and crops went."""
    rows = list(files.paths_of_all(db, plan.keys))
    unreadable = [row for path in plan.skipped for row in files.paths_named(db, path) if row.file is None]
    ids = crops.ids_taken_by(db, plan.keys)
    crops.delete(db, ids)
    files.delete(db, plan.keys)
    for row in unreadable:
        files.delete_path(db, row.id)
    for folder in plan.folders:
        files.forget_past_paths(db, folder)
    erased.add(db, plan.keys)
    doomed.paths |= {row.path for row in [*rows, *unreadable]}
    for source in sources.read_all(db):
        if doomed.covers(source.path) and not file_counts.count_below(db, source.path):
            sources.delete(db, source)
    return len(rows) + len(unreadable), len(ids)


def delete_cameras(
    db: Connection, before: dict[int, cameras.StoredCamera], names_before: set[str], doomed: Erased
) -> None:
    """A camera's name can say as much as a file's, so it goes with its last crop, or with its source."""

    def came_from_erased(camera: cameras.StoredCamera) -> bool:
        lost_its_source = bool(before[camera.id].source) and not camera.source
        return before[camera.id].used or lost_its_source or any(camera.name in path for path in doomed.paths)

    emptied = [camera for camera in cameras.read_all(db).values() if not camera.used and came_from_erased(camera)]
    for camera in emptied:
        cameras.delete(db, camera.id)
    doomed.cameras = {camera.id for camera in emptied}
    doomed.camera_names = {camera.name for camera in emptied}
    forget_camera_names(db, doomed)
    remaining = cameras.all_names(db)
    doomed.camera_names |= names_before - remaining
    for entry in log.entries(db, CameraMerge):
        if first_name(db, entry.event) not in remaining:
            doomed.cameras.add(entry.event.camera_id)
            doomed.camera_names.add(entry.event.camera)


def forget_camera_names(db: Connection, doomed: Erased) -> None:
    """Those that only erased files gave to a camera that stays: a whole folder's camera, and a site."""
    known = sources.read_all(db)
    for source in known:
        if source.camera and not file_counts.holds_picture(db, source.path):
            sources.change(db, source._replace(camera=None))
            if not any(other.camera == source.camera for other in sources.read_all(db)):
                cameras.forget_name(db, sources.family(known, source)[0].id, source.camera)
    for row in cameras.read_names(db):
        words = [word for word in re.split(r"[/_ ]", cameras.site_in(row.name)) if word]
        if any(
            any(word in path for path in doomed.paths) and not file_counts.any_path_holds(db, word) for word in words
        ):
            cameras.forget_name(db, row.source, row.name)


def first_name(db: Connection, merge: CameraMerge) -> str:
    """What its files called the camera that was merged, whatever the user has called it since."""
    renamings = (entry.event for entry in log.entries(db, CameraRenamed))
    return next((each.camera for each in renamings if each.camera_id == merge.camera_id), merge.camera)


def survey_log(db: Connection, doomed: Erased) -> None:
    """Add the earlier names of the doomed files, and the subjects that nothing is left of. Delete unneeded stills."""
    subjects: set[int] = set()
    pictured: set[int | None] = set()
    kept_stills: set[str] = set()
    staying_paths: set[str] = set()
    for entry in log.entries(db, Event):
        event = entry.event
        for mention in event.mentions():
            if mention.path:
                (doomed.paths if hash_in(mention.key) in doomed.keys else staying_paths).add(mention.path)
        if isinstance(event, SearchMade):
            subjects.add(event.subject)
            for image in event.images:
                if image and not doomed.holds(image.key):
                    kept_stills.add(image.still)
                    pictured.add(event.subject)
        elif isinstance(event, VerdictGiven) and not all(map(doomed.holds, event.crops)):
            pictured.add(event.subject)
    stills.keep_only(db, kept_stills)
    doomed.subjects = subjects - pictured
    doomed.names_another_file = partial(names_another_file, db, doomed, staying_paths)


def keeps_erased_ranking(event: Event) -> bool:
    """Formats 1 and 2 kept the results of an erased query. They are never shown, and go at the next erasure."""
    return isinstance(event, SearchMade) and bool(event.leftovers) and not all(event.images)


def delete(db: Connection, plan: ErasurePlan, reason: str) -> ErasureOutcome:
    """Call this inside one transaction."""
    edited = log.Audit(db).edited
    doomed = Erased(keys=set(plan.keys), folders=set(plan.folders))
    cameras_before = cameras.read_all(db)
    names_before = cameras.all_names(db)
    names, crop_count = delete_files(db, plan, doomed)
    delete_cameras(db, cameras_before, names_before, doomed)
    survey_log(db, doomed)
    amends = {}
    for entry, places in entries_with_places(db, doomed.folders):
        doomed.folders = places
        scrubbed = entry.event.without(doomed)
        if scrubbed != entry.event or keeps_erased_ranking(entry.event):
            amends[entry.id] = log.amend(db, entry, scrubbed)
    erasure = Erasure(
        reason=doomed.text(reason),
        hashes=tuple(sorted(plan.keys)),
        files=names,
        crops=crop_count,
        amended_entries=len(amends),
        found_edited=tuple(id for id in edited if id in amends),  # or vouching for them would hide the edit
    )
    log.append(db, erasure, amends)
    state.set_unswept(db, True)
    return ErasureOutcome(names, crop_count, len(amends))
