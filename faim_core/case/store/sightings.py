"""Which sighting each crop belongs to."""

from __future__ import annotations

from collections.abc import Iterable

from faim_core.case.store.sql import IN_LIST, Connection, column, insert, listed, value


def replace(db: Connection, groups: list[list[int]]) -> None:
    """Make each group of crops one sighting, whatever they were in before."""
    db.execute(f"DELETE FROM sightings WHERE crop {IN_LIST}", listed(crop for group in groups for crop in group))
    for group in groups:
        sighting = min(group)
        for crop in group:
            insert(db, "sightings", crop=crop, sighting=sighting)


def dissolve(db: Connection, crops: Iterable[int]) -> None:
    """Leave all crops of those crops' sightings loose, to be joined again."""
    sql = "DELETE FROM sightings WHERE sighting = (SELECT sighting FROM sightings WHERE crop = :crop)"
    db.executemany(sql, ({"crop": crop} for crop in crops))


def keys_with(db: Connection, crop: int) -> list[str]:
    """The keys of a crop's sighting, in the order of time. A loose crop stands alone."""
    sql = """SELECT key FROM crops WHERE id IN (SELECT :crop UNION
        SELECT crop FROM sightings WHERE sighting = (SELECT sighting FROM sightings WHERE crop = :crop))
        ORDER BY time, id"""
    return column(db, sql, crop=crop)


def cameras_with_loose_crops(db: Connection) -> list[int | None]:
    return column(db, "SELECT DISTINCT camera FROM crops WHERE listed = 1 AND id NOT IN (SELECT crop FROM sightings)")


def count(db: Connection, listed_crops: int) -> int:
    """Each loose crop counts as one."""
    return listed_crops - int(value(db, "SELECT count(*) FROM sightings WHERE crop != sighting"))


def count_companions(db: Connection, crops: list[int]) -> int:
    """How many other crops those crops' sightings have."""
    sql = f"""SELECT count(*) FROM sightings
        WHERE sighting IN (SELECT sighting FROM sightings WHERE crop {IN_LIST}) AND crop NOT {IN_LIST}"""
    return int(value(db, sql, **listed(crops)))


def dissolve_all(db: Connection) -> None:
    db.execute("DELETE FROM sightings")
