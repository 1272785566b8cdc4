"""Taking files out of the gallery without erasing them. Their verdicts stay."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from faim_core.case.ingest.origins import Origins
from faim_core.case.records import events, log
from faim_core.case.records.keys import hash_in
from faim_core.case.store import files
from faim_core.case.store.files import Given, PathState, StoredPath
from faim_core.case.store.sql import Connection
from faim_core.intake.exclusions import EXCLUDED

if TYPE_CHECKING:
    from faim_core.case.ingest.planning import Plan


def drop_path(db: Connection, row: StoredPath) -> None:
    if row.file:
        files.change_path(db, row._replace(state=PathState.DROPPED))
    else:
        files.delete_path(db, row.id)


def forget_dropped(db: Connection, origins: Origins, hashes: Iterable[str]) -> None:
    """A picture that the log mentions leaves the gallery too, but its thumbnail stays for searches and reports."""
    mentioned = {hash_in(each.key) for entry in log.entries(db, events.Event) for each in entry.event.mentions()}
    for sha256 in hashes:
        files.forget_dropped_copies(db, sha256)
        origins.settle(sha256)
        if sha256 not in mentioned and all(row.state == PathState.DROPPED for row in files.paths_of(db, sha256)):
            files.delete(db, [sha256])


def leave_out(db: Connection, origins: Origins, plan: Plan) -> int:
    """Record what is left out, and return how many indexed files that takes from the gallery.

    Litter is forgotten. What the user excluded keeps all that is known of it, in case it is let in again.
    """
    litter = set()
    count = 0
    for path, reason in plan.leaving.items():
        row = files.live_path(db, path)
        if row:
            drop_path(db, row)
        if row and row.sha256:
            count += 1
            origins.settle(row.sha256)
            if reason != EXCLUDED:
                litter.add(row.sha256)
        if path in plan.left_out:
            files.add_path(db, plan.left_out[path], None, Given())
    if litter:
        forget_dropped(db, origins, litter)
    return count
