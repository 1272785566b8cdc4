"""Verdicts: one reviewer's opinion of one sighting for one subject. They live in the log alone."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

from faim_core.case.records import log
from faim_core.case.records.base import Record
from faim_core.case.records.crops import Crop, read_by_key
from faim_core.case.records.events import SearchMade, SubjectRemoved, VerdictGiven
from faim_core.case.records.moments import in_time_order
from faim_core.case.records.originals import crop_warnings
from faim_core.case.records.results import Guidance, QueryRecord
from faim_core.case.records.subjects import SubjectSearches, comparable, find_subject, list_subjects, undone_entries
from faim_core.case.store import log as log_rows
from faim_core.case.store.sql import Connection
from faim_core.errors import FaimError

VERDICTS = ("possible", "excluded", "unsure")


class Verdict(Record, frozen=True):
    subject: int
    search: int  # in which it was given
    verdict: str
    note: str
    reviewer: str
    operator: str  # the system account that entered it
    time: str  # when it was given
    entry: int  # in the log
    crops: tuple[str, ...]  # the keys that it still covers
    crop: Crop  # the first of them
    warnings: tuple[str, ...] = ()  # about that crop
    page: int | None = None  # the log entry that listed the sighting, unless the search's own did

    def is_by(self, reviewer: str) -> bool:
        return comparable(self.reviewer) == comparable(reviewer)


class Subject(Record, frozen=True):
    id: int
    name: str | None
    label: str  # its name, or "Subject" and its number
    searches: tuple[int, ...]  # that have not been undone
    pictures: tuple[QueryRecord, ...]  # of the latest of them
    rejected: tuple[str, ...]  # the keys of its rejected links
    verdicts: tuple[Verdict, ...]


def reviewer_of(entry: log.Entry[VerdictGiven]) -> str:
    return entry.event.reviewer or entry.operator


def standing_entries(db: Connection, subject: int | None) -> dict[log.Entry[VerdictGiven], list[str]]:
    """The entries that count, each with its crops that no later one by the same reviewer covers."""
    undone = undone_entries(db, subject)
    given = [entry for entry in log.entries(db, VerdictGiven, subject=subject) if entry.id not in undone]
    latest: dict[tuple[int | None, str], dict[str, log.Entry[VerdictGiven]]] = defaultdict(dict)
    for entry in given:
        for key in entry.event.crops:
            by_reviewer = latest[entry.event.subject, key]
            if entry.event.reviewer is None:
                by_reviewer.clear()
            by_reviewer[comparable(reviewer_of(entry))] = entry
    covered = {
        entry: [key for key in entry.event.crops if entry in latest[entry.event.subject, key].values()]
        for entry in given
    }
    return {entry: keys for entry, keys in covered.items() if keys and entry.event.verdict}


def notes_by(db: Connection, subject: int, reviewer: str) -> dict[str, str]:
    """A reviewer's latest note on each crop, by its key. A note can stand without a verdict."""
    undone = undone_entries(db, subject)
    notes: dict[str, str] = {}
    for entry in log.entries(db, VerdictGiven, subject=subject):
        if entry.id not in undone and comparable(reviewer_of(entry)) == comparable(reviewer):
            notes |= dict.fromkeys(entry.event.crops, entry.event.note)
    return {key: note for key, note in notes.items() if note}


def note_on(notes: Mapping[str, str], crops: Iterable[str]) -> str:
    """A sighting whose crops were noted apart has all their notes."""
    return "; ".join(dict.fromkeys(notes[key] for key in crops if notes.get(key)))


def current_verdicts(db: Connection, subject: int | None = None) -> list[Verdict]:
    """That subject's, or everyone's, in the order in which they were given."""
    standing = standing_entries(db, subject)
    crops = {keys[0]: Crop(keys[0], Path(entry.event.path or "")) for entry, keys in standing.items()}
    crops |= read_by_key(db, crops)
    return [
        Verdict(
            subject=entry.event.subject or 0,
            search=entry.event.search,
            verdict=str(entry.event.verdict),
            note=entry.event.note,
            reviewer=reviewer_of(entry),
            operator=entry.operator,
            time=entry.time,
            entry=entry.id,
            crops=tuple(keys),
            crop=crops[keys[0]],
            warnings=crop_warnings(db, crops[keys[0]]),
            page=entry.event.page,
        )
        for entry, keys in standing.items()
    ]


def guidance_for(db: Connection, subject: int) -> Guidance:
    """Where reviewers disagree, a crop neither serves as a picture of the subject nor is put last."""
    standing = standing_entries(db, subject)
    opinions: dict[str, set[str | None]] = defaultdict(set)
    for entry, keys in standing.items():
        for key in keys:
            opinions[key].add(entry.event.verdict)
    firsts = [keys[0] for entry, keys in standing.items() if entry.event.verdict == "possible"]
    return Guidance(
        references=tuple(dict.fromkeys(key for key in firsts if "excluded" not in opinions[key])),
        ruled_out=tuple(key for key, given in opinions.items() if given == {"excluded"}),
    )


def remove_subject(db: Connection, wanted: str | int) -> None:
    subject = find_subject(db, wanted)
    if standing_entries(db, subject.id):
        raise FaimError(f"{subject.label} has verdicts, so it stays. Take them away first if it is not sought.")
    log.append(db, SubjectRemoved(subject.id))


def read_subjects(db: Connection) -> list[Subject]:
    verdicts = current_verdicts(db)

    def whole(subject: SubjectSearches) -> Subject:
        latest = log.Entry[SearchMade](log_rows.row(db, subject.latest_search.entry)).event
        return Subject(
            id=subject.id,
            name=subject.name,
            label=subject.label,
            searches=tuple(search.id for search in subject.searches if not search.undone),
            pictures=tuple(filter(None, latest.images)),
            rejected=latest.settings.rejected,
            verdicts=tuple(verdict for verdict in verdicts if verdict.subject == subject.id),
        )

    return list(map(whole, list_subjects(db)))


def timeline(verdicts: list[Verdict]) -> list[Verdict]:
    """The possible and unsure ones, by corrected time. Those without a time come last."""
    kept = [verdict for verdict in verdicts if verdict.verdict != "excluded"]
    return in_time_order(kept, lambda verdict: verdict.crop.time)
