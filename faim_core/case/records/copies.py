"""What each of a file's paths says of its camera, time and track. Identical copies can disagree."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

from faim_core.case.paths import stored_path
from faim_core.case.store import files, sources
from faim_core.case.store.files import Given, StoredPath
from faim_core.case.store.sources import Source
from faim_core.case.store.sql import Connection
from faim_core.intake.naming import Origin, read_origin
from faim_core.intake.pattern import Pattern
from faim_core.text import storable

compiled = cache(Pattern)


def named_origin(source: Source | None, path: str) -> Origin:
    """The source's camera outranks its pattern, and that the names that FAIM knows."""
    parsed = stored_path(path)
    known = read_origin(parsed)
    if source and source.pattern:
        known = compiled(source.pattern).read(parsed).over(known)
    return known._replace(camera=source.camera) if source and source.camera else known


def as_stored(known: list[Source], path: str, origin: Origin) -> Given:
    source = sources.owner(known, path)
    track = source.track_number(origin.track) if source else None
    return Given(origin.camera and storable(origin.camera), origin.time, track)


def named(known: list[Source], path: str) -> Given:
    return as_stored(known, path, named_origin(sources.owner(known, path), path))


class Copy(NamedTuple):
    row: StoredPath
    given: Given  # by a CSV file
    named: Given  # by its path

    @property
    def says(self) -> Given:
        return self.given.over(self.named)

    def precedence(self) -> tuple[bool, int, int, int]:
        """Being offline for a while changes nothing here, so it never changes a crop's camera or time."""
        return self.row.state not in files.LIVE, self.given.count(None), self.says.count(None), self.row.id


def copies_of(db: Connection, known: list[Source], sha256: str) -> list[Copy]:
    """First the one that is believed: the one that says most, and of those the one that was found first."""
    copies = [Copy(row, files.given_to(db, row.id), named(known, row.path)) for row in files.paths_of(db, sha256)]
    return sorted(copies, key=Copy.precedence)


def copies_disagree(db: Connection, sha256: str) -> bool:
    """Whether a copy gives another camera or time than the one that is believed."""
    believed, *others = copies_of(db, sources.read_all(db), sha256)
    for other in others:
        pairs = [(believed.says.camera, other.says.camera), (believed.says.time, other.says.time)]
        if other.row.state in files.LIVE and any(ours and theirs and ours != theirs for ours, theirs in pairs):
            return True
    return False
