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
from datetime import UTC, datetime
from functools import cached_property
from typing import Any, Generic, TypeVar, cast

from faim_core import __version__
from faim_core.case.records.base import plain, typed
from faim_core.case.records.events import KINDS, Erasure, Event
from faim_core.case.store import log, state
from faim_core.case.store.sql import Connection
from faim_core.errors import FaimError
from faim_core.text import storable

Kind = TypeVar("Kind", bound=Event, covariant=True)
MISFITS = (ValueError, LookupError, TypeError, AttributeError, RecursionError)


class Entry(Generic[Kind]):
    """Its details are read when they are first asked for. If they are damaged, that raises a `FaimError`."""

    def __init__(self, row: log.LogRow) -> None:
        self.row = row
        self.id = row.id
        self.time = row.time
        self.operator = row.operator
        self.action = row.action
        self.hash = row.hash

    def damage(self) -> FaimError:
        return FaimError(f"Entry {self.id} of the log ({self.action}) is damaged. Compare the case with a copy.")

    @cached_property
    def envelope(self) -> dict[str, Any]:
        try:
            envelope = json.loads(self.row.details)
            return {**envelope, "details": {**envelope["details"]}}
        except MISFITS as error:
            raise self.damage() from error

    @property
    def faim(self) -> str | None:
        """The version of FAIM that wrote it. Formats 1 and 2 did not record that."""
        return self.envelope.get("faim")

    @cached_property
    def event(self) -> Kind:
        details = self.envelope["details"]
        try:
            kind = KINDS[self.action]
            if self.envelope.get("version", 1) < kind.version:
                from faim_core.case.records.legacy import UPGRADES

                details = UPGRADES[self.action](details)
            return cast(Kind, typed(details, kind))
        except MISFITS as error:
            raise self.damage() from error

    def as_written(self) -> dict[str, Any]:
        written = {"id": self.id, "time": self.time, "operator": self.operator, "action": self.action}
        written |= {"hash": self.hash, "details": self.envelope["details"]}
        return written | ({"faim": self.faim} if self.faim else {})


def digest(text: object) -> str:
    return hashlib.sha256(str(text).encode(errors="replace")).hexdigest()


def seal(event: Event, faim: str | None) -> str:
    """The salt keeps anyone from testing a guess at erased details against the old digest."""
    return json.dumps({"salt": secrets.token_hex(16), "faim": faim, "version": event.version, "details": plain(event)})


def chained_hash(previous: str, row: log.LogRow) -> str:
    chained = (row.id, row.time, row.operator, row.action, row.digest, row.amends)
    return digest(json.dumps([previous, *map(str, chained)]))


def operator() -> str:
    try:
        return storable(getpass.getuser())
    except (KeyError, OSError):  # a container's user may have no name
        return "unknown"


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def amend(db: Connection, entry: Entry[Event], event: Event) -> str:
    """Rewrite an entry's details. Return their new digest, for an erasure in the same transaction to vouch for."""
    sealed = seal(event, entry.faim)
    log.amend(db, entry.id, sealed)
    return digest(sealed)


def append(db: Connection, event: Kind, amends: Mapping[int, str] | None = None) -> Entry[Kind]:  # type: ignore[misc]
    """Call this inside the transaction that does what the event records."""
    last = state.read(db)
    sealed = seal(event, __version__)
    row = log.LogRow(
        id=last.entries + 1,
        time=now(),
        operator=operator(),
        action=event.action,
        digest=digest(sealed),
        amends=json.dumps(amends or {}),
        hash="",
        subject=getattr(event, "subject", None),
        details=sealed,
    )
    row = row._replace(hash=chained_hash(last.head, row))
    log.append(db, row)
    return Entry(row)


def entries(
    db: Connection, *kinds: type[Kind], subject: int | None = None, newest_first: bool = False
) -> Iterator[Entry[Kind]]:
    """Those of the given kinds. `Event` gives all."""
    actions = [] if Event in kinds else [kind.action for kind in kinds]
    return map(Entry, log.rows(db, actions, subject, newest_first))


class Audit:
    """What in the log is not as it was written."""

    def __init__(self, db: Connection) -> None:
        self.problems: list[str] = []
        vouched: dict[int, str] = {}
        found: dict[int, tuple[str, str]] = {}
        last_id = 0
        last_hash = ""
        for row in log.rows(db):
            if row.id != last_id + 1:
                self.problems.append(f"Log entry {last_id + 1} has been removed.")
            elif chained_hash(last_hash, row) != row.hash:
                self.problems.append(f"Log entry {row.id} has been edited.")
            else:
                vouched[row.id] = row.digest
                vouched |= {int(earlier): new for earlier, new in json.loads(row.amends).items()}
            found[row.id] = (row.action, digest(row.details))
            last_id = row.id
            last_hash = row.hash
        self.edited = [id for id, (_, actual) in found.items() if vouched.get(id, actual) != actual]
        self.problems += [f"The details of log entry {id} ({found[id][0]}) have been edited." for id in self.edited]
        kept_apart = state.read(db)
        if not last_id or (last_id, last_hash) != (kept_apart.entries, kept_apart.head):
            self.problems.append("The end of the log has been removed or replaced.")


def count_erasures(db: Connection) -> int:
    """It only grows, so two readings tell whether anything was erased between them."""
    return log.count(db, Erasure.action)
