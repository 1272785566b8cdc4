"""How far a candidate stands out from what strangers reach for this query in this gallery.

It is not a probability of identity: a stranger in the same uniform stands out as well.
"""

from __future__ import annotations

import numpy as np
from numba import njit

from faim_core.matching.encoding import TICK
from faim_core.matching.evidence import PENALTY
from faim_core.matching.hits import Strength
from faim_core.matching.query import groups_of
from faim_core.matching.ranking import Ranking
from faim_core.matching.strangers import ENOUGH, nearest_of, spread_of

FAIR = 0.8  # of the threshold for strong


@njit(cache=True, nogil=True)
def pooled_cosines(
    cosines: np.ndarray,
    rows: np.ndarray,
    anchors: np.ndarray,
    neighbours: np.ndarray,
    ticks: np.ndarray,
    out_of_use: np.ndarray,
) -> np.ndarray:
    """Each row's cosine to the query, averaged with its neighbours', so that one lucky frame counts for little."""
    pooled = np.empty(len(rows), np.float32)
    for place, row in enumerate(rows):
        total = cosines[row]
        weights = np.float32(1)
        for column, neighbour in enumerate(neighbours[anchors[place]]):
            if neighbour >= 0 and not out_of_use[neighbour]:
                weight = (ticks[anchors[place], column] * TICK) ** 4
                total += weight * cosines[neighbour]
                weights += weight
        pooled[place] = total / weights
    return pooled


def standing_of(pooled: np.ndarray, strangers: np.ndarray, usual: float, population: float) -> np.ndarray:
    """`strangers` are cosines to this query, and `usual` is their deviation for any query."""
    middle, deviation = spread_of(strangers) if len(strangers) >= ENOUGH else (0.0, usual)
    deviation = np.sqrt(max(deviation, usual / 4) * usual)
    return (pooled - middle) / (deviation * nearest_of(population))


def standings_in(ranking: Ranking, name: str, rows: np.ndarray) -> np.ndarray:
    """In one space, by the picture from which each row stands out most."""
    index = ranking.index
    view = ranking.views[name]
    table = view.space.table
    out_of_use = np.zeros(len(index), np.bool_)
    out_of_use[ranking.exclusions.unlinked] = True
    # Where other clothes are sought, only strangers in other clothes count.
    sample = index.sample[~out_of_use[index.anchor[index.sample]] & (ranking.penalty[index.sample] == 0)]
    chances = index.population * len(view.scans)
    by_picture = np.empty((len(view.scans), len(rows)))
    for picture, cosines in enumerate(view.scans):
        pooled = pooled_cosines(cosines, rows, index.anchor[rows], table.neighbours, table.ticks, out_of_use)
        by_picture[picture] = standing_of(pooled, cosines[sample], index.adaptation.deviation[name], chances)
    if ranking.references:  # a row that is marked possible must not vouch for its own sighting
        references = groups_of(index, ranking.options, np.fromiter(ranking.references.values(), np.int64))
        by_picture[view.own :][references[:, None] == groups_of(index, ranking.options, rows)] = 0
    return by_picture.max(0)


def standings(ranking: Ranking, rows: np.ndarray) -> np.ndarray:
    """Each row is judged in the space that gave its evidence. One that was not sought has no standing."""
    views = ranking.views
    evidence = [
        weight * views[name].cosines[rows] / views[name].space.scale for name, weight in ranking.weights.items()
    ]
    deciding = np.argmax(evidence, 0)
    found = np.zeros(len(rows))
    for number, name in enumerate(ranking.weights):
        judged = deciding == number
        if judged.any():
            found[judged] = standings_in(ranking, name, rows[judged])
    if len(ranking.exclusions.ruled_out):
        found[np.isin(rows, ranking.exclusions.ruled_out)] = 0
    return np.maximum(found, 0) * (1 - ranking.penalty[rows] / PENALTY)


def strength_of(standing: float, threshold: float) -> Strength:
    if standing >= threshold:
        return "strong"
    return "fair" if standing >= FAIR * threshold else "weak"
