"""A data set's crops joined into sightings, as a case would join them. No person's label is used."""

from __future__ import annotations

from collections import defaultdict

import numpy as np

from faim_core.features import Features
from faim_core.matching.centring import CROWD, trusted_means
from faim_core.matching.sample import spread_over
from faim_core.matching.sightings import CAMERA, TRACK, join, stranger_cosine
from faim_core.matching.vectors import unit
from trainer.datasets import Crop

BLOCK = 1024  # crops that are compared with one another
SAMPLE = 512  # crops from which a mean is taken


def baseline(features: Features, rows: np.ndarray, parent: np.ndarray, least_trust: float) -> tuple[np.ndarray, float]:
    """The mean of those rows' clothes, and the cosine of strangers once it is removed."""
    rows = spread_over(rows, SAMPLE)
    mean = trusted_means(features, rows, {"clothes": parent}, least_trust)["clothes"]
    return mean, stranger_cosine(unit(features.clothes[rows]) - mean)


def find_sightings(features: Features, crops: list[Crop]) -> np.ndarray:
    """A number for each crop."""
    sightings = np.zeros(len(crops), np.int64)
    by_path = np.argsort([crop.path for crop in crops], kind="stable")
    nothing = np.zeros(features.clothes.shape[1], np.float32)
    overall_mean, overall_strangers = baseline(features, by_path, nothing, len(crops) >= CROWD)
    cameras = defaultdict(list)
    for row in by_path.tolist():
        cameras[crops[row].camera].append(row)
    for rows in cameras.values():
        mean, strangers = baseline(features, np.array(rows), overall_mean, 0)
        strangers = min(strangers, (strangers + overall_strangers) / 2)
        tracks = defaultdict(list)
        for row in rows:
            tracks[crops[row].tracklet].append(row)
        for track, members in tracks.items():
            for block in np.split(np.array(members), range(BLOCK, len(members), BLOCK)):
                clothes = unit(features.clothes[block]) - mean
                for group in join(clothes, [0.0] * len(block), TRACK if track else CAMERA, strangers):
                    sightings[block[group]] = block[group[0]]
    return sightings
