"""The audit log's rows. `records/log.py` gives them their meaning."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import NamedTuple

from faim_core.case.store.sql import IN_LIST, Connection, column, insert, listed, select, update, value


class LogRow(NamedTuple):
    id: int
    time: str
    operator: str
    action: str
    digest: str
    amends: str
    hash: str
    subject: int | None
    details: str


class SearchRow(NamedTuple):
    id: int
    time: str
    subject: int


def append(db: Connection, row: LogRow) -> None:
    insert(db, "log", **row._asdict())
    db.execute("UPDATE state SET entries = :id, head = :hash", {"id": row.id, "hash": row.hash})


def amend(db: Connection, id: int, details: str) -> None:
    update(db, "log", id, details=details)


def rows(
    db: Connection, actions: Collection[str] = (), subject: int | None = None, newest_first: bool = False
) -> Iterator[LogRow]:
    conditions = ["1"]
    if actions:
        conditions.append(f"action {IN_LIST}")
    if subject is not None:
        conditions.append("subject = :subject")
    clauses = f"FROM log WHERE id IN (SELECT id FROM log WHERE {' AND '.join(conditions)})"
    order = "DESC" if newest_first else "ASC"
    return select(db, LogRow, f"{clauses} ORDER BY id {order}", subject=subject, **listed(actions))


def row(db: Connection, id: int) -> LogRow:
    return next(select(db, LogRow, "FROM log WHERE id = :id", id=id))


def searches(db: Connection) -> list[SearchRow]:
    """Search number n is the nth."""
    return list(select(db, SearchRow, "FROM log WHERE action = 'search' ORDER BY id"))


def count(db: Connection, action: str) -> int:
    return int(value(db, "SELECT count(*) FROM log WHERE action = :action", action=action))


def actions_since(db: Connection, id: int) -> set[str]:
    return set(column(db, "SELECT DISTINCT action FROM log WHERE id > :id", id=id))


def holds_hash(db: Connection, hash: str) -> bool:
    return bool(value(db, "SELECT 1 FROM log WHERE hash = :hash", hash=hash))
