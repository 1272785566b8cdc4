"""Cameras, tracks and sightings as numbers."""

from __future__ import annotations

import hashlib
from functools import cache

import numpy as np

from faim_core.errors import InputError
from faim_core.features import Rows

UNKNOWN = 0


def label_keys(labels: np.ndarray | None, count: int) -> np.ndarray:
    """A 64-bit key for each label, which stays the same when more crops come."""

    @cache
    def key(label: object) -> int:
        if label is None or label in ("", b"") or (isinstance(label, int | float) and not label >= 0):
            return UNKNOWN
        name = repr(float(label) if isinstance(label, int) and abs(label) < 2**53 else label)
        return int.from_bytes(hashlib.blake2b(name.encode(), digest_size=8).digest(), signed=True)

    if labels is None:
        return np.zeros(count, np.int64)
    return np.fromiter(map(key, labels.tolist()), np.int64, count)


def track_keys(features: Rows, cameras: np.ndarray) -> np.ndarray:
    """Two cameras may both have a track 7."""
    tracks = label_keys(features.track, len(features))
    return np.where(tracks == UNKNOWN, UNKNOWN, tracks ^ (cameras >> 1))


def check_sightings(sightings: object, count: int) -> None:
    if not isinstance(sightings, np.ndarray) or sightings.shape != (count,) or sightings.dtype.kind not in "iu":
        raise InputError(f"sightings must be an array of {count} whole numbers, one for each crop.")


def tracks_or_rows(tracks: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """What stands in for sightings where none are given: a track is one, and so is each row that has no track."""
    return np.where(tracks == UNKNOWN, rows, tracks)


def split_by(keys: np.ndarray) -> dict[int, np.ndarray]:
    """The places at which each key occurs."""
    order = np.argsort(keys, kind="stable")
    distinct, starts = np.unique(keys[order], return_index=True)
    return dict(zip(distinct.tolist(), np.split(order, starts[1:])))
