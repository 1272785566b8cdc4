"""What the log can record. Each kind of event says which crops it mentions, and what it is without erased ones."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import ClassVar, NamedTuple, Self

from msgspec.structs import replace

from faim_core.case.records.base import Record
from faim_core.case.records.erased import GONE, Erased
from faim_core.case.records.results import GalleryState, Guidance, QueryRecord, Result
from faim_core.case.records.settings import Settings


class Mention(NamedTuple):
    key: str
    path: str | None = None  # the one that it had then


class Event(Record, frozen=True):
    action: ClassVar[str]
    version: ClassVar[int] = 1  # `legacy.py` reads earlier ones

    def mentions(self) -> Iterator[Mention]:
        return iter(())

    def without(self, erased: Erased) -> Self:
        return self


class Creation(Event, frozen=True):
    action = "creation"
    purpose: str
    reference: str
    model: str


class IndexingBegun(Event, frozen=True):
    action = "indexing begun"
    folders: tuple[str, ...]
    pattern: str | None
    metadata: str | None
    model: str
    runtime: str | None = None

    def without(self, erased: Erased) -> Self:
        folders = tuple(map(erased.folder, self.folders))
        if set(folders) == {GONE}:  # their pattern and CSV file may be named after them
            return replace(self, folders=folders, pattern=self.pattern and GONE, metadata=self.metadata and GONE)
        return replace(self, folders=folders, metadata=self.metadata and erased.folder(self.metadata))


class IndexingEnded(Event, frozen=True, omit_defaults=True):
    action = "indexing ended"
    read: int
    gone: int  # files that went offline
    cancelled: bool
    replaced: tuple[str, ...] = ()  # the hashes of files whose paths now hold other bytes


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


class Naming(Event, frozen=True):
    action = "naming"
    subject: int
    name: str | None

    def without(self, erased: Erased) -> Self:
        return replace(self, name=None if self.subject in erased.subjects else self.name and erased.text(self.name))


def result_without(result: Result, erased: Erased) -> Result:
    routes = {}
    for name, route in result.routes.items():
        kept = [chain for chain in route.chains if not any(map(erased.holds, chain.crops))]
        chains = [replace(chain, intermediaries=tuple(map(erased.path, chain.intermediaries))) for chain in kept]
        routes[name] = replace(route, chains=tuple(chains))
    others = tuple(key for key in result.others if not erased.holds(key))
    return replace(result, path=Path(erased.path(str(result.path))), others=others, routes=routes)


def image_without(image: QueryRecord | None, erased: Erased) -> QueryRecord | None:
    return None if not image or erased.holds(image.key) else replace(image, path=erased.path(image.path))


class SearchMade(Event, frozen=True, kw_only=True):
    action = "search"
    version = 2
    search: int  # its number
    subject: int  # the number of the subject's first search
    refines: int | None = None
    images: tuple[QueryRecord | None, ...]  # None where erased
    settings: Settings
    guidance: Guidance = Guidance()
    camera_id: int | None = None  # of the camera that it was limited to
    model: str
    gallery: GalleryState
    weak: bool
    listed: int  # how many results it had, before any erasure
    results: tuple[Result, ...]
    by_sighting: bool = True  # formats 1 and 2 listed one result a track
    leftovers: tuple[Mention, ...] = ()  # crops that an entry of those formats names outside its results

    @property
    def is_whole(self) -> bool:
        """Whether none of the pictures that it searched with has been erased."""
        return all(self.images) and all(self.guidance.references)

    def mentions(self) -> Iterator[Mention]:
        yield from (Mention(key) for key in self.guidance.references + self.guidance.ruled_out if key)
        yield from (Mention(image.key, image.path) for image in self.images if image)
        for result in self.results:
            yield from map(Mention._make, result.pictured())
            yield from map(Mention, result.others)
        yield from self.leftovers

    def without(self, erased: Erased) -> Self:
        """A ranking goes with any picture that it searched with, whose features could be worked out from it."""
        images = tuple(image_without(image, erased) for image in self.images)
        guidance = Guidance(
            references=tuple(None if not key or erased.holds(key) else key for key in self.guidance.references),
            ruled_out=tuple(key for key in self.guidance.ruled_out if not erased.holds(key)),
        )
        is_whole = all(images) and all(guidance.references)
        kept = [result for result in self.results if is_whole and not erased.holds(result.crop)]
        leftovers = [each for each in self.leftovers if not (erased.holds(each.key) or erased.covers(each.path or ""))]
        only = self.settings.only
        camera = GONE if only.camera and erased.holds_camera(self.camera_id, only.camera) else only.camera
        only = replace(only, source=only.source and erased.folder(only.source), camera=camera)
        return replace(
            self,
            images=images,
            guidance=guidance,
            settings=replace(self.settings, only=only),
            results=tuple(result_without(result, erased) for result in kept),
            leftovers=tuple(leftovers) if is_whole else (),
        )


class VerdictGiven(Event, frozen=True, kw_only=True):
    action = "verdict"
    version = 2
    search: int
    subject: int | None  # None in an entry that format 1 or 2 erased
    crops: tuple[str, ...]  # what the sighting had in that search, with the crop that was marked first
    path: str | None  # of that crop, unless it was erased
    verdict: str | None  # None withdraws an earlier one
    note: str
    reviewer: str | None  # None in formats 1 and 2, where each verdict replaced everyone's

    def mentions(self) -> Iterator[Mention]:
        for place, key in enumerate(self.crops):
            yield Mention(key, None if place else self.path)

    def without(self, erased: Erased) -> Self:
        """The note goes with the crop that it was written on. The verdict stays on the sighting's other crops."""
        crops = tuple(key for key in self.crops if not erased.holds(key))
        if not crops:
            return replace(self, crops=(), path=None, verdict=None, note="")
        if crops[0] != self.crops[0]:
            return replace(self, crops=crops, path=None, note="")
        return replace(self, crops=crops, path=self.path and erased.path(self.path), note=erased.text(self.note))


class Undo(Event, frozen=True):
    action = "undo"
    subject: int
    entry: int  # the verdict or refinement that no longer counts


class Replay(Event, frozen=True):
    action = "replay"
    search: int
    differences: int
    gallery: GalleryState


class Export(Event, frozen=True):
    action = "export"
    report: str  # its hash
    format: str
    masked: bool
    subject: int | None = None


class Erasure(Event, frozen=True, omit_defaults=True):
    action = "erasure"
    reason: str
    hashes: tuple[str, ...]  # of files, or the keys of single crops
    files: int
    crops: int
    amended_entries: int
    found_edited: tuple[int, ...] = ()  # amended entries that were already not as written

    def without(self, erased: Erased) -> Self:
        return replace(self, reason=erased.text(self.reason))


# These leave the gallery as it is.
REVIEWING = (Naming, SearchMade, VerdictGiven, Undo, Replay, Export)
KINDS: dict[str, type[Event]] = {kind.action: kind for kind in Event.__subclasses__()}
