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


class Lines(NamedTuple):
    """Neighbour lists as one search sees them: the gallery's, or the query's one."""

    neighbours: Array
    ticks: Array
    floor: Array  # infinite for a crop that takes no part


class Graph(NamedTuple):
    lines: Lines
    gnn: bool
    squared_reliability: Array


class Sparse(NamedTuple):
    rows: Array
    weights: Array


class Encodings(NamedTuple):
    """The wanted entries of several crops' vectors, in the order of their owners."""

    owner: Array
    rows: Array
    weights: Array
    trust: Array  # for each owner, the mean squared reliability of all its entries


@njit(cache=True, nogil=True)
def weigh(
    neighbours: Array, ticks: Array, own_floor: Array, chosen: Array, own_rows: Array, floor: Array, gnn: bool
) -> tuple[Array, Array]:
    """The chosen lines' neighbourhoods as rows and weights, the crop itself first. `floor` is the gallery's."""
    rows = np.zeros((len(chosen), NEIGHBOURS + 1), np.uint32)
    weights = np.zeros((len(chosen), NEIGHBOURS + 1), np.float32)
    for number, line in enumerate(chosen):  # copying first lets the reads of far-flung lines overlap
        for place in range(NEIGHBOURS):
            rows[number, place + 1] = max(neighbours[line, place], 0)
            weights[number, place + 1] = ticks[line, place] * TICK
    for number, line in enumerate(chosen):
        own = np.float32(1) if gnn else TINY
        total = np.float32(0)
        lowest = own_floor[line]
        for place in range(1, NEIGHBOURS + 1):
            cosine = weights[number, place]
            theirs = floor[rows[number, place]]
            if gnn:
                weight = np.float32(0.5) * (cosine > lowest and theirs < np.inf) * np.float32(1 + (cosine > theirs))
            else:
                weight = max(cosine - max(lowest, theirs), np.float32(0))
            weights[number, place] = weight
            own = max(own, weight)
            total += weight
        rows[number, 0] = max(own_rows[number], 0)
        weights[number, 0] = own
        factor = np.float32(1) / (total + own)
        for place in range(NEIGHBOURS + 1):
            weights[number, place] *= factor
    return rows, weights


@njit(cache=True, nogil=True)
def choose_smoothing(
    ticks: Array, chosen: Array, rows: Array, weights: Array, gallery: int, gnn: bool
) -> tuple[Array, Array, Array]:
    """Which neighbourhoods each crop mixes, and their shares (Eq. 12).

    The first are the crops' own, numbered from 0. The rest are those of the gallery rows that are returned.
    """
    picks = np.zeros((len(chosen), SMOOTHING + 1), np.int64)
    shares = np.zeros((len(chosen), SMOOTHING + 1), np.float32)
    slot = np.zeros(gallery, np.int32)
    needed = np.empty(len(chosen) * SMOOTHING, np.int64)
    count = 0
    for number, line in enumerate(chosen):
        total = np.float32(1) if gnn else weights[number, 0]
        picks[number, 0] = number
        shares[number, 0] = total
        used = 0
        for place in range(1, NEIGHBOURS + 1):
            if weights[number, place] > 0:
                row = rows[number, place]
                used += 1
                if not slot[row]:
                    slot[row] = len(chosen) + count
                    needed[count] = row
                    count += 1
                share = (ticks[line, place - 1] * TICK) ** 2 if gnn else weights[number, place]
                picks[number, used] = slot[row]
                shares[number, used] = share
                total += share
                if used == SMOOTHING:
                    break
        for place in range(used + 1):
            shares[number, place] /= total
    return picks, shares, needed[:count]


@njit(cache=True, nogil=True)
def keep_wanted(rows: Array, weights: Array, wanted: Array, squared_reliability: Array) -> tuple[Array, Array]:
    """Move each line's wanted entries to its front. Gives their number, and the whole line's trust."""
    sizes = np.empty(len(rows), np.int64)
    trust = np.empty(len(rows), np.float32)
    for line in range(len(rows)):
        size = 0
        mean = np.float32(0)
        for place in range(NEIGHBOURS + 1):
            row = rows[line, place]
            weight = weights[line, place]
            rows[line, size] = row
            weights[line, size] = weight
            size += wanted[row] & (weight > 0)
            mean += weight * squared_reliability[row]
        sizes[line] = size
        trust[line] = mean
    return sizes, trust


@njit(cache=True, nogil=True)
def mix(
    rows: Array, weights: Array, picks: Array, shares: Array, wanted: Array, squared_reliability: Array
) -> tuple[Array, Array, Array, Array]:
    """Each owner's sum of picked neighbourhoods, as the fields of `Encodings`. It reorders `rows` and `weights`."""
    sizes, line_trust = keep_wanted(rows, weights, wanted, squared_reliability)
    most = 1
    for line in picks.ravel():
        most += sizes[line]
    owner = np.empty(most, np.int64)
    entries = np.empty(most, np.int64)
    sums = np.empty(most, np.float32)
    trust = np.zeros(len(picks), np.float32)
    dense = np.zeros(len(wanted), np.float32)
    count = 0
    for number in range(len(picks)):
        start = count
        for pick in range(picks.shape[1]):
            line = picks[number, pick]
            share = shares[number, pick]
            trust[number] += share * line_trust[line]
            for place in range(sizes[line] if share > 0 else 0):
                row = rows[line, place]
                entries[count] = row
                count += dense[row] == 0
                dense[row] += max(share * weights[line, place], np.float32(1e-20))
        for place in range(start, count):
            owner[place] = number
            sums[place] = dense[entries[place]]
            dense[entries[place]] = 0
    return owner[:count], entries[:count], sums[:count], trust


def encode(graph: Graph, lines: Lines, chosen: Array, own_rows: Array, wanted: Array) -> Encodings:
    """The vectors of the chosen lines. The query's line has the row -1, and no entry of its own."""
    floor = graph.lines.floor
    rows, weights = weigh(*lines, chosen, own_rows, floor, graph.gnn)
    picks, shares, needed = choose_smoothing(lines.ticks, chosen, rows, weights, len(floor), graph.gnn)
    weights[own_rows < 0, 0] = 0
    their_rows, their_weights = weigh(*graph.lines, needed, needed, floor, graph.gnn)
    rows = np.concatenate([rows, their_rows])
    weights = np.concatenate([weights, their_weights])
    return Encodings(*mix(rows, weights, picks, shares, wanted, graph.squared_reliability))


def spread(graph: Graph, vector: Sparse, wanted: Array) -> Sparse:
    """One hop: each row passes its weight on to its neighbourhood."""
    rows, weights = weigh(*graph.lines, vector.rows, vector.rows, graph.lines.floor, graph.gnn)
    every_line = np.arange(len(rows))[None]
    mixed = Encodings(*mix(rows, weights, every_line, vector.weights[None], wanted, graph.squared_reliability))
    return Sparse(mixed.rows, mixed.weights)
