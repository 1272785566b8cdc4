"""What indexing some folders would do, worked out before anything is changed."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from threading import Event
from typing import Any

from sqlite_utils import Database

from faim_core.case.case import Case
from faim_core.case.paths import below
from faim_core.errors import FaimError
from faim_core.intake.decode import UnreadableImageError, decode_with_exif, read_bytes
from faim_core.intake.discovery import Found, discover
from faim_core.intake.metadata import Metadata
from faim_core.intake.naming import Origin, read_origin
from faim_core.intake.pattern import Pattern

EXAMPLES = 12


def check_source(case: Case, folder: Path) -> Path:
    if not folder.is_dir():
        raise FaimError(f"There is no folder at {folder}. Check the path, and that its drive is plugged in.")
    if case.folder.is_relative_to(folder.resolve()) or folder.resolve().is_relative_to(case.folder):
        raise FaimError(f"The case lies inside {folder} or around it, and sources are only read. Keep the two apart.")
    return folder.resolve()


@dataclass
class Plan:
    patterns: dict[Path, Pattern | None] = field(default_factory=dict)  # by source
    source_of: dict[str, Path] = field(default_factory=dict)  # for every file found
    todo: dict[str, Found] = field(default_factory=dict)  # new and changed files
    gone: list[bytes] = field(default_factory=list)
    given: dict[str, Origin] = field(default_factory=dict)  # by the CSV file
    unmatched: list[str] = field(default_factory=list)  # its paths that name no file
    new_pattern: bool = False

    def survey(self, db: Database, folder: Path, cancel: Event) -> None:
        rows = db.execute("SELECT path, size, modified FROM files WHERE path >= ? AND path < ?", below(folder))
        known, hidden, seen = {path: (size, modified) for path, size, modified in rows}, [], False
        for found in discover(folder):
            if cancel.is_set():
                return
            if found.path == str(folder):
                raise FaimError(f"{folder}: {found.problem}. Check its permissions.")
            self.source_of[found.path], seen = folder, True
            if known.pop(os.fsencode(found.path), None) != (found.size, found.modified) or found.problem:
                self.todo[found.path] = found
            if found.problem:  # what lies in a folder that cannot be read is out of sight, not gone
                hidden.append(below(found.path)[0])
        if known and not seen:
            raise FaimError(
                f"{folder} is empty, but held {len(known)} files before. Check that its drive is plugged in."
            )
        self.gone += [path for path in known if not path.startswith(tuple(hidden))]

    def origin(self, file: str) -> Origin:
        """The CSV file outranks the pattern, and the pattern outranks the names that FAIM knows."""
        path, pattern = PurePath(file), self.patterns[self.source_of[file]]
        named = pattern.read(path).over(read_origin(path)) if pattern else read_origin(path)
        return self.given[file].over(named) if file in self.given else named

    def recall_given(self, db: Database, folder: Path) -> None:
        """What earlier CSV files gave still outranks names."""
        sql = "SELECT path, given, camera, time, track FROM files WHERE given AND path >= ? AND path < ?"
        for path, bits, *values in db.execute(sql, below(folder)):
            earlier = Origin(*(os.fsdecode(value) if bits >> n & 1 else None for n, value in enumerate(values)))
            if (file := os.fsdecode(path)) in self.source_of:
                self.given[file] = self.given.get(file, Origin()).over(earlier)

    def preview(self) -> dict[str, Any]:
        """Counts come from names and the CSV file. Only the examples' EXIF data is read."""
        origins = {file: self.origin(file) for file in self.source_of}
        examples = []
        for file in list(origins)[:: max(len(origins) // EXAMPLES, 1)][:EXAMPLES]:
            try:
                origin = origins[file].over(decode_with_exif(read_bytes(Path(file)))[1])
            except UnreadableImageError:
                continue
            examples.append(
                {"path": file} | origin._asdict() | {"track": origin.track and origin.track.rpartition("#")[2]}
            )
        return {
            "found": len(origins),
            "cameras": dict(Counter(origin.camera for origin in origins.values() if origin.camera)),
            "with_time": sum(bool(origin.time) for origin in origins.values()),
            "tracks": len({origin.track for origin in origins.values()} - {None}),
            "examples": examples,
            "unmatched_metadata": self.unmatched,
        }


def make_plan(
    case: Case, folders: Sequence[Path], pattern: str | None, metadata: Path | None, cancel: Event | None = None
) -> Plan:
    """A source keeps its pattern until it is given another, or an empty one."""
    sources, cancel = [check_source(case, folder) for folder in folders], cancel or Event()
    table, plan = Metadata(metadata) if metadata else None, Plan(new_pattern=pattern is not None)
    with case.connect() as db:
        stored = dict(db.execute("SELECT path, pattern FROM sources"))
        for source in sources:
            text = stored.get(os.fsencode(source)) if pattern is None else pattern
            plan.patterns[source] = Pattern(text) if text else None
            plan.survey(db, source, cancel)
    if cancel.is_set():
        return Plan()
    if pattern and not any(map(any, map(Pattern(pattern).read, map(PurePath, plan.source_of)))):
        raise FaimError(f"The pattern {pattern} fits no file. It must cover a path's end, the file's ending included.")
    if table:
        plan.given, plan.unmatched = table.match(plan.source_of)
    if table or plan.new_pattern:
        with case.connect() as db:
            for source in sources:
                plan.recall_given(db, source)
    return plan
