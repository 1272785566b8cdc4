"""How far a candidate stands out from what strangers reach for this query in this gallery.

It is not a probability of identity: a stranger in the same uniform stands out as well.
"""

from __future__ import annotations

import math

import numpy as np
from numba import njit

from faim_core.matching.encoding import TICK
from faim_core.matching.evidence import PENALTY
from faim_core.matching.hits import Strength
from faim_core.matching.query import groups_of
from faim_core.matching.ranking import Ranking
from faim_core.matching.sample import spread_over
from faim_core.matching.strangers import ENOUGH, nearest_of, spread_of, tail_deviation

FAIR = 0.8  # of the threshold for strong
POOLING = 5  # a neighbour's weight is its cosine to this power
REPEATS = 0.25  # where crops have company, this share of sightings is taken to show a stranger once more
LEAST_USUAL = 0.135  # a model that sets most strangers closer to 0 than this deviation still meets lookalikes
OTHER_SPACE = 0.13  # the weight, in a standing, of the space that did not give the evidence


@njit(cache=True, nogil=True)
def pooled_cosines(
    cosines: np.ndarray, rows: np.ndarray, neighbours: np.ndarray, ticks: np.ndarray, usable: np.ndarray
) -> np.ndarray:
    """Each row's cosine to the query, averaged with its neighbours', so that one lucky frame counts for little."""
    pooled = np.empty(len(rows), np.float32)
    for place, row in enumerate(rows):
        total = cosines[row]
        weights = np.float32(1)
        for column, neighbour in enumerate(neighbours[place]):
            if neighbour >= 0 and usable[neighbour]:
                weight = (ticks[place, column] * TICK) ** POOLING
                total += weight * cosines[neighbour]
                weights += weight
        pooled[place] = total / weights
    return pooled


def level_of(strangers: np.ndarray, usual: float) -> tuple[float, float]:
    """The middle and the deviation of strangers' cosines to one picture. `usual` is the deviation for any picture."""
    usual = max(usual, LEAST_USUAL)
    if len(strangers) < ENOUGH:
        return 0.0, usual
    ascending = np.sort(strangers)
    spread = spread_of(ascending)
    own = math.sqrt(max(spread.deviation * tail_deviation(ascending, spread), 0))
    return spread.middle, math.sqrt(max(own, usual / 4) * usual)


class Judge:
    """Measures the standing of some rows in one search."""

    def __init__(self, ranking: Ranking, rows: np.ndarray) -> None:
        index = ranking.index
        self.ranking = ranking
        self.rows = rows
        self.chances = index.population * (1 - REPEATS * index.spaces["clothes"].company)
        self.usable = np.ones(len(index), np.bool_)
        self.usable[ranking.exclusions.unlinked] = False
        self.strangers = index.sample[self.usable[index.anchor[index.sample]]]
        if ranking.options.clothes == "changed":  # only strangers in other clothes count
            self.strangers = self.strangers[ranking.penalty[self.strangers] == 0]

    def standings_in(self, name: str) -> np.ndarray:
        """In one space, by the picture from which each row stands out most."""
        index = self.ranking.index
        view = self.ranking.views[name]
        anchors = index.anchor[self.rows]
        neighbours = view.space.table.neighbours[anchors]
        ticks = view.space.table.ticks[anchors]
        nearest = nearest_of(self.chances * len(view.scans))
        found = np.empty((len(view.scans), len(self.rows)))
        for place, (picture, cosines) in enumerate(zip(view.pictures, view.scans)):
            middle, deviation = level_of(cosines[self.strangers], index.adaptation.deviation[name])
            found[place] = pooled_cosines(cosines, self.rows, neighbours, ticks, self.usable) - middle
            found[place] /= deviation * nearest
            if not picture.is_adapted and len(index.sample):  # its scan favours unusual crops, which are longer
                lengths = view.space.lengths
                found[place] *= lengths[spread_over(index.sample, 256)].mean() / (lengths[self.rows] + 1e-6)
        if self.ranking.references:  # a row that is marked possible must not vouch for its own sighting
            options = self.ranking.options
            references = groups_of(index, options, np.fromiter(self.ranking.references.values(), np.int64))
            found[view.own :][references[:, None] == groups_of(index, options, self.rows)] = -np.inf
        return found.max(0)


def standings(ranking: Ranking, rows: np.ndarray) -> np.ndarray:
    """1 is where the nearest stranger would typically lie. Each row is judged in the space that gave its evidence."""
    judge = Judge(ranking, rows)
    by_space = {name: judge.standings_in(name) for name in ranking.views}
    identity = by_space["identity"]
    clothes = by_space["clothes"]
    by_space["clothes"] = (1 - OTHER_SPACE) * clothes + OTHER_SPACE * identity
    if ranking.options.clothes == "changed":
        # An identity feature also sees clothes a little, which is no evidence here.
        by_space["identity"] = identity - OTHER_SPACE * np.clip(clothes, 0, 1)
    evidence = [
        weight * ranking.views[name].cosines[rows] / ranking.views[name].space.scale
        for name, weight in ranking.weights.items()
    ]
    found = np.choose(np.argmax(evidence, 0), [by_space[name] for name in ranking.weights])
    if len(ranking.exclusions.ruled_out):
        found[np.isin(rows, ranking.exclusions.ruled_out)] = 0
    # The query's own outfit is no candidate where other clothes are sought.
    return np.maximum(found, 0) * (1 - ranking.penalty[rows] / PENALTY)


def strength_of(standing: float, threshold: float) -> Strength:
    if standing >= threshold:
        return "strong"
    return "fair" if standing >= FAIR * threshold else "weak"
