"""A CSV file that gives crops their camera, time and track."""

from __future__ import annotations

import os
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path, PurePath

from faim_core.errors import FaimError
from faim_core.intake.labels import LONGEST_LABEL
from faim_core.intake.naming import Origin, track_in
from faim_core.intake.table import label, read_table
from faim_core.intake.times import read_times

NO_VALUE = {"", "-", "n/a", "#n/a", "na", "nan", "nat", "null", "none", "unknown"}
NO_DATE = ("0001-01-01", "1753-01-01", "9999-12-31")  # what .NET and SQL Server write for none


def parts_of(path: str) -> tuple[str, ...]:
    """Paths are compared whichever slash they use, and however their accents are encoded."""
    return tuple(
        part for part in unicodedata.normalize("NFC", path).replace("\\", "/").split("/") if part not in ("", ".")
    )


class Metadata:
    def __init__(self, path: Path) -> None:
        self.path = path
        rows = dict(read_table(path, ["path"]))
        if not any(name in row for row in rows.values() for name in Origin._fields):
            raise FaimError(f"{path} gives no camera, time or track. Name a column so, and fill it in.")
        cells = {
            name: {line: row[name] for line, row in rows.items() if row.get(name, "").lower() not in NO_VALUE}
            for name in Origin._fields
        }
        for name in ("camera", "track"):
            if too_long := [line for line, cell in cells[name].items() if len(cell) > LONGEST_LABEL]:
                raise FaimError(
                    f"{path}, line {too_long[0]}: the {name} has more than {LONGEST_LABEL} characters. "
                    "Shorten it, or close its quote."
                )
        times = {line: time for line, time in read_times(path, cells["time"]).items() if not time.startswith(NO_DATE)}
        cameras, tracks = ({line: label(cell) for line, cell in cells[name].items()} for name in ("camera", "track"))
        tracks = {line: track for line, track in tracks.items() if track != "-1"}  # trackers' word for none
        self.rows = [
            (line, row["path"], Origin(cameras.get(line), times.get(line), tracks.get(line)))
            for line, row in rows.items()
        ]

    def match(self, files: Iterable[str]) -> tuple[dict[str, Origin], list[str]]:
        """Each file's origin, and the rows' paths that name no file.

        A row's path is absolute, or relative to the CSV file, or else the end of just one file's path.
        """
        by_path = {parts_of(file): file for file in files}
        by_ending: dict[int, dict[tuple[str, ...], list[str]]] = {}
        origins: dict[str, Origin] = {}
        unmatched = []
        for line, given, origin in self.rows:
            ending = parts_of(given)
            if len(ending) not in by_ending:
                by_ending[len(ending)] = defaultdict(list)
                for parts, file in by_path.items():
                    by_ending[len(ending)][parts[-len(ending) :]].append(file)
            whole = by_path.get(
                parts_of(os.path.realpath(self.path.parent / given.replace("\\", "/").replace("\0", "")))
            )
            fitting = [whole] if whole else by_ending[len(ending)].get(ending, [])
            if len(fitting) > 1:
                raise FaimError(f"{self.path}, line {line}: {given} fits {len(fitting)} files. Give its folders too.")
            if not fitting:
                unmatched.append(given)
                continue
            origin = origin._replace(track=track_in(PurePath(fitting[0]), origin.track))
            if origins.setdefault(fitting[0], origin) != origin:
                raise FaimError(f"{self.path}, line {line}: {given} is listed before with other values. Keep one line.")
        if not origins:
            raise FaimError(f"No path in {self.path} names a file in these folders. Check its path column.")
        return origins, unmatched
