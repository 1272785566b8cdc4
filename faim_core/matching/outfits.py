"""The body that an outfit shows, averaged over the crops that wear it.

The routes lead from any crop of the query's outfit to any crop of the candidate's. One blurred crop says little about
a body, so a candidate in other clothes is also judged by comparing the two averages.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from faim_core.matching.encoding import TICK
from faim_core.matching.space import Space

WEARERS = 16  # the crops nearest in clothes that are averaged
SHARPNESS = 5  # a wearer's weight has its similarity to this power, so that a similar outfit counts for little


class Outfits(NamedTuple):
    """One line for each of some crops."""

    rows: np.ndarray  # the crop itself, and then its outfit's other wearers
    weights: np.ndarray  # such that the weighted sum of their identity vectors has length 1
    bodies: np.ndarray  # that sum


def wearer_weights(clothes: Space, cosines: np.ndarray, squared_reliability: np.ndarray) -> np.ndarray:
    return clothes.similarity(cosines) ** SHARPNESS * squared_reliability


def outfits_of(spaces: dict[str, Space], anchors: np.ndarray, squared_reliability: np.ndarray) -> Outfits:
    """A row whose squared reliability is given as 0 is left out of every outfit."""
    clothes = spaces["clothes"]
    neighbours = clothes.table.neighbours[anchors, :WEARERS]
    is_listed = neighbours >= 0
    rows = np.column_stack([anchors, np.where(is_listed, neighbours, anchors[:, None])]).astype(np.int64)
    cosines = clothes.table.ticks[anchors, :WEARERS] * is_listed * TICK
    weights = wearer_weights(clothes, np.insert(cosines, 0, 1, axis=1), squared_reliability[rows])
    vectors = spaces["identity"].vectors
    sums = np.zeros((len(anchors), vectors.codes.shape[1]), np.float32)
    for column in range(rows.shape[1]):
        sums += weights[:, column, None] * vectors.floats(rows[:, column].copy())
    lengths = np.linalg.norm(sums, axis=1, keepdims=True) + np.float32(1e-9)
    return Outfits(rows, weights / lengths, sums / lengths)


class QueryOutfit(NamedTuple):
    """One query picture with the gallery's other wearers of its outfit. Its weights are scaled as in `Outfits`."""

    scan: np.ndarray  # the picture's own identity cosine to every row
    own_weight: float
    wearers: np.ndarray
    body: np.ndarray  # the weighted sum of the wearers' identity vectors

    @staticmethod
    def of(
        identity: Space, scan: np.ndarray, own_weight: float, wearers: np.ndarray, weights: np.ndarray
    ) -> QueryOutfit:
        body = weights @ identity.vectors.floats(wearers)
        squared_length = own_weight**2 + 2 * own_weight * (weights @ scan[wearers]) + body @ body
        length = float(np.sqrt(max(squared_length, 1e-12)))
        return QueryOutfit(scan, own_weight / length, wearers, body / length)

    def cosines(self, others: Outfits) -> np.ndarray:
        return self.own_weight * (self.scan[others.rows] * others.weights).sum(1) + (others.bodies * self.body).sum(1)
