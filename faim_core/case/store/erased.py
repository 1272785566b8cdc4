"""The hashes of erased files and the keys of erased crops. They stay, so that neither is stored again."""

from __future__ import annotations

from collections.abc import Iterable

from faim_core.case.store.sql import IN_LIST, Connection, column, listed, value


def add(db: Connection, keys: Iterable[str]) -> None:
    db.executemany("INSERT OR IGNORE INTO erased (key) VALUES (:key)", ({"key": key} for key in keys))


def among(db: Connection, keys: Iterable[str]) -> set[str]:
    return set(column(db, f"SELECT key FROM erased WHERE key {IN_LIST}", **listed(keys)))


def read_all(db: Connection) -> set[str]:
    return set(column(db, "SELECT key FROM erased"))


def count(db: Connection) -> int:
    return int(value(db, "SELECT count(*) FROM erased"))
