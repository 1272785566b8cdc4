"""Further candidates of a logged search. Looking at them is not logged; a page is kept once a verdict rests on it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from faim_core.case.records import log
from faim_core.case.records.events import PageKept, SearchMade
from faim_core.case.records.splits import with_splits
from faim_core.case.records.subjects import search_entry
from faim_core.case.store import log as log_rows
from faim_core.case.store.sql import Connection
from faim_core.errors import FaimError


@dataclass(eq=False)
class Page:
    made: PageKept
    erasures: int  # how many the case had had when it was ranked
    kept: log.Entry[PageKept] | None = None

    @staticmethod
    def kept_as(db: Connection, number: int) -> Page:
        entry = log.Entry[PageKept](log_rows.row(db, number))
        return Page(entry.event, log.count_erasures(db), entry)

    def is_outdated(self, db: Connection) -> bool:
        """Whether it may name something that has been erased."""
        return log.count_erasures(db) != self.erasures

    def keep(self, db: Connection) -> int:
        """Log it, unless the log has it, and return its entry. An earlier try may have been rolled back."""
        if not (self.kept and log_rows.holds_hash(db, self.kept.hash)):
            if self.is_outdated(db):
                raise FaimError("Pictures have been erased since these candidates were listed. List them again.")
            self.kept = log.append(db, self.made)
        return self.kept.id


class Listing(NamedTuple):
    """Where a reviewer saw a candidate."""

    search: int | None  # None is the latest
    page: Page | None = None


def listing_of(db: Connection, search: int | None, page: int | None = None) -> SearchMade:
    """A search's own results, or those of its page with that entry, with split sightings in their parts."""
    entry = log.Entry[PageKept](log_rows.row(db, page)) if page else search_entry(db, search)
    return with_splits(db, entry.event)
