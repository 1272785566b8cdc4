"""Reading and changing the gallery of a case."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from faim_core.case.ingest.options import Options
from faim_core.case.methods.base import CaseBase, several
from faim_core.case.paths import PathLike
from faim_core.case.records import cameras, crops, marking
from faim_core.case.records.crops import Crop
from faim_core.case.records.marking import CropName
from faim_core.case.records.settings import Filter
from faim_core.case.search import query
from faim_core.case.store import crops as crop_rows
from faim_core.case.store import sources
from faim_core.jobs import Job

if TYPE_CHECKING:
    from faim_core.case.ingest.indexing import Indexed
    from faim_core.case.ingest.previewing import Preview
    from faim_core.case.ingest.relinking import Relinked
    from faim_core.case.pictures import Picture


def texts(paths: PathLike | Iterable[PathLike] | None) -> tuple[str, ...] | None:
    return None if paths is None else tuple(map(os.fspath, several(paths)))


class GalleryMethods(CaseBase):
    def gallery(self, only: Filter | None = None) -> list[int]:
        """The numbers of the gallery's crops, in the order in which they were indexed."""
        with self._files.reading() as db:
            return crops.gallery_ids(db, (only or Filter()).checked([each.path for each in sources.read_all(db)]))

    def crops(self, names: Iterable[int | str]) -> list[Crop]:
        """By their numbers or keys, in the order given. Those that the case does not hold are left out."""
        names = list(names)
        with self._files.reading() as db:
            ids = crop_rows.ids_of(db, [name for name in names if isinstance(name, str)])
            by_id = crops.read_by_id(db, ids + [int(name) for name in names if not isinstance(name, str)])
        found: dict[int | str, Crop] = {name: crop for crop in by_id.values() for name in (crop.id, crop.key)}
        return [found[name] for name in names if name in found]

    def thumbnails(self, numbers: Iterable[int]) -> dict[int, bytes]:
        """JPEG files, by the crops' numbers."""
        with self._files.reading() as db:
            return crop_rows.thumbnails(db, numbers)

    def picture(self, crop: CropName) -> Picture:
        from faim_core.case.pictures import picture_of

        with self._files.reading() as db:
            return picture_of(db, marking.find_crop(db, crop))

    def preview(
        self,
        folders: PathLike | Iterable[PathLike],
        pattern: str | None = None,
        metadata: PathLike | None = None,
        job: Job | None = None,
        *,
        camera: str | None = None,
        exclude: PathLike | Iterable[PathLike] | None = None,
    ) -> Preview:
        """The cameras, times and tracks that `index` would read."""
        from faim_core.case.ingest.planning import make_plan
        from faim_core.case.ingest.previewing import Previewer

        options = Options(pattern, metadata, camera, texts(exclude))
        job = job or Job()
        with self._files.reading() as db:
            plan = make_plan(self._files, db, several(folders), options, job)
            return Previewer(db, plan, job).preview()

    def index(
        self,
        folders: PathLike | Iterable[PathLike],
        pattern: str | None = None,
        metadata: PathLike | None = None,
        runtime: str = "auto",
        job: Job | None = None,
        *,
        camera: str | None = None,
        exclude: PathLike | Iterable[PathLike] | None = None,
    ) -> Indexed:
        """Add or refresh folders. If it is cancelled, it keeps what is done and returns as usual.

        `camera` names the camera of all their files, and `exclude` the folders and files to leave out. A source keeps
        these and its pattern until it is given others, or empty ones.
        """
        from faim_core.case.ingest.indexing import index

        options = Options(pattern, metadata, camera, texts(exclude))
        return index(self._files, several(folders), options, runtime, job or Job())

    def add_box(self, path: PathLike, box: Sequence[int], job: Job | None = None) -> Crop:
        """Make a crop of one person in an indexed picture. The box is left, top, width and height."""
        from faim_core.case.ingest.upkeep import add_box

        return self.crops([add_box(self._files, path, query.checked_box(box), job or Job())])[0]

    def drop_offline(self, folders: PathLike | Iterable[PathLike], job: Job | None = None) -> int:
        """Take the offline files under those folders out of the gallery. Return how many there were."""
        from faim_core.case.ingest.upkeep import drop_offline

        return drop_offline(self._files, several(folders), job or Job())

    def relink(self, old: PathLike, new: PathLike, allow_missing: bool = False, job: Job | None = None) -> Relinked:
        from faim_core.case.ingest.relinking import relink

        return relink(self._files, old, new, allow_missing, job or Job())

    def set_clock(self, camera: str, zone: str | None = None, offset: int | None = None) -> cameras.Clock:
        """Change what is given, and keep the rest. `offset` is the seconds to add, and an empty zone is no zone."""
        with self._files.writing() as db:
            return cameras.set_clock(db, camera, zone, offset)

    def rename_camera(self, camera: str, name: str) -> str:
        """Return its new name. Its clock stays, and files that come later under its old name join it."""
        with self._files.writing() as db:
            return cameras.rename_camera(db, camera, name)

    def merge_cameras(self, camera: str, into: str, job: Job | None = None) -> None:
        from faim_core.case.ingest.upkeep import merge_cameras

        merge_cameras(self._files, camera, into, job or Job())

    def change_model(self, model: PathLike, runtime: str = "auto", job: Job | None = None) -> None:
        """Try it, make its features for every crop, and only then switch. The case's own model mends a damaged copy."""
        from faim_core.case.ingest.models import change_model

        change_model(self._files, Path(model), runtime, job or Job())
