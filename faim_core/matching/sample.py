"""A sample of a gallery in which each sighting counts once. All that the matcher learns comes from such samples."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numba import njit

from faim_core.features import Rows
from faim_core.matching.labels import split_by
from faim_core.matching.vectors import unit

FRAMES = 4  # of each sighting, at most
MOST_CROPS = 6000  # a sample of many sightings takes fewer frames of each
NEAR_IDENTICAL = 0.15  # the squared distance of two such crops, as a share of that to the most different crop


def spread_over(rows: np.ndarray, most: int) -> np.ndarray:
    """Up to `most` of those, at even steps."""
    count = min(most, len(rows))
    return rows[np.arange(count) * (len(rows) - 1) // max(count - 1, 1)]


@njit(cache=True, nogil=True)
def add_up(vectors: np.ndarray, groups: np.ndarray, count: int) -> np.ndarray:
    sums = np.zeros((count, vectors.shape[1]), np.float32)
    for row, group in enumerate(groups):
        for column in range(vectors.shape[1]):
            sums[group, column] += vectors[row, column]
    return sums


def group_means(vectors: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """`groups` numbers the rows from 0, and skips no number."""
    sizes = np.bincount(groups).astype(np.float32)
    return add_up(vectors, groups, len(sizes)) / sizes[:, None]


def choose_frames(sightings: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray, int]:
    """A few places in each of up to `most` sightings, their sightings numbered from 0, and how many there are."""
    order = np.argsort(sightings, kind="stable")
    _, starts, sizes = np.unique(sightings[order], return_index=True, return_counts=True)
    chosen = spread_over(np.argsort(order[starts]), most)  # by their rows, so that their numbers do not matter
    taken = np.minimum(sizes[chosen], min(FRAMES, MOST_CROPS // len(chosen)))
    numbers = np.repeat(np.arange(len(chosen)), taken)
    turn = np.arange(len(numbers)) - (np.cumsum(taken) - taken)[numbers]
    offsets = (2 * turn + 1) * sizes[chosen][numbers] // (2 * taken[numbers])
    return order[starts[chosen][numbers] + offsets], numbers, len(starts)


def merge_near_identical(clothes: np.ndarray, cameras: np.ndarray) -> np.ndarray:
    """A group for each unit vector, from 0. Someone who stands for an hour makes many sightings, but one group."""
    farthest = 1 - (spread_over(clothes, 64) @ clothes.T).min(1)
    least_cosine = 1 - NEAR_IDENTICAL * np.median(farthest) - 1e-5
    leaders = np.arange(len(clothes))
    for places in split_by(cameras).values():
        vectors = clothes[places]
        alike = np.concatenate([part @ vectors.T > least_cosine for part in np.array_split(vectors, 4)])
        loose = np.ones(len(places), bool)
        for place in np.flatnonzero(np.count_nonzero(alike, axis=1) > 1):
            if loose[place]:
                leaders[places[alike[place] & loose]] = places[place]
                loose &= ~alike[place]
    return np.unique(leaders, return_inverse=True)[1]


@dataclass
class Sample:
    """`rows`, `cameras` and `means` have an entry for each sighting, and the next two one for each frame."""

    rows: np.ndarray  # one gallery row of the sighting
    cameras: np.ndarray
    means: dict[str, np.ndarray]  # in each space, the mean of its frames
    frames: dict[str, np.ndarray]  # in each space, unit vectors
    sighting_of_frame: np.ndarray
    population: float  # about how many sightings the sample was drawn from

    def __len__(self) -> int:
        return len(self.rows)


@dataclass
class Sampler:
    """`cameras` and `sightings` have a number for each row of `features`."""

    features: Rows
    cameras: np.ndarray
    sightings: np.ndarray

    def draw(self, rows: np.ndarray, most: int, spaces: Iterable[str]) -> Sample:
        """Up to `most` of the sightings that those rows hold."""
        if not len(rows):
            nothing = {space: getattr(self.features[:0], space) for space in spaces}
            return Sample(rows, rows, nothing, nothing, rows, 0)
        places, numbers, population = choose_frames(self.sightings[rows], most)
        fetched = self.features[rows[places]]
        frames = {space: unit(getattr(fetched, space)) for space in spaces}
        firsts = rows[places[np.unique(numbers, return_index=True)[1]]]
        merged = merge_near_identical(unit(group_means(frames["clothes"], numbers)), self.cameras[firsts])
        leaders = firsts[np.unique(merged, return_index=True)[1]]
        return Sample(
            rows=leaders,
            cameras=self.cameras[leaders],
            means={space: group_means(vectors, merged[numbers]) for space, vectors in frames.items()},
            frames=frames,
            sighting_of_frame=merged[numbers],
            population=population * len(leaders) / len(firsts),
        )
