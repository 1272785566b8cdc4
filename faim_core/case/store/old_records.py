"""The part of a migration that only the old log can give.

When a marked crop's file went, formats 1 and 2 kept its thumbnail but forgot its path, camera and time.
"""

from __future__ import annotations

import json
import os
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from faim_core.case.paths import moved
from faim_core.case.store import cameras, crops, files
from faim_core.case.store.sql import Connection, insert


class LastSeen(NamedTuple):
    path: str = ""
    camera: str | None = None
    time: str | None = None  # by the camera's own clock


class LogReader:
    """Follows the log, and remembers what it last said of some crops."""

    def __init__(self, hashes: list[str]) -> None:
        self.seen = dict.fromkeys(hashes, LastSeen())
        self.offsets: dict[str, int] = {}
        self.zones: dict[str, str | None] = {}

    def read(self, action: str, details: dict[str, Any]) -> None:
        if action == "clock":
            self.offsets[details["camera"]] = details["offset"]
            self.zones[details["camera"]] = details["zone"]
        elif action == "relink":
            for sha256, seen in self.seen.items():
                self.seen[sha256] = seen._replace(path=moved(seen.path, details["old"], details["new"]))
        elif action == "search":
            results = {result.get("path"): result for result in details["results"]}
            for path, sha256 in details["hashes"].items():
                if sha256 in self.seen:
                    self.seen[sha256] = self.seen[sha256]._replace(path=path)
                    if path in results:
                        self.seen[sha256] = LastSeen(path, results[path]["camera"], self.uncorrected(results[path]))

    def uncorrected(self, result: dict[str, Any]) -> str | None:
        if not result["time"]:
            return None
        time = datetime.fromisoformat(result["time"])
        zone = self.zones.get(result["camera"])
        if zone and time.utcoffset() == time.replace(tzinfo=ZoneInfo(zone)).utcoffset():
            time = time.replace(tzinfo=None)  # the clock's setting gave it that zone
        return (time - timedelta(seconds=self.offsets.get(result["camera"], 0))).isoformat()


def keep_crops_without_files(db: Connection, camera_ids: dict[str, int]) -> None:
    file_ids = dict(db.execute("SELECT sha256, id FROM files WHERE path IS NULL"))
    if not file_ids:
        return
    reader = LogReader(list(file_ids))
    for action, sealed in db.execute("SELECT action, details FROM old_log ORDER BY id"):
        with suppress(ValueError, LookupError, TypeError):  # `verify` reports a damaged entry
            reader.read(action, json.loads(sealed)["details"])
    for sha256, seen in reader.seen.items():
        file = file_ids[sha256]
        stamp = {"state": files.PathState.DROPPED, "size": -1, "modified": -1}
        files.set_speaking_path(db, file, insert(db, "paths", path=os.fsencode(seen.path), file=file, **stamp))
        if seen.camera and seen.camera not in camera_ids:
            camera_ids[seen.camera] = cameras.add(db, seen.camera)
        crop = crops.StoredCrop(file, sha256, file, False, camera_ids.get(seen.camera or ""), seen.time, None)
        insert(db, "crops", id=file, **crops.checked_columns(crop))
