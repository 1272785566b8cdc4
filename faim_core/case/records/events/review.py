"""Log entries about subjects: their names, searches and verdicts."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Self

from msgspec.structs import replace

from faim_core.case.records.erased import GONE, Erased
from faim_core.case.records.events.base import Event, Mention
from faim_core.case.records.results import GalleryState, Guidance, QueryRecord, Result
from faim_core.case.records.settings import Settings


class Naming(Event, frozen=True):
    action = "naming"
    subject: int
    name: str | None

    def without(self, erased: Erased) -> Self:
        return replace(self, name=None if self.subject in erased.subjects else self.name and erased.text(self.name))


class SubjectRemoved(Event, frozen=True):
    """It is no longer sought. Its searches stay in the log, and a new one for it brings it back."""

    action = "subject removal"
    subject: int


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


class PageKept(SearchMade, Event, frozen=True, kw_only=True):  # `KINDS` has only the direct subclasses of Event
    """Candidates of search number `search` from further down, or within other limits, that a verdict rests on."""

    action = "page"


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
    page: int | None = None  # the entry that listed the sighting, unless the search's own did
    joins: int | None = None  # the first entry of its step, if it is not that itself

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


class FramesSplit(Event, frozen=True):
    """For this subject, these frames are a sighting of their own."""

    action = "split"
    subject: int
    crops: tuple[str, ...]

    def mentions(self) -> Iterator[Mention]:
        return map(Mention, self.crops)

    def without(self, erased: Erased) -> Self:
        return replace(self, crops=tuple(key for key in self.crops if not erased.holds(key)))


class Undo(Event, frozen=True):
    action = "undo"
    subject: int
    entry: int  # the verdict, split or refinement that no longer counts
    more: tuple[int, ...] = ()  # the other entries of that step


class Redo(Event, frozen=True):
    action = "redo"
    subject: int
    entry: int  # that counts again
    more: tuple[int, ...] = ()


class Replay(Event, frozen=True):
    action = "replay"
    search: int
    differences: int
    gallery: GalleryState
