"""What a report says, gathered from the log. It holds no pixels, so its size does not depend on the pictures'."""

from __future__ import annotations

from dataclasses import dataclass, field

from msgspec.structs import replace

from faim_core import __version__
from faim_core.case.folder import CaseFolder
from faim_core.case.records import log
from faim_core.case.records.crops import ORIGINAL_WARNINGS, Crop, read_by_key
from faim_core.case.records.events import Erasure, SearchMade
from faim_core.case.records.originals import origin_warnings, paths_for, read_original
from faim_core.case.records.results import Result
from faim_core.case.records.status import Status, read_status
from faim_core.case.records.subjects import find_subject, list_subjects, undone_entries
from faim_core.case.records.verdicts import Verdict, current_verdicts
from faim_core.case.records.verification import record_problems
from faim_core.case.search.saved import as_of_now, known_crops, search_warnings, settings_now
from faim_core.case.store import state
from faim_core.case.store.sql import Connection
from faim_core.jobs import Job

NOT_LOGGED = "This report is not logged, because the case is read-only."


@dataclass
class Marked:
    verdict: Verdict
    frames: list[Crop]  # all that the verdict covers, with the one that it names first
    result: Result | None  # None if it went with an erasure
    crops: dict[str, Crop]  # the result's candidate and intermediaries
    warnings: list[str]  # about its originals and its records


@dataclass
class Searched:
    made: SearchMade  # without its results
    time: str
    operator: str
    faim: str | None
    subject: str
    undone: bool
    warnings: list[str]
    marked: list[Marked]


@dataclass
class Contents:
    name: str
    status: Status
    entries: int
    head: str
    warnings: list[str]  # about the whole case
    searches: list[Searched]
    erasures: list[log.Entry[Erasure]]
    subject: int | None  # the only one that it is about
    shown: set[str] | None  # the keys of the crops that may be shown, or None for all
    time: str = field(default_factory=log.now)
    operator: str = field(default_factory=log.operator)
    faim: str = __version__

    def shows(self, key: str) -> bool:
        return self.shown is None or key in self.shown


def frame_warnings(db: Connection, frames: list[Crop]) -> list[str]:
    """Each original is hashed now, whatever the last refresh found."""
    warnings = []
    for crop in frames:
        original = read_original([str(crop.path)], crop.sha256).original
        if original != "intact":
            elsewhere = read_original(paths_for(db, crop), crop.sha256).original == "intact"
            warning = "This path no longer holds it, but a copy in the case's sources does."
            warnings.append(f"{crop.path}: {warning if elsewhere else ORIGINAL_WARNINGS[original]}")
        warnings += [f"{crop.path}: {warning}" for warning in origin_warnings(db, crop)]
    return warnings


def gather_marked(db: Connection, verdict: Verdict, made: SearchMade) -> Marked:
    results = tuple(result for result in made.results if verdict.crops[0] in result.sighting)
    crops = known_crops(db, results)
    known = {verdict.crop.key: verdict.crop} | crops | read_by_key(db, verdict.crops)
    frames = [known[key] for key in verdict.crops if key in known]
    result = as_of_now(db, results[0], crops) if results else None
    return Marked(verdict, frames, result, crops, frame_warnings(db, frames))


def gather(case: CaseFolder, db: Connection, wanted: str | int | None, show_intermediaries: bool, job: Job) -> Contents:
    """Intermediaries may be bystanders, so only those that were marked or searched for are shown unless asked."""
    subject = None if wanted is None else find_subject(db, wanted).id
    labels = {each.id: each.label for each in list_subjects(db)}
    undone = undone_entries(db)
    verdicts = sorted(current_verdicts(db, subject), key=lambda verdict: verdict.verdict != "possible")
    shown = {key for verdict in verdicts for key in verdict.crops}
    searches = []
    for entry in log.entries(db, SearchMade, subject=subject):
        job.step("Gathering the report")
        made = entry.event
        shown |= {image.key for image in made.images if image}
        searched = Searched(
            made=replace(made, results=(), settings=settings_now(db, entry)),
            time=entry.time,
            operator=entry.operator,
            faim=entry.faim,
            subject=labels.get(made.subject, "unknown"),
            undone=entry.id in undone,
            warnings=list(search_warnings(made)),
            marked=[gather_marked(db, verdict, made) for verdict in verdicts if verdict.search == made.search],
        )
        searches.append(searched)
    status = read_status(case, db)
    warnings = [f"The log does not verify: {problem}" for problem in record_problems(case, db)]
    last = state.read(db)
    return Contents(
        name=case.path.name,
        status=status,
        entries=last.entries,
        head=last.head,
        warnings=[*warnings, *status.warnings, *([NOT_LOGGED] if case.read_only else [])],
        searches=searches,
        erasures=list(log.entries(db, Erasure)),
        subject=subject,
        shown=None if show_intermediaries else shown,
    )
