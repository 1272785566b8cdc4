"""Frames that a reviewer has split off their sighting, because they show someone else.

The log keeps each ranking as it was made. A subject's splits are applied whenever one of its searches is read.
"""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from faim_core.case.records import log
from faim_core.case.records.crops import Crop, read_by_key
from faim_core.case.records.events import FramesSplit, SearchMade
from faim_core.case.records.results import Result, Route
from faim_core.case.records.subjects import undone_entries
from faim_core.case.store.sql import Connection


def split_frames(db: Connection, subject: int) -> dict[str, int]:
    """For each frame that is split off, the log entry that last did so. Frames of one entry stay together."""
    undone = undone_entries(db, subject)
    standing = [entry for entry in log.entries(db, FramesSplit, subject=subject) if entry.id not in undone]
    return {key: entry.id for entry in standing for key in entry.event.crops}


def parts_of(db: Connection, result: Result, split: dict[str, int]) -> Iterator[Result]:
    """The best frame earned the strength and the chains, so only the part that holds it keeps them."""
    parts: dict[int | None, list[str]] = {}
    for key in result.sighting:
        parts.setdefault(split.get(key), []).append(key)
    best, *rest = parts.values()
    yield replace(result, others=tuple(best[1:]))
    for first, *others in rest:
        crop = read_by_key(db, [first]).get(first) or Crop(first, Path())
        yield replace(
            result,
            crop=first,
            others=tuple(others),
            split_from=result.crop,
            path=crop.path,
            frame=crop.frame,
            seconds=crop.seconds,
            box=crop.box,
            strength=None,
            reliability=crop.reliability,
            camera=crop.camera,
            time=crop.time,
            warnings=(),
            routes={name: Route(feasibility=0.0, distance=1.0, chains=()) for name in result.routes},
        )


def with_splits(db: Connection, made: SearchMade) -> SearchMade:
    """The search with a result for each part of a sighting that has been split."""
    split = split_frames(db, made.subject)
    return replace(made, results=tuple(part for result in made.results for part in parts_of(db, result, split)))
