"""What the cosines of strangers look like. Quantiles keep one person's own crops from counting."""

from __future__ import annotations

from statistics import NormalDist
from typing import NamedTuple

import numpy as np

ENOUGH = 10  # sightings, below which strangers cannot be measured
PAIRED = 400  # sightings whose pairs are compared
HIGH = 0.9
HIGH_IN_DEVIATIONS = NormalDist().inv_cdf(HIGH)
TAIL = slice(4, 20)  # the nearest strangers, after a few sightings that may be the person sought
USUAL_DEVIATION = 0.15
LARGEST_DEVIATION = 0.2  # more than this comes from a gallery of very few people
CLEARLY = (0.15, 0.4)  # shares of the way from the nearest stranger's cosine to 1


class Spread(NamedTuple):
    middle: float
    deviation: float


def spread_of(cosines: np.ndarray) -> Spread:
    """The median, and the deviation of a normal distribution that has the same 90th percentile."""
    places = [len(cosines) // 2, int(HIGH * (len(cosines) - 1))]
    middle, high = np.partition(cosines, places)[places].tolist()
    return Spread(middle, (high - middle) / HIGH_IN_DEVIATIONS)


def tail_deviation(cosines: np.ndarray, middle: float, otherwise: float) -> float:
    """The deviation of a normal distribution whose largest few values would be these. Few cosines have no tail."""
    rank = (TAIL.start + TAIL.stop) / 2 - 1
    if rank > (1 - HIGH) * len(cosines):
        return otherwise
    largest = np.sort(np.partition(-cosines, TAIL.stop)[: TAIL.stop])
    return max(-float(largest[TAIL].mean()) - middle, 0) / NormalDist().inv_cdf(1 - rank / len(cosines))


def pair_spread(directions: np.ndarray) -> Spread:
    """That of the cosines between those unit vectors."""
    least = directions.shape[1] ** -0.5  # the deviation of random directions
    if len(directions) < ENOUGH:
        return Spread(0.0, max(least, USUAL_DEVIATION))
    middle, deviation = spread_of((directions @ directions.T)[np.triu_indices(len(directions), 1)])
    return Spread(middle, max(least, min(deviation, LARGEST_DEVIATION)))


def nearest_of(strangers: float) -> float:
    """How many deviations above the middle the nearest of so many strangers typically lies."""
    return NormalDist().inv_cdf(0.5 ** (1 / max(strangers, 100)))


def beyond(cosines: np.ndarray, reach: float) -> np.ndarray:
    """From 0 for a cosine that the nearest stranger may have, `reach`, to 1 for one that is clearly above it."""
    return np.interp((cosines - reach) / (1 - reach), CLEARLY, (0, 1))


def reach_of(spread: Spread, strangers: float) -> float:
    """The typical cosine of the nearest of so many strangers."""
    return min(spread.middle + nearest_of(strangers) * spread.deviation, 0.9)
