"""What has been changed since: verdicts that no longer stand, and records that an erasure rewrote."""

from __future__ import annotations

import json
from contextlib import suppress
from typing import NamedTuple

from faim_core.case.records import log
from faim_core.case.records.events import Erasure, VerdictGiven
from faim_core.case.records.subjects import comparable
from faim_core.case.records.verdicts import Verdict, reviewer_of
from faim_core.case.store import log as log_rows
from faim_core.case.store.sql import Connection


class Former(NamedTuple):
    """A verdict that was changed, withdrawn or undone."""

    verdict: str
    reviewer: str
    time: str
    crops: tuple[str, ...]


def former_verdicts(db: Connection, subject: int, standing: list[Verdict]) -> list[Former]:
    """Oldest first. One that was only given again, or got another note, or lost a frame, still stands."""
    held = {(verdict.verdict, comparable(verdict.reviewer), key) for verdict in standing for key in verdict.crops}
    former = []
    for entry in log.entries(db, VerdictGiven, subject=subject):
        given = entry.event
        opinions = {(str(given.verdict), comparable(reviewer_of(entry)), key) for key in given.crops}
        if given.verdict and held.isdisjoint(opinions):
            former.append(Former(given.verdict, reviewer_of(entry), entry.time, given.crops))
            held |= opinions
    return former


def rewritten_entries(db: Connection, erasures: list[log.Entry[Erasure]]) -> dict[int, int | None]:
    """The subject of each entry that those erasures changed, by the entry's number."""
    rewritten: set[int] = set()
    for erasure in erasures:
        with suppress(*log.MISFITS):  # the report says that the log does not verify
            rewritten.update(map(int, json.loads(erasure.row.amends)))
    return {row.id: row.subject for row in log_rows.rows(db) if row.id in rewritten} if rewritten else {}
