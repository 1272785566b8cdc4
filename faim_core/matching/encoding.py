"""Neighbourhoods as sparse vectors that sum to 1: k-reciprocal (Eq. 9) and GNN (Eq. 11-12).

They are computed from the neighbour table for the few crops that a search reaches, and never stored.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numba import njit

from faim_core.matching.linking import NEIGHBOURS, TICKS

SMOOTHING = 6  # the paper's k2: the nearest neighbours whose neighbourhoods are mixed in
TICK = np.float32(1 / TICKS)
TINY = np.float32(1e-4)
Array = np.ndarray

# A space's neighbours, ticks and floors as one search sees them, and whether the method is GNN.
# A crop that takes no part has an infinite floor. Plain tuples cross into Numba faster than named ones.
Graph = tuple[Array, Array, Array, bool]


class Sparse(NamedTuple):
    rows: Array
    weights: Array


class Encodings(NamedTuple):
    """The wanted entries of several crops' vectors, in the order of their owners."""

    owner: Array
    rows: Array
    weights: Array
    trust: Array  # for each owner, the mean worth of all its entries


@njit(cache=True, nogil=True)
def weigh(lines: Graph, chosen: Array, floor: Array, own_rows: Array) -> tuple[Array, Array]:
    """The chosen lines' neighbourhoods as rows and weights, the crop itself first. `floor` is the gallery's."""
    neighbours, ticks, own_floor, gnn = lines
    rows = np.zeros((len(chosen), NEIGHBOURS + 1), np.uint32)
    weights = np.zeros((len(chosen), NEIGHBOURS + 1), np.float32)
    for number, line in enumerate(chosen):  # copying first lets the reads of far-flung lines overlap
        for place in range(NEIGHBOURS):
            rows[number, place + 1] = max(neighbours[line, place], 0)
            weights[number, place + 1] = ticks[line, place] * TICK
    for number, line in enumerate(chosen):
        own, total, lowest = np.float32(1) if gnn else TINY, np.float32(0), own_floor[line]
        for place in range(1, NEIGHBOURS + 1):
            cosine, theirs = weights[number, place], floor[rows[number, place]]
            if gnn:
                weight = np.float32(0.5) * (cosine > lowest and theirs < np.inf) * np.float32(1 + (cosine > theirs))
            else:
                weight = max(cosine - max(lowest, theirs), np.float32(0))
            weights[number, place], own, total = weight, max(own, weight), total + weight
        rows[number, 0], weights[number, 0] = max(own_rows[number], 0), own
        factor = np.float32(1) / (total + own)
        for place in range(NEIGHBOURS + 1):
            weights[number, place] *= factor
    return rows, weights


@njit(cache=True, nogil=True)
def choose_smoothing(
    lines: Graph, chosen: Array, rows: Array, weights: Array, gallery: int
) -> tuple[Array, Array, Array]:
    """Which neighbourhoods each crop mixes, and their shares (Eq. 12).

    The first are the crops' own, numbered from 0. The rest are those of the gallery rows that are returned.
    """
    _, ticks, _, gnn = lines
    picks, shares = np.zeros((len(chosen), SMOOTHING + 1), np.int64), np.zeros((len(chosen), SMOOTHING + 1), np.float32)
    slot, needed, count = np.zeros(gallery, np.int32), np.empty(len(chosen) * SMOOTHING, np.int64), 0
    for number, line in enumerate(chosen):
        picks[number, 0], used = number, 0
        shares[number, 0] = total = np.float32(1) if gnn else weights[number, 0]
        for place in range(1, NEIGHBOURS + 1):
            if weights[number, place] > 0:
                row, used = rows[number, place], used + 1
                if not slot[row]:
                    slot[row], needed[count] = len(chosen) + count, row
                    count += 1
                share = (ticks[line, place - 1] * TICK) ** 2 if gnn else weights[number, place]
                picks[number, used], shares[number, used], total = slot[row], share, total + share
                if used == SMOOTHING:
                    break
        for place in range(used + 1):
            shares[number, place] /= total
    return picks, shares, needed[:count]


@njit(cache=True, nogil=True)
def mix(rows: Array, weights: Array, picks: Array, shares: Array, wanted: Array, worth: Array) -> tuple[Array, ...]:
    """Each owner's sum of picked neighbourhoods, as the fields of `Encodings`. It reorders `rows` and `weights`."""
    sizes, means = np.empty(len(rows), np.int64), np.empty(len(rows), np.float32)
    for line in range(len(rows)):
        size, mean = 0, np.float32(0)
        for place in range(NEIGHBOURS + 1):
            row, weight = rows[line, place], weights[line, place]
            rows[line, size], weights[line, size] = row, weight
            size += wanted[row] & (weight > 0)
            mean += weight * worth[row]
        sizes[line], means[line] = size, mean
    most = 1
    for line in picks.ravel():
        most += sizes[line]
    owner, entries, sums = np.empty(most, np.int64), np.empty(most, np.int64), np.empty(most, np.float32)
    trust, dense, count = np.zeros(len(picks), np.float32), np.zeros(len(wanted), np.float32), 0
    for number in range(len(picks)):
        start = count
        for pick in range(picks.shape[1]):
            line, share = picks[number, pick], shares[number, pick]
            trust[number] += share * means[line]
            for place in range(sizes[line] if share > 0 else 0):
                row = rows[line, place]
                entries[count] = row
                count += dense[row] == 0
                dense[row] += max(share * weights[line, place], np.float32(1e-20))
        for place in range(start, count):
            owner[place], sums[place], dense[entries[place]] = number, dense[entries[place]], 0
    return owner[:count], entries[:count], sums[:count], trust


def encode(graph: Graph, lines: Graph, chosen: Array, own_rows: Array, wanted: Array, worth: Array) -> Encodings:
    """The vectors of the chosen lines. The query's line has the row -1, and no entry of its own."""
    floor = graph[2]
    rows, weights = weigh(lines, chosen, floor, own_rows)
    picks, shares, needed = choose_smoothing(lines, chosen, rows, weights, len(floor))
    weights[own_rows < 0, 0] = 0
    rows, weights = map(np.concatenate, zip((rows, weights), weigh(graph, needed, floor, needed)))
    return Encodings(*mix(rows, weights, picks, shares, wanted, worth))


def spread(graph: Graph, vector: Sparse, wanted: Array, worth: Array) -> Sparse:
    """One hop: each row passes its weight on to its neighbourhood."""
    rows, weights = weigh(graph, vector.rows, graph[2], vector.rows)
    return Sparse(*mix(rows, weights, np.arange(len(rows))[None], vector.weights[None], wanted, worth)[1:3])
