"""What the cosines of strangers look like. Quantiles keep one person's own crops from counting."""

from __future__ import annotations

import statistics
from typing import NamedTuple

import numpy as np

NORMAL = statistics.NormalDist()
ENOUGH = 10  # sightings, below which strangers cannot be measured
PAIRED = 400  # sightings whose pairs are compared
HIGH = 0.9
HIGH_IN_DEVIATIONS = NORMAL.inv_cdf(HIGH)
TAIL = slice(4, 20)  # the nearest strangers, after a few sightings that may be the person sought
USUAL_DEVIATION = 0.15
LARGEST_DEVIATION = 0.2  # more than this comes from a gallery of very few people
MANY = 100  # fewer sightings may be a handful of people, whose own crops widen the strangers' deviation
FEW_DEVIATION = 0.14


class Spread(NamedTuple):
    middle: float
    deviation: float


def spread_of(ascending: np.ndarray) -> Spread:
    """The median of sorted cosines, and the deviation of a normal distribution that has the same 90th percentile."""
    middle = float(ascending[len(ascending) // 2])
    high = float(ascending[int(HIGH * (len(ascending) - 1))])
    return Spread(middle, (high - middle) / HIGH_IN_DEVIATIONS)


def tail_deviation(ascending: np.ndarray, spread: Spread) -> float:
    """The deviation of a normal distribution whose largest few values would be these. Few cosines have no tail."""
    rank = (TAIL.start + TAIL.stop) / 2 - 1
    if rank > (1 - HIGH) * len(ascending):
        return spread.deviation
    level = statistics.fmean(ascending[::-1][TAIL].tolist())
    return (level - spread.middle) / NORMAL.inv_cdf(1 - rank / len(ascending))


def pair_spread(directions: np.ndarray) -> Spread:
    """That of the cosines between those unit vectors."""
    least = directions.shape[1] ** -0.5  # the deviation of random directions
    if len(directions) < ENOUGH:
        return Spread(0.0, max(least, USUAL_DEVIATION))
    middle, deviation = spread_of(np.sort((directions @ directions.T)[np.triu_indices(len(directions), 1)]))
    return Spread(middle, max(least, min(deviation, LARGEST_DEVIATION)))


def among_few(deviation: float, sightings: int) -> float:
    """Draws a wide deviation back to that of most models, as far as it rests on few sightings."""
    trust = min(sightings / MANY, 1)
    return min(deviation, trust * deviation + (1 - trust) * FEW_DEVIATION)


def nearest_of(strangers: float) -> float:
    """How many deviations above the middle the nearest of so many strangers typically lies."""
    return NORMAL.inv_cdf(0.5 ** (1 / max(strangers, 100)))


def beyond(cosines: np.ndarray, reach: float, ramp: tuple[float, float]) -> np.ndarray:
    """Rises from 0 to 1 over `ramp`, two shares of the way from the nearest stranger's cosine, `reach`, to 1."""
    return np.interp((cosines - reach) / (1 - reach), ramp, (0, 1))


def reach_of(spread: Spread, strangers: float) -> float:
    """The typical cosine of the nearest of so many strangers."""
    return min(spread.middle + nearest_of(strangers) * spread.deviation, 0.9)
