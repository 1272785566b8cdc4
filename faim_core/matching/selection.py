"""Picking the best few of many, in one pass. Of equal values the earlier wins, so ranks never vary."""

from __future__ import annotations

import numpy as np
from numba import njit

from faim_core.matching.encoding import Sparse

STRIDE = 64
EMPTY = 2**63 - 1
PLACE = 2**32 - 1  # a key is a value's bits, made to sort as integers, followed by its place


@njit(cache=True, nogil=True)
def sink(heap: np.ndarray, size: int, key: int) -> None:
    """Replace the top of a heap that has its largest key there."""
    at = 0
    while 2 * at + 1 < size:
        child = 2 * at + 1
        child += heap[min(child + 1, size - 1)] > heap[child]
        if heap[child] <= key:
            break
        heap[at], at = heap[child], child
    heap[at] = key


@njit(cache=True, nogil=True)
def best(values: np.ndarray, sign: float, limit: float, count: int, gate: np.ndarray) -> np.ndarray:
    """The places of the `count` smallest of sign times values, in order, that lie under `limit` with a finite gate."""
    heap, found, size = np.full(count, EMPTY), np.empty(count, np.int64), 0
    factor, worst = np.float32(sign), np.float32(limit)
    for start in range(0, len(values) if count else 0, STRIDE):
        block, promising = values[start : start + STRIDE], False
        for offset in range(len(block)):  # most blocks fail this test, which vectorises
            promising |= factor * block[offset] < worst
        for offset in range(len(block) if promising else 0):
            if factor * block[offset] < worst and gate[start + offset] < np.inf:
                bits = np.int64(np.float32(factor * block[offset]).view(np.int32))
                sink(heap, count, int((bits ^ ((bits >> 31) & (2**31 - 1))) << 32) | (start + offset))
                size = min(size + 1, count)
                if size == count:
                    worst = factor * values[heap[0] & PLACE]
    for last in range(count - 1, -1, -1):
        found[last] = heap[0] & PLACE
        sink(heap, last, heap[last])
    return found[:size]


def smallest(values: np.ndarray, count: int) -> np.ndarray:
    """Takes float32. Infinite values are never picked."""
    return best(values, 1.0, np.inf, min(count, len(values)), values)


def largest(values: np.ndarray, count: int) -> np.ndarray:
    """Takes float32. Only positive values are picked."""
    return best(values, -1.0, 0.0, count, values)


def strongest(vector: Sparse, count: int) -> Sparse:
    if len(vector.rows) <= count:
        return vector
    kept = largest(vector.weights, count)
    return Sparse(vector.rows[kept], vector.weights[kept])
