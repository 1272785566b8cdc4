"""The audit log. Each entry's hash covers the one before it.

What is chained holds no personal detail: only a salted digest of the entry's details. So an erasure can rewrite
details, and it vouches for the new digests in its own chained `amends`.
"""

from __future__ import annotations

import getpass
import hashlib
import json
import secrets
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from sqlite_utils import Database

from faim_core.case import store
from faim_core.errors import FaimError

Details = dict[str, Any]


@dataclass(frozen=True)
class Entry:
    id: int
    time: str
    operator: str
    action: str
    hash: str
    details: Details


def digest(text: object) -> str:
    return hashlib.sha256(str(text).encode(errors="replace")).hexdigest()


def seal(details: Details) -> str:
    """The salt keeps anyone from testing a guess at erased details against the old digest."""
    return json.dumps({"salt": secrets.token_hex(16), "details": details})


def link(previous: str, *chained: object) -> str:
    return digest(json.dumps([previous, *map(str, chained)]))


def operator() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "unknown"


def head(db: Database) -> tuple[int, str]:
    """The number of entries and the last one's hash, as kept apart from the log."""
    return db.execute("SELECT entries, head FROM state").fetchone() or (0, "")


def append(db: Database, action: str, details: Details, amended: Mapping[int, Details] | None = None) -> int:
    with store.transaction(db):
        amends = {}
        for id, new in (amended or {}).items():
            db.execute("UPDATE log SET details = ? WHERE id = ?", [sealed := seal(new), id])
            amends[id] = digest(sealed)
        (count, previous), sealed = head(db), seal(details)
        time = datetime.now(UTC).isoformat(timespec="seconds")
        chained = [count + 1, time, operator(), action, digest(sealed), json.dumps(amends)]
        db.execute(
            "INSERT INTO log VALUES (?, ?, ?, ?, ?, ?, ?, ?)", [*chained, hash := link(previous, *chained), sealed]
        )
        db.execute("UPDATE state SET entries = ?, head = ?", [count + 1, hash])
    return count + 1


def entries(db: Database, where: str = "1", parameters: list[object] | None = None) -> Iterator[Entry]:
    sql = f"SELECT id, time, operator, action, hash, details FROM log WHERE {where} ORDER BY id"
    for *row, sealed in db.execute(sql, parameters or []):
        try:
            details = json.loads(sealed)["details"]
        except (ValueError, KeyError, TypeError) as error:
            raise FaimError(f"Entry {row[0]} of the log is damaged. Run `faim verify`, and restore a copy.") from error
        yield Entry(row[0], row[1], row[2], row[3], row[4], details)


def count_of(db: Database, action: str) -> int:
    return int(db.execute("SELECT count(*) FROM log WHERE action = ?", [action]).fetchone()[0])


def logged_search(db: Database, number: int | None) -> Entry:
    """The search with that number, or the latest."""
    if not (count := count_of(db, "search")):
        raise FaimError("This case has no search yet. Search first.")
    if number is not None and not 1 <= number <= count:
        raise FaimError(f"This case has no search {number}. Its searches are numbered 1 to {count}.")
    where = "id = (SELECT id FROM log WHERE action = 'search' ORDER BY id LIMIT 1 OFFSET ?)"
    return next(entries(db, where, [(number or count) - 1]))


def problems(db: Database) -> Iterator[str]:
    """What in the log is not as it was written."""
    expected: dict[int, str] = {}
    count, previous, found = 0, "", {}
    for *chained, hash, sealed in db.execute("SELECT * FROM log ORDER BY id"):
        id, *_, own_digest, amends = chained
        if id != count + 1:
            yield f"Log entry {count + 1} has been removed."
        elif link(previous, *chained) != hash:
            yield f"Log entry {id} has been edited."
        else:
            expected |= {id: own_digest} | {int(earlier): new for earlier, new in json.loads(amends).items()}
        count, previous, found[id] = id, hash, (chained[3], digest(sealed))
    for id, (action, actual) in found.items():
        if expected.get(id, actual) != actual:
            yield f"The details of log entry {id} ({action}) have been edited."
    if not count or (count, previous) != head(db):
        yield "The end of the log has been removed or replaced."
