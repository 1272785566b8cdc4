"""Giving each crop its camera, time and track, and its place in the gallery, from the paths that its file has."""

from __future__ import annotations

from functools import cache
from pathlib import PurePath

from faim_core.case.paths import stored_path
from faim_core.case.store import cameras, crops, features, files, sources, state
from faim_core.case.store.crops import StoredCrop
from faim_core.case.store.files import Given, PathState, StoredPath
from faim_core.case.store.sources import Source
from faim_core.case.store.sql import Connection
from faim_core.intake.naming import Origin, read_origin
from faim_core.intake.pattern import Pattern
from faim_core.text import storable

compiled = cache(Pattern)
CLAIMS = list(PathState)


def named_origin(source: Source | None, path: str) -> Origin:
    """The source's pattern outranks the names that FAIM knows."""
    parsed: PurePath = stored_path(path)
    known = read_origin(parsed)
    return compiled(source.pattern).read(parsed).over(known) if source and source.pattern else known


class Origins:
    """Make one for each transaction, or for as long as `CaseFolder.changing` is held and the sources stay the same."""

    def __init__(self, db: Connection) -> None:
        self.db = db
        self.sources = sources.read_all(db)
        self.unplugged = {source for source in self.sources if not source.online}
        self.model = state.current_model(db).id
        self.camera_names = {id: camera.name for id, camera in cameras.read_all(db).items()}
        self.camera_ids: dict[tuple[Source, str], int] = {}

    def as_given(self, path: str, origin: Origin) -> Given:
        source = sources.owner(self.sources, path)
        track = source.track_number(origin.track) if source else None
        return Given(origin.camera and storable(origin.camera), origin.time, track)

    def named(self, path: str) -> Given:
        return self.as_given(path, named_origin(sources.owner(self.sources, path), path))

    def camera(self, path: str, name: str | None, earlier: int | None = None) -> int | None:
        """A picture that has moved keeps its camera, and so its clock, while the camera's name stays the same."""
        source = sources.owner(self.sources, path)
        if not name:
            return None
        if not source or (earlier and self.camera_names.get(earlier) == name):
            return earlier
        if (source, name) not in self.camera_ids:
            self.camera_ids[source, name] = cameras.named(self.db, source, name)
        return self.camera_ids[source, name]

    def add_crop(self, key: str, file: int, path: str, given: Given, exif: Origin) -> int:
        """The whole picture of a new file. A CSV file outranks names, and names outrank EXIF."""
        origin = given.over(self.named(path)).over(self.as_given(path, exif))
        crop = StoredCrop(0, key, file, True, self.camera(path, origin.camera), origin.time, origin.track)
        return crops.add(self.db, crop)

    def claim(self, row: StoredPath) -> tuple[int, bool, int]:
        return CLAIMS.index(PathState(row.state)), sources.owner(self.sources, row.path) in self.unplugged, row.id

    def choose_path(self, sha256: str) -> tuple[StoredPath, Given]:
        """The path that speaks for a file, and all that CSV files said of it. Paths that it has left are forgotten."""
        speaking, *others = sorted(files.paths_of(self.db, sha256), key=self.claim)
        given = own = files.given_to(self.db, speaking.id)
        for row in others:
            given = given.over(files.given_to(self.db, row.id))
            if speaking.state == PathState.PRESENT and row.state != PathState.PRESENT:
                files.delete_path(self.db, row.id)
        if given != own:
            files.give(self.db, speaking.id, given)
        return speaking, given

    def settle(self, sha256: str, afresh: bool = False) -> None:
        """Bring a file's crops into line with its paths.

        What is known of a picture follows it to a new name, unless that name says otherwise. `afresh` forgets what
        earlier names and patterns said.
        """
        file = files.find(self.db, sha256)
        if not file:
            return
        speaking, origin = self.choose_path(sha256)
        if afresh or speaking.id != file.path:
            origin = origin.over(self.named(speaking.path))
            files.set_speaking_path(self.db, file.id, speaking.id)
        if afresh:
            origin = origin.over(self.as_given(speaking.path, Origin(file.exif_camera, file.exif_time)))
        for crop in crops.in_file(self.db, file.id):
            camera = self.camera(speaking.path, origin.camera, crop.camera)
            earlier = StoredCrop(0, "", 0, False, None, None, None) if afresh else crop
            is_live = speaking.state in files.LIVE
            settled = crop._replace(
                listed=is_live and features.has(self.db, self.model, crop.id),
                camera=camera or earlier.camera,
                time=origin.time or earlier.time,
                track=(origin.track or earlier.track) if crop.key == sha256 else None,
            )
            if settled != crop:
                crops.change(self.db, settled, afresh)
            elif is_live and not settled.listed:
                state.gallery_changed(self.db)  # so that its features are made
