"""How one query sees one feature space."""

from __future__ import annotations

import numpy as np
from numba import njit

from faim_core.matching.encoding import Encodings, Sparse, encode, spread
from faim_core.matching.linking import NEIGHBOURS, TICKS
from faim_core.matching.selection import best
from faim_core.matching.space import Space

FIRST_LINE, NO_ROW = np.array([0]), np.array([-1])


@njit(cache=True, nogil=True)
def sum_entries(rows: np.ndarray, weights: np.ndarray, gallery: int) -> tuple[np.ndarray, np.ndarray]:
    dense, distinct, count = np.zeros(gallery, np.float32), np.empty(len(rows) + 1, np.int64), 0
    for place, row in enumerate(rows):
        distinct[count] = row
        count += dense[row] == 0
        dense[row] += weights[place]
    return distinct[:count], dense[distinct[:count]]


def added(vectors: list[Sparse], gallery: int) -> Sparse:
    rows, weights = map(np.concatenate, zip(*vectors))
    return vectors[0] if len(vectors) == 1 else Sparse(*sum_entries(rows, weights, gallery))


class View:
    """`vector` is the query's neighbourhood, and `dense` the same with a place for every row."""

    def __init__(self, space: Space, scans: np.ndarray) -> None:
        """`scans` holds each query image's cosines to the gallery."""
        self.space, self.scans = space, scans
        self.cosines = scans[0] if len(scans) == 1 else scans.max(0)

    def join(self, excluded: np.ndarray, gnn: bool, worth: np.ndarray, everything: np.ndarray) -> None:
        """Let each query image join the graph as a gallery crop would, and average their neighbourhoods."""
        space, floor = self.space, self.space.floor
        if len(excluded):
            floor = floor.copy()
            floor[excluded] = np.inf
        self.graph = (space.table.neighbours, space.table.ticks, floor, gnn)
        self.gnn, self.worth, self.everything = gnn, worth, everything
        parts = []
        for cosines in self.scans:
            near = best(cosines, -1.0, -space.chance, NEIGHBOURS, floor)
            listed, ticks = np.full((1, NEIGHBOURS), -1, np.int32), np.zeros((1, NEIGHBOURS), np.int16)
            listed[0, : len(near)], ticks[0, : len(near)] = near, cosines[near] * TICKS
            lowest = space.floor_of(ticks, max(ticks[0, -1], int(space.chance * TICKS)))
            own = encode(self.graph, (listed, ticks, lowest, gnn), FIRST_LINE, NO_ROW, everything, worth)
            parts.append(Sparse(own.rows, own.weights / np.float32(len(self.scans))))
        self.vector, self.dense = added(parts, len(floor)), np.zeros(len(floor), np.float32)
        self.dense[self.vector.rows] = self.vector.weights

    def spread(self, vector: Sparse) -> Sparse:
        return spread(self.graph, vector, self.everything, self.worth)

    def encode(self, anchors: np.ndarray, wanted: np.ndarray) -> Encodings:
        """A cosine needs whole vectors, so GNN wants every entry."""
        return encode(self.graph, self.graph, anchors, anchors, self.everything if self.gnn else wanted, self.worth)

    def similarity(self, rows: np.ndarray) -> np.ndarray:
        return self.space.similarity(self.cosines[rows])

    def nearest_probe(self, rows: np.ndarray) -> np.ndarray:
        """Which of the scans gives each of those rows its `similarity`."""
        return self.scans[:, rows].argmax(0)

    def overlap(self, theirs: Encodings) -> np.ndarray:
        """How alike the query's and each candidate's neighbourhoods are: Jaccard (Eq. 9), or cosine (Eq. 13)."""
        ours, count = self.dense[theirs.rows], len(theirs.trust)
        if self.gnn:
            squares = np.bincount(theirs.owner, np.square(theirs.weights), count) * np.square(self.vector.weights).sum()
            return np.minimum(np.bincount(theirs.owner, ours * theirs.weights, count) / np.sqrt(squares + 1e-24), 1)
        shared = np.bincount(theirs.owner, np.minimum(ours, theirs.weights), count)
        return np.minimum(shared / (2 - shared), 1)
