"""Parts of a gallery, by source, camera and time."""

from __future__ import annotations

from dataclasses import dataclass

from sqlite_utils import Database

from faim_core.case.paths import below

# The time on each camera's own wall clock, corrected by its offset.
LOCAL = """(SELECT id, path, camera, datetime(substr(time, 1, 19), coalesce(offset, 0) || ' seconds') AS local
    FROM gallery LEFT JOIN clocks USING (camera))"""


@dataclass(frozen=True)
class Filter:
    """Times are written "2026-03-02 14:05:00". A crop whose time is unknown fails any limit on time."""

    source: str | None = None
    camera: str | None = None
    start: str | None = None
    end: str | None = None

    def crop_ids(self, db: Database) -> list[int]:
        """In the order in which they were indexed."""
        if self == Filter():
            return [id for (id,) in db.execute("SELECT DISTINCT crop FROM files WHERE crop NOT NULL ORDER BY crop")]
        tests: dict[str, list[object]] = {
            "id IN (SELECT crop FROM files WHERE path >= ? AND path < ?)": [*below(self.source)] if self.source else [],
            "camera = ?": [self.camera],
            "local >= ?": [self.start],
            "local <= ?": [self.end],
        }
        used = {test: values for test, values in tests.items() if any(values)}
        sql = f"SELECT id FROM {LOCAL} WHERE {' AND '.join(used) or 1} ORDER BY id"
        return [id for (id,) in db.execute(sql, [value for values in used.values() for value in values])]


def coverage(db: Database) -> dict[tuple[str | None, str | None], int]:
    """How many crops each camera has on each day. None stands for an unknown camera or day."""
    return {
        (camera, day): n
        for camera, day, n in db.execute(f"SELECT camera, date(local), count(*) FROM {LOCAL} GROUP BY 1, 2")
    }
