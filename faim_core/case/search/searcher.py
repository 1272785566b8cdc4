"""Searching for a subject, and logging it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from faim_core.case.ingest.completing import settle_gallery
from faim_core.case.records import log
from faim_core.case.records.events import Naming, SearchMade
from faim_core.case.records.results import Guidance
from faim_core.case.records.settings import Settings
from faim_core.case.records.splits import with_splits
from faim_core.case.records.subjects import subject_named
from faim_core.case.records.sweeping import sweep
from faim_core.case.records.verdicts import guidance_for
from faim_core.case.search.gallery import basis_of
from faim_core.case.search.query import Still
from faim_core.case.search.ranking import Ranked, Ranker
from faim_core.case.search.saved import Search, known_crops
from faim_core.case.store import cameras, state, stills
from faim_core.case.store import log as log_rows
from faim_core.case.store.connections import snapshot, transaction
from faim_core.case.store.sql import Connection
from faim_core.errors import FaimError
from faim_core.jobs import Job


class Request(NamedTuple):
    stills: Sequence[Still]
    settings: Settings
    subject: int | str | None  # a name is made a subject if it is new, and None starts an unnamed one
    refines: int | None = None

    def guidance(self, db: Connection) -> Guidance:
        if isinstance(self.subject, int) and self.settings.use_verdicts:
            return guidance_for(db, self.subject)
        return Guidance()


def with_plain_camera(db: Connection, made: SearchMade) -> SearchMade:
    """SOURCE/NAME would keep a source's name past its erasure. The camera's id says which one it is."""
    if not made.camera_id:
        return made
    camera = cameras.read_all(db).get(made.camera_id)
    only = replace(made.settings.only, camera=camera.name) if camera else made.settings.only
    return replace(made, settings=replace(made.settings, only=only))


def record(db: Connection, request: Request, ranked: Ranked) -> SearchMade:
    number = log_rows.count(db, SearchMade.action) + 1
    known = None if request.subject is None else subject_named(db, request.subject)
    if not known and isinstance(request.subject, str):
        log.append(db, Naming(number, request.subject))
    for still in request.stills:
        stills.keep(db, still.data_hash, still.data)
    made = replace(ranked.made, search=number, subject=known.id if known else number, refines=request.refines)
    log.append(db, with_plain_camera(db, made))
    return made


class Searcher(Ranker):
    def catch_up(self, db: Connection) -> None:
        """Finish what a stopped program left undone, unless one is at work on it now."""
        undone = state.read(db)
        if undone.unswept or undone.unsettled:
            with suppress(FaimError), self.case.lock(wait=0):
                sweep(self.case, db)
                settle_gallery(self.case, db, Job())

    def keep_graphs(self, db: Connection) -> None:
        """Graphs that had to be built whole are stored, so that the next program need not build them again."""
        if self.gallery.built_afresh:
            with suppress(FaimError), self.case.lock(wait=0):
                if state.read(db).revision == self.gallery.revision and basis_of(db) == self.gallery.basis:
                    self.gallery.store()

    def search(self, make_request: Callable[[Connection], Request], job: Job) -> Search:
        with self.case.connection() as db:
            self.catch_up(db)
            while True:
                job.step("Searching")
                with snapshot(db):
                    erasures = log.count_erasures(db)
                    request = make_request(db)
                    ranked = self.rank(db, request.stills, request.settings, request.guidance(db))
                job.step("Searching")
                with transaction(db):
                    if log.count_erasures(db) == erasures:  # or it may hold what was erased meanwhile
                        made = with_splits(db, record(db, request, ranked))
                        parts = known_crops(db, tuple(result for result in made.results if result.split_from))
                        break
            self.keep_graphs(db)
        return Search.of(made, list(request.stills), ranked.crops | parts)
