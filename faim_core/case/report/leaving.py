"""The rules for anything that leaves a case: where it may go, and that it is logged."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from faim_core.case.folder import CaseFolder
from faim_core.case.records import log
from faim_core.case.records.events import Export
from faim_core.case.store import sources
from faim_core.case.store.sql import Connection
from faim_core.errors import FaimError

Outcome = TypeVar("Outcome")


class ErasedMeanwhile(Exception):
    """What was gathered may hold what has been erased since, so it must be gathered again."""


def is_same_place(first: Path, second: Path) -> bool:
    """Also under another spelling, as on a disk that ignores the case of letters."""
    try:
        return first == second or first.samefile(second)
    except OSError:
        return False


def check_place(case: CaseFolder, db: Connection, out: Path) -> None:
    """`out` has its links followed."""
    if not out.parent.is_dir():
        raise FaimError(f"There is no folder at {out.parent}. Create it, or choose another place.")
    barred = [case.path, *(Path(source.path) for source in sources.read_all(db))]
    if any(is_same_place(place, folder) for place in [out, *out.parents] for folder in barred):
        raise FaimError(f"{out} lies inside the case or one of its sources. Choose another place.")


def log_export(case: CaseFolder, export: Export, erasures: int) -> None:
    """`erasures` is how many the log held when the export was gathered. A read-only case logs nothing."""
    with case.reading() if case.read_only else case.writing() as db:
        if log.count_erasures(db) != erasures:
            raise ErasedMeanwhile
        if not case.read_only:
            log.append(db, export)


def until_unerased(case: CaseFolder, export: Callable[[], Outcome]) -> Outcome:
    """Run an export, and again from the start whenever something was erased meanwhile."""
    if not case.read_only:
        case.upgrade()
    while True:
        with suppress(ErasedMeanwhile):
            return export()
