"""Opening the case's SQLite database: to write it, or to read it without changing a byte."""

from __future__ import annotations

import os
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

from faim_core.case.store.schema import create_tables
from faim_core.case.store.sql import Connection
from faim_core.errors import FaimError

# Without `temp_store`, SQLite would put pieces of the case in the system's temporary folder.
PRAGMAS = "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY;"
WAIT = 60  # seconds, for another program's transaction
NO_LOCKS = "win32-none" if sys.platform == "win32" else "unix-none"
DISK = "Free some space on its disk, or check the disk. Nothing that was confirmed is lost."
DAMAGED = "It is damaged. Keep it, and mind that an earlier copy lacks all that was done or erased since."
REMEDIES = {
    sqlite3.SQLITE_FULL: DISK,
    sqlite3.SQLITE_IOERR: DISK,
    sqlite3.SQLITE_BUSY: "Another program is changing it. Try again when that has finished.",
    sqlite3.SQLITE_READONLY: "Copy the case to a place where you may write.",
    sqlite3.SQLITE_CANTOPEN: "Check the folder's permissions and its disk.",
}


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn SQLite's errors into one line for the user."""
    try:
        yield
    except UnicodeEncodeError as error:
        raise FaimError(f"{error.object[:100]!a} holds bytes that are no text. Type it again.") from error
    except sqlite3.DatabaseError as error:
        primary_code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        raise FaimError(f"Cannot use {path}: {error}. {REMEDIES.get(primary_code, DAMAGED)}") from error


def is_writable(path: Path) -> bool:
    return os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)


def address(path: Path, options: str) -> str:
    return f"file:{quote(os.fsencode(path))}?{options}"  # SQLite refuses `Path.as_uri` of a Windows network share


def reading_address(path: Path) -> str:
    """An address that leaves the database and its write-ahead log as they are, and no new file beside them."""
    has_log = path.with_name(f"{path.name}-wal").exists()
    if is_writable(path):
        # On closing, a connection that may write removes the empty log that it made, but would merge another's.
        return address(path, "mode=ro" if has_log else "mode=rw")
    return address(path, f"mode=ro&vfs={NO_LOCKS}" if has_log else "immutable=1")


def open_connection(target: str, private_index: bool = False) -> Connection:
    """`private_index` keeps the write-ahead log's index in memory, as read-only media need."""
    db = sqlite3.connect(target, uri=True, timeout=WAIT, isolation_level=None, check_same_thread=False)
    try:
        if private_index:
            db.execute("PRAGMA locking_mode = EXCLUSIVE")
        db.executescript(PRAGMAS)
    except BaseException:
        db.close()
        raise
    return db


@contextmanager
def for_writing(path: Path) -> Iterator[Connection]:
    """One connection for one job, so that any thread may use a case and nothing stays open."""
    with explained(path), closing(open_connection(address(path, "mode=rw"))) as db:
        yield db


@contextmanager
def for_reading(path: Path) -> Iterator[Connection]:
    """It sees one state of the case throughout."""
    with explained(path), closing(open_connection(reading_address(path), not is_writable(path))) as db:
        db.execute("PRAGMA query_only = ON")
        with snapshot(db):
            yield db


@contextmanager
def snapshot(db: Connection) -> Iterator[None]:
    db.execute("BEGIN")
    try:
        yield
    finally:
        db.rollback()


@contextmanager
def transaction(db: Connection, wait: bool = True) -> Iterator[None]:
    """It waits for other writers at its start. One that read first could not wait."""
    db.execute("BEGIN IMMEDIATE" if wait else "BEGIN")
    with db:
        yield


@contextmanager
def spilling_into(db: Connection, folder: Path) -> Iterator[None]:
    """Let work as large as the database use nameless files in the case's folder, and so little memory."""
    with suppress(UnicodeEncodeError):  # SQL cannot spell a name that is no text, so such a case uses memory
        quoted = str(folder).replace("'", "''")
        db.execute(f"PRAGMA temp_store_directory = '{quoted}'")
        db.execute("PRAGMA temp_store = FILE")
    try:
        yield
    finally:
        db.execute("PRAGMA temp_store = MEMORY")
        db.execute("PRAGMA temp_store_directory = ''")


@contextmanager
def creating(path: Path) -> Iterator[Connection]:
    """A new database, in the transaction that makes its tables."""
    path.touch(0o600)
    with for_writing(path) as db:
        db.execute("PRAGMA page_size = 16384")  # a thumbnail would leave a third of a smaller page empty
        db.execute("PRAGMA journal_mode = WAL")
        with transaction(db):
            create_tables(db)
            yield db


def bytes_in_use(db: Connection) -> int:
    pages = db.execute("PRAGMA page_count").fetchone()[0] - db.execute("PRAGMA freelist_count").fetchone()[0]
    return int(pages * db.execute("PRAGMA page_size").fetchone()[0])


def empty_write_ahead_log(db: Connection) -> bool:
    """False if another program's reading prevents it."""
    return not db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]


def rewrite(db: Connection, folder: Path) -> bool:
    """Copy the database over itself, so that no deleted byte is left in it or in its write-ahead log."""
    empty_write_ahead_log(db)
    try:
        with spilling_into(db, folder):
            db.execute("VACUUM")
    finally:
        emptied = empty_write_ahead_log(db)  # after a failure too, or it would keep the disk full
    return emptied
