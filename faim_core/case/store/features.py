"""Crops' features for each model: two directions at one byte a dimension, and a reliability."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from faim_core.case.store.sql import Connection, checksum, insert, listed, value
from faim_core.errors import FaimError

# A left join keeps the order of the ids, and shows a row that is lost.
OF_CROPS = "json_each(:values) AS wanted LEFT JOIN features ON features.crop = wanted.value AND model = :model"


class Packed(NamedTuple):
    reliability: float
    identity: bytes
    clothes: bytes


def add(db: Connection, model: int, crop: int, packed: Packed) -> None:
    insert(db, "features", model=model, crop=crop, **packed._asdict())


def has(db: Connection, model: int, crop: int) -> bool:
    return bool(value(db, "SELECT 1 FROM features WHERE crop = :crop AND model = :model", crop=crop, model=model))


def damage(db: Connection, crop: int) -> FaimError:
    key = value(db, "SELECT key FROM crops WHERE id = :id", id=crop)
    return FaimError(f"The stored features of crop {key} are damaged. Run `faim repair`.")


def read(db: Connection, model: int, crops: Iterable[int]) -> Iterator[Packed]:
    """In the order given. Damaged features are never handed out."""
    sql = f"SELECT wanted.value, checksum, reliability, identity, clothes FROM {OF_CROPS}"
    for crop, stored, reliability, identity, clothes in db.execute(sql, listed(crops) | {"model": model}):
        if checksum(model, crop, reliability, identity, clothes) != stored:
            raise damage(db, crop)
        yield Packed(reliability, identity, clothes)


def labels(db: Connection, model: int, crops: Iterable[int]) -> Iterator[tuple[float, int, int]]:
    """Each crop's reliability, camera and, if a tracker followed it, its sighting. -1 stands for unknown."""
    sql = f"""SELECT coalesce(reliability, 0), coalesce(camera, -1), iif(track IS NULL, -1, coalesce(sighting, -1))
        FROM {OF_CROPS} LEFT JOIN crops ON crops.id = wanted.value LEFT JOIN sightings ON sightings.crop = crops.id"""
    return db.execute(sql, listed(crops) | {"model": model})
