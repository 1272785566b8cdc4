"""Removing what a camera adds to every crop, without removing the people whom it saw."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from faim_core.matching.labels import UNKNOWN, split_by
from faim_core.matching.sample import Sample, Sampler, spread_over
from faim_core.matching.vectors import unit

MEAN_SAMPLE = 1024
VARIETY_SAMPLE = 256
ALIKE = 0.5  # the cosine above which two crops count as one outfit
VARIETY = (6, 18)  # a mean is not trusted at all, and fully, at so many different outfits
VARIANCE_LEFT = (0.5, 0.7)  # the same for the share of variance that is left: a larger mean is a person, not a camera
CROWD_OF_SIGHTINGS = 50  # a whole gallery of so many sightings is always centred

Means = dict[str, np.ndarray]  # a vector for each space


def trust_in_mean(sample: dict[str, np.ndarray], parents: Means) -> float:
    """From 0 to 1, how sure it is that the mean of those vectors differs from `parents` by more than a few people."""
    trust = 1.0
    for space, parent in parents.items():
        vectors = sample[space] - parent
        rest = vectors - vectors.mean(0)
        variance_left = np.square(rest).sum() / (np.square(vectors).sum() + 1e-12)
        trust = min(trust, np.interp(variance_left, VARIANCE_LEFT, (0, 1)))
        if space == "clothes":
            few = unit(spread_over(rest, VARIETY_SAMPLE))
            outfits = len(few) ** 2 / max((few @ few.T > ALIKE).sum(), len(few))
            trust = min(trust, np.interp(outfits, VARIETY, (0, 1)))
    return float(trust)


def draw_back(sample: dict[str, np.ndarray], parents: Means, trust: float) -> Means:
    """The vectors' mean at full trust, and `parents` at none."""
    return {space: parent + np.float32(trust) * (sample[space].mean(0) - parent) for space, parent in parents.items()}


@dataclass
class Centring:
    cameras: np.ndarray  # keys; the first is UNKNOWN, whose mean is the whole gallery's
    trust: np.ndarray  # how far each camera's mean is its own, and not the whole gallery's
    means: dict[str, np.ndarray]  # for each space, one row a camera

    @staticmethod
    def fit(sample: Sample) -> Centring:
        """The whole gallery's mean. `learn` adds those of the cameras."""
        means = {space: np.zeros(vectors.shape[1], np.float32) for space, vectors in sample.means.items()}
        if len(sample):
            trust = 1.0 if len(sample) >= CROWD_OF_SIGHTINGS else trust_in_mean(sample.means, means)
            means = draw_back(sample.means, means, trust)
        return Centring(np.array([UNKNOWN]), np.zeros(1), {space: mean[None] for space, mean in means.items()})

    def learn(self, sampler: Sampler) -> None:
        """Find the means of cameras that have none yet. A mean that crops already rest on never moves."""
        overall = {space: means[0] for space, means in self.means.items()}
        known = set(self.cameras.tolist())
        new = {camera: rows for camera, rows in split_by(sampler.cameras).items() if camera not in known}
        trusts = np.zeros(len(new))
        found = [overall] * len(new)
        for place, rows in enumerate(new.values()):
            if len(rows) > VARIETY[0]:
                sample = sampler.draw(rows, MEAN_SAMPLE, overall).means
                trusts[place] = trust_in_mean(sample, overall)
                found[place] = draw_back(sample, overall, trusts[place])
        self.cameras = np.concatenate([self.cameras, np.fromiter(new, np.int64)])
        self.trust = np.concatenate([self.trust, trusts])
        self.means = {space: np.vstack([old, *(means[space] for means in found)]) for space, old in self.means.items()}

    def places(self, cameras: np.ndarray) -> np.ndarray:
        """Each camera's row in `trust` and `means`."""
        place = {key: index for index, key in enumerate(self.cameras.tolist())}
        return np.array([place.get(key, 0) for key in cameras.tolist()], np.int64)
