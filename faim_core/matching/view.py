"""How one query sees one feature space."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numba import njit

from faim_core.matching.encoding import Encodings, Graph, Lines, Sparse, encode, spread
from faim_core.matching.linking import NEIGHBOURS, TICKS
from faim_core.matching.selection import best
from faim_core.matching.space import Space

FIRST_LINE = np.array([0])
NO_ROW = np.array([-1])
POSSIBLE = 0.75  # a row that is marked possible may be someone else, so its cosines weigh less than the query's


@njit(cache=True, nogil=True)
def sum_entries(rows: np.ndarray, weights: np.ndarray, gallery: int) -> tuple[np.ndarray, np.ndarray]:
    dense = np.zeros(gallery, np.float32)
    distinct = np.empty(len(rows) + 1, np.int64)
    count = 0
    for place, row in enumerate(rows):
        distinct[count] = row
        count += dense[row] == 0
        dense[row] += weights[place]
    return distinct[:count], dense[distinct[:count]]


def added(vectors: list[Sparse], gallery: int) -> Sparse:
    if len(vectors) == 1:
        return vectors[0]
    rows, weights = map(np.concatenate, zip(*vectors))
    return Sparse(*sum_entries(rows, weights, gallery))


class Neighbourhood(NamedTuple):
    vector: Sparse
    dense: np.ndarray  # the same, with a place for every row

    @staticmethod
    def mean_of(parts: list[Sparse], gallery: int) -> Neighbourhood:
        rows, sums = added(parts, gallery)
        vector = Sparse(rows, sums / np.float32(len(parts)))
        dense = np.zeros(gallery, np.float32)
        dense[rows] = vector.weights
        return Neighbourhood(vector, dense)


class Picture(NamedTuple):
    number: int | None  # see `Chain.query`
    is_adapted: bool  # see `Probe`


class View:
    """`scans` holds each picture's cosines to the gallery.

    The first `own` are the query's, and the others belong to rows that are marked possible.
    """

    def __init__(self, space: Space, scans: np.ndarray, pictures: list[Picture], own: int) -> None:
        self.space = space
        self.scans = scans
        self.pictures = pictures
        self.own = own
        self.own_cosines = scans[0] if own == 1 else scans[:own].max(0)
        self.cosines = self.own_cosines if own == len(scans) else scans.max(0)
        self.evidence = self.own_cosines
        if own < len(scans):
            self.evidence = np.maximum(self.own_cosines, np.float32(POSSIBLE) * self.cosines)

    def join(self, unlinked: np.ndarray, gnn: bool, squared_reliability: np.ndarray, everything: np.ndarray) -> None:
        """Let each picture join the graph as a gallery crop would, and average their neighbourhoods."""
        floor = self.space.floor
        if len(unlinked):
            floor = floor.copy()
            floor[unlinked] = np.inf
        self.graph = Graph(Lines(self.space.table.neighbours, self.space.table.ticks, floor), gnn, squared_reliability)
        self.everything = everything
        parts = [self.neighbourhood_of(cosines) for cosines in self.scans]
        self.neighbourhood = Neighbourhood.mean_of(parts, len(floor))
        self.own_neighbourhood = self.neighbourhood
        if self.own < len(parts):
            self.own_neighbourhood = Neighbourhood.mean_of(parts[: self.own], len(floor))

    def neighbourhood_of(self, cosines: np.ndarray) -> Sparse:
        chance = self.space.chance
        near = best(cosines, -1.0, -chance, NEIGHBOURS, self.graph.lines.floor)
        listed = np.full((1, NEIGHBOURS), -1, np.int32)
        ticks = np.zeros((1, NEIGHBOURS), np.int16)
        listed[0, : len(near)] = near
        ticks[0, : len(near)] = np.minimum(cosines[near], 1) * TICKS
        floor = self.space.floor_of(ticks, max(ticks[0, -1], int(chance * TICKS)))
        encoded = encode(self.graph, Lines(listed, ticks, floor), FIRST_LINE, NO_ROW, self.everything)
        return Sparse(encoded.rows, encoded.weights)

    def spread(self, vector: Sparse) -> Sparse:
        return spread(self.graph, vector, self.everything)

    def encode(self, anchors: np.ndarray, wanted: np.ndarray) -> Encodings:
        """A cosine needs whole vectors, so GNN wants every entry."""
        return encode(self.graph, self.graph.lines, anchors, anchors, self.everything if self.graph.gnn else wanted)

    def similarity(self, rows: np.ndarray) -> np.ndarray:
        return self.space.similarity(self.cosines[rows])

    def nearest_pictures(self, rows: np.ndarray) -> list[int | None]:
        """Which picture gives each of those rows its `similarity`."""
        if len(self.pictures) == 1:
            return [self.pictures[0].number] * len(rows)
        return [self.pictures[scan].number for scan in self.scans[:, rows].argmax(0).tolist()]

    def overlap(self, ours: Neighbourhood, theirs: Encodings) -> np.ndarray:
        """How alike the query's and each candidate's neighbourhoods are: Jaccard (Eq. 9), or cosine (Eq. 13)."""
        weights = ours.dense[theirs.rows]
        count = len(theirs.trust)
        if self.graph.gnn:
            squares = np.bincount(theirs.owner, np.square(theirs.weights), count) * np.square(ours.vector.weights).sum()
            return np.minimum(np.bincount(theirs.owner, weights * theirs.weights, count) / np.sqrt(squares + 1e-24), 1)
        shared = np.bincount(theirs.owner, np.minimum(weights, theirs.weights), count)
        return np.minimum(shared / (2 - shared), 1)
