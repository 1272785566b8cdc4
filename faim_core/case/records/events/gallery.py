"""Log entries that change the gallery: its files, cameras and model."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Self

from msgspec.structs import replace

from faim_core.case.records.base import Record
from faim_core.case.records.erased import GONE, Erased
from faim_core.case.records.events.base import Event, Mention


class Creation(Event, frozen=True):
    action = "creation"
    purpose: str
    reference: str
    model: str
    name: str = ""  # empty if it is its folder's


class IndexingBegun(Event, frozen=True):
    action = "indexing begun"
    folders: tuple[str, ...]
    pattern: str | None
    metadata: str | None
    model: str
    runtime: str | None = None
    camera: str | None = None
    exclude: tuple[str, ...] | None = None

    def without(self, erased: Erased) -> Self:
        folders = tuple(map(erased.folder, self.folders))
        if set(folders) == {GONE}:  # all that was said of them may be named after them
            texts = {name: GONE for name in ("pattern", "metadata", "camera") if getattr(self, name)}
            return replace(self, folders=folders, exclude=self.exclude and (GONE,), **texts)
        return replace(
            self,
            folders=folders,
            metadata=self.metadata and erased.folder(self.metadata),
            camera=GONE if self.camera in erased.camera_names else self.camera,
            exclude=self.exclude and tuple(map(erased.text, self.exclude)),
        )


class IndexingEnded(Event, frozen=True, omit_defaults=True):
    action = "indexing ended"
    read: int
    gone: int  # files that went offline
    cancelled: bool
    replaced: tuple[str, ...] = ()  # the hashes of files whose paths now hold other bytes
    left_out: int = 0  # indexed files that left the gallery, being litter or excluded
    decoded_anew: int = 0  # files whose pixels or EXIF data an earlier FAIM had read wrongly


class CorrectedTime(Record, frozen=True):
    crop: str
    before: str | None  # both by the camera's own clock
    after: str | None


class Rereading(Event, frozen=True):
    """Names that an earlier FAIM had read were read again. It counts the crops whose values changed."""

    action = "rereading"
    rules: int
    times: int
    cameras: int
    tracks: int
    marked: tuple[CorrectedTime, ...]  # of the crops that a verdict rests on

    def mentions(self) -> Iterator[Mention]:
        return (Mention(each.crop) for each in self.marked)

    def without(self, erased: Erased) -> Self:
        return replace(self, marked=tuple(each for each in self.marked if not erased.holds(each.crop)))


class BoxAdded(Event, frozen=True):
    action = "box"
    crop: str

    def mentions(self) -> Iterator[Mention]:
        yield Mention(self.crop)


class Drop(Event, frozen=True):
    action = "drop"
    folders: tuple[str, ...]
    files: int

    def without(self, erased: Erased) -> Self:
        return replace(self, folders=tuple(map(erased.folder, self.folders)))


class Relink(Event, frozen=True):
    action = "relink"
    old: str
    new: str
    matched: int
    missing: int

    def without(self, erased: Erased) -> Self:
        return replace(self, old=erased.folder(self.old), new=erased.folder(self.new))


class ClockSet(Event, frozen=True):
    action = "clock"
    camera: str
    zone: str | None
    offset: int
    camera_id: int | None = None  # formats 1 and 2 knew a camera by its name alone

    def without(self, erased: Erased) -> Self:
        if erased.holds_camera(self.camera_id, self.camera):
            return replace(self, camera=GONE, zone=None, offset=0)
        return self


class CameraMerge(Event, frozen=True):
    action = "camera merge"
    camera: str
    camera_id: int
    into: str
    into_id: int

    def without(self, erased: Erased) -> Self:
        camera = GONE if self.camera_id in erased.cameras else self.camera
        return replace(self, camera=camera, into=GONE if self.into_id in erased.cameras else self.into)


class CameraRenamed(Event, frozen=True):
    action = "camera renaming"
    camera: str
    camera_id: int
    name: str

    def without(self, erased: Erased) -> Self:
        return replace(self, camera=GONE, name=GONE) if self.camera_id in erased.cameras else self


class ModelChange(Event, frozen=True):
    action = "model change"
    model: str
    name: str


class Migration(Event, frozen=True):
    action = "migration"
    old_format: int
    new_format: int
    features_rounded: bool  # from 16 bits to 8
    clocks: tuple[ClockSet, ...]  # as the log had them, now with their cameras' ids

    def without(self, erased: Erased) -> Self:
        return replace(self, clocks=tuple(clock.without(erased) for clock in self.clocks))


class Repair(Event, frozen=True):
    action = "repair"
    crops: int
