"""Counting and listing files, so that every one is accounted for."""

from __future__ import annotations

import os
from typing import NamedTuple

from faim_core.case.store.files import IS_HISTORY, IS_LIVE, IS_WHOLE_FRAME
from faim_core.case.store.sql import BELOW, Connection, below, column, value
from faim_core.intake.exclusions import LEFT_OUT


class Counts(NamedTuple):
    readable: int  # live paths that hold a picture
    indexed: int  # different files among them
    missing: int


def counts(db: Connection) -> Counts:
    sql = f"""SELECT count(*), count(DISTINCT file), count(*) FILTER (WHERE state = 'missing')
        FROM paths WHERE file NOT NULL AND {IS_LIVE}"""
    return Counts(*db.execute(sql).fetchone())


def count_below(db: Connection, folder: str) -> int:
    everything = value(db, f"SELECT count(*) FROM paths WHERE {BELOW}", **below(folder))
    history = value(db, f"SELECT count(*) FROM paths WHERE {IS_HISTORY} AND {BELOW}", **below(folder))
    return int(everything - history)


def holds_picture(db: Connection, folder: str) -> bool:
    return bool(value(db, f"SELECT 1 FROM paths WHERE {BELOW} AND file NOT NULL", **below(folder)))


def any_path_holds(db: Connection, text: str) -> bool:
    return bool(value(db, "SELECT 1 FROM paths WHERE instr(path, :text)", text=os.fsencode(text)))


def present_below(db: Connection, folder: str) -> list[int]:
    sql = f"SELECT id FROM paths WHERE {BELOW} AND state = 'present' AND file NOT NULL"
    return column(db, sql, **below(folder))


def missing_below(db: Connection, folder: str) -> int:
    return int(value(db, f"SELECT count(*) FROM paths WHERE {BELOW} AND state = 'missing'", **below(folder)))


def skipped(db: Connection) -> dict[str, str]:
    """Each skipped path's reason."""
    rows = db.execute("SELECT path, reason FROM paths WHERE file IS NULL ORDER BY +path")
    return {os.fsdecode(path): reason for path, reason in rows}


def remarks(db: Connection) -> dict[str, str]:
    """On pictures that are indexed all the same, by path."""
    rows = db.execute(
        f"SELECT path, reason FROM paths NOT INDEXED WHERE reason NOT NULL AND file NOT NULL AND {IS_LIVE}"
    )
    return {os.fsdecode(path): reason for path, reason in sorted(rows)}


def count_left_out(db: Connection) -> int:
    sql = "SELECT coalesce(sum(size), 0) FROM paths WHERE file IS NULL AND reason LIKE :start || '%'"
    return int(value(db, sql, start=LEFT_OUT))


def replaced(db: Connection) -> list[str]:
    paths = column(db, f"SELECT DISTINCT path FROM paths WHERE {IS_HISTORY} AND state = 'replaced' ORDER BY path")
    return list(map(os.fsdecode, paths))


def whole_frames(db: Connection) -> list[str]:
    sql = f"""SELECT paths.path FROM files CROSS JOIN paths ON paths.id = files.path
        WHERE {IS_WHOLE_FRAME} AND {IS_LIVE} ORDER BY 1"""
    return list(map(os.fsdecode, column(db, sql)))
