"""What indexing some folders would do, worked out before anything is changed."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path, PurePath

from faim_core.case.folder import CaseFolder
from faim_core.case.ingest.options import Options, exclusion_in
from faim_core.case.paths import PathLike, resolved, within
from faim_core.case.records.copies import compiled
from faim_core.case.store import files, sources
from faim_core.case.store.files import PathState
from faim_core.case.store.sources import NEW_SOURCE, RULES, Source
from faim_core.case.store.sql import Connection
from faim_core.errors import FaimError
from faim_core.intake.discovery import Found, discover
from faim_core.intake.exclusions import Exclusions
from faim_core.intake.origin import Origin
from faim_core.jobs import Job

PATH_ENCODING = (sys.getfilesystemencoding(), sys.getfilesystemencodeerrors())  # `os.fsencode` takes twice as long
PRESENT = PathState.PRESENT.value  # and so does comparing with a member of an enumeration
MISSING = PathState.MISSING.value


def check_source(case: CaseFolder, given: PathLike) -> Path:
    folder = resolved(given)
    if not folder.is_dir():
        raise FaimError(f"There is no folder at {given}. Check the path, and that its drive is plugged in.")
    if case.path.is_relative_to(folder) or folder.is_relative_to(case.path):
        raise FaimError(f"The case lies inside {given} or around it, and sources are only read. Keep the two apart.")
    return folder


@dataclass
class Plan:
    folders: list[str] = field(default_factory=list)
    sources: list[Source] = field(default_factory=list)  # all of the case's, as they will be
    outdated: list[Source] = field(default_factory=list)  # those that an earlier FAIM read, as they are
    found: list[str] = field(default_factory=list)
    todo: list[Found] = field(default_factory=list)  # new and changed files
    gone: list[str] = field(default_factory=list)  # known paths that were not found
    returned: list[str] = field(default_factory=list)  # missing ones that are back, unchanged
    given: dict[str, Origin] = field(default_factory=dict)  # by the CSV file
    unmatched: list[str] = field(default_factory=list)  # its paths that name no file
    ignored_columns: tuple[str, ...] = ()  # of that file
    left_out: dict[str, Found] = field(default_factory=dict)  # files and folders, by path
    leaving: dict[str, str] = field(default_factory=dict)  # known paths that are left out now, each with the reason
    options: Options = Options()
    exclusions: list[Exclusions] = field(default_factory=list)  # of each source that was walked
    warnings: list[str] = field(default_factory=list)

    def add_source(self, folder: str) -> None:
        """One inside another starts with that one's pattern, camera and exclusions."""
        around = sources.owner(self.sources, folder)
        own = around._replace(id=NEW_SOURCE, path=folder) if around else Source(NEW_SOURCE, folder, None, rules=RULES)
        if around and around.path == folder:
            own = around
            self.sources.remove(around)
        self.sources.append(self.options.applied_to(own))
        self.sources.sort(key=lambda source: source.path)

    def walk(self, folder: str) -> Iterator[Found]:
        """Each source in it has its own exclusions, so a recycle bin that was added on purpose is read."""
        inside = {source.path: source for source in self.sources if within(source.path, folder)}
        walked = [
            Exclusions(path, source.exclude)
            for path, source in inside.items()
            if source.online and os.path.realpath(path) == path
        ]
        self.exclusions += walked
        return chain.from_iterable(discover(Path(each.root), each, apart=inside) for each in walked)

    def survey(self, db: Connection, folder: str, job: Job) -> None:
        known = files.stamps_below(db, folder)
        found_before = len(self.found) + len(self.left_out)
        for found in job.each("Listing files", self.walk(folder)):
            stamp = known.pop(found.path.encode(*PATH_ENCODING), None)
            if found.problem:
                self.survey_skipped(found, folder, stamp)
                continue
            self.found.append(found.path)
            if stamp == (found.size, found.modified, PRESENT):
                continue
            if stamp == (found.size, found.modified, MISSING):
                self.returned.append(found.path)
            else:
                self.todo.append(found)
        if known and len(self.found) + len(self.left_out) == found_before:
            raise FaimError(
                f"{folder} is empty, but held {len(known):,} files before. Check that its drive is plugged in."
            )
        for encoded, (*_, state) in known.items():
            path = os.fsdecode(encoded)
            if reason := self.reason_to_leave(path):
                self.leaving[path] = reason
            elif state == PRESENT:
                self.gone.append(path)

    def survey_skipped(self, found: Found, folder: str, stamp: tuple[int, int, str] | None) -> None:
        if found.path == folder:
            raise FaimError(f"{folder}: {found.problem}. Check its permissions.")
        if not found.is_left_out:
            self.found.append(found.path)
            self.todo.append(found)
            return
        self.left_out[found.path] = found
        if stamp != (found.size, found.modified, PRESENT):
            self.leaving[found.path] = str(found.problem)

    def reason_to_leave(self, path: str) -> str | None:
        """Of the folder around it that is left out, unless the path has a source of its own in there."""
        source = sources.owner(self.sources, path)
        for folder in map(str, Path(path).parents) if source and self.left_out else ():
            if source and folder == source.path:
                break
            if folder in self.left_out:
                return self.left_out[folder].problem
        return None


def outdated(known: list[Source], folders: list[str]) -> list[Source]:
    """The sources in or around those folders that were read by earlier rules."""
    return [
        source
        for source in known
        if source.rules < RULES and any(within(source.path, each) or within(each, source.path) for each in folders)
    ]


def make_plan(
    case: CaseFolder,
    db: Connection,
    folders: Sequence[PathLike],
    options: Options,
    job: Job,
) -> Plan:
    names = list(dict.fromkeys(str(check_source(case, folder)) for folder in folders))
    if not names:
        raise FaimError("No folder is named. Give at least one.")
    pattern = options.pattern
    reader = compiled(pattern) if pattern else None
    table = None
    if options.metadata:
        from faim_core.intake.metadata import Metadata

        table = Metadata(Path(options.metadata))
    plan = Plan(folders=names, sources=sources.read_all(db), options=options.checked(names))
    plan.outdated = outdated(plan.sources, names)
    plan.sources = [source._replace(rules=RULES) if source in plan.outdated else source for source in plan.sources]
    for name in names:
        plan.add_source(name)
    for name in names:
        if not any(within(name, other) for other in names if other != name):
            plan.survey(db, name, job)
    if reader and not any(any(reader.read(PurePath(path))) for path in plan.found):
        raise FaimError(f"The pattern {pattern} fits no file. It must cover a path's end, the file's ending included.")
    used = {text for exclusions in plan.exclusions for text in exclusions.used}
    for text in plan.options.exclude or ():
        if not any(exclusion_in(name, text) in used for name in names):
            plan.warnings.append(f"Nothing is excluded by {text}. Check its spelling.")
    if table:
        plan.given, plan.unmatched = table.match(plan.found, names)
        plan.ignored_columns = table.table.ignored
    return plan
