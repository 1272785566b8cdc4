"""Giving each crop its camera, time and track, and its place in the gallery, from the paths that its file has."""

from __future__ import annotations

from faim_core.case.ingest.known_cameras import KnownCameras
from faim_core.case.ingest.successors import Successors
from faim_core.case.records.copies import Copy, as_stored, copies_of, named
from faim_core.case.store import crops, features, files, sources, state
from faim_core.case.store.crops import StoredCrop
from faim_core.case.store.files import Given, PathState
from faim_core.case.store.sources import Source
from faim_core.case.store.sql import Connection
from faim_core.intake.instants import name_or_exif
from faim_core.intake.origin import Origin

CLAIMS = list(PathState)


class Origins:
    """One serves one change to the gallery. `earlier_sources` have the patterns that this change replaces."""

    def __init__(self, db: Connection, earlier_sources: list[Source] | None = None) -> None:
        self.db = db
        self.sources = sources.read_all(db)
        self.earlier_sources = earlier_sources
        self.unplugged = {source for source in self.sources if not source.online}
        self.model = state.current_model(db).id
        self.last_known_path = files.last_path_id(db)
        self.known = KnownCameras(db, self.sources)
        self.successors = Successors(db, self.known)

    def camera(self, path: str, name: str | None, earlier: int | None = None) -> int | None:
        """A picture that has moved keeps its camera, and so its clock, while the camera's name stays the same."""
        source = sources.owner(self.sources, path)
        if not name:
            return None
        if not source or self.known.answers_to(earlier, name):
            return earlier
        return self.known.named(source, name)

    def add_crop(self, key: str, file: int, path: str, given: Given, exif: Given) -> int:
        """The whole picture of a new file. A CSV file outranks names, and names outrank EXIF without a zone."""
        said = named(self.sources, path)
        origin = given.over(said._replace(time=name_or_exif(said.time, exif.time))).over(exif)
        crop = StoredCrop(0, key, file, True, self.camera(path, origin.camera), origin.time, origin.track)
        return crops.add(self.db, crop)

    def follow_move(self, sha256: str) -> list[Copy]:
        """A file's copies. If it has just turned up at a new path, it has left those where it is no longer found."""
        copies = copies_of(self.db, self.sources, sha256)
        left = [copy for copy in copies if copy.row.state != PathState.PRESENT]
        arrived = [copy for copy in copies if copy.row.id > self.last_known_path and copy not in left]
        if not (left and arrived):
            return copies
        given = arrived[0].given
        for copy in left:
            given = given.over(copy.given)
            files.delete_path(self.db, copy.row.id)
        files.give(self.db, arrived[0].row.id, given)
        return copies_of(self.db, self.sources, sha256)

    def claim(self, copy: Copy) -> tuple[int, bool]:
        """The path that is shown is one where the file can be found."""
        return CLAIMS.index(PathState(copy.row.state)), sources.owner(self.sources, copy.row.path) in self.unplugged

    def kept(self, crop: StoredCrop, path: str) -> StoredCrop:
        """What was known of a crop, without what a pattern said that has been replaced."""
        if self.earlier_sources is None:
            return crop
        said = named(self.earlier_sources, path)
        return crop._replace(
            camera=None if said.camera else crop.camera,
            time=None if said.time else crop.time,
            track=None if said.track else crop.track,
        )

    def settle(self, sha256: str, afresh: bool = False) -> None:
        """Bring a file's crops into line with its paths.

        What is known of a picture follows it to a new name, unless that name says otherwise.
        `afresh` trusts none of that.
        """
        file = files.find(self.db, sha256)
        if not file:
            return
        copies = self.follow_move(sha256)
        path = copies[0].row.path
        source = sources.owner(self.sources, path)
        origin = copies[0].says
        exif = as_stored(self.sources, path, Origin(file.exif_camera, file.exif_time))
        shown = min(copies, key=self.claim).row
        if shown.id != file.path:
            files.set_speaking_path(self.db, file.id, shown.id)
        for crop in crops.in_file(self.db, file.id):
            kept = crop._replace(camera=None, time=None, track=None) if afresh else self.kept(crop, path)
            camera = self.camera(path, origin.camera, None if afresh else crop.camera) or kept.camera
            is_live = shown.state in files.LIVE
            settled = crop._replace(
                listed=is_live and features.has(self.db, self.model, crop.id),
                camera=camera or self.camera(path, exif.camera, crop.camera),
                time=copies[0].given.time or name_or_exif(origin.time or kept.time, exif.time),
                track=(origin.track or kept.track) if crop.key == sha256 else None,
            )
            if crop.camera and settled.camera != crop.camera:
                self.successors.went_to[crop.camera].add(settled.camera)
            elif crop.camera and source and origin.camera and self.known.find(source, origin.camera) != crop.camera:
                self.successors.moved[source, origin.camera, crop.camera].add(crop.id)
            if afresh or settled != crop:
                crops.change(self.db, settled, afresh)
            elif is_live and not settled.listed:
                state.gallery_changed(self.db)  # so that its features are made
