"""What the case says about itself, its models, and its one row of state."""

from __future__ import annotations

import json
import secrets
from collections.abc import Mapping
from typing import Any, NamedTuple

from faim_core.case.store.sql import Connection, column, insert, select, update, value
from faim_core.errors import FaimError


class State(NamedTuple):
    revision: str
    entries: int
    head: str
    unswept: bool
    unsettled: bool


class StoredModel(NamedTuple):
    id: int
    sha256: str
    card: str  # JSON, so that status and reports need no model file


def start(db: Connection, about: Mapping[str, str]) -> None:
    insert(db, "state", revision=secrets.token_hex(8), entries=0, head="", unswept=False, unsettled=False)
    for name, text in about.items():
        insert(db, "about", name=name, value=text)


def read(db: Connection) -> State:
    for found in select(db, State, "FROM state"):
        return found
    raise FaimError("The case's database has lost its row of state. Compare it with a copy.")


def about(db: Connection) -> dict[str, str]:
    """Every format has this table."""
    return {"purpose": "", "reference": "", "model": "", "name": ""} | dict(db.execute("SELECT name, value FROM about"))


def gallery_changed(db: Connection) -> None:
    """The revision is random, so that a database restored from a copy never reaches a revision that it had before."""
    db.execute("UPDATE state SET revision = :revision, unsettled = 1", {"revision": secrets.token_hex(8)})


def settled(db: Connection) -> None:
    db.execute("UPDATE state SET unsettled = 0")


def set_unswept(db: Connection, unswept: bool) -> None:
    db.execute("UPDATE state SET unswept = :unswept", {"unswept": unswept})


def current_model(db: Connection) -> StoredModel:
    for model in select(db, StoredModel, "FROM models WHERE sha256 = (SELECT value FROM about WHERE name = 'model')"):
        return model
    raise FaimError("The case's database has lost the record of its model. Run `faim model` to give it one.")


def add_model(db: Connection, sha256: str, card: Mapping[str, Any]) -> int:
    known = value(db, "SELECT id FROM models WHERE sha256 = :sha256", sha256=sha256)
    if not known:
        return insert(db, "models", sha256=sha256, card=json.dumps(card))
    update(db, "models", known, sha256=sha256, card=json.dumps(card))  # which mends a card that was lost
    return int(known)


def switch_model(db: Connection, sha256: str) -> None:
    """Features of other models go."""
    db.execute("INSERT OR REPLACE INTO about (name, value) VALUES ('model', :sha256)", {"sha256": sha256})
    for other in column(db, "SELECT id FROM models WHERE sha256 != :sha256", sha256=sha256):
        # Row by row, since SQLite would keep a single statement's pages in memory.
        rows = column(db, "SELECT rowid FROM features WHERE model = :model", model=other)
        db.executemany("DELETE FROM features WHERE rowid = :row", ({"row": row} for row in rows))
        db.execute("DELETE FROM models WHERE id = :id", {"id": other})
    gallery_changed(db)


def log_head(db: Connection) -> str:
    """Every format has this column."""
    return str(value(db, "SELECT head FROM state"))
