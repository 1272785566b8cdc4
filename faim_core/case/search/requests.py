"""From what a user asks for to a search's pictures and settings."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from faim_core.case.paths import spellings
from faim_core.case.records import naming_crops
from faim_core.case.records.erased import GONE
from faim_core.case.records.marking import CropName, hash_meant, key_of
from faim_core.case.records.settings import Settings
from faim_core.case.records.subjects import checked_name, search_entry, subject_named
from faim_core.case.records.verdicts import guidance_for
from faim_core.case.search.query import Reference, Still, open_record, open_reference
from faim_core.case.search.saved import QUERY_DAMAGED, settings_now
from faim_core.case.search.searcher import Request
from faim_core.case.store import crops, sightings, sources
from faim_core.case.store.sql import Connection
from faim_core.errors import FaimError

if TYPE_CHECKING:
    from faim_core.case.records.events import SearchMade

MOST_PICTURES = 100


def checked(db: Connection, request: Request) -> Request:
    if not 1 <= len(request.stills) <= MOST_PICTURES:
        raise FaimError(
            f"A search needs 1 to {MOST_PICTURES} pictures of the person sought, not {len(request.stills)}."
        )
    request.settings.check()
    only = request.settings.only.checked([source.path for source in sources.read_all(db)])
    return request._replace(settings=replace(request.settings, only=only))


def logged_stills(db: Connection, made: SearchMade) -> list[Still]:
    """Without those that were erased."""
    opened = [open_record(db, record) for record in made.images if record]
    if not all(opened):
        raise FaimError(f"{QUERY_DAMAGED} Search with its file again, which mends it.")
    return list(filter(None, opened))


def refuse_excluded(db: Connection, subject: int, stills: list[Still]) -> None:
    """A picture of someone else would lead the subject's searches to that person."""
    excluded = set(guidance_for(db, subject).ruled_out)
    for still in stills:
        if still.key in excluded:
            raise FaimError(f"{still.path} is excluded for this subject. Change that verdict before searching with it.")


def new_search(db: Connection, pictures: Sequence[Reference], subject: str | int | None, settings: Settings) -> Request:
    """A subject's rejected links stay rejected. Without pictures, those of its latest search serve again."""
    if isinstance(subject, str):
        subject = checked_name(subject, "subject")
    stills = [open_reference(db, picture) for picture in pictures]
    known = None if subject is None else subject_named(db, subject)
    if known:
        refuse_excluded(db, known.id, stills)
        latest = search_entry(db, known.latest_search.id).event
        stills = stills or logged_stills(db, latest)
        settings = replace(settings, rejected=latest.settings.rejected)
    return checked(db, Request(stills, settings, known.id if known else subject))


def rejected_with(db: Connection, link: CropName, made: SearchMade) -> list[str]:
    """The keys of a link's whole sighting, or its next frame would take its place."""
    shown = (pictured for result in made.results for pictured in result.pictured())
    crop = crops.find(db, key_of(link) or hash_meant(db, str(link), shown) or "")
    if not crop:
        raise FaimError(f"{key_of(link) or link} is no crop of this case. Check the path.")
    return sightings.keys_with(db, crop.id)


def without_pictures(stills: list[Still], unwanted: Sequence[Reference]) -> list[Still]:
    for picture in unwanted:
        key = picture.key if isinstance(picture, Still) else key_of(picture)
        hashes = set() if key else naming_crops.on_disk_at(str(picture))
        names = [] if key else [str(picture), *spellings(str(picture))]
        kept = [
            each for each in stills if each.key != key and each.sha256 not in hashes and str(each.path) not in names
        ]
        if len(kept) == len(stills):
            raise FaimError(f"{key or picture} is not a picture of that query. Name one that is.")
        stills = kept
    return stills


def refinement(
    db: Connection,
    number: int | None,
    add: Sequence[Reference],
    remove: Sequence[Reference],
    reject: Sequence[CropName],
    changes: dict[str, Any],
) -> Request:
    """`changes` are fields of `Settings`."""
    entry = search_entry(db, number)
    made = entry.event
    added = [open_reference(db, picture) for picture in add]
    refuse_excluded(db, made.subject, added)
    stills = without_pictures(logged_stills(db, made), remove) + added
    settings = replace(settings_now(db, entry), **changes)
    if GONE in (settings.only.source, settings.only.camera):
        raise FaimError(
            f"Search {made.search} was limited to a source or camera that has been erased. Give other limits."
        )
    rejected = [*settings.rejected, *(key for link in reject for key in rejected_with(db, link, made))]
    settings = replace(settings, rejected=tuple(dict.fromkeys(rejected)))
    unique = list({still.key: still for still in stills}.values())
    return checked(db, Request(unique, settings, made.subject, refines=made.search))
