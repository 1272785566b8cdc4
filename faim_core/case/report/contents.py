"""What a report says, gathered from the log."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from faim_core.case import log
from faim_core.case.case import Case
from faim_core.case.query import QueryImage, open_record
from faim_core.case.verdicts import VERDICTS, current_verdicts


@dataclass
class Marked:
    verdict: log.Entry
    result: dict[str, Any]  # as it was logged


@dataclass
class Searched:
    entry: log.Entry
    images: list[QueryImage | None]  # None where erased
    marked: list[Marked]


@dataclass
class Contents:
    name: str
    status: dict[str, Any]
    time: str
    operator: str
    entries: int
    head: str
    problems: list[str]
    searches: list[Searched]
    erasures: list[log.Entry]
    shown: set[str] | None  # the hashes of the crops that may be shown, or None for all

    def shows(self, sha256: str) -> bool:
        return self.shown is None or sha256 in self.shown


def gather(case: Case, show_intermediaries: bool) -> Contents:
    """Intermediaries may be bystanders, so only those that were marked or searched for are shown unless asked."""
    with case.connect() as db, db.atomic():
        verdicts, searches = current_verdicts(db), []
        for entry in log.entries(db, "action = 'search'"):
            details = entry.details
            keyed = [
                (result, (details["enquiry"], details["hashes"].get(result.get("path"))))
                for result in details["results"]
            ]
            marked = [Marked(verdicts[key], result) for result, key in keyed if key in verdicts]
            marked = [each for each in marked if each.verdict.details["search"] == details["search"]]
            marked.sort(key=lambda each: each.verdict.details["verdict"] != VERDICTS[0])
            searches.append(Searched(entry, [open_record(db, record) for record in details["images"]], marked))
        shown = {sha256 for _, sha256 in verdicts} | {
            i.sha256 for search in searches for i in search.images if i and not i.box
        }
        entries, head = log.head(db)
        return Contents(
            name=case.folder.name,
            status=case.status(),
            time=datetime.now(UTC).isoformat(timespec="seconds"),
            operator=log.operator(),
            entries=entries,
            head=head,
            problems=list(log.problems(db)),
            searches=searches,
            erasures=list(log.entries(db, "action = 'erasure'")),
            shown=None if show_intermediaries else shown,
        )
