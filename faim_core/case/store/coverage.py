"""Counting the gallery's crops by camera and hour."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from faim_core.case.store.crops import LOCAL_TIME, WITH_CLOCKS
from faim_core.case.store.files import IS_WHOLE_FRAME
from faim_core.case.store.sql import Connection

HOUR = len("2026-03-02 14")
DAY = len("2026-03-02")


class Count(NamedTuple):
    camera: int | None
    period: str | None  # the start of a corrected time
    whole_frames: bool
    offset: str | None  # from UTC, such as "+01:00", if the times have their own
    crops: int


def counts(db: Connection, period: int) -> Iterator[Count]:
    """`period` is `HOUR` or `DAY`. A box in a whole frame has a key of its own, and so counts as a person."""
    whole = f"key IN (SELECT sha256 FROM files WHERE {IS_WHOLE_FRAME})"
    sql = f"""SELECT camera, substr({LOCAL_TIME}, 1, :period), {whole}, substr(time, 20), count(*)
        FROM {WITH_CLOCKS} WHERE listed GROUP BY 1, 2, 3, 4 ORDER BY 1, 2, 3, 4"""
    return map(Count._make, db.execute(sql, {"period": period}))
