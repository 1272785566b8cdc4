"""Seeing that a camera's clock follows its crops when they move, or are given another camera's name."""

from __future__ import annotations

from collections import defaultdict

from faim_core.case.ingest.known_cameras import KnownCameras, hand_on_clock
from faim_core.case.store import cameras, crops
from faim_core.case.store.cameras import StoredCamera
from faim_core.case.store.sources import Source
from faim_core.case.store.sql import Connection
from faim_core.errors import FaimError


def clocks_of(some: list[StoredCamera]) -> set[tuple[str | None, int]]:
    return {(camera.zone, camera.offset) for camera in some}


class Successors:
    """One serves one change to the gallery."""

    def __init__(self, db: Connection, known: KnownCameras) -> None:
        self.db = db
        self.known = known
        self.earlier = cameras.read_all(db)
        self.went_to: dict[int, set[int | None]] = defaultdict(set)  # by camera, those that its crops went to
        # By a name at another site or source, and a camera: the crops that moved there and kept that camera.
        self.moved: dict[tuple[Source, str, int], set[int]] = defaultdict(set)

    def predecessors(self) -> dict[int, list[StoredCamera]]:
        found = defaultdict(list)
        for camera, successors in self.went_to.items():
            for successor in filter(None, successors if camera in self.earlier else ()):
                found[successor].append(self.earlier[camera])
        return found

    def follow_naming(self) -> None:
        """The user has named cameras anew. Raises if that would join clocks, and so change times unasked."""
        in_gallery = cameras.crop_counts(self.db) if self.went_to else {}
        now = cameras.read_all(self.db)
        for successor, joined in self.predecessors().items():
            if successor in self.earlier:  # as in a merge; single crops that change camera just take its clock
                lost = [each for each in joined if each.id not in in_gallery and (each.zone or each.offset)]
                joined = [*lost, self.earlier[successor]]
            if len(clocks_of(joined)) > 1:
                names = ", ".join(camera.name for camera in joined[:20])
                raise FaimError(f"The cameras {names} would become one, but their clocks differ. Give them one first.")
            if successor not in self.earlier:
                hand_on_clock(self.db, joined[0], now[successor])
        self.went_to.clear()

    def follow_moves(self) -> None:
        """A camera whose crops all went to one new camera has only been renamed, so its clock goes with them."""
        in_gallery = cameras.crop_counts(self.db) if self.went_to or self.moved else {}
        now = cameras.read_all(self.db)
        for successor, joined in self.predecessors().items():
            are_renamed = all(each.id not in in_gallery and len(self.went_to[each.id]) == 1 for each in joined)
            if are_renamed and successor not in self.earlier and len(clocks_of(joined)) == 1:
                hand_on_clock(self.db, joined[0], now[successor])
        for (source, name, camera), moved in self.moved.items():
            if 2 * len(moved) > in_gallery.get(camera, 0):
                self.follow_folder(source, name, camera)

    def follow_folder(self, source: Source, name: str, camera: int) -> None:
        """Most of a camera's crops have moved, so the new files that lie with them are its too."""
        there = self.known.find(source, name)
        if not there:
            self.known.give_name(source, name, camera)
        elif there not in self.earlier:
            crops.change_camera(self.db, there, camera)
            cameras.give_names(self.db, there, camera)
            cameras.delete(self.db, there)
            self.earlier[there] = self.earlier[camera]  # so that no other camera takes it as well
