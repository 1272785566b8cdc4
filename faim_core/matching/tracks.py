"""Runs of near-identical frames. One crop, the run's anchor, stands for each in the graphs."""

from __future__ import annotations

import numpy as np
from numba import njit

from faim_core.matching.labels import UNKNOWN
from faim_core.matching.vectors import Vectors, dot

NEAR_IDENTICAL = 0.7  # in identity and in clothes, so a tracker that slips to another person starts a new run


@njit(cache=True, nogil=True)
def follow(identity: Vectors, clothes: Vectors, track: np.ndarray, order: np.ndarray, anchor: np.ndarray) -> None:
    leaders, count = np.empty(len(order), np.int64), 0
    for place, row in enumerate(order):
        if place and track[row] != track[order[place - 1]]:
            count = 0
        for leader in leaders[: count if anchor[row] < 0 else 0]:
            body = dot(identity.codes[row], identity.codes[leader]) * identity.steps[row] * identity.steps[leader]
            worn = dot(clothes.codes[row], clothes.codes[leader]) * clothes.steps[row] * clothes.steps[leader]
            if min(body, worn) >= NEAR_IDENTICAL:
                anchor[row] = leader
                break
        if anchor[row] < 0 or anchor[row] == row:
            anchor[row], leaders[count] = row, row
            count += 1


def assign_anchors(
    identity: Vectors, clothes: Vectors, track: np.ndarray, reliability: np.ndarray, anchor: np.ndarray
) -> np.ndarray:
    """Give an anchor to each row that has none (-1), the most reliable frames first. Return the new anchors."""
    loose = np.flatnonzero(anchor < 0)
    alone = track[loose] == UNKNOWN
    anchor[loose[alone]] = loose[alone]
    if not alone.all():
        rows = np.flatnonzero(np.isin(track, track[loose[~alone]]))
        follow(identity, clothes, track, rows[np.lexsort((-reliability[rows], anchor[rows] < 0, track[rows]))], anchor)
    return loose[anchor[loose] == loose]
