"""Between the model's features and the bytes that the store holds."""

from __future__ import annotations

from typing import Any

import numpy as np

from faim_core.case.store import features
from faim_core.case.store.sql import Connection
from faim_core.features import Features
from faim_core.matching.vectors import Vectors

LABELS = np.dtype([("reliability", np.float32), ("camera", np.int64), ("track", np.int64)])


def pack(embedded: Features) -> list[features.Packed]:
    identity = Vectors.of(embedded.identity).codes
    clothes = Vectors.of(embedded.clothes).codes
    rows = zip(embedded.reliability.tolist(), map(bytes, identity), map(bytes, clothes))
    return list(map(features.Packed._make, rows))


def matrix(rows: list[bytes]) -> np.ndarray:
    return np.frombuffer(b"".join(rows), np.int8).reshape(len(rows), -1 if rows else 1)


class StoredFeatures:
    """Those crops as `Rows`, fetched as they are asked for. Use it inside one transaction.

    A crop's track is its sighting, so the frames that the matcher lets stand for one another are never two people.
    """

    def __init__(self, db: Connection, model: int, ids: np.ndarray) -> None:
        self.db = db
        self.model = model
        self.ids = ids
        labels = np.fromiter(features.labels(db, model, ids.tolist()), LABELS)
        self.reliability = labels["reliability"]
        self.camera = labels["camera"]
        self.track = labels["track"]

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, rows: Any) -> Features:
        wanted = self.ids[rows].tolist()
        # The matcher asks for no rows to learn the features' widths, so one is read even then.
        packed = list(features.read(self.db, self.model, wanted or self.ids[:1].tolist()))
        identity = matrix([row.identity for row in packed])[: len(wanted)]
        clothes = matrix([row.clothes for row in packed])[: len(wanted)]
        unused = np.empty((len(wanted), 0))  # a case keeps no `original` feature
        return Features(unused, identity, clothes, self.reliability[rows], self.camera[rows], self.track[rows])
