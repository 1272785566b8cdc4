"""The case's matcher: kept in step with the database, and stored beside it."""

from __future__ import annotations

import hashlib
import shutil
from contextlib import suppress

import numpy as np
from sqlite_utils import Database

from faim_core.arrays import load_arrays, save_arrays
from faim_core.case.case import Case
from faim_core.case.stored_features import StoredFeatures
from faim_core.errors import FaimError
from faim_core.matching.matcher import Matcher

GRAPHS = "graphs"
STAMP_BITS = 32  # a row's key is its crop's id, then the stamp of the file that gives the crop its camera and track


def drop_graphs(case: Case) -> None:
    if (case.folder / GRAPHS).exists():
        shutil.rmtree(case.folder / GRAPHS)


class Gallery:
    """The stored graphs only save time. Whatever they lack is made again from the database."""

    matcher: Matcher

    def __init__(self, case: Case) -> None:
        self.case, self.folder = case, case.folder / GRAPHS
        self.keys, self.described = np.empty(0, np.int64), (-1, "")
        self.revision = self.stored_revision = -1
        self.stored_keys = self.keys

    def load(self) -> None:
        """Prefer newly stored graphs to those in memory, so that every program ranks alike."""
        with suppress(OSError, ValueError, KeyError, EOFError):
            revision = max(int(path.name) for path in self.folder.iterdir() if path.name.isdigit())
            if revision != self.stored_revision:
                arrays = load_arrays(self.folder / str(revision))
                self.matcher, self.keys = Matcher.restore(arrays), arrays["keys"]
                self.revision, self.stored_revision, self.stored_keys = revision, revision, self.keys

    @property
    def ids(self) -> np.ndarray:
        """The crop in each of the matcher's rows."""
        return self.keys >> STAMP_BITS

    @property
    def state(self) -> dict[str, object]:
        """What a search records, so that a replay can tell what has changed."""
        if self.described[0] != self.revision:
            self.described = self.revision, hashlib.sha256(np.sort(self.keys).tobytes()).hexdigest()
        graphs = f"{self.matcher.index.built} built, {self.matcher.index.changes} changed"
        return {"crops": len(self.keys), "contents": self.described[1], "graphs": graphs}

    def refresh(self, db: Database) -> None:
        """Call this inside a transaction, so that it sees one state of the gallery."""
        revision = db.execute("SELECT revision FROM state").fetchone()[0]
        self.load()
        if revision == self.revision:
            return
        rows = db.execute(f"SELECT crop << {STAMP_BITS} | stamp, min(id) FROM files WHERE crop NOT NULL GROUP BY crop")
        keys = np.fromiter((key for key, _ in rows), np.int64)
        kept, new = np.isin(self.keys, keys), keys[~np.isin(keys, self.keys)]
        first, self.revision = self.revision < 0, -1  # if this fails half way, the next try starts afresh
        if first or self.matcher.outgrown_by(len(new) + int((~kept).sum())):
            self.matcher, self.keys = Matcher(StoredFeatures(db, keys >> STAMP_BITS)), keys
        elif len(new) or not kept.all():
            self.matcher.remove(np.flatnonzero(~kept))
            self.matcher.add(StoredFeatures(db, new >> STAMP_BITS)[:])
            self.keys = np.concatenate([self.keys[kept], new])
        self.revision = revision

    def store(self) -> None:
        """Call this while holding `Case.writing`."""
        with self.case.connect() as db, db.atomic():
            self.refresh(db)
        if self.revision == self.stored_revision:
            return
        partial, final = self.folder / "partial", self.folder / str(self.revision)
        try:
            self.folder.mkdir(0o700, exist_ok=True)
            shutil.rmtree(partial, ignore_errors=True)
            if self.keys is self.stored_keys:  # files were only moved or skipped
                partial = self.folder / str(self.stored_revision)
            else:
                save_arrays(partial, self.matcher.state() | {"keys": self.keys})
            for old in set(self.folder.iterdir()) - {partial}:
                shutil.rmtree(old, ignore_errors=True)  # Windows keeps a file that is being read
            partial.rename(final)
        except OSError as error:
            raise FaimError(
                f"Cannot write to {self.folder}: {error.strerror}. Free some space and index again."
            ) from error
        self.stored_revision, self.stored_keys = self.revision, self.keys
