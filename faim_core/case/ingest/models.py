"""Trying a model, and giving a case another. The case goes on with the old one until the new one has filled in."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from faim_core.case.folder import CaseFolder, keep_model
from faim_core.case.records import events, log
from faim_core.case.store import file_counts, sources, state
from faim_core.case.store.connections import transaction
from faim_core.case.store.sql import Connection
from faim_core.errors import FaimError
from faim_core.intake.decode import read_image
from faim_core.jobs import Job
from faim_core.model.embedder import make_embedder
from faim_core.model.file import ModelFile
from faim_core.text import counted
from resources import SAMPLE_GALLERY, STARTER_MODEL

TRIAL_CROPS = 4
OUT_OF_REACH = "Plug in or relink what is offline, refresh what has changed, or drop it. The case keeps its model."


def try_model(path: Path) -> ModelFile:
    """Refuse a model that cannot embed a few crops, or that sees no difference between them."""
    model = ModelFile.open(path)
    if path.samefile(STARTER_MODEL):
        return model
    paths = sorted(SAMPLE_GALLERY.glob("cam1/*/*.jpg"))[: 2 * TRIAL_CROPS : 2]
    pixels = np.stack([model.architecture.resize(read_image(each)) for each in paths])
    embedded = make_embedder(model, len(pixels))(pixels)
    if len(embedded) != len(pixels) or not (np.ptp(embedded.identity, 0).any() and np.ptp(embedded.clothes, 0).any()):
        raise FaimError(f"{path} gives the same features for different people. Choose another model.")
    return model


def check_online(db: Connection) -> None:
    unplugged = [source.path for source in sources.read_all(db) if not source.online]
    for path in unplugged:
        if file_counts.present_below(db, path):
            raise FaimError(f"{path} is offline, so its crops could not be read again. {OUT_OF_REACH}")


def change_model(case: CaseFolder, path: Path, runtime: str, job: Job) -> None:
    """What is filled in stays if this is stopped, and the same call goes on from there."""
    from faim_core.case.ingest.completing import complete
    from faim_core.case.ingest.filling import fill

    job.step("Trying the model")
    model = try_model(path)
    with case.changing() as db:
        current = state.about(db)["model"]
        if model.sha256() == current:
            with transaction(db):
                state.add_model(db, current, model.card)
            if case.model_is_sound(current):
                raise FaimError("The case already uses that model. Choose another.")
            keep_model(path, case.path)
            return
        check_online(db)
        sha256 = keep_model(path, case.path)
        with transaction(db):
            stored = state.StoredModel(state.add_model(db, sha256, model.card), sha256, "")
        if lacking := fill(case, db, stored, runtime, job):
            missing = counted(len(lacking), "original")
            raise FaimError(f"The new model could not read {missing}, such as {lacking[0]}. {OUT_OF_REACH}")
        with transaction(db):
            state.switch_model(db, sha256)
            log.append(db, events.ModelChange(sha256, model.card["name"]))
        complete(case, db, Job(job.on_progress))  # it has switched, so it is too late to cancel
