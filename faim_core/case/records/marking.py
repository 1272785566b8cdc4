"""Giving verdicts, and splitting wrong frames off a sighting."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache, partial
from typing import NamedTuple

from msgspec.structs import replace

from faim_core.case.paths import PathLike, spellings
from faim_core.case.records import log, naming_crops
from faim_core.case.records.crops import Crop, read_by_key
from faim_core.case.records.events import FramesSplit, SearchMade, VerdictGiven
from faim_core.case.records.keys import hash_in, is_key
from faim_core.case.records.pages import Listing, listing_of
from faim_core.case.records.results import Result
from faim_core.case.records.subjects import checked_name
from faim_core.case.records.verdicts import VERDICTS, note_on, notes_by, standing_entries
from faim_core.case.store import files
from faim_core.case.store.sql import Connection
from faim_core.errors import FaimError

CropName = Crop | Result | PathLike  # text is a crop's key or a path


def key_of(name: CropName) -> str | None:
    """None for a path."""
    if isinstance(name, Crop):
        return name.key
    if isinstance(name, Result):
        return name.crop
    return str(name) if is_key(name) else None


def hash_meant(db: Connection, path: PathLike, shown: Iterable[tuple[str, str]]) -> str | None:
    """The search, the gallery and the disk must agree on it, or the reviewer may have looked at another picture.

    `shown` has the keys and paths that the search showed.
    """
    names = spellings(path)
    hashes = naming_crops.logged_at(shown, names) | naming_crops.indexed_at(db, names) | naming_crops.on_disk_at(path)
    return naming_crops.only_one(path, hashes, "nothing was done")


def find_crop(db: Connection, name: CropName) -> Crop:
    if isinstance(name, Crop):
        return name
    key = key_of(name) or hash_meant(db, str(name), []) or ""
    crop = read_by_key(db, [key]).get(key)
    if not crop:
        raise FaimError(f"{key_of(name) or name} is no crop of this case. Check the path or key.")
    return crop


class Shown(NamedTuple):
    """Crops that a reviewer was shown as one sighting."""

    search: int
    subject: int
    page: int | None
    crops: tuple[str, ...]
    path: str | None  # of the first of them, as it was listed


def named_among(shown: list[Shown], key: str | None, sha256: str | None, name: CropName) -> Shown | None:
    """The one that holds the named crop, with that crop first."""
    fitting = {each: own for each in shown for own in each.crops if own == key or hash_in(own) == sha256}
    if len(set(fitting.values())) > 1:
        raise FaimError(f"{name} stands for {len(fitting)} sightings. Give the key of the crop that you mean.")
    for each, own in reversed(fitting.items()):
        crops = (own, *(other for other in each.crops if other != own))
        return each._replace(crops=crops, path=each.path if own == each.crops[0] else None)
    return None


def search_that_gave(db: Connection, result: Result) -> int:
    """The latest that listed this very result, so that its verdict never goes to another subject."""
    wanted = (result.split_from or result.crop, result.rank, result.distance)
    for entry in log.entries(db, SearchMade, newest_first=True):
        if any((each.crop, each.rank, each.distance) == wanted for each in entry.event.results):
            return entry.event.search
    raise FaimError(f"No search of this case lists that result for {result.path}. Name its search.")


class Finder:
    """Finds sightings as they were listed, in one transaction. It reads each listing once."""

    def __init__(self, db: Connection) -> None:
        self.db = db
        self.listing_of = cache(partial(listing_of, db))

    def find(self, name: CropName, listing: Listing) -> Shown:
        """A verdict can also be changed when the search no longer lists its sighting."""
        number = listing.search
        if number is None and isinstance(name, Result):
            number = search_that_gave(self.db, name)
        page = listing.page.keep(self.db) if listing.page else None
        made = self.listing_of(number, page)
        key = key_of(name)
        paths = [(result.crop, str(result.path)) for result in made.results]
        sha256 = None if key else hash_meant(self.db, str(name), paths)
        listed = [Shown(made.search, made.subject, page, each.sighting, str(each.path)) for each in made.results]
        found = named_among(listed, key, sha256, name) or named_among(self.marked(made.subject), key, sha256, name)
        if not found:
            raise FaimError(
                f"{key or name} is no candidate of search {made.search}. Name another search, or list more results."
            )
        return found

    def marked(self, subject: int) -> list[Shown]:
        standing = standing_entries(self.db, subject).items()
        return [Shown(entry.event.search, subject, entry.event.page, tuple(keys), None) for entry, keys in standing]


def verdict_on(db: Connection, shown: Shown, verdict: str | None, note: str, reviewer: str) -> VerdictGiven:
    return VerdictGiven(
        search=shown.search,
        subject=shown.subject,
        crops=shown.crops,
        path=files.speaking_path(db, hash_in(shown.crops[0])) or shown.path,
        verdict=verdict,
        note=note,
        reviewer=reviewer,
        page=shown.page,
    )


def mark(
    db: Connection,
    candidates: Sequence[tuple[CropName, Listing]],
    verdict: str | None,
    note: str | None,
    reviewer: str | None,
) -> list[VerdictGiven]:
    """Give them all that verdict, as one step. Without a `note`, each keeps the one that the reviewer wrote on it."""
    if verdict not in (*VERDICTS, None):
        raise FaimError(f"There is no verdict {verdict}. Choose {', '.join(VERDICTS)}.")
    reviewer = log.operator() if reviewer is None else checked_name(reviewer, "reviewer")
    finder = Finder(db)
    sightings = [finder.find(name, listing) for name, listing in candidates]
    if len({shown.subject for shown in sightings}) != 1:
        raise FaimError("Name one or more candidates, all of one subject.")
    notes = notes_by(db, sightings[0].subject, reviewer)
    first = None
    given = []
    for shown in sightings:
        event = verdict_on(db, shown, verdict, note_on(notes, shown.crops) if note is None else str(note), reviewer)
        given.append(replace(event, joins=first))
        entry = log.append(db, given[-1])
        first = first or entry.id
    return given


def split_off(db: Connection, frames: Sequence[CropName], listing: Listing) -> FramesSplit:
    """The account's own verdict and note stay with the rest of the sighting, and leave these frames."""
    finder = Finder(db)
    found = [finder.find(frame, listing) for frame in frames]
    if len({frozenset(shown.crops) for shown in found}) != 1:
        raise FaimError("Name one or more frames, all of one sighting.")
    keys = tuple(dict.fromkeys(shown.crops[0] for shown in found))
    shown = found[0]
    if len(keys) == len(shown.crops):
        raise FaimError("Those are all the frames of that sighting. Leave at least one in it.")
    split = FramesSplit(shown.subject, keys)
    entry = log.append(db, split)
    if any(set(keys).intersection(each.event.crops) for each in log.entries(db, VerdictGiven, subject=shown.subject)):
        withdrawal = verdict_on(db, shown._replace(crops=keys), None, "", log.operator())
        log.append(db, replace(withdrawal, joins=entry.id))
    return split
