"""Words that the window and the command share."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from faim_core.case.records.keys import box_in
from faim_core.errors import FaimError
from faim_core.text import counted

if TYPE_CHECKING:
    from faim_core.case.ingest.previewing import Preview
    from faim_core.case.records.erasure_plan import ErasurePlan
    from faim_core.case.records.status import Status
    from faim_core.case.records.verification import Verification

CAUTION = "These are candidates for a person to review. Feasibility is not a probability of identity."
BOX_ERASED = "A box goes without the picture that it is in, whose thumbnail and kept copies still show the person."
MOST_NAMED = 20  # paths in one list


def explain(error: BaseException) -> str:
    if isinstance(error, FaimError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename or 'A file'}: {error.strerror}. Check the path, its permissions and the free space."
    return f"FAIM met an unexpected error ({error!r}). Try again, and report it if it comes back."


def tally(status: Status) -> str:
    duplicates = counted(status.duplicates, "duplicate")
    found = counted(status.found, "file")
    return f"{found} found: {status.indexed:,} indexed, {duplicates}, {len(status.skipped):,} skipped"


def verification_verdict(found: Verification) -> str:
    """It claims no more than was checked."""
    if found.problems:
        return f"The case is not as recorded: {counted(len(found.problems), 'problem')}."
    if not found.originals:
        return "The case's own records are as recorded, but no original was checked."
    return "What could be checked is as recorded." if found.warnings else "All is as recorded."


def verification_lines(found: Verification) -> list[str]:
    checked = f"Checked {counted(found.originals, 'original')}, and the log up to entry {found.entries:,}."
    sound = f"{verification_verdict(found)} The log's head is {found.head}."
    return [checked, *found.warnings, *(found.problems or [sound])]


def preview_summary(seen: Preview) -> str:
    cameras = ", ".join(f"{name} ({count:,})" for name, count in list(seen.cameras.items())[:MOST_NAMED]) or "unknown"
    files = f"{counted(seen.found, 'file')}, {seen.with_time:,} with a time, in {counted(seen.tracks, 'track')}"
    return f"{files}. Cameras: {cameras}."


def erasure_lines(plan: ErasurePlan) -> Iterator[str]:
    """What an erasure would take."""
    yield f"This takes {counted(len(plan.keys), 'picture')}, with {counted(len(plan.crops), 'crop')}."
    if plan.verdicts or plan.notes:
        yield f"It takes {counted(plan.verdicts, 'verdict')} and {counted(plan.notes, 'note')}."
    if plan.searches:
        yield f"It takes the results of {counted(plan.searches, 'search')} that started from them."
    if any(map(box_in, plan.keys)):
        yield BOX_ERASED
    if plan.frames_left:
        yield f"It leaves {counted(plan.frames_left, 'other crop')} of the same sightings, with their verdicts."
    if plan.paths:
        yield "The files whose pictures go:"
    yield from plan.paths[:MOST_NAMED]
    if len(plan.paths) > MOST_NAMED:
        yield f"and {len(plan.paths) - MOST_NAMED:,} more."
