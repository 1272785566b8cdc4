"""How far a candidate stands out from what strangers reach for this query in this gallery.

It is not a probability of identity: a stranger in the same uniform stands out as well.
"""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np
from numba import njit

from faim_core.matching.adaptation import WHITENED
from faim_core.matching.encoding import TICK
from faim_core.matching.evidence import PENALTY
from faim_core.matching.hits import Strength
from faim_core.matching.outfits import WEARERS, QueryOutfit, outfits_of, wearer_weights
from faim_core.matching.query import groups_of
from faim_core.matching.ranking import Ranking
from faim_core.matching.sample import spread_over
from faim_core.matching.selection import best
from faim_core.matching.strangers import ENOUGH, among_few, nearest_of, spread_of, tail_deviation
from faim_core.matching.vectors import unit

FAIR = 0.8  # of the threshold for strong
NEARLY_STRONG = 0.99  # of it, the most that a row which is marked possible can vouch for
POOLING = 5  # a neighbour's weight is its cosine to this power
REPEATS = 0.25  # where crops have company, this share of sightings is taken to show a stranger once more
LEAST_USUAL = 0.135  # a model that sets most strangers closer to 0 than this deviation still meets lookalikes
OTHER_SPACE = 0.13  # the weight, in a standing, of the space that did not give the evidence
LEAST_CHANCES = 150  # a smaller gallery's nearest stranger is hardly less alike
FULL_ROUTES = 0.6  # the mean feasibility from which two outfits' bodies count in full
OUTFIT_SCALE = 0.77  # puts the nearest stranger's outfit where the nearest stranger's crop would stand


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


def distinct_pictures(scans: np.ndarray) -> float:
    """How many of those pictures meet lookalikes of their own. Frames of one moment all meet the same ones."""
    if len(scans) == 1 or scans.shape[1] < ENOUGH:
        return len(scans)
    directions = unit(scans - scans.mean(1, keepdims=True))
    return len(scans) ** 2 / max(float(np.square(directions @ directions.T).sum()), len(scans))


def by_witness(by_picture: np.ndarray, own: int) -> np.ndarray:
    """One line for the best of the query's own pictures, and then the references' lines."""
    return np.vstack([by_picture[:own].max(0), by_picture[own:]])


