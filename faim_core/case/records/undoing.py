"""Taking back a step, and taking it again. The log keeps the step and each of these."""

from __future__ import annotations

from typing import NamedTuple

from faim_core.case.records import log
from faim_core.case.records.base import Record
from faim_core.case.records.events import Event, FramesSplit, Redo, SearchMade, Undo, VerdictGiven
from faim_core.case.records.subjects import SubjectSearches, find_subject
from faim_core.case.store import log as log_rows
from faim_core.case.store.sql import Connection
from faim_core.errors import FaimError

KINDS = (SearchMade, VerdictGiven, FramesSplit, Undo, Redo)

StepName = VerdictGiven | FramesSplit | int  # what `mark` or `split_off` returned, or a search's number
Step = list[log.Entry[Event]]  # entries that were made together


class Undone(Record, frozen=True):
    """The step that was taken back, or taken again."""

    subject: int
    action: str  # "verdict", "split" or "search"
    entry: int  # its first
    search: int  # the one to show now


class History(NamedTuple):
    """One account's steps for one subject. The next to act on is the last of each list."""

    taken: list[Step]
    undone: list[Step]


def move(entry: int, source: list[Step], target: list[Step]) -> None:
    for step in [step for step in source if step[0].id == entry]:
        source.remove(step)
        target.append(step)


def own_history(db: Connection, subject: SubjectSearches) -> History:
    """A subject's first search is no step. After a new step, those that were undone cannot be taken again."""
    history = History([], [])
    entries = log.entries(db, *KINDS, subject=subject.id)
    for entry in entries:
        if entry.operator != log.operator() or entry.id == subject.searches[0].entry:
            continue
        event = None if entry.action == SearchMade.action else entry.event  # a search is slow to read
        if isinstance(event, Undo):
            move(event.entry, history.taken, history.undone)
        elif isinstance(event, Redo):
            move(event.entry, history.undone, history.taken)
        elif isinstance(event, VerdictGiven) and event.joins:
            history.taken[-1].append(entry)
        else:
            history.taken.append([entry])
            history.undone.clear()
    return history


def subject_meant(db: Connection, wanted: str | int | None) -> SubjectSearches:
    """That subject, or the one that this account worked on last."""
    if wanted is None:
        rows = log_rows.rows(db, [kind.action for kind in KINDS], newest_first=True)
        wanted = next((row.subject for row in rows if row.operator == log.operator()), None)
    return find_subject(db, wanted)


def last_of(steps: list[Step], subject: SubjectSearches, expected: StepName | None, verb: str) -> Step:
    if not steps:
        raise FaimError(f"You have no verdict or refinement to {verb} for {subject.label}.")
    event = steps[-1][0].event
    if expected is not None and expected != (event.search if isinstance(event, SearchMade) else event):
        raise FaimError(f"Another step has been taken for {subject.label} since, elsewhere, so nothing was {verb}ne.")
    return steps[-1]


def undo(db: Connection, wanted: str | int | None, expected: StepName | None) -> Undone:
    subject = subject_meant(db, wanted)
    first, *more = last_of(own_history(db, subject).taken, subject, expected, "undo")
    log.append(db, Undo(subject.id, first.id, tuple(entry.id for entry in more)))
    refined = first.event.refines if isinstance(first.event, SearchMade) else None
    return Undone(subject.id, first.action, first.id, refined or find_subject(db, subject.id).latest_search.id)


def redo(db: Connection, wanted: str | int | None, expected: StepName | None) -> Undone:
    subject = subject_meant(db, wanted)
    first, *more = last_of(own_history(db, subject).undone, subject, expected, "redo")
    log.append(db, Redo(subject.id, first.id, tuple(entry.id for entry in more)))
    search = first.event.search if isinstance(first.event, SearchMade) else subject.latest_search.id
    return Undone(subject.id, first.action, first.id, search)
