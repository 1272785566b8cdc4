"""Crops' features as the database holds them: three directions, at one byte a dimension."""

from __future__ import annotations

import json
from typing import Any

import numpy as np
from sqlite_utils import Database

from faim_core.features import SPACES, Features
from faim_core.matching.vectors import Vectors
from faim_core.model.architecture import DIMENSIONS

LABELS = "SELECT reliability, camera, track FROM json_each(?) CROSS JOIN gallery ON gallery.id = value"
VECTORS = "SELECT features FROM json_each(?) CROSS JOIN contents ON crop = value"  # a cross join keeps the order


def pack(features: Features) -> list[bytes]:
    return [row.tobytes() for row in np.hstack([Vectors.of(getattr(features, space)).codes for space in SPACES])]


class StoredFeatures:
    """Those crops' `Rows`. Use it inside one transaction."""

    def __init__(self, db: Database, ids: np.ndarray) -> None:
        self.db, self.ids = db, ids
        labels = np.fromiter(db.execute(LABELS, [json.dumps(ids.tolist())]), "f4, O, O")
        self.reliability, self.camera, self.track = labels["f0"], labels["f1"], labels["f2"]

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, rows: Any) -> Features:
        packed = b"".join(row for (row,) in self.db.execute(VECTORS, [json.dumps(self.ids[rows].tolist())]))
        codes = np.frombuffer(packed, np.int8).reshape(-1, len(SPACES), DIMENSIONS)
        original, identity, clothes = codes.swapaxes(0, 1)  # the matcher gives each its unit length
        return Features(original, identity, clothes, self.reliability[rows], self.camera[rows], self.track[rows])
