"""A subject's searches, without the results that take room."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import replace

from faim_core.case.records import log
from faim_core.case.records.events import SearchMade
from faim_core.case.records.results import QueryRecord
from faim_core.case.records.splits import with_splits
from faim_core.case.records.subjects import SubjectSearches
from faim_core.case.search.saved import search_warnings, settings_now
from faim_core.case.store import log as log_rows
from faim_core.case.store.sql import Connection
from faim_core.jobs import Job


class Listed(NamedTuple):
    """A candidate, without what takes room."""

    keys: tuple[str, ...]
    strength: str | None


@dataclass
class Searched:
    made: SearchMade  # without its results
    entry: int  # in the log
    time: str
    operator: str
    faim: str | None
    undone: bool
    warnings: list[str]
    listed: list[Listed]  # only of a subject's latest search


def read_searches(db: Connection, subject: SubjectSearches, job: Job) -> dict[int, Searched]:
    searches = {}
    latest = subject.latest_search
    for summary in subject.searches:
        job.step("Gathering the report")
        entry = log.Entry[SearchMade](log_rows.row(db, summary.entry))
        made = replace(entry.event, results=(), settings=settings_now(db, entry))
        warnings = list(search_warnings(entry.event))
        results = with_splits(db, entry.event).results if summary == latest else ()
        listed = [Listed(result.sighting, None if result.of_query else result.strength) for result in results]
        searches[summary.id] = Searched(
            made, entry.id, entry.time, entry.operator, entry.faim, summary.undone, warnings, listed
        )
    return searches


def pictures_of(*searches: Searched) -> dict[str, QueryRecord]:
    return {record.key: record for search in searches for record in search.made.images if record}