class Judge:
    """Measures the standing of some rows in one search, with a line for each witness: see `by_witness`."""

    def __init__(self, ranking: Ranking, rows: np.ndarray) -> None:
        index = ranking.index
        self.ranking = ranking
        self.rows = rows
        self.chances = max(index.population * (1 - REPEATS * index.spaces["clothes"].company), LEAST_CHANCES)
        self.usable = np.ones(len(index), np.bool_)
        self.usable[ranking.exclusions.unlinked] = False
        self.strangers = index.sample[self.may_be_strangers(index.sample)]

    def may_be_strangers(self, rows: np.ndarray) -> np.ndarray:
        """Where other clothes are sought, only strangers in other clothes count."""
        return self.usable[self.ranking.index.anchor[rows]] & (self.ranking.penalty[rows] == 0)

    def nearest_strangers(self, own: int, distinct: float) -> np.ndarray:
        """For each of the query's own pictures and each reference, how many deviations out the nearest stranger lies.

        More pictures meet more lookalikes. That counts against the references alone, so a verdict weakens nobody.
        """
        references = len(self.ranking.references)
        pictures = [distinct] * own + [distinct + references] * references
        return np.array([nearest_of(self.chances * count) for count in pictures])

    def standings_in(self, name: str) -> np.ndarray:
        """In one space."""
        index = self.ranking.index
        view = self.ranking.views[name]
        anchors = index.anchor[self.rows]
        neighbours = view.space.table.neighbours[anchors]
        ticks = view.space.table.ticks[anchors]
        nearest = self.nearest_strangers(view.own, distinct_pictures(view.scans[: view.own, self.strangers]))
        found = np.empty((len(view.scans), len(self.rows)))
        for place, (picture, cosines) in enumerate(zip(view.pictures, view.scans)):
            middle, deviation = level_of(cosines[self.strangers], index.adaptation.deviation[name])
            pooled = pooled_cosines(cosines, self.rows, neighbours, ticks, self.usable)
            if picture.is_adapted and name == WHITENED:
                pooled = index.adaptation.whitening.without_own_pair(pooled)
            found[place] = (pooled - middle) / (among_few(deviation, len(self.strangers)) * nearest[place])
            if not picture.is_adapted and len(index.sample):  # its scan favours unusual crops, which are longer
                lengths = view.space.lengths
                found[place] *= lengths[spread_over(index.sample, 256)].mean() / (lengths[self.rows] + 1e-6)
        return by_witness(found, view.own)

    def vouches_for_itself(self) -> np.ndarray:
        """For each reference and row, whether they are one sighting."""
        index = self.ranking.index
        options = self.ranking.options
        references = groups_of(index, options, np.fromiter(self.ranking.references.values(), np.int64))
        return references[:, None] == groups_of(index, options, self.rows)

    def query_outfits(self) -> Iterator[QueryOutfit]:
        """One for the query's pictures together, and one for each row that is marked possible."""
        index = self.ranking.index
        identity = self.ranking.views["identity"]
        clothes = self.ranking.views["clothes"]
        linked = np.where(self.usable, clothes.space.floor, np.float32(np.inf))
        worn = [clothes.own_cosines, *clothes.scans[clothes.own :]]
        references = index.squared_reliability[list(self.ranking.references.values())].tolist()
        for scan, cosines, own_weight in zip(identity.scans, worn, [self.ranking.own_squared_reliability, *references]):
            wearers = best(cosines, -1.0, -clothes.space.chance, WEARERS, linked)
            weights = wearer_weights(clothes.space, cosines[wearers], index.squared_reliability[wearers])
            yield QueryOutfit.of(identity.space, scan, own_weight, wearers, weights)

    def outfit_standings(self, rows: np.ndarray) -> np.ndarray:
        """By the mean body of each row's outfit, against that of the query's outfit, as far as the routes join them."""
        index = self.ranking.index
        usual = index.usual_outfits()
        is_stranger = self.may_be_strangers(usual.outfits.rows[:, 0])
        if is_stranger.sum() < ENOUGH:
            return np.zeros((1, len(rows)))
        theirs = outfits_of(index.spaces, index.anchor[rows], index.squared_reliability * self.usable)
        found = []
        for ours in self.query_outfits():
            middle = np.median(ours.cosines(usual.outfits)[is_stranger])
            # Fisher's transformation, since averages come close to 1, where cosines are pressed together.
            likeness = np.arctanh(np.clip(ours.cosines(theirs), -0.98, 0.98))
            # A crop that is in both averages would be compared with itself.
            is_apart = ~np.isin(theirs.rows, ours.wearers).any(1)
            found.append(is_apart * (likeness - middle))
        by_picture = np.array(found) / (max(usual.deviation, LEAST_USUAL) * self.nearest_strangers(1, 1)[:, None])
        feasibility = self.ranking.feasibility[:, self.ranking.places_of(rows)].mean(0)
        return OUTFIT_SCALE * np.sqrt(np.minimum(feasibility / FULL_ROUTES, 1)) * by_picture


def standings(ranking: Ranking, rows: np.ndarray) -> np.ndarray:
    """1 is where the nearest stranger would typically lie. Each row is judged in the space that gave its evidence."""
    judge = Judge(ranking, rows)
    evidence = []
    for name, weight in ranking.weights.items():
        view = ranking.views[name]
        evidence.append(weight * by_witness(view.scans[:, rows], view.own) / view.space.scale)
    chosen = np.argmax(evidence, 0)
    by_space = {name: judge.standings_in(name) for name in ranking.views}
    identity = by_space["identity"]
    clothes = by_space["clothes"]
    by_space["clothes"] = (1 - OTHER_SPACE) * clothes + OTHER_SPACE * identity
    by_body = np.array([name == "identity" for name in ranking.weights])[chosen].any(0)
    if by_body.any():
        identity[:, by_body] = np.maximum(identity[:, by_body], judge.outfit_standings(rows[by_body]))
    if ranking.options.clothes == "changed":
        # An identity feature also sees clothes a little, which is no evidence here.
        identity -= OTHER_SPACE * np.clip(clothes, 0, 1)
    witnessed = np.choose(chosen, [by_space[name] for name in ranking.weights])
    if ranking.references:
        # Or one mistaken mark would come back as strong evidence for that stranger's other sightings.
        witnessed[1:] = np.minimum(witnessed[1:], NEARLY_STRONG * ranking.options.strength_threshold)
        witnessed[1:][judge.vouches_for_itself()] = 0
    found = witnessed.max(0)
    if len(ranking.exclusions.ruled_out):
        found[np.isin(rows, ranking.exclusions.ruled_out)] = 0
    # The query's own outfit is no candidate where other clothes are sought.
    return np.maximum(found, 0) * (1 - ranking.penalty[rows] / PENALTY)


def strength_of(standing: float, threshold: float) -> Strength:
    if standing >= threshold:
        return "strong"
    return "fair" if standing >= FAIR * threshold else "weak"
