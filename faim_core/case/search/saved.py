"""A search as it is shown. Its ranks are as they were logged, and its places, cameras and times are as of now."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from faim_core.case.paths import moved
from faim_core.case.records import log
from faim_core.case.records.cameras import Cameras
from faim_core.case.records.crops import Crop, read_by_key
from faim_core.case.records.erased import GONE
from faim_core.case.records.events import CameraMerge, Relink, SearchMade
from faim_core.case.records.originals import crop_warnings
from faim_core.case.records.pages import Page
from faim_core.case.records.results import ONLY_OWN, WEAK, GalleryState, Guidance, Result
from faim_core.case.records.settings import Settings
from faim_core.case.records.splits import with_splits
from faim_core.case.records.subjects import search_entry
from faim_core.case.records.verdicts import standing_entries
from faim_core.case.search.query import Still, open_record
from faim_core.case.store.sql import Connection

QUERY_ERASED = "A picture that this search started from has been erased, and its results with it."
QUERY_DAMAGED = "The case's copy of a query picture is damaged or lost."


@dataclass(frozen=True)
class Search:
    id: int
    subject: int
    images: tuple[Still | None, ...]  # None where erased or damaged, so that a chain's `query` still counts right
    image_warnings: tuple[tuple[str, ...], ...]  # for each
    reliabilities: tuple[float | None, ...]  # likewise
    settings: Settings
    guidance: Guidance
    gallery: GalleryState  # when it was searched
    results: tuple[Result, ...]  # without any that were erased
    crops: dict[str, Crop]  # the candidates, the intermediaries and the chains' references, by key
    weak: bool  # even the best candidate is no closer than the nearest stranger usually is
    warnings: tuple[str, ...]  # all that concern the whole search. Show them wherever its results are shown
    may_have_more: bool  # whether `Case.browse` may find further candidates
    page: Page | None = field(default=None, compare=False)  # if `Case.browse` gave it

    @staticmethod
    def of(made: SearchMade, images: list[Still | None], crops: dict[str, Crop], page: Page | None = None) -> Search:
        is_damaged = any(record and not image for record, image in zip(made.images, images))
        return Search(
            id=made.search,
            subject=made.subject,
            images=tuple(images),
            image_warnings=tuple(record.warnings if record else () for record in made.images),
            reliabilities=tuple(record.reliability if record else None for record in made.images),
            settings=made.settings,
            guidance=made.guidance,
            gallery=made.gallery,
            results=made.results,
            crops=crops,
            weak=made.weak,
            warnings=(*search_warnings(made), *([QUERY_DAMAGED] if is_damaged else [])),
            may_have_more=made.is_whole and made.listed == made.settings.top,
            page=page,
        )


def search_warnings(made: SearchMade) -> Iterator[str]:
    best_other = next((result for result in made.results if not result.of_query), None)
    if made.weak:
        yield WEAK
    elif best_other and best_other.strength == "weak" and made.results[0].of_query:
        yield ONLY_OWN
    for number, record in enumerate(made.images, 1):
        name = f"Query picture {number}" if len(made.images) > 1 else "Query picture"
        yield from (f"{name}: {warning}" for warning in (record.warnings if record else ()))
    if not made.is_whole:
        yield QUERY_ERASED


def known_crops(db: Connection, results: tuple[Result, ...]) -> dict[str, Crop]:
    """A crop that formats 1 and 2 dropped is known from the log alone."""
    paths = {key: path for result in results for key, path in result.pictured()}
    paths = {key: "" for result in results for key in result.references()} | paths
    logged = {result.crop: Crop(result.crop, result.path, camera=result.camera, time=result.time) for result in results}
    known = logged | read_by_key(db, paths)
    return {key: known.get(key) or Crop(key, Path(path)) for key, path in paths.items()}


def as_of_now(db: Connection, result: Result, crops: Mapping[str, Crop]) -> Result:
    routes = {}
    for name, route in result.routes.items():
        chains = [
            replace(each, intermediaries=tuple(str(crops[key].path) for key in each.crops)) for each in route.chains
        ]
        routes[name] = replace(route, chains=tuple(chains))
    crop = crops[result.crop]
    return replace(
        result, path=crop.path, camera=crop.camera, time=crop.time, warnings=crop_warnings(db, crop), routes=routes
    )


def settings_now(db: Connection, entry: log.Entry[SearchMade]) -> Settings:
    """Its limits follow a source that has moved, and a camera that has been merged or has another name."""
    settings = entry.event.settings
    only = settings.only
    if only.source and only.source != GONE:
        for relink in log.entries(db, Relink):
            if relink.id > entry.id:
                only = replace(only, source=moved(str(only.source), relink.event.old, relink.event.new))
    if only.camera and only.camera != GONE:
        known = Cameras(db)
        camera = entry.event.camera_id or known.first_named(only.camera)
        for merge in log.entries(db, CameraMerge):
            camera = merge.event.into_id if camera == merge.event.camera_id else camera
        only = replace(only, camera=known.names.get(camera, only.camera))
    return replace(settings, only=only)


def as_shown(db: Connection, made: SearchMade, page: Page | None = None) -> Search:
    made = with_splits(db, made)
    crops = known_crops(db, made.results)
    made = replace(made, results=tuple(as_of_now(db, result, crops) for result in made.results))
    return Search.of(made, [open_record(db, record) for record in made.images], crops, page)


def open_search(db: Connection, number: int | None) -> Search:
    entry = search_entry(db, number)
    return as_shown(db, replace(entry.event, settings=settings_now(db, entry)))


def open_marked(db: Connection, subject: int) -> list[Search]:
    """Each search or page that a standing verdict of that subject was given on, with only the marked results."""
    marked: dict[tuple[int, int | None], set[str]] = defaultdict(set)
    for entry, keys in standing_entries(db, subject).items():
        marked[entry.event.search, entry.event.page].update(keys)
    found = []
    for (number, page_entry), crops in marked.items():
        page = Page.kept_as(db, page_entry) if page_entry else None
        made = page.made if page else search_entry(db, number).event
        results = tuple(result for result in made.results if not crops.isdisjoint(result.sighting))
        found.append(as_shown(db, replace(made, results=results), page))
    return found


def open_page(db: Connection, page: Page) -> Search:
    """An erasure does not reach a page that is only in memory, so after one it has no results."""
    if page.is_outdated(db):
        return as_shown(db, replace(search_entry(db, page.made.search).event, results=()), page)
    return as_shown(db, page.made, page)
