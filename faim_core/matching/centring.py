"""Removing what a camera adds to every crop, without removing the people whom it saw."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass
from functools import cache

import numpy as np

from faim_core.features import Rows
from faim_core.matching.vectors import Vectors, unit

UNKNOWN = 0
BLOCK = 2048  # rows handled at a time, so that no float copy of the gallery is made
MEAN_SAMPLE, VARIETY_SAMPLE = 4096, 256
ALIKE = 0.5  # the cosine above which two crops count as one outfit
VARIETY = (6, 18)  # a mean is not trusted at all, and fully, at so many different outfits
VARIANCE_LEFT = (0.5, 0.7)  # the same for the share of variance that is left: a larger mean is a person, not a camera
CROWD = 500  # a whole gallery of this size is always centred


def label_keys(labels: np.ndarray | None, count: int) -> np.ndarray:
    """A 64-bit key for each label, which stays the same when more crops come."""

    @cache
    def key(label: object) -> int:
        if label is None or label in ("", b"") or (isinstance(label, int | float) and not label >= 0):
            return UNKNOWN
        name = repr(float(label) if isinstance(label, int) and abs(label) < 2**53 else label)
        return int.from_bytes(hashlib.blake2b(name.encode(), digest_size=8).digest(), signed=True)

    return np.zeros(count, np.int64) if labels is None else np.fromiter(map(key, labels.tolist()), np.int64, count)


def spread_over(rows: np.ndarray, most: int) -> np.ndarray:
    return rows[np.linspace(0, len(rows) - 1, min(most, len(rows))).astype(int)]


def trusted_means(
    features: Rows, rows: np.ndarray, parents: dict[str, np.ndarray], least_trust: float = 0
) -> dict[str, np.ndarray]:
    """The mean of those rows in each space, drawn back to `parents` as far as it may be a few people's own."""
    sample = features[spread_over(rows, MEAN_SAMPLE)]
    offsets, trust = {}, 1.0
    for space, parent in parents.items():
        vectors = unit(getattr(sample, space)) - parent
        offsets[space] = vectors.sum(0) / max(len(sample), 1)
        rest = vectors - offsets[space]
        trust = min(trust, np.interp(np.square(rest).sum() / (np.square(vectors).sum() + 1e-12), VARIANCE_LEFT, (0, 1)))
        if space == "clothes":
            few = unit(spread_over(rest, VARIETY_SAMPLE))
            trust = min(trust, np.interp(len(few) ** 2 / max((few @ few.T > ALIKE).sum(), 1), VARIETY, (0, 1)))
    return {space: parents[space] + np.float32(max(trust, least_trust)) * offsets[space] for space in parents}


@dataclass
class Centring:
    cameras: np.ndarray  # keys; the first is UNKNOWN, whose mean is the whole gallery's
    means: dict[str, np.ndarray]  # for each space, one row a camera

    @staticmethod
    def fit(gallery: Rows, spaces: list[str]) -> Centring:
        zero = {space: np.zeros(getattr(gallery[:0], space).shape[1], np.float32) for space in spaces}
        means = trusted_means(gallery, np.arange(len(gallery)), zero, least_trust=len(gallery) >= CROWD)
        return Centring(np.array([UNKNOWN], np.int64), {space: mean[None] for space, mean in means.items()})

    def learn(self, features: Rows, cameras: np.ndarray) -> None:
        """Find the means of cameras that have none yet. A mean that crops already rest on never moves."""
        order = np.argsort(cameras, kind="stable")
        keys, starts = np.unique(cameras[order], return_index=True)
        overall = {space: means[0] for space, means in self.means.items()}
        new = ~np.isin(keys, self.cameras)
        groups = [rows for rows, wanted in zip(np.split(order, starts[1:]), new) if wanted]
        found = [trusted_means(features, rows, overall) if len(rows) > VARIETY[0] else overall for rows in groups]
        self.cameras = np.concatenate([self.cameras, keys[new]])
        self.means = {space: np.vstack([old, *(means[space] for means in found)]) for space, old in self.means.items()}

    def places(self, cameras: np.ndarray) -> np.ndarray:
        place = {key: index for index, key in enumerate(self.cameras.tolist())}
        return np.array([place.get(key, 0) for key in cameras.tolist()], np.int64)

    def centre(self, space: str, vectors: np.ndarray, places: np.ndarray) -> np.ndarray:
        return unit(vectors) - self.means[space][places]

    def encode(self, features: Rows, cameras: np.ndarray) -> dict[str, Vectors]:
        """In every space, after learning any new camera."""
        self.learn(features, cameras)
        places, count = self.places(cameras), len(features)
        encoded = {
            space: Vectors(np.empty((count, means.shape[1]), np.int8), np.empty(count, np.float32))
            for space, means in self.means.items()
        }
        for rows in (slice(start, start + BLOCK) for start in range(0, count, BLOCK)):
            block = features[rows]
            for space, (codes, steps) in encoded.items():
                codes[rows], steps[rows] = Vectors.of(self.centre(space, getattr(block, space), places[rows]))
        return encoded
