"""The pictures that a subject was searched with, numbered across all its searches."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import dataclass

from faim_core.case.records.crops import Crop, read_by_key
from faim_core.case.records.results import QueryRecord
from faim_core.case.report.searched import Searched, pictures_of
from faim_core.case.store import sightings
from faim_core.case.store.sql import Connection


@dataclass(frozen=True)
class Reference:
    number: int
    record: QueryRecord
    is_removed: bool  # a later search took it out, so it no longer stands for the subject
    crop: Crop | None  # unless it is an outside picture
    frames: set[str]  # the keys of that crop's sighting


def removed_pictures(searches: dict[int, Searched]) -> set[str]:
    """Those that a refinement took out, and that no later search brought back."""
    removed: set[str] = set()
    for search in searches.values():
        if not search.undone:
            refined = [searches[search.made.refines]] if search.made.refines in searches else []
            removed = (removed | set(pictures_of(*refined))) - set(pictures_of(search))
    return removed


def read_references(
    db: Connection, searches: dict[int, Searched], marked_in: Collection[int], may_be_shown: Callable[[str], bool]
) -> dict[str, Reference]:
    """By key. A picture that was removed may show a stranger, so it stays only if a sighting was marked against it."""
    standing = pictures_of(*(search for search in searches.values() if not search.undone))
    current = standing.keys() - removed_pictures(searches)
    relied_on = pictures_of(*(searches[number] for number in sorted(marked_in)))
    records = {key: record for key, record in standing.items() if key in current} | relied_on
    crops = read_by_key(db, records)
    references: dict[str, Reference] = {}
    for key in filter(may_be_shown, records):
        frames = set(sightings.keys_with(db, crops[key].id)) if key in crops else set()
        references[key] = Reference(len(references) + 1, records[key], key not in current, crops.get(key), frames)
    return references
