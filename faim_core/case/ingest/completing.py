"""What every change to the gallery ends with: features, sightings and graphs for all of it."""

from __future__ import annotations

from faim_core.case.folder import CaseFolder
from faim_core.case.records.sweeping import sweep
from faim_core.case.store import crops, state
from faim_core.case.store.connections import snapshot, transaction
from faim_core.case.store.sql import Connection
from faim_core.jobs import Job


def join_loose_crops(db: Connection) -> None:
    from faim_core.case.ingest.sightings import join_all

    join_all(db)


def settle_gallery(case: CaseFolder, db: Connection, job: Job) -> None:
    """Give features and a sighting to the crops that lack them."""
    if not state.read(db).unsettled:
        return
    model = state.current_model(db)
    if crops.lacking_features(db, model.id) and case.model_is_sound(model.sha256):
        from faim_core.case.ingest.filling import fill

        fill(case, db, model, "auto", job)
    job.report("Joining sightings")
    join_loose_crops(db)
    with transaction(db):
        state.settled(db)


def complete(case: CaseFolder, db: Connection, job: Job) -> None:
    """Call this while holding `CaseFolder.changing`."""
    from faim_core.case.search.gallery import Gallery

    settle_gallery(case, db, job)
    sweep(case, db)
    job.step("Linking neighbours")
    gallery = Gallery(case)
    with snapshot(db):
        gallery.refresh(db)
    gallery.store()
