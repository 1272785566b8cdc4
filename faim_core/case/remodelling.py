"""Giving a case another model. Its crops must then be indexed again; its searches and verdicts stay."""

from __future__ import annotations

from pathlib import Path

from faim_core.case import log, store
from faim_core.case.case import Case, keep_model
from faim_core.case.gallery import drop_graphs
from faim_core.errors import FaimError
from faim_core.model.file import ModelFile

WAITING = "not yet indexed with the new model"


def change_model(case: Case, model: Path) -> Case:
    """Return the case as it now is. `case` can no longer search or index."""
    name = ModelFile.open(model).card["name"]
    if offline := [source["path"] for source in case.status()["sources"] if not source["online"]]:
        raise FaimError(f"{offline[0]} is offline, so it could not be indexed again. Plug it in or relink it first.")
    with case.writing(), case.connect() as db:
        if (sha256 := keep_model(model, case.folder)) == case.about["model"]:
            raise FaimError("The case already uses that model. Choose another.")
        drop_graphs(case)
        with store.transaction(db):
            db.execute("UPDATE about SET value = ? WHERE name = 'model'", [sha256])
            db.execute("UPDATE files SET crop = NULL, size = -1, reason = ? WHERE crop NOT NULL", [WAITING])
            db.execute("DELETE FROM crops WHERE sha256 NOT IN (SELECT sha256 FROM pinned)")
            db.execute("UPDATE contents SET features = x''")
            log.append(db, "model change", {"model": sha256, "name": name})
    return Case(case.folder)
