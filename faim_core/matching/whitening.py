"""Learning, with no labels, in which directions one outfit's feature varies, so that those count for less.

Two things show it: the frames of one sighting, and sightings in different cameras that are each other's nearest.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numba import njit

from faim_core.matching.sample import spread_over
from faim_core.matching.selection import best
from faim_core.matching.strangers import PAIRED, beyond, pair_spread, reach_of
from faim_core.matching.vectors import unit

NEAREST = 10  # a sighting's partners are sought among so many in other cameras
PARTNERS = 4
HALF_TRUSTED = 100  # a covariance counts half when it rests on so many differences
ROUNDS = 2  # the second finds its pairs with the whitening of the first
BLOCK = 512
SURE = (0.15, 0.4)  # see `beyond`
BOLDEST = 5  # pairs that are clearly no strangers count so many times as much as doubtful ones
SHARED = 6  # pairs that are clearly no strangers differ in the same ways, and gain so many times less from their own
SHRINKAGE = 1.04  # how much lower a cosine is after whitening than the unwhitened one that it is judged by


class Whitening(NamedTuple):
    """Two symmetric matrices, each the other's inverse."""

    forward: np.ndarray
    backward: np.ndarray
    leverage: float = 0.0  # the share of a pair's squared distance that the pair itself removed, over 1 - cosine

    @staticmethod
    def of(variation: np.ndarray) -> Whitening:
        """The forward matrix is (1 + variation) to the power of -1/2."""
        values, axes = np.linalg.eigh(variation)
        stretch = np.sqrt(1 + np.maximum(values, 0))
        return Whitening((axes / stretch) @ axes.T, (axes * stretch) @ axes.T)

    def without_own_pair(self, cosines: np.ndarray) -> np.ndarray:
        """What those cosines would be, had their two crops been a pair of the fit and then been left out of it.

        Every sighting has a nearest one in another camera, even if it is a stranger, and the fit draws the two
        together. That is no evidence for them. This undoes it by the Sherman-Morrison formula.
        """
        if not self.leverage:
            return cosines
        cosines = np.clip(cosines, -0.99, 1)
        removed = np.minimum(self.leverage * (1 - cosines), 0.9)
        squared_tangent = (1 - cosines) / (1 + cosines) / (1 - removed)  # of half their angle
        return SHRINKAGE * (1 - squared_tangent) / (1 + squared_tangent)


class Pairs(NamedTuple):
    first: np.ndarray
    second: np.ndarray
    weight: np.ndarray


@njit(cache=True, nogil=True)
def pick_nearest(cosines: np.ndarray, own: np.ndarray, cameras: np.ndarray, nearest: np.ndarray) -> None:
    """Fill each line of `nearest` with the places of that line's largest cosines outside its `own` camera."""
    for line in range(len(cosines)):
        values = cosines[line]
        for place in range(len(values)):
            values[place] *= cameras[place] != own[line]
        found = best(values, -1.0, 0.0, NEAREST, values)
        nearest[line, : len(found)] = found


def mutual_pairs(directions: np.ndarray, cameras: np.ndarray) -> Pairs:
    """Sightings in different cameras that are among each other's nearest. The weight falls with both their ranks."""
    nearest = np.full((len(directions), NEAREST), -1)
    cosines = np.zeros(nearest.shape, np.float32)
    for start in range(0, len(directions), BLOCK):
        lines = slice(start, start + BLOCK)
        block = directions[lines] @ directions.T
        pick_nearest(block, cameras[lines], cameras, nearest[lines])
        cosines[lines] = np.take_along_axis(block, nearest[lines], 1) * (nearest[lines] >= 0)
    # A sighting that is like many others is a less likely partner (Conneau et al., ICLR 2018, call this CSLS).
    merit = np.where(nearest >= 0, cosines - cosines.mean(1)[nearest] / 2, -np.inf)
    partners = np.take_along_axis(nearest, np.argsort(-merit, 1, kind="stable")[:, :PARTNERS], 1)
    everyone = np.arange(len(directions))
    mutual = (partners[partners] == everyone[:, None, None]) & (partners > everyone[:, None])[..., None]
    first, rank, rank_back = np.nonzero(mutual)
    return Pairs(first, partners[first, rank], 1 / ((rank + 1) * (rank_back + 1)))


def sureness(directions: np.ndarray, pairs: Pairs) -> float:
    """The share of the pairs that are clearly closer than strangers come."""
    reach = reach_of(pair_spread(spread_over(directions, PAIRED)), len(directions))
    cosines = np.einsum("ij,ij->i", directions[pairs.first], directions[pairs.second])
    return float(beyond(cosines, reach, SURE) @ pairs.weight / (pairs.weight.sum() + 1e-9))


def covariance(differences: np.ndarray, weights: np.ndarray, evidence: int) -> np.ndarray:
    """Scaled so that its trace goes from 0 to 1 as the number of independent differences, `evidence`, grows."""
    weighted = differences * np.sqrt(weights, dtype=np.float32)[:, None]
    scatter = weighted.T @ weighted
    return scatter * np.float32(evidence / (evidence + HALF_TRUSTED) / (np.trace(scatter) + 1e-6))


def effective_width(vectors: np.ndarray) -> np.float32:
    """Along how many directions the vectors really vary. This makes the whitening as strong for any model."""
    scatter = vectors.T @ vectors
    return np.trace(scatter) ** 2 / (np.square(scatter).sum() + np.float32(1e-12))


def fit_whitening(
    sightings: np.ndarray, cameras: np.ndarray, deviations: np.ndarray, sighting_of_frame: np.ndarray
) -> Whitening:
    """`sightings` holds centred means, and `deviations` what each frame differs from its sighting's mean by.

    A sighting whose camera is -1 is paired with none.
    """
    sizes = np.bincount(sighting_of_frame)
    several = sizes[sighting_of_frame] > 1
    width = effective_width(sightings)
    evidence = int(np.minimum(sizes - 1, 3).sum())
    within = width * covariance(deviations[several], 1 / sizes[sighting_of_frame[several]], evidence)
    whitening = Whitening.of(within)
    directions = unit(sightings[cameras >= 0])
    cameras = cameras[cameras >= 0]
    if len(np.unique(cameras)) < 2:
        return whitening
    for turn in range(ROUNDS):
        whitened = unit(directions @ whitening.forward)
        pairs = mutual_pairs(whitened, cameras)
        if turn == 0:  # a later round would be surer only because the first drew its pairs together
            sure = sureness(whitened, pairs)
            width *= np.float32(1 + (BOLDEST - 1) * sure)
        differences = directions[pairs.first] - directions[pairs.second]
        across = width * covariance(differences, pairs.weight, len(pairs.weight))
        whitening = Whitening.of(within + across)
    weight_of_pair = np.trace(across) / (pairs.weight @ np.square(differences).sum(1) + 1e-6)
    squared_length = np.square(spread_over(directions, PAIRED) @ whitening.forward).sum(1).mean()
    leverage = 2 * weight_of_pair * squared_length / (1 + SHARED * sure)
    return whitening._replace(leverage=float(leverage))
