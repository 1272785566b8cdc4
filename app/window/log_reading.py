"""What the audit log's dialog shows: its rows, an entry as it is stored, and how a replay differed."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING

from app.log_wording import Line, log_lines
from app.window.widgets import crop_caption
from faim_core.case.case import Case
from faim_core.errors import FaimError
from faim_core.jobs import Job

if TYPE_CHECKING:
    from faim_core.case.search.replay import Replayed

LONGEST_STORED = 20_000  # characters that are shown of an entry as it is stored

Cells = tuple[str, str, str, str, str]


def read_log(case: Case, job: Job) -> list[tuple[Line, Cells]]:
    """Call this in a worker. A sighting's camera and time are as they are now, since the log does not hold them."""
    lines = list(log_lines(job.each("Reading the log", case.log())))
    places = {crop.key: crop_caption(crop) for crop in case.crops({line.crop for line in lines if line.crop})}

    def cells(line: Line) -> Cells:
        entry = line.entry
        when = str(entry.time)[:19].replace("T", " ")
        return str(entry.id), when, str(entry.operator), places.get(line.crop or "", ""), line.sentence

    return [(line, cells(line)) for line in reversed(lines)]


def replay_lines(replayed: Replayed, marked: set[str]) -> Iterator[str]:
    """One candidate fewer moves all those below it, so say first who came and went."""
    then = {each.then.crop: (each.rank, each.then) for each in replayed.differences if each.then}
    now = {each.now.crop: each.rank for each in replayed.differences if each.now}
    gone = then.keys() - now.keys()
    moved = len(then) - len(gone)
    counts = f"{len(gone):,} no longer listed, {len(now) - moved:,} new, {moved:,} listed at another rank or closeness"
    lost = len(gone & marked)
    kept = f"Marked possible or unsure, and no longer listed by the same frame: {lost:,}." if lost else ""
    yield f"Search {replayed.id} now differs. Candidates: {counts}. {kept}".strip()
    for crop, (rank, side) in then.items():
        yield f"Rank {rank}, {side.path.name}: {f'now rank {now[crop]}' if crop in now else 'no longer listed'}"


def as_stored(line: Line) -> str:
    try:
        text = json.dumps(line.entry.as_written(), ensure_ascii=False)
    except FaimError as damage:
        return str(damage)
    return text if len(text) <= LONGEST_STORED else f"{text[:LONGEST_STORED]}…"
