"""How one query sees one feature space."""

from __future__ import annotations

import numpy as np

from faim_core.matching.encoding import Encodings, Graph, Sparse, encode_query
from faim_core.matching.linking import NEIGHBOURS, TICKS
from faim_core.matching.space import Space
from faim_core.matching.vectors import smallest


class View:
    def __init__(self, space: Space, scans: np.ndarray, excluded: np.ndarray, gnn: bool) -> None:
        """`scans` holds each query image's cosines to the gallery. Their neighbourhoods are averaged."""
        self.space, self.scans, self.excluded, self.gnn = space, scans, excluded, gnn
        self.cosines = scans[0] if len(scans) == 1 else scans.max(0)

    def encode(self) -> None:
        space, floor = self.space, self.space.floor
        if len(self.excluded):
            floor = floor.copy()
            floor[self.excluded] = np.inf
        self.graph = Graph(space.table.neighbours, space.table.ticks, floor, self.gnn)
        self.dense = np.zeros(len(floor), np.float32)
        parts = [self.encode_one(cosines) for cosines in self.scans]
        for rows, weights in parts:
            self.dense[rows] += weights / len(parts)
        rows = parts[0].rows if len(parts) == 1 else np.unique(np.concatenate([part.rows for part in parts]))
        self.vector = Sparse(rows, self.dense[rows])

    def encode_one(self, cosines: np.ndarray) -> Sparse:
        """The query joins the graph as a gallery crop would."""
        near = np.flatnonzero(cosines > self.space.chance)
        near = near[self.graph.floor[near] < np.inf]
        near = near[smallest(-cosines[near], NEIGHBOURS)]
        listed, ticks = np.full(NEIGHBOURS, -1, np.int32), np.zeros(NEIGHBOURS, np.int16)
        listed[: len(near)], ticks[: len(near)] = near, cosines[near] * TICKS
        floor = self.space.floor_of(ticks, max(ticks[-1], self.space.chance * TICKS)) / TICKS
        return encode_query(self.graph, listed, ticks, np.float32(floor))

    def similarity(self, rows: np.ndarray) -> np.ndarray:
        return self.space.similarity(self.cosines[rows])

    def overlap(self, theirs: Encodings) -> np.ndarray:
        """How alike the query's and each candidate's neighbourhoods are: Jaccard (Eq. 9), or cosine (Eq. 13)."""
        ours, count = self.dense[theirs.rows], len(theirs.length)
        if self.gnn:
            lengths = np.maximum(theirs.length * np.linalg.norm(self.vector.weights), 1e-12)
            return np.minimum(np.bincount(theirs.owner, ours * theirs.weights, count) / lengths, 1)
        shared = np.bincount(theirs.owner, np.minimum(ours, theirs.weights), count)
        return np.minimum(shared / (2 - shared), 1)
