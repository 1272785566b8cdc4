"""Making a model's features for crops that are already in the case, from their originals."""

from __future__ import annotations

from contextlib import closing

from faim_core.case.folder import CaseFolder
from faim_core.case.ingest.origins import Origins
from faim_core.case.ingest.reading import Wanted, embed_files
from faim_core.case.records.keys import box_in, hash_in
from faim_core.case.store import crops, features, files, state
from faim_core.case.store.connections import transaction
from faim_core.case.store.sql import Connection
from faim_core.intake.discovery import Found
from faim_core.jobs import Job


def fill(case: CaseFolder, db: Connection, model: state.StoredModel, runtime: str, job: Job) -> list[str]:
    """Return the paths of the crops that still lack them, because no path of theirs holds the original now."""
    lacking = {crop.key: crop for crop in crops.by_id(db, crops.lacking_features(db, model.id))}
    wanted = [
        Wanted(Found(row.path), box_in(key))
        for key in lacking
        for row in files.paths_of(db, hash_in(key))
        if row.state in files.LIVE
    ]
    if not wanted:
        return []
    file, embedder = case.embedder(model.sha256, len(wanted), runtime)
    origins = Origins(db)
    done = 0
    with closing(embed_files(wanted, file.architecture, embedder, lacking.__contains__)) as batches:
        for batch in batches:
            job.step("Making features", done, len(wanted))
            done += len(batch.reads)
            with transaction(db):
                for key in batch.features.keys() & lacking.keys():
                    crop = lacking.pop(key)
                    features.add(db, model.id, crop.id, batch.features[key])
                    if not crops.thumbnails(db, [crop.id]):
                        crops.add_thumbnail(db, crop.id, batch.new[key].thumbnail)
                    if not crop.listed:
                        origins.settle(hash_in(key))
    return sorted({row.path for row in files.paths_of_all(db, map(hash_in, lacking))})
