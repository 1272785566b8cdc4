"""The case's matcher, kept in step with the database."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from faim_core.case.folder import CaseFolder
from faim_core.case.records import log
from faim_core.case.records.results import GalleryState
from faim_core.case.search import graph_files
from faim_core.case.store import crops, state
from faim_core.case.store.sql import Connection
from faim_core.case.stored_features import StoredFeatures
from faim_core.errors import FaimError
from faim_core.matching.matcher import Matcher

LAYOUT = 3  # raise this when the matcher's stored arrays change their meaning
ROW = np.dtype([("id", np.int64), ("fingerprint", np.int64), ("sighting", np.int64)])


def basis_of(db: Connection) -> str:
    """Features of two models must never meet, and nothing that was built before an erasure may outlive it."""
    return f"layout {LAYOUT}, model {state.about(db)['model']}, erasures {log.count_erasures(db)}"


class Gallery:
    """The database is the truth. A row of the matcher is kept only while its crop's fingerprint is the same."""

    matcher: Matcher

    def __init__(self, case: CaseFolder) -> None:
        self.case = case
        self.forget("")

    def forget(self, basis: str) -> None:
        self.basis = basis
        self.rows = np.empty(0, ROW)  # one for each of the matcher's
        self.revision: str | None = None
        self.stored_revision: str | None = None
        self.build: Path | None = None  # the stored one that was last looked at, sound or not
        self.built_afresh = False
        self.contents = ""

    def load(self) -> None:
        """Prefer newly stored graphs to those in memory, so that every program ranks alike."""
        build = graph_files.stored_build(self.case.graphs)
        if not build or build == self.build:
            return
        self.build = build
        if loaded := graph_files.load(build, self.basis):
            manifest, arrays = loaded
            self.matcher = Matcher.restore(arrays)
            self.rows = arrays["rows"]
            self.contents = str(arrays["contents"])
            self.revision = self.stored_revision = manifest.revision
            self.built_afresh = False

    def refresh(self, db: Connection) -> None:
        """Call this inside a transaction, so that it sees one state of the gallery."""
        if (basis := basis_of(db)) != self.basis:
            self.forget(basis)
        self.load()
        revision = state.read(db).revision
        if revision == self.revision:
            return
        try:
            self.update(db, np.fromiter(crops.gallery_rows(db), ROW))
        except BaseException:
            self.forget(basis)
            raise
        self.revision = revision

    def update(self, db: Connection, wanted: np.ndarray) -> None:
        """`wanted` is in the order of the ids."""
        model = state.current_model(db).id
        places = np.searchsorted(wanted["id"], self.rows["id"])
        successors = np.append(wanted, np.zeros(1, ROW))[places]
        kept = (successors["id"] == self.rows["id"]) & (successors["fingerprint"] == self.rows["fingerprint"])
        new = np.delete(wanted, places[kept])
        changes = len(new) + int((~kept).sum())
        if not kept.any() or self.matcher.outgrown_by(changes, final=not state.read(db).unsettled):
            self.matcher = Matcher(StoredFeatures(db, model, wanted["id"]), sightings=wanted["sighting"])
            self.rows = wanted
            self.built_afresh = True
        else:
            self.matcher.remove(np.flatnonzero(~kept))
            if len(new):
                self.matcher.add(StoredFeatures(db, model, new["id"])[:], sightings=new["sighting"])
            self.rows = np.concatenate([successors[kept], new])
        self.contents = hashlib.sha256(wanted.tobytes()).hexdigest()

    def rows_by_key(self, db: Connection, keys: Iterable[str]) -> dict[str, int]:
        """In the order given. Crops that are not in the gallery are left out."""
        keys = list(keys)
        by_id = {crop.id: crop.key for crop in crops.by_id(db, crops.ids_of(db, keys))} if keys else {}
        rows = np.flatnonzero(np.isin(self.rows["id"], list(by_id), kind="sort")).tolist() if by_id else []
        found = {by_id[self.rows["id"][row]]: row for row in rows}
        return {key: found[key] for key in keys if key in found}

    @property
    def state(self) -> GalleryState:
        index = self.matcher.index
        return GalleryState(len(self.rows), self.contents, f"{index.built} built, {index.changes} changed")

    def store(self) -> None:
        """Call this while holding `CaseFolder.changing`, and only if the gallery has not changed since `refresh`."""
        if self.revision is None or self.revision == self.stored_revision:
            return
        arrays = self.matcher.state() | {"rows": self.rows, "contents": np.array(self.contents)}
        try:
            self.build = graph_files.save(self.case.graphs, self.basis, self.revision, arrays)
        except OSError as error:
            raise FaimError(
                f"Cannot write to {self.case.graphs}: {error.strerror}. Free some space and index again."
            ) from error
        self.stored_revision = self.revision
        self.built_afresh = False
