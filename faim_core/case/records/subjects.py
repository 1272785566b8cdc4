"""Subjects, and the searches that were made for each. Both live in the log."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator

from faim_core.case.records import log
from faim_core.case.records.base import Record
from faim_core.case.records.events import Naming, Redo, SearchMade, SubjectRemoved, Undo
from faim_core.case.store import log as log_rows
from faim_core.case.store.sql import Connection
from faim_core.errors import FaimError

LONGEST_NAME = 200
DEFAULT_NAME = re.compile(r"subject (\d{1,9})")


class SearchSummary(Record, frozen=True):
    id: int
    subject: int
    time: str
    entry: int  # in the log
    undone: bool


class SubjectSearches(Record, frozen=True):
    id: int  # the number of its first search
    name: str | None
    searches: tuple[SearchSummary, ...]

    @property
    def label(self) -> str:
        return self.name or f"Subject {self.id}"

    @property
    def latest_search(self) -> SearchSummary:
        """Of those that have not been undone, as its first never is."""
        return [search for search in self.searches if not search.undone][-1]


def comparable(name: str) -> str:
    """Names that differ only in case, spacing or the encoding of accents are one name."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def checked_name(name: str, whose: str) -> str:
    if not name.strip() or len(name) > LONGEST_NAME:
        raise FaimError(f"A {whose}'s name must have 1 to {LONGEST_NAME} characters. Give one that does.")
    return name.strip()


def undone_entries(db: Connection, subject: int | None = None) -> set[int]:
    undone: set[int] = set()
    entries: Iterator[log.Entry[Undo | Redo]] = log.entries(db, Undo, Redo, subject=subject)
    for entry in entries:
        step = {entry.event.entry, *entry.event.more}
        undone = undone | step if isinstance(entry.event, Undo) else undone - step
    return undone


def list_searches(db: Connection) -> list[SearchSummary]:
    undone = undone_entries(db)
    rows = enumerate(log_rows.searches(db), 1)
    return [SearchSummary(number, row.subject or number, row.time, row.id, row.id in undone) for number, row in rows]


def removed_subjects(db: Connection) -> set[int]:
    """Those for which nothing has been done since they were removed."""
    removals = {entry.event.subject: entry.id for entry in log.entries(db, SubjectRemoved)}
    return {id for id, entry in removals.items() if next(log_rows.rows(db, (), id, newest_first=True)).id == entry}


def list_subjects(db: Connection) -> list[SubjectSearches]:
    removed = removed_subjects(db)
    return [subject for subject in every_subject(db) if subject.id not in removed]


def every_subject(db: Connection) -> list[SubjectSearches]:
    """The removed ones too."""
    names = {entry.event.subject: entry.event.name for entry in log.entries(db, Naming)}
    searches: dict[int, list[SearchSummary]] = {}
    for search in list_searches(db):
        searches.setdefault(search.subject, []).append(search)
    return [SubjectSearches(id, names.get(id), tuple(own)) for id, own in searches.items()]


def subject_named(db: Connection, wanted: str | int) -> SubjectSearches | None:
    """By its name or its number. Every subject also answers to "Subject" and its number."""
    if isinstance(wanted, str) and (numbered := DEFAULT_NAME.fullmatch(comparable(wanted))):
        wanted = int(numbered[1])
    for subject in every_subject(db):
        if subject.id == wanted or (isinstance(wanted, str) and comparable(subject.label) == comparable(wanted)):
            return subject
    if isinstance(wanted, int):
        raise FaimError(f"This case has no subject {wanted}. Name one that it has, or give a new one another name.")
    return None


def find_subject(db: Connection, wanted: str | int | None) -> SubjectSearches:
    """That subject, or the one that was searched for last."""
    subject = subject_named(db, search_entry(db, None).event.subject if wanted is None else wanted)
    if not subject:
        known = ", ".join(each.label for each in list_subjects(db)[:20])
        raise FaimError(f"This case has no subject {wanted}. It has: {known or 'none'}.")
    if subject.id in removed_subjects(db):
        raise FaimError(f"{subject.label} has been removed. Name another subject, or search for this one again.")
    return subject


def subject_pictured_by(db: Connection, key: str) -> int | None:
    """The newest subject whose first or latest search started from that picture."""
    for subject in reversed(list_subjects(db)):
        for search in {subject.searches[0], subject.latest_search}:
            made = log.Entry[SearchMade](log_rows.row(db, search.entry)).event
            if any(image and image.key == key for image in made.images):
                return subject.id
    return None


def rename_subject(db: Connection, wanted: str | int, name: str) -> None:
    subject = find_subject(db, wanted)
    name = checked_name(name, "subject")
    if (other := subject_named(db, name)) and other.id != subject.id:
        raise FaimError(f"This case already has a subject {other.label}. Choose another name.")
    log.append(db, Naming(subject.id, name))


def search_entry(db: Connection, number: int | None) -> log.Entry[SearchMade]:
    """The search with that number, or else the latest that stands of the subject that was searched for last."""
    searches = list_searches(db)
    if not searches:
        raise FaimError("This case has no search yet. Search first.")
    if number is None:
        number = max(each.id for each in searches if each.subject == searches[-1].subject and not each.undone)
    if not 1 <= number <= len(searches):
        raise FaimError(f"This case has no search {number}. Its searches are numbered 1 to {len(searches)}.")
    return log.Entry(log_rows.row(db, searches[number - 1].entry))
