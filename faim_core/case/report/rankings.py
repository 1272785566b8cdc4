"""What the searches said of the sightings that have verdicts."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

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
    entry: int | None  # of the page that listed it, unless the search's own entry did
    within: Filter  # the limits inside which its rank counts
    is_circular: bool  # the search started from a frame of this very sighting, so it was bound to rank well
    aids: int  # how many sightings that were marked possible the search also used
    split_off: int  # frames that were listed with it, and that a reviewer has split off


class Rating(NamedTuple):
    ranked: Ranked | None  # None if it went with an erasure
    unaided: Ranked | None = None  # if marked sightings aided that search: the last one before it that had none


def find_ranked(made: SearchMade, keys: set[str], page: int | None = None) -> Ranked | None:
    """The result that was ranked by one of those frames, or else one that holds some of them."""
    holding = [result for result in made.results if not keys.isdisjoint(result.sighting)]
    if not holding:
        return None
    result = min(holding, key=lambda result: result.crop not in keys or bool(result.split_from))
    starts = {*made.guidance.references, *(record.key for record in made.images if record)}
    is_circular = result.of_query or not starts.isdisjoint({*keys, *result.sighting})
    split_off = sum(len(part.sighting) for part in made.results if part.split_from == result.crop)
    return Ranked(made.search, result, page, made.settings.only, is_circular, len(made.guidance.references), split_off)


def wants_earlier(rating: Rating, search: int) -> bool:
    """Whether that search came before the rating's, and might give what the rating lacks."""
    ranked = rating.ranked
    return bool(ranked and search < ranked.search and (ranked.is_circular or (ranked.aids and not rating.unaided)))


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
            self.by_entry |= {verdict.entry: find_ranked(made, set(verdict.crops), page) for verdict in given}

    def of_verdict(self, verdict: Verdict) -> Ranked | None:
        """In the search where it was given. None if that result went with an erasure."""
        return self.by_entry[verdict.entry]

    def of_sightings(self, sightings: list[Sighting]) -> dict[int, Rating]:
        """By sighting number: where it was marked, unless that search was circular and an earlier one was not."""
        ratings = {}
        for sighting in sightings:
            found = filter(None, (self.of_verdict(each) for each in sighting.verdicts if each.verdict != "excluded"))
            ratings[sighting.number] = Rating(min(found, key=lambda each: each.is_circular, default=None))
        for search in reversed(self.standing):
            pending = [sighting for sighting in sightings if wants_earlier(ratings[sighting.number], search)]
            made = listing_of(self.db, search) if pending else None
            for sighting in pending:
                earlier = made and find_ranked(made, sighting.keys)
                ranked = ratings[sighting.number].ranked
                if not (earlier and ranked) or earlier.is_circular:
                    continue
                if ranked.is_circular:
                    ratings[sighting.number] = Rating(earlier)
                elif not earlier.aids:
                    ratings[sighting.number] = Rating(ranked, earlier)
        return ratings
