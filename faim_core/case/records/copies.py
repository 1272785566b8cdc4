"""What each of a file's paths says of its camera, time and track. Identical copies can disagree."""

from __future__ import annotations

from functools import cache
from pathlib import PurePath
from typing import TYPE_CHECKING, NamedTuple

from faim_core.case.paths import stored_path
from faim_core.case.store import cameras, files, sources
from faim_core.case.store.files import Given, StoredPath
from faim_core.case.store.sources import Source
from faim_core.case.store.sql import Connection
from faim_core.intake.instants import apart, completed
from faim_core.intake.labels import folded
from faim_core.intake.origin import Origin
from faim_core.text import storable

if TYPE_CHECKING:
    from faim_core.intake.pattern import Pattern


@cache
def compiled(pattern: str) -> Pattern:
    from faim_core.intake.pattern import Pattern

    return Pattern(pattern)


def pattern_origin(source: Source | None, path: PurePath) -> Origin:
    return compiled(source.pattern).read(path) if source and source.pattern else Origin()


def named_origin(source: Source | None, path: str) -> Origin:
    """The source's camera outranks its pattern, and that the names that FAIM knows."""
    from faim_core.intake.naming import read_origin  # a refresh that finds nothing new never loads the layouts

    parsed = stored_path(path)
    known = read_origin(parsed)
    if source and source.pattern:
        own = pattern_origin(source, parsed)
        known = own._replace(time=completed(own.time, known.time)).over(known)
    return Origin(source.camera).over(known) if source and source.camera else known


def as_stored(known: list[Source], path: str, origin: Origin) -> Given:
    """The camera's name gets its site before it."""
    source = sources.owner(known, path)
    camera = origin.camera and storable(origin.camera)
    if source and camera and origin.site:
        from faim_core.intake.camera_names import site_name

        depth = folder_depth(sources.family(known, source)[0].path)
        camera = cameras.at_site(storable(site_name(origin.site, depth)), camera)
    return Given(camera, origin.time, source.track_number(origin.track) if source else None)


@cache
def folder_depth(folder: str) -> int:
    return len(stored_path(folder).parts)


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
    return any(other.row.state in files.LIVE and disagree(believed.says, other.says) for other in others)


def disagree(ours: Given, theirs: Given) -> bool:
    """A copy of a whole folder has another site, but says the same."""
    names = {folded(cameras.plain_name(said.camera)) for said in (ours, theirs) if said.camera}
    return len(names) > 1 or bool(ours.time and theirs.time and apart(ours.time, theirs.time))
