"""Running a logged search again, and saying what differs and why."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from faim_core.case.records import events, log
from faim_core.case.records.base import Record
from faim_core.case.records.results import GalleryState, Result
from faim_core.case.records.subjects import search_entry
from faim_core.case.search.requests import logged_stills
from faim_core.case.search.saved import settings_now
from faim_core.case.search.searcher import Searcher
from faim_core.case.store import log as log_rows
from faim_core.case.store.sql import Connection
from faim_core.errors import FaimError

TOLERANCE = 1e-4  # of a distance


class Side(Record, frozen=True):
    crop: str
    path: Path
    distance: float


class Difference(Record, frozen=True):
    rank: int
    then: Side | None
    now: Side | None
    page: int | None = None  # the log entry of a further page; None for the search's own results


class Replayed(Record, frozen=True):
    id: int
    same: bool
    differences: tuple[Difference, ...]
    reasons: tuple[str, ...]
    logged: bool  # False for a read-only case


def differences(then: events.SearchMade, now: events.SearchMade, page: int | None) -> Iterator[Difference]:
    """A page holds only some ranks, so only those are compared."""

    def by_rank(results: tuple[Result, ...]) -> dict[int, Side]:
        return {result.rank: Side(result.crop, result.path, result.distance) for result in results}

    old_sides = by_rank(then.results)
    new_sides = by_rank(now.results)
    for rank in old_sides if page else range(1, max(then.listed, now.listed) + 1):
        old = old_sides.get(rank)
        new = new_sides.get(rank)
        if not (old and new and old.crop == new.crop and abs(old.distance - new.distance) <= TOLERANCE):
            yield Difference(rank, old, new, page)


def reasons(then: GalleryState, now: GalleryState, since: set[str]) -> Iterator[str]:
    if events.Migration.action in since:
        yield "It was made by an earlier FAIM, and the case has been converted and its graphs built again since."
    if events.ModelChange.action in since:
        yield "The case has been given another model since."
    elif then.crops != now.crops or (then.contents != now.contents and events.Migration.action not in since):
        if then.crops == now.crops:
            yield "The gallery has changed: it holds as many crops, but they, their cameras or their sightings differ."
        else:
            yield f"The gallery has changed: it held {then.crops:,} crops and now holds {now.crops:,}."
        if events.IndexingEnded.action in since:
            yield "Folders have been indexed since, which can add crops and change their cameras and sightings."
        if events.Erasure.action in since:
            yield "Crops have been erased since."
    elif then.graphs != now.graphs:
        yield "The crops are the same, but the neighbour graphs have been built again."
    elif events.ClockSet.action in since:
        yield "A camera's clock has been set since, which changes what a limit on time lets through."
    elif events.Migration.action not in since:
        yield "Nothing logged explains it. The machine or FAIM's version differs, or the log was altered."


class Rerun(NamedTuple):
    differences: list[Difference]
    reasons: list[str]
    gallery: GalleryState


def rerun(ranker: Searcher, db: Connection, entry: log.Entry[events.SearchMade]) -> Rerun:
    then = entry.event
    now = ranker.rank(db, logged_stills(db, then), settings_now(db, entry), then.guidance, then.by_sighting).made
    since = log_rows.actions_since(db, entry.id) | ({events.Migration.action} if ranker.case.is_old else set())
    found = list(differences(then, now, entry.id if isinstance(then, events.PageKept) else None))
    return Rerun(found, list(reasons(then.gallery, now.gallery, since)) if found else [], now.gallery)


def replay(ranker: Searcher, number: int) -> Replayed:
    """The search, and each further page of it that a verdict rests on."""
    case = ranker.case
    if not case.read_only:
        with case.connection() as db:
            ranker.catch_up(db)
    with case.reading() as db:
        entry = search_entry(db, number)
        if not entry.event.is_whole:
            raise FaimError(f"A picture that search {number} started from has been erased, so it cannot be run again.")
        pages = log.entries(db, events.PageKept, subject=entry.event.subject)
        entries = [entry, *(page for page in pages if page.event.search == number)]
        reruns = [rerun(ranker, db, each) for each in entries]
    found = tuple(difference for each in reruns for difference in each.differences)
    if not case.read_only:
        with case.writing() as db:
            log.append(db, events.Replay(number, len(found), reruns[0].gallery))
        with case.connection() as db:
            ranker.keep_graphs(db)
    why = tuple(dict.fromkeys(reason for each in reruns for reason in each.reasons))
    return Replayed(number, not found, found, why, not case.read_only)
