"""What a crop's own cosines to the query say: Eq. 17's direct distance, and whether it wears the query's outfit."""

from __future__ import annotations

import numpy as np
from numba import njit

from faim_core.matching.index import Index
from faim_core.matching.view import View

PENALTY = 2.0  # for the query's own outfit when other clothes are sought: more than any other distance
OWN_OUTFIT = (0.15, 0.35)  # the likeness at which the penalty starts, and at which it is full


def space_weights(index: Index, clothes: str, basis: str | None) -> dict[str, float]:
    """How much each space counts in the direct and the neighbour distance."""
    if basis:
        return {basis: 1.0}
    if clothes == "any":
        return {"clothes": 1.0, "identity": index.identity_weight}
    return {"clothes": 1.0} if clothes == "same" else {"identity": 1.0}


@njit(cache=True, nogil=True)
def distances_from(first: np.ndarray, factor: float, second: np.ndarray, second_factor: float, add: bool) -> np.ndarray:
    """Half of 1 minus the evidence, bent above 0.9 so that it stays positive and in order."""
    out = np.empty(len(first), np.float32)
    for row in range(len(out)):
        one = first[row] * np.float32(factor)
        other = second[row] * np.float32(second_factor)
        evidence = one + max(other, np.float32(0)) if add else max(one, other)
        bent = np.float32(0.005) / max(evidence - np.float32(0.8), np.float32(0.1))
        out[row] = bent if evidence > 0.9 else (np.float32(1) - evidence) * np.float32(0.5)
    return out


def direct_distances(views: dict[str, View], weights: dict[str, float], garments: float) -> np.ndarray:
    """The stronger of the weighted spaces gives the evidence. The clothes add to it with the weight `garments`."""
    terms = [(views[name].evidence, weight / views[name].space.scale) for name, weight in weights.items()]
    if garments:
        terms.append((views["clothes"].evidence, garments / views["clothes"].space.scale))
    return distances_from(*terms[0], *terms[-1], garments > 0)


def outfit_penalty(clothes: View, rows: np.ndarray, overlap: np.ndarray | None = None) -> np.ndarray:
    """Rises as those crops look more like the query's outfit than strangers do.

    Shared neighbours tell a whole outfit from one shared garment better than a cosine, so `overlap` leads if known.
    """
    reach = clothes.space.reach
    likeness = (clothes.own_cosines[rows] - reach) / max(clothes.space.scale - reach, 0.1)
    if overlap is not None:
        if clothes.graph.gnn:  # its overlap is a cosine, which runs higher than a Jaccard index
            overlap = overlap / (2 - overlap)
        likeness = np.maximum(overlap, likeness / 2)
    return np.interp(likeness, OWN_OUTFIT, (0, PENALTY))
