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


class Graph(NamedTuple):
    """A space's graph as one search sees it. A crop that takes no part has an infinite floor."""

    neighbours: np.ndarray
    ticks: np.ndarray
    floor: np.ndarray
    gnn: bool


class Sparse(NamedTuple):
    rows: np.ndarray
    weights: np.ndarray


class Encodings(NamedTuple):
    """The wanted entries of several crops' vectors, in the order of their owners, and two sums over all entries."""

    owner: np.ndarray
    rows: np.ndarray
    weights: np.ndarray
    length: np.ndarray
    trust: np.ndarray  # the weighted mean of `worth`


@njit(cache=True, nogil=True, inline="always")
def weigh(graph: Graph, listed: np.ndarray, ticks: np.ndarray, floor: np.float32, out: np.ndarray) -> tuple[float, float]:
    """Write each neighbour's weight. Return the crop's own weight, and the sum of all with it."""
    own, total = np.float32(1) if graph.gnn else TINY, np.float32(0)
    for place in range(NEIGHBOURS):
        cosine, weight = ticks[place] * TICK, np.float32(0)
        if listed[place] < 0 or cosine <= floor:
            out[place:] = 0
            break
        other_floor = graph.floor[listed[place]]
        if not graph.gnn:
            weight = max(cosine - max(floor, other_floor), np.float32(0))
            own = max(own, weight)
        elif other_floor < np.inf:
            weight = np.float32(1) if cosine > other_floor else np.float32(0.5)
        out[place] = weight
        total += weight
    return own, total + own


class Scratch(NamedTuple):
    sums: np.ndarray  # one a gallery row; all zero between vectors
    touched: np.ndarray
    weights: np.ndarray
    shares: np.ndarray


@njit(cache=True, nogil=True)
def make_scratch(count: int, nodes: int) -> Scratch:
    lines = np.empty((2, NEIGHBOURS), np.float32)
    return Scratch(np.zeros(count, np.float32), np.empty(nodes * (NEIGHBOURS + 1) + 1, np.int64), lines[0], lines[1])


@njit(cache=True, nogil=True, inline="always")
def add_entry(scratch: Scratch, count: int, row: int, amount: float) -> int:
    scratch.touched[count] = row
    before = scratch.sums[row]
    scratch.sums[row] = before + amount
    return count + (before == 0 and amount > 0)


@njit(cache=True, nogil=True)
def add_neighbourhood(
    graph: Graph, row: int, listed: np.ndarray, ticks: np.ndarray, floor: np.float32, share: float, scratch: Scratch, count: int
) -> int:
    """Add `share` times one crop's neighbourhood. The query, row -1, has no entry of its own."""
    own, total = weigh(graph, listed, ticks, floor, scratch.weights)
    factor = np.float32(share / total)
    if row >= 0:
        count = add_entry(scratch, count, row, own * factor)
    for place in range(NEIGHBOURS):
        if listed[place] < 0 or ticks[place] * TICK <= floor:
            break
        count = add_entry(scratch, count, listed[place], scratch.weights[place] * factor)
    return count


@njit(cache=True, nogil=True)
def add_encoding(graph: Graph, row: int, listed: np.ndarray, ticks: np.ndarray, floor: np.float32, scratch: Scratch) -> int:
    """The crop's neighbourhood, mixed with those of its nearest neighbours (Eq. 12)."""
    shares = scratch.shares
    own, _ = weigh(graph, listed, ticks, floor, shares)
    total, used = own, 0
    for place in range(NEIGHBOURS):
        if used == SMOOTHING:
            shares[place:] = 0
            break
        if shares[place] > 0:
            if graph.gnn:
                shares[place] = (ticks[place] * TICK) ** 2
            total += shares[place]
            used += 1
    count = add_neighbourhood(graph, row, listed, ticks, floor, own / total, scratch, 0)
    for place in range(NEIGHBOURS):
        if shares[place] > 0:
            other = np.int64(listed[place])
            line = (graph.neighbours[other], graph.ticks[other], graph.floor[other])
            count = add_neighbourhood(graph, other, *line, shares[place] / total, scratch, count)
    return count


@njit(cache=True, nogil=True)
def encode_query(graph: Graph, listed: np.ndarray, ticks: np.ndarray, floor: np.float32) -> Sparse:
    scratch = make_scratch(len(graph.floor), SMOOTHING + 1)
    rows = scratch.touched[: add_encoding(graph, np.int64(-1), listed, ticks, floor, scratch)]
    return Sparse(rows, scratch.sums[rows])


@njit(cache=True, nogil=True)
def spread(graph: Graph, rows: np.ndarray, weights: np.ndarray) -> Sparse:
    """One hop: pass each row's weight on to its neighbourhood."""
    scratch, count = make_scratch(len(graph.floor), len(rows)), 0
    for place, row in enumerate(rows):
        line = (graph.neighbours[row], graph.ticks[row], graph.floor[row])
        count = add_neighbourhood(graph, row, *line, np.float64(weights[place]), scratch, count)
    return Sparse(scratch.touched[:count], scratch.sums[scratch.touched[:count]])


@njit(cache=True, nogil=True)
def encode_rows(graph: Graph, rows: np.ndarray, wanted: np.ndarray, worth: np.ndarray) -> Encodings:
    scratch = make_scratch(len(graph.floor), SMOOTHING + 1)
    most = len(rows) * len(scratch.touched)
    owner, entries, weights = np.empty(most, np.int64), np.empty(most, np.int64), np.empty(most, np.float32)
    length, trust, size = np.empty(len(rows), np.float32), np.empty(len(rows), np.float32), 0
    for place, row in enumerate(rows):
        squares, mean = np.float32(0), np.float32(0)
        count = add_encoding(graph, row, graph.neighbours[row], graph.ticks[row], graph.floor[row], scratch)
        for entry in scratch.touched[:count]:
            weight = scratch.sums[entry]
            scratch.sums[entry] = 0
            squares += weight * weight
            mean += weight * worth[entry]
            owner[size], entries[size], weights[size] = place, entry, weight
            size += wanted[entry]
        length[place], trust[place] = np.sqrt(squares), mean
    return Encodings(owner[:size], entries[:size], weights[:size], length, trust)
