"""What the searches said of the sightings that have verdicts."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass

from faim_core.case.records.events import SearchMade
from faim_core.case.records.pages import listing_of
from faim_core.case.records.results import Result
from faim_core.case.records.settings import Filter
from faim_core.case.records.subjects import SubjectSearches
from faim_core.case.records.verdicts import Verdict
from faim_core.case.report.sightings import Sighting
from faim_core.case.store.sql import Connection
from faim_core.jobs import Job

CIRCULAR = "The search started from a frame of this very sighting, so its rank is no support for it."


@dataclass(frozen=True)
class Ranked:
    search: int
    result: Result  # as it was logged
    within: Filter  # the limits inside which its rank counts
    is_circular: bool  # the search started from a frame of this very sighting, so it was bound to rank well


def find_ranked(made: SearchMade, keys: set[str]) -> Ranked | None:
    """The result that was ranked by one of those frames, or else one that holds some of them."""
    holding = [result for result in made.results if not keys.isdisjoint(result.sighting)]
    if not holding:
        return None
    result = min(holding, key=lambda result: result.crop not in keys or bool(result.split_from))
    starts = {*made.guidance.references, *(record.key for record in made.images if record)}
    is_circular = result.of_query or not starts.isdisjoint({*keys, *result.sighting})
    return Ranked(made.search, result, made.settings.only, is_circular)


class Rankings:
    """One subject's. Searches are read one at a time, and only the results that are needed are kept."""

    def __init__(self, db: Connection, subject: SubjectSearches, verdicts: list[Verdict], job: Job) -> None:
        self.db = db
        self.standing = [search.id for search in subject.searches if not search.undone]
        self.by_entry: dict[int, Ranked | None] = {}
        by_listing = defaultdict(list)
        for verdict in verdicts:
            by_listing[verdict.search, verdict.page].append(verdict)
        for (search, page), given in by_listing.items():
            job.step("Gathering the report")
            made = listing_of(db, search, page)
            self.by_entry |= {verdict.entry: find_ranked(made, set(verdict.crops)) for verdict in given}

    def of_verdict(self, verdict: Verdict) -> Ranked | None:
        """In the search where it was given. None if that result went with an erasure."""
        return self.by_entry[verdict.entry]

    def of_sightings(self, sightings: list[Sighting]) -> dict[int, Ranked | None]:
        """By sighting number: where it was marked, unless that search was circular and an earlier one was not."""
        chosen = {}
        circular = {}
        for sighting in sightings:
            found = filter(None, (self.of_verdict(each) for each in sighting.verdicts if each.verdict != "excluded"))
            ranked = chosen[sighting.number] = min(found, key=lambda each: each.is_circular, default=None)
            if ranked and ranked.is_circular:
                circular[sighting.number] = (sighting.keys, ranked.search)
        for search in reversed(self.standing):
            pending = {number: keys for number, (keys, marked_in) in circular.items() if search < marked_in}
            made = listing_of(self.db, search) if pending else None
            for number, keys in pending.items():
                earlier = made and find_ranked(made, keys)
                if earlier and not earlier.is_circular:
                    chosen[number] = earlier
                    del circular[number]
        return chosen
