"""Unit vectors at one byte a dimension, and the cosines between them.

A quarter of the memory makes a full scan fast enough that no query needs an approximate index.
Rounding moves a cosine by about 0.001.
"""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from numba import njit

from faim_core.parallel import CORES

SCANNERS = min(CORES, 8)
WORTH_SHARING = 20_000  # rows; a shorter scan ends before another thread has woken


def unit(vectors: np.ndarray) -> np.ndarray:
    """A vector of zeros stays so, and is like nothing."""
    peak = np.abs(vectors).max(-1, keepdims=True, initial=1e-30)
    vectors = vectors / peak  # squares of very large or small values would leave float32's range
    return vectors / np.maximum(np.sqrt(np.einsum("...i,...i", vectors, vectors))[..., None], 1)


class Vectors(NamedTuple):
    codes: np.ndarray  # int8 (n, d)
    steps: np.ndarray  # float32 (n,): the size of one unit of code, such that each row has length 1

    @staticmethod
    def of(vectors: np.ndarray) -> Vectors:
        codes = np.rint(vectors * (127 / np.abs(vectors).max(1, keepdims=True, initial=1e-30)))
        return Vectors(codes.astype(np.int8), 1 / np.maximum(np.sqrt(np.einsum("ij,ij->i", codes, codes)), 1))

    @staticmethod
    def empty(count: int, width: int) -> Vectors:
        return Vectors(np.empty((count, width), np.int8), np.empty(count, np.float32))

    @staticmethod
    def join(parts: list[Vectors]) -> Vectors:
        return Vectors(np.concatenate([part.codes for part in parts]), np.concatenate([part.steps for part in parts]))

    def floats(self, rows: np.ndarray) -> np.ndarray:
        return expand(self.codes, self.steps, rows)


@njit(cache=True, nogil=True)
def expand(codes: np.ndarray, steps: np.ndarray, rows: np.ndarray) -> np.ndarray:
    out = np.empty((len(rows), codes.shape[1]), np.float32)
    for place, row in enumerate(rows):
        source = codes[row]
        target = out[place]
        step = steps[row]
        for k in range(len(source)):
            target[k] = np.float32(source[k]) * step
    return out


@njit(cache=True, nogil=True)
def dot(a: np.ndarray, b: np.ndarray) -> np.float32:
    total = np.int32(0)
    for k in range(len(a)):
        total = np.int32(total + np.int32(a[k]) * np.int32(b[k]))  # kept to 32 bits, so that it vectorises
    return np.float32(total)


@njit(cache=True, nogil=True)
def pair_cosines(codes: np.ndarray, steps: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    out = np.empty(len(first), np.float32)
    for place in range(len(first)):
        a = first[place]
        b = second[place]
        out[place] = dot(codes[a], codes[b]) * steps[a] * steps[b]
    return out


class Scan(NamedTuple):
    """One query vector against a gallery. With `lengths`, it gives products of whole vectors in place of cosines."""

    gallery: Vectors
    query: np.ndarray
    lengths: np.ndarray | None


@njit(cache=True, nogil=True)
def scan_rows(
    codes: np.ndarray, steps: np.ndarray, lengths: np.ndarray, probe: np.ndarray, step: np.float32, out: np.ndarray
) -> None:
    """`lengths` may be empty."""
    for row in range(len(codes)):
        out[row] = dot(codes[row], probe) * steps[row] * step
    for row in range(len(lengths)):
        out[row] *= lengths[row]


scanners = ThreadPoolExecutor(SCANNERS, "faim-scan")


def scan(jobs: list[Scan]) -> np.ndarray:
    """A line for each job, with a value for every row of the gallery."""
    count = len(jobs[0].gallery.steps)
    out = np.empty((len(jobs), count), np.float32)
    probes = [Vectors.of(job.query[None]) for job in jobs]

    def work(rows: slice) -> None:
        for (gallery, query, lengths), probe, line in zip(jobs, probes, out):
            step = probe.steps[0] if lengths is None else probe.steps[0] * np.sqrt(query @ query)
            factors = gallery.steps[:0] if lengths is None else lengths[rows]
            scan_rows(gallery.codes[rows], gallery.steps[rows], factors, probe.codes[0], step, line[rows])

    shares = min(SCANNERS, count // WORTH_SHARING + 1)
    parts = [slice(count * share // shares, count * (share + 1) // shares) for share in range(shares)]
    others = [scanners.submit(work, part) for part in parts[1:]]
    work(parts[0])
    for other in others:
        other.result()
    return out
