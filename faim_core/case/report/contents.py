"""What a report says, gathered from the log. It holds no pixels, so its size does not depend on the pictures'."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property, partial

from faim_core import __version__
from faim_core.case.folder import CaseFolder
from faim_core.case.records import log
from faim_core.case.records.cameras import Cameras
from faim_core.case.records.crops import ORIGINAL_WARNINGS, Crop, read_by_key
from faim_core.case.records.events import ClockSet, Erasure
from faim_core.case.records.originals import origin_warnings, paths_for
from faim_core.case.records.results import QueryRecord
from faim_core.case.records.status import Status, read_status
from faim_core.case.records.subjects import SubjectSearches, find_subject, list_subjects
from faim_core.case.records.verdicts import VERDICTS, Verdict, current_verdicts
from faim_core.case.records.verification import record_problems
from faim_core.case.report.history import Former, former_verdicts, rewritten_entries
from faim_core.case.report.privacy import Everyone, People, Privacy
from faim_core.case.report.rankings import Rankings
from faim_core.case.report.references import Reference, read_references
from faim_core.case.report.searched import Searched, pictures_of, read_searches
from faim_core.case.report.sightings import Sighting, excluded_sightings, kept_keys, kept_sightings
from faim_core.case.store import log as log_rows
from faim_core.case.store import state
from faim_core.case.store.sql import Connection
from faim_core.intake.discovery import hash_file
from faim_core.jobs import Job

NOT_LOGGED = "This report is not logged, because the case is read-only."
ELSEWHERE = "This path no longer holds it, but a copy in the case's sources does."


@dataclass
class Account:
    """All that is known of one subject."""

    subject: SubjectSearches
    searches: dict[int, Searched]  # by number
    references: dict[str, Reference]  # those that may be shown, by key
    verdicts: list[Verdict]
    former: list[Former]
    sightings: list[Sighting]
    excluded: int  # sightings
    shared: set[str]  # the keys of crops that are possible or unsure for another subject too
    privacy: Privacy
    rankings: Rankings
    masked: dict[str, int] = field(default_factory=dict)  # a number for each masked crop, as chains meet them

    @cached_property
    def numbers(self) -> dict[str, int]:
        """The number of each frame's sighting, by its key."""
        return {frame.key: sighting.number for sighting in self.sightings for frame in sighting.frames}

    def reference(self, record: QueryRecord | None) -> Reference | None:
        return self.references.get(record.key) if record else None

    def reference_words(self, reference: Reference) -> str:
        """Its name, and what a reader must know before taking it for a known picture of the subject."""
        remarks = [f"Reference {reference.number}"]
        if numbers := sorted(self.numbers[key] for key in reference.frames if key in self.numbers):
            remarks.append(f"taken from sighting {numbers[0]}")
        elif reference.frames:
            remarks.append("taken from the footage")
        if reference.is_removed:
            remarks.append("since removed")
        return ", ".join(remarks)

    def search_warnings(self, numbers: Iterable[int]) -> list[str]:
        """Each once. A search numbers its own pictures, which may not be as the report numbers the subject's."""
        given_by = defaultdict(list)
        for number in sorted(set(numbers)):
            for warning in self.searches[number].warnings:
                place = re.match(r"Query picture( \d+)?:", warning)
                reference = place and self.reference(self.searches[number].made.images[int(place[1] or 1) - 1])
                given_by[warning + (f" (Reference {reference.number}.)" if reference else "")].append(str(number))
        return [f"Search {', '.join(searches)}: {warning}" for warning, searches in given_by.items()]


@dataclass
class Contents:
    name: str
    status: Status
    entries: int
    head: str
    warnings: list[str]  # about the whole case
    accounts: list[Account]
    erasures: list[log.Entry[Erasure]]
    rewritten: dict[int, int | None]  # the log entries that they changed, each with its subject
    clocks: dict[str, log.Entry[ClockSet]]  # each camera's last setting, by its name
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


def read_accounts(db: Connection, wanted: int | None, shows_unmarked: bool, job: Job) -> list[Account]:
    """The other subjects are read too, to know whose people must not be shown."""
    subjects = list_subjects(db)
    searches = {subject.id: read_searches(db, subject, job) for subject in subjects}
    verdicts: dict[int, list[Verdict]] = defaultdict(list)
    for verdict in current_verdicts(db):
        if verdict.verdict not in VERDICTS or verdict.search not in searches.get(verdict.subject, ()):
            raise log.Entry(log_rows.row(db, verdict.entry)).damage()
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
        marked_in = {verdict.search for verdict in verdicts[id] if verdict.verdict != "excluded"}
        references = read_references(db, searches[id], marked_in, partial(everyone.may_stand_for, id))
        return Account(
            subject=subject,
            searches=searches[id],
            references=references,
            verdicts=verdicts[id],
            former=former_verdicts(db, id, verdicts[id]),
            sightings=kept_sightings(db, verdicts[id]),
            excluded=len(excluded_sightings(verdicts[id])),
            shared=everyone.shared_by(id),
            privacy=everyone.privacy_of(id, set(references), shows_unmarked),
            rankings=Rankings(db, subject, verdicts[id], job),
        )

    return [account(subject) for subject in subjects if wanted in (None, subject.id)]


def clock_settings(db: Connection) -> dict[str, log.Entry[ClockSet]]:
    cameras = Cameras(db)
    last = {
        entry.event.camera_id or cameras.first_named(entry.event.camera): entry for entry in log.entries(db, ClockSet)
    }
    return {cameras.names[id]: entry for id, entry in last.items() if id in cameras.names}


def gather(case: CaseFolder, db: Connection, wanted: str | int | None, shows_unmarked: bool, job: Job) -> Contents:
    subject = None if wanted is None else find_subject(db, wanted).id
    accounts = read_accounts(db, subject, shows_unmarked, job)
    status = read_status(case, db)
    warnings = [f"The log does not verify: {problem}" for problem in record_problems(case, db)]
    last = state.read(db)
    erasures = list(log.entries(db, Erasure))
    return Contents(
        name=case.about.get("name") or case.path.name,
        status=status,
        entries=last.entries,
        head=last.head,
        warnings=[*warnings, *status.warnings, *([NOT_LOGGED] if case.read_only else [])],
        accounts=accounts,
        erasures=erasures,
        rewritten=rewritten_entries(db, erasures),
        clocks=clock_settings(db),
        subject=subject,
        shows_unmarked=shows_unmarked,
    )
