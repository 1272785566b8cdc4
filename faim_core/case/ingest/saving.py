"""Storing the files that were read, a batch in each transaction."""

from __future__ import annotations

from faim_core.case.folder import CaseFolder
from faim_core.case.ingest.leaving import drop_path
from faim_core.case.ingest.origins import Origins
from faim_core.case.ingest.reading import Batch, Read
from faim_core.case.ingest.redecoding import take_new_decoding
from faim_core.case.records.copies import as_stored
from faim_core.case.store import crops, erased, features, files, state
from faim_core.case.store.connections import transaction
from faim_core.case.store.files import Given, PathState
from faim_core.case.store.sql import Connection
from faim_core.intake.origin import Origin


class Saver:
    """`table` is what a CSV file says of each path."""

    def __init__(self, case: CaseFolder, db: Connection, origins: Origins, table: dict[str, Origin]) -> None:
        self.case = case
        self.db = db
        self.origins = origins
        self.table = table
        self.model = state.current_model(db)
        self.read = 0
        self.decoded_anew = 0
        self.replaced: list[str] = []  # hashes
        self.erased: list[str] = []  # paths

    def given(self, path: str) -> Given:
        return as_stored(self.origins.sources, path, self.table[path]) if path in self.table else Given()

    def is_new(self, key: str) -> bool:
        return not (files.find(self.db, key) or erased.among(self.db, [key]))

    def save(self, batch: Batch) -> None:
        with transaction(self.db):
            erased_hashes = erased.among(self.db, [read.sha256 for read in batch.reads if read.sha256])
            for read in batch.reads:
                self.save_read(read, batch, read.sha256 in erased_hashes)
            if batch.features:
                state.gallery_changed(self.db)
        self.read += len(batch.reads)

    def save_read(self, read: Read, batch: Batch, is_erased: bool) -> None:
        found = read.found
        given = self.given(found.path)
        row = files.live_path(self.db, found.path)
        if row and row.sha256 and read.sha256 == row.sha256 and not read.picture:  # an earlier FAIM took it for one
            drop_path(self.db, row)
            self.origins.settle(row.sha256)
            self.decoded_anew += 1
            row = None
        if row and row.sha256 and read.sha256 in (row.sha256, None):
            # It is the same picture or, since nothing could be read, it may be.
            unreadable = row._replace(state=PathState.MISSING, size=-1)
            same = row._replace(state=PathState.PRESENT, size=found.size, modified=found.modified)
            files.change_path(self.db, same if read.sha256 else unreadable)
            files.give(self.db, row.id, given.over(files.given_to(self.db, row.id)))
            if read.picture:
                files.remark(self.db, row.id, read.picture.remark)
                self.decoded_anew += take_new_decoding(self.case, self.db, read.picture)
            self.origins.settle(row.sha256)
            return
        if row and row.sha256:
            files.change_path(self.db, row._replace(state=PathState.REPLACED))
            self.origins.settle(row.sha256)
            self.replaced.append(row.sha256)
        elif row:
            given = given.over(files.given_to(self.db, row.id))
            files.delete_path(self.db, row.id)
        if is_erased:
            self.erased.append(found.path)
        else:
            self.add(read, batch, given)

    def add(self, read: Read, batch: Batch, given: Given) -> None:
        picture = read.picture
        found = read.found._replace(problem=picture.remark) if picture else read.found
        if not picture:
            files.add_path(self.db, found, None, given)
        elif known := files.find(self.db, picture.key):
            files.add_path(self.db, found, known.id, given)
            self.origins.settle(picture.key)
        else:
            exif = as_stored(self.origins.sources, found.path, picture.exif)
            file = files.add(self.db, picture.key, picture.width, picture.height, exif.camera, exif.time)
            files.set_speaking_path(self.db, file, files.add_path(self.db, found, file, given))
            crop = self.origins.add_crop(picture.key, file, found.path, given, exif)
            crops.add_thumbnail(self.db, crop, picture.thumbnail)
            features.add(self.db, self.model.id, crop, batch.features[picture.key])
