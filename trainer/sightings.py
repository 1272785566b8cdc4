"""A data set's crops joined into sightings, as a case would join them. No person's label is used."""

from __future__ import annotations

from collections import defaultdict

import numpy as np

from faim_core.features import Features
from faim_core.matching.joining import Joiner, Member, Setting
from faim_core.matching.sightings import CAMERA, TRACK
from trainer.datasets import Crop


def find_sightings(features: Features, crops: list[Crop]) -> np.ndarray:
    """A number for each crop."""
    by_path = sorted(range(len(crops)), key=lambda row: crops[row].path)
    cameras = defaultdict(list)
    for row in by_path:
        crop = crops[row]
        setting = Setting(TRACK if crop.tracklet else CAMERA, crop.tracklet)
        cameras[crop.camera].append(Member(row, crop.path, setting))
    joiner = Joiner(lambda rows: features.clothes[rows], by_path)
    sightings = np.zeros(len(crops), np.int64)
    for members in cameras.values():
        for stretch in joiner.join_camera(members):
            for rows in stretch:
                sightings[rows] = rows[0]
    return sightings
