"""Finding each crop's nearest neighbours: among all crops in a small gallery, and in nearby cells in a large one."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numba import njit

from faim_core.matching.sample import spread_over
from faim_core.matching.vectors import Vectors

NEIGHBOURS = 64
TICKS = 32000  # a table holds a cosine as so many ticks, in 16 bits
EXACT_UP_TO = 20_000
CELL = 400  # crops in an average cell
MOST_CELLS = 2**15 - 2  # a cell's number has 16 bits
PROBES = 24  # cells that each crop visits. The work per crop is thus the same in any gallery
VISITS = 1 << 20  # about so many are sorted by cell at a time
BLOCK = 1 << 19  # cosines computed at a time


class Table(NamedTuple):
    neighbours: np.ndarray  # int32 (n, NEIGHBOURS), nearest first, then -1
    ticks: np.ndarray  # int16, the same shape
    bar: np.ndarray  # int16 (n,): a newcomer must beat this, the last neighbour's cosine or that of chance

    @staticmethod
    def empty(count: int, chance: float) -> Table:
        shape = (count, NEIGHBOURS)
        return Table(np.full(shape, -1, np.int32), np.zeros(shape, np.int16), np.full(count, chance * TICKS, np.int16))


def gpus() -> int:
    import faiss  # it takes 170 MB, which neither a small gallery nor a search needs

    return int(faiss.get_num_gpus())


def nearest(vectors: Vectors, rows: np.ndarray, targets: np.ndarray, count: int) -> Iterator[tuple[np.ndarray, ...]]:
    """Yield blocks of those rows, with the cosines and places of their nearest targets."""
    import faiss

    index: faiss.Index = faiss.IndexFlatIP(targets.shape[1])
    index.add(targets)
    if gpus():
        index = faiss.index_cpu_to_all_gpus(index)
    for block in np.array_split(rows, len(rows) // 4096 + 1):
        yield block, *index.search(vectors.floats(block), min(count, len(targets)))


def make_cells(vectors: Vectors, rows: np.ndarray, exact: bool) -> np.ndarray:
    """The cells' centres. One cell makes every search exact."""
    size = vectors.codes.shape[1]
    if exact:
        return np.zeros((1, size), np.float32)
    import faiss

    cells = min(max(len(rows) // CELL, 1), MOST_CELLS)
    means = faiss.Kmeans(size, cells, niter=6, spherical=True, seed=0, min_points_per_centroid=1, gpu=bool(gpus()))
    means.train(vectors.floats(spread_over(rows, 40 * cells)))
    return np.array(means.centroids)


@njit(cache=True, nogil=True)
def offer(neighbours: np.ndarray, ticks: np.ndarray, bar: np.ndarray, row: int, other: int, tick: int) -> None:
    """Put `other` in its place among the neighbours of `row`, unless it is there already."""
    listed, values, seen = neighbours[row], ticks[row], row == other
    for place in range(NEIGHBOURS):
        seen |= listed[place] == other
    if seen:
        return
    place = NEIGHBOURS - 1
    while place > 0 and (listed[place - 1] < 0 or values[place - 1] < tick):
        listed[place], values[place] = listed[place - 1], values[place - 1]
        place -= 1
    listed[place], values[place] = other, tick
    if listed[-1] >= 0:
        bar[row] = values[-1]


@njit(cache=True, nogil=True)
def introduce(table: Table, visitors: np.ndarray, members: np.ndarray, cosines: np.ndarray) -> None:
    """Offer each visitor and each member of a cell to the other."""
    neighbours, ticks, bar = table
    member_bars = (bar[members] + np.float32(1)) / np.float32(TICKS)
    for visit, visitor in enumerate(visitors):
        line, own_bar = cosines[visit], np.float32((bar[visitor] + 1) / TICKS)
        for place in range(len(members)):
            if line[place] >= min(own_bar, member_bars[place]):
                member, tick = members[place], int(line[place] * TICKS)
                if tick > bar[visitor]:
                    offer(neighbours, ticks, bar, visitor, member, tick)
                    own_bar = np.float32((bar[visitor] + 1) / TICKS)
                if tick > bar[member]:
                    offer(neighbours, ticks, bar, member, visitor, tick)
                    member_bars[place] = (bar[member] + 1) / TICKS


@njit(cache=True, nogil=True)
def fill(table: Table, rows: np.ndarray, found: np.ndarray, cosines: np.ndarray) -> None:
    neighbours, ticks, bar = table
    for line, row in enumerate(rows):
        count = 0
        for place in range(found.shape[1]):
            tick = int(cosines[line, place] * TICKS)
            if found[line, place] != row and tick > bar[row] and count < NEIGHBOURS:
                neighbours[row, count], ticks[row, count] = found[line, place], tick
                count += 1
        if count == NEIGHBOURS:
            bar[row] = ticks[row, -1]


def grouped(keys: np.ndarray, values: np.ndarray, groups: int) -> list[np.ndarray]:
    """The values of each key from 0 to `groups`. Those of negative keys are left out."""
    order = np.argsort(keys.astype(np.int16), kind="stable")  # 16 bits sort by radix
    return np.split(values[order], np.cumsum(np.bincount(keys + 1, minlength=groups + 1))[:-1])[1:]


def link_on_gpu(vectors: Vectors, table: Table, rows: np.ndarray) -> None:
    """The exact graph of those rows, into an empty table."""
    for block, cosines, places in nearest(vectors, rows, vectors.floats(rows), NEIGHBOURS + 1):
        fill(table, block, rows[places], cosines)


def visit(vectors: Vectors, table: Table, visitors: np.ndarray, members: np.ndarray, joining: bool) -> None:
    """Visitors who are `joining` are also the last members, and each pair of them need meet only once."""
    targets, step = vectors.floats(members), max(BLOCK // max(len(members), 1), 64)
    for start in range(0, len(visitors) if len(members) else 0, step):
        block = visitors[start : start + step].astype(np.int64)
        end = len(members) - joining * (len(visitors) - start - len(block))
        introduce(table, block, members[:end], vectors.floats(block) @ targets[:end].T)


def link(vectors: Vectors, table: Table, centres: np.ndarray, cell: np.ndarray, rows: np.ndarray) -> None:
    """Bring `rows` into the graph, in both directions. `cell` is -1 for a row that is not in it."""
    if not len(rows):
        return
    if len(centres) == 1 and len(rows) > EXACT_UP_TO and not (cell >= 0).any() and gpus():
        link_on_gpu(vectors, table, rows)
        cell[rows] = 0
        return
    probes = np.zeros((len(rows), 1), np.int32)
    if len(centres) > 1:
        probes = np.concatenate([places.astype(np.int32) for *_, places in nearest(vectors, rows, centres, PROBES)])
    newcomers = grouped(probes[:, 0], rows, len(centres))
    members = [np.concatenate(both) for both in zip(grouped(cell, np.arange(len(cell)), len(centres)), newcomers)]
    cell[rows] = probes[:, 0]
    # Each crop's own cell comes first: it raises the bars, so that few of the later offers are taken.
    for visitors, hosts in zip(newcomers, members):
        if len(visitors):
            visit(vectors, table, visitors, hosts, joining=True)
    for columns in np.array_split(probes[:, 1:], min(probes.size // VISITS + 1, PROBES), axis=1):
        others = grouped(columns.ravel(), np.repeat(rows.astype(np.int32), columns.shape[1]), len(centres))
        for visitors, hosts in zip(others, members):
            if len(visitors):
                visit(vectors, table, visitors, hosts, joining=False)


@njit(cache=True, nogil=True)
def renumber(table: Table, new_row: np.ndarray) -> None:
    """Give neighbours their new row numbers, and close the gaps of those that are gone (-1)."""
    for row in range(len(table.bar)):
        listed, values, count = table.neighbours[row], table.ticks[row], 0
        for place in range(NEIGHBOURS):
            if listed[place] >= 0 and new_row[listed[place]] >= 0:
                listed[count], values[count] = new_row[listed[place]], values[place]
                count += 1
        listed[count:], values[count:] = -1, 0
