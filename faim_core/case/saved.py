"""A search as the log holds it. A new search and a reopened one are the same thing."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sqlite_utils import Database

from faim_core.case import log
from faim_core.case.case import Crop, read_crops
from faim_core.case.query import QueryImage, Settings, open_record
from faim_core.matching.hits import STRANGER_DISTANCE

Result = dict[str, Any]  # as `faim search --json` prints it


def paths_in(result: Result) -> list[str]:
    """The candidate and its intermediaries."""
    chains = [chain for route in result["routes"].values() for chain in route["chains"]]
    return [result["path"], *(path for chain in chains for path in chain["intermediaries"])]


@dataclass(frozen=True)
class Search:
    id: int
    enquiry: int  # the first search of the line of refinements that this one belongs to
    images: list[QueryImage]  # without any that were erased
    reliabilities: list[float]
    settings: Settings
    gallery: dict[str, Any]  # its state when it was searched
    results: list[Result]  # without any that were erased
    crops: dict[str, Crop]  # by the paths in the results

    @property
    def weak(self) -> bool:
        """Whether even the best candidate is no closer than the nearest stranger usually is."""
        return bool(self.results) and self.results[0]["distance"] > STRANGER_DISTANCE[self.settings.method]


def crops_by_hash(db: Database, hashes: dict[str, str]) -> dict[str, Crop]:
    """The crops as the case knows them now. One that has left the gallery keeps only its path and hash."""
    rows = {
        path: db.execute("SELECT id FROM crops WHERE sha256 = ?", [sha256]).fetchone()
        for path, sha256 in hashes.items()
    }
    ids = {path: row[0] if row else 0 for path, row in rows.items()}
    known = read_crops(db, ids.values())
    return {path: known.get(id) or Crop(id, Path(path), hashes[path], 0, 0, 0, None, None) for path, id in ids.items()}


def open_search(db: Database, number: int | None) -> Search:
    details = log.logged_search(db, number).details
    opened = [(open_record(db, record), record.get("reliability")) for record in details["images"]]
    return Search(
        id=details["search"],
        enquiry=details["enquiry"],
        images=[image for image, _ in opened if image],
        reliabilities=[reliability for image, reliability in opened if image],
        settings=Settings.of(details["settings"]),
        gallery=details["gallery"],
        results=[result for result in details["results"] if "path" in result],
        crops=crops_by_hash(db, details["hashes"]),
    )


def list_searches(db: Database) -> list[tuple[int, int, str, str]]:
    """Each search's number, enquiry, time and first image's path."""
    fields = ", ".join(f"json_extract(details, '$.details.{name}')" for name in ("search", "enquiry"))
    path = "coalesce(json_extract(details, '$.details.images[0].path'), '[erased]')"
    sql = f"""SELECT {fields}, time, CAST({path} AS BLOB)
        FROM log WHERE action = 'search' AND json_valid(details) ORDER BY id"""
    return [(id, enquiry, time, path.decode(errors="replace")) for id, enquiry, time, path in db.execute(sql)]
