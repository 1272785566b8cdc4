"""Looking further down a logged search's ranking, or at part of it. Nothing is logged."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import asdict, replace

from faim_core.case.folder import Busy, CaseFolder
from faim_core.case.records import log
from faim_core.case.records.events import PageKept
from faim_core.case.records.pages import Page
from faim_core.case.records.results import Result
from faim_core.case.records.settings import Filter
from faim_core.case.records.subjects import search_entry
from faim_core.case.search.requests import checked, logged_stills
from faim_core.case.search.saved import Search, open_page, settings_now
from faim_core.case.search.searcher import Request, Searcher, with_plain_camera
from faim_core.case.store import state
from faim_core.case.store.sql import Connection
from faim_core.errors import FaimError
from faim_core.jobs import Job

PATIENCE = 0.2  # seconds between two looks at an erasure


def wait_for_erasure(case: CaseFolder, db: Connection, job: Job) -> None:
    """An erasure cannot finish while the database is being read, and after one a ranking can read it for minutes."""
    while state.read(db).unswept:
        job.step("Waiting for an erasure")
        with suppress(Busy), case.lock(wait=PATIENCE):
            return  # nobody is at work on it


def browse(
    ranker: Searcher, number: int | None, only: Filter | None, after: Sequence[Result], count: int, job: Job
) -> Search:
    if ranker.case.read_only:
        return rank_page(ranker, number, only, after, count)
    with ranker.case.connection() as db:
        wait_for_erasure(ranker.case, db, job)
        ranker.catch_up(db)
        page = rank_page(ranker, number, only, after, count)
        ranker.keep_graphs(db)
    return page


def rank_page(ranker: Searcher, number: int | None, only: Filter | None, after: Sequence[Result], count: int) -> Search:
    """It uses the verdicts that the search used, so that the order does not shift while a reviewer works down it."""
    with ranker.case.reading() as db:
        entry = search_entry(db, number)
        parent = entry.event
        if not parent.is_whole:
            raise FaimError(f"A picture that search {parent.search} started from has been erased. Search again.")
        settings = settings_now(db, entry)
        replace(settings, top=count).check()
        settings = replace(settings, top=len(after) + count, only=settings.only if only is None else only)
        request = checked(db, Request(logged_stills(db, parent), settings, parent.subject))
        made = ranker.rank(db, request.stills, request.settings, parent.guidance, parent.by_sighting).made
        seen = {key for result in after for key in result.sighting}
        unseen = [result for result in made.results if seen.isdisjoint(result.sighting)]
        made = replace(made, search=parent.search, subject=parent.subject, results=tuple(unseen[:count]))
        page = Page(PageKept(**asdict(with_plain_camera(db, made))), log.count_erasures(db))
        return open_page(db, page)
