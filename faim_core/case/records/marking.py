"""Giving a verdict, and taking back the last step."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from faim_core.case.paths import PathLike, spellings
from faim_core.case.records import log, naming_crops
from faim_core.case.records.base import Record
from faim_core.case.records.crops import Crop, read_by_key
from faim_core.case.records.events import Event, SearchMade, Undo, VerdictGiven
from faim_core.case.records.keys import hash_in, is_key
from faim_core.case.records.results import Result
from faim_core.case.records.subjects import checked_name, find_subject, search_entry, undone_entries
from faim_core.case.records.verdicts import VERDICTS, standing_entries
from faim_core.case.store import files
from faim_core.case.store import log as log_rows
from faim_core.case.store.sql import Connection
from faim_core.errors import FaimError

CropName = Crop | Result | PathLike  # text is a crop's key or a path


class Undone(Record, frozen=True):
    subject: int
    action: str  # "verdict" or "search"
    entry: int
    search: int  # the one to show now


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
    crops: tuple[str, ...]


def named_among(shown: list[Shown], key: str | None, sha256: str | None, name: CropName) -> Shown | None:
    """The one that holds the named crop, with that crop first."""
    fitting = {each: own for each in shown for own in each.crops if own == key or hash_in(own) == sha256}
    if len(set(fitting.values())) > 1:
        raise FaimError(f"{name} stands for {len(fitting)} sightings. Give the key of the crop that you mean.")
    for each, own in reversed(fitting.items()):
        return each._replace(crops=(own, *(other for other in each.crops if other != own)))
    return None


def find_sighting(db: Connection, name: CropName, search: SearchMade) -> Shown:
    """As the search listed it. A verdict can also be changed when the search no longer lists its sighting."""
    key = key_of(name)
    paths = [(result.crop, str(result.path)) for result in search.results]
    sha256 = None if key else hash_meant(db, str(name), paths)
    found = named_among([Shown(search.search, result.sighting) for result in search.results], key, sha256, name)
    if not found:
        standing = standing_entries(db, search.subject).items()
        found = named_among([Shown(entry.event.search, tuple(keys)) for entry, keys in standing], key, sha256, name)
    if not found:
        raise FaimError(
            f"{key or name} is no candidate of search {search.search}. Name another search, or list more results."
        )
    return found


def search_that_gave(db: Connection, result: Result) -> int:
    """The latest that listed this very result, so that its verdict never goes to another subject."""
    wanted = (result.crop, result.rank, result.distance)
    for entry in log.entries(db, SearchMade, newest_first=True):
        if any((each.crop, each.rank, each.distance) == wanted for each in entry.event.results):
            return entry.event.search
    raise FaimError(f"No search of this case lists that result for {result.path}. Name its search.")


def mark(
    db: Connection, name: CropName, verdict: str | None, note: str, number: int | None, reviewer: str | None
) -> VerdictGiven:
    if verdict not in (*VERDICTS, None):
        raise FaimError(f"There is no verdict {verdict}. Choose {', '.join(VERDICTS)}.")
    if number is None and isinstance(name, Result):
        number = search_that_gave(db, name)
    search = search_entry(db, number).event
    shown = find_sighting(db, name, search)
    logged = {result.crop: str(result.path) for result in search.results}
    given = VerdictGiven(
        search=shown.search,
        subject=search.subject,
        crops=shown.crops,
        path=files.speaking_path(db, hash_in(shown.crops[0])) or logged.get(shown.crops[0]),
        verdict=verdict,
        note=str(note),
        reviewer=log.operator() if reviewer is None else checked_name(reviewer, "reviewer"),
    )
    log.append(db, given)
    return given


def last_worked_on(db: Connection) -> int | None:
    """The subject of this account's last search, verdict or undoing."""
    rows = log_rows.rows(db, [SearchMade.action, VerdictGiven.action, Undo.action], newest_first=True)
    return next((row.subject for row in rows if row.operator == log.operator()), None)


def undo(db: Connection, wanted: str | int | None, expected: VerdictGiven | int | None) -> Undone:
    """Take back this account's last verdict or further search for a subject. The log keeps both the step and this."""
    subject = find_subject(db, last_worked_on(db) if wanted is None else wanted)
    settled = undone_entries(db, subject.id) | {subject.searches[0].entry}
    rows = log_rows.rows(db, [SearchMade.action, VerdictGiven.action], subject.id, newest_first=True)
    step = next((row for row in rows if row.id not in settled and row.operator == log.operator()), None)
    if not step:
        raise FaimError(f"You have no verdict or refinement to undo for {subject.label}.")
    event = log.Entry[Event](step).event
    if expected is not None and expected != (event.search if isinstance(event, SearchMade) else event):
        raise FaimError(f"Another step has been taken for {subject.label} since, elsewhere, so nothing was undone.")
    log.append(db, Undo(subject.id, step.id))
    refined = event.refines if isinstance(event, SearchMade) else None
    return Undone(subject.id, step.action, step.id, refined or find_subject(db, subject.id).latest_search.id)
