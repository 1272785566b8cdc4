"""The last step of an erasure: rewriting the database, so that no deleted byte lingers in its pages."""

from __future__ import annotations

from faim_core.case.folder import MEGABYTE, CaseFolder
from faim_core.case.store import connections, state
from faim_core.case.store.sql import Connection
from faim_core.errors import FaimError

UNFINISHED = "An erasure is unfinished: FAIM no longer shows what was erased, but bytes of it may linger in the case."


def room_needed(folder: CaseFolder) -> int:
    """Bytes, for one copy of the database and for the write-ahead log through which it is copied back."""
    return 2 * folder.database.stat().st_size + MEGABYTE


def unfinished_erasure(folder: CaseFolder, db: Connection) -> str | None:
    if not state.read(db).unswept:
        return None
    needed = room_needed(folder)
    lacking = folder.room_lacking(needed)
    remedy = f"Free {lacking:,} MB more. " if lacking else ""
    return (
        f"{UNFINISHED} Finishing needs {needed // MEGABYTE + 1:,} MB of room on its disk. "
        f"{remedy}The next search, indexing or repair finishes it."
    )


def sweep(folder: CaseFolder, db: Connection) -> None:
    """Finish any erasure, if that can be done now. Call this while holding `CaseFolder.changing`."""
    if not state.read(db).unswept or folder.room_lacking(room_needed(folder)):
        return
    try:
        with connections.explained(folder.database):
            if connections.rewrite(db, folder.path):
                state.set_unswept(db, False)
    except FaimError:
        return  # `unfinished_erasure` goes on saying so
