"""Joining one camera's crops into sightings: by their clothes, and never across a jump in time.

It is better to split one person in two than to join two people, since a verdict covers a whole sighting.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from faim_core.matching.vectors import unit

LONGEST = 300  # seconds that one sighting may last
MOST_IN_TRACK = 3  # a "track" that falls into more parts than this is a folder of several people
STRANGERS = 0.25  # in any gallery of more than one person, at least this share of all pairs are strangers


@dataclass(frozen=True)
class Evidence:
    """What says, apart from their look, that some crops may be one passing, and so how much else it takes."""

    likeness: float  # the least mean cosine of two parts that are joined, where strangers have 0
    gap: float  # the most seconds between one crop and the next


TRACK = Evidence(likeness=0.45, gap=60)
CAMERA = Evidence(likeness=0.65, gap=20)
FOLDER = Evidence(likeness=0.8, gap=20)  # their camera is unknown, so it may not be the same


def stranger_cosine(vectors: np.ndarray) -> float:
    """How alike strangers are among those vectors. It is about 0 unless there were too few people to centre them."""
    if len(vectors) < 2:
        return 0.0
    directions = unit(vectors)
    cosines = (directions @ directions.T)[np.triu_indices(len(vectors), 1)]
    return max(float(np.quantile(cosines, STRANGERS)), 0.0)


def average_linkage(vectors: np.ndarray, threshold: float) -> list[list[int]]:
    """Merge the two groups with the highest mean cosine while that reaches the threshold.

    This follows chains of nearest neighbours (Murtagh, The Computer Journal 1983), which takes quadratic time.
    """
    directions = unit(vectors)
    cosines = directions @ directions.T
    np.fill_diagonal(cosines, -np.inf)
    groups = [[row] for row in range(len(vectors))]
    waiting = np.flatnonzero(cosines.max(1) >= threshold).tolist()
    chain: list[int] = []
    while chain or waiting:
        if not chain:
            chain.append(waiting.pop())
        last = chain[-1]
        nearest = int(cosines[last].argmax())
        if cosines[last, nearest] < threshold:
            chain.pop()
        elif nearest not in chain and (len(chain) < 2 or cosines[last, nearest] > cosines[last, chain[-2]]):
            chain.append(nearest)
        else:
            merged = chain.pop()
            kept = chain.pop()
            waiting.append(kept)
            share = len(groups[merged]) / (len(groups[merged]) + len(groups[kept]))
            cosines[kept] = cosines[:, kept] = share * cosines[merged] + (1 - share) * cosines[kept]
            cosines[merged] = cosines[:, merged] = -np.inf
            groups[kept] += groups[merged]
            groups[merged] = []
    return [sorted(group) for group in groups if group]


def split_by_time(rows: list[int], seconds: list[float], gap: float, longest: float = np.inf) -> list[list[int]]:
    """The rows are in the order of time."""
    parts = [rows[:1]]
    for row in rows[1:]:
        if seconds[row] - seconds[parts[-1][-1]] > gap or seconds[row] - seconds[parts[-1][0]] > longest:
            parts.append([])
        parts[-1].append(row)
    return parts


def join(clothes: np.ndarray, seconds: list[float], evidence: Evidence, strangers: float) -> list[list[int]]:
    """The rows of each sighting. `clothes` are centred features in the order of time, and unknown times are all 0."""
    groups = average_linkage(clothes, strangers + (1 - strangers) * evidence.likeness)
    if evidence is TRACK and len(groups) > MOST_IN_TRACK:
        groups = average_linkage(clothes, strangers + (1 - strangers) * CAMERA.likeness)
    return [part for group in groups for part in split_by_time(group, seconds, evidence.gap, LONGEST)]
