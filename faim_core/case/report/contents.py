"""What a report says, gathered from the log. It holds no pixels, so its size does not depend on the pictures'."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from faim_core import __version__
from faim_core.case.folder import CaseFolder
from faim_core.case.records import log
from faim_core.case.records.crops import ORIGINAL_WARNINGS, Crop, read_by_key
from faim_core.case.records.events import Erasure, SearchMade
from faim_core.case.records.originals import origin_warnings, paths_for
from faim_core.case.records.results import QueryRecord
from faim_core.case.records.splits import with_splits
from faim_core.case.records.status import Status, read_status
from faim_core.case.records.subjects import SubjectSearches, find_subject, list_subjects
from faim_core.case.records.verdicts import Verdict, current_verdicts
from faim_core.case.records.verification import record_problems
from faim_core.case.report.privacy import Everyone, People, Privacy
from faim_core.case.report.rankings import Rankings
from faim_core.case.report.sightings import Sighting, excluded_sightings, kept_keys, kept_sightings
from faim_core.case.search.saved import search_warnings, settings_now
from faim_core.case.store import log as log_rows
from faim_core.case.store import state
from faim_core.case.store.sql import Connection
from faim_core.intake.discovery import hash_file
from faim_core.jobs import Job

NOT_LOGGED = "This report is not logged, because the case is read-only."
ELSEWHERE = "This path no longer holds it, but a copy in the case's sources does."


class Listed(NamedTuple):
    """A candidate, without what takes room."""

    keys: tuple[str, ...]
    strength: str | None


@dataclass
class Searched:
    made: SearchMade  # without its results
    time: str
    operator: str
    faim: str | None
    undone: bool
    warnings: list[str]
    listed: list[Listed]  # only of a subject's latest search


@dataclass
class Account:
    """All that is known of one subject."""

    subject: SubjectSearches
    searches: dict[int, Searched]  # by number
    references: dict[str, QueryRecord]  # the pictures of the subject that may be shown, by key
    verdicts: list[Verdict]
    sightings: list[Sighting]
    excluded: int  # sightings
    shared: set[str]  # the keys of crops that are possible or unsure for another subject too
    privacy: Privacy
    rankings: Rankings

    @cached_property
    def numbers(self) -> dict[str, int]:
        """The number of each frame's sighting, by its key."""
        return {frame.key: sighting.number for sighting in self.sightings for frame in sighting.frames}

    def search_warnings(self, number: int) -> list[str]:
        """A search numbers its own pictures, which may not be as the report numbers the subject's."""
        search = self.searches[number]
        warnings = []
        for warning in search.warnings:
            place = re.match(r"Query picture( \d+)?:", warning)
            reference = place and self.reference_number(search.made.images[int(place[1] or 1) - 1])
            warnings.append(f"Search {number}: {warning}" + (f" (Reference {reference}.)" if reference else ""))
        return warnings

    def reference_number(self, record: QueryRecord | None) -> int | None:
        return list(self.references).index(record.key) + 1 if record and record.key in self.references else None


@dataclass
class Contents:
    name: str
    status: Status
    entries: int
    head: str
    warnings: list[str]  # about the whole case
    accounts: list[Account]
    erasures: list[log.Entry[Erasure]]
    subject: int | None  # the only one that it is about
    shows_unmarked: bool
    time: str = field(default_factory=log.now)
    operator: str = field(default_factory=log.operator)
    faim: str = __version__


def frame_warnings(db: Connection, crop: Crop) -> list[str]:
    """Its original is hashed now, whatever the last refresh found."""
    found = hash_file(str(crop.path))
    if found == crop.sha256:
        return list(origin_warnings(db, crop))
    is_elsewhere = any(hash_file(path) == crop.sha256 for path in paths_for(db, crop))
    warning = ELSEWHERE if is_elsewhere else ORIGINAL_WARNINGS["altered" if found else "offline"]
    return [warning, *origin_warnings(db, crop)]


def frames_of(db: Connection, verdict: Verdict) -> list[Crop]:
    """All that it covers, with the one that it names first."""
    known = {verdict.crop.key: verdict.crop} | read_by_key(db, verdict.crops)
    return [known[key] for key in verdict.crops if key in known]


def read_searches(db: Connection, subject: SubjectSearches, job: Job) -> dict[int, Searched]:
    searches = {}
    latest = subject.latest_search
    for summary in subject.searches:
        job.step("Gathering the report")
        entry = log.Entry[SearchMade](log_rows.row(db, summary.entry))
        made = replace(entry.event, results=(), settings=settings_now(db, entry))
        warnings = list(search_warnings(entry.event))
        results = with_splits(db, entry.event).results if summary == latest else ()
        listed = [Listed(result.sighting, result.strength) for result in results]
        searches[summary.id] = Searched(made, entry.time, entry.operator, entry.faim, summary.undone, warnings, listed)
    return searches


def pictures_of(*searches: Searched) -> dict[str, QueryRecord]:
    return {record.key: record for search in searches for record in search.made.images if record}


def read_accounts(db: Connection, wanted: int | None, shows_unmarked: bool, job: Job) -> list[Account]:
    """The other subjects are read too, to know whose people must not be shown."""
    subjects = list_subjects(db)
    searches = {subject.id: read_searches(db, subject, job) for subject in subjects}
    verdicts: dict[int, list[Verdict]] = defaultdict(list)
    for verdict in current_verdicts(db):
        verdicts[verdict.subject].append(verdict)

    def people_of(subject: SubjectSearches) -> People:
        own = searches[subject.id]
        return People(
            kept=kept_keys(verdicts[subject.id]),
            excluded=set().union(*excluded_sightings(verdicts[subject.id])),
            pictures=set(pictures_of(own[subject.latest_search.id])),
            earlier_pictures=set(pictures_of(*own.values())),
        )

    everyone = Everyone({subject.id: people_of(subject) for subject in subjects}, wanted)

    def account(subject: SubjectSearches) -> Account:
        id = subject.id
        standing = pictures_of(*(search for search in searches[id].values() if not search.undone))
        references = {key: record for key, record in standing.items() if everyone.may_stand_for(id, key)}
        return Account(
            subject=subject,
            searches=searches[id],
            references=references,
            verdicts=verdicts[id],
            sightings=kept_sightings(db, verdicts[id]),
            excluded=len(excluded_sightings(verdicts[id])),
            shared=everyone.shared_by(id),
            privacy=everyone.privacy_of(id, set(references), shows_unmarked),
            rankings=Rankings(db, subject, verdicts[id], job),
        )

    return [account(subject) for subject in subjects if wanted in (None, subject.id)]


def gather(case: CaseFolder, db: Connection, wanted: str | int | None, shows_unmarked: bool, job: Job) -> Contents:
    subject = None if wanted is None else find_subject(db, wanted).id
    accounts = read_accounts(db, subject, shows_unmarked, job)
    status = read_status(case, db)
    warnings = [f"The log does not verify: {problem}" for problem in record_problems(case, db)]
    last = state.read(db)
    return Contents(
        name=case.about.get("name") or case.path.name,
        status=status,
        entries=last.entries,
        head=last.head,
        warnings=[*warnings, *status.warnings, *([NOT_LOGGED] if case.read_only else [])],
        accounts=accounts,
        erasures=list(log.entries(db, Erasure)),
        subject=subject,
        shows_unmarked=shows_unmarked,
    )
