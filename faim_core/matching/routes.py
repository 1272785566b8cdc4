"""Routes A, B and C (Eq. 8-10) and their feasibility (Eq. 15-16).

Every route has one end whose neighbourhood is an outfit: the query's in A, the candidate's in B and C. Each crop
of that outfit has a share in it. The crops that the route's other end reaches are the intermediaries; the route's
distance is the share that they leave uncovered, and its feasibility is the sum of share times strength.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numba import njit

from faim_core.matching.encoding import Encodings
from faim_core.matching.view import View

ADEQUATE = 0.1  # an outfit whose crops' mean squared reliability is lower cannot reach full feasibility
BRIDGES = 96  # how many of route A's best ends route C goes on from


@dataclass
class Links:
    """One route's (candidate, intermediary) pairs, in the order of the candidates."""

    owner: np.ndarray  # the candidate's place in the shortlist
    via: np.ndarray  # the last intermediary's row
    share: np.ndarray
    strength: np.ndarray
    last_hop: np.ndarray  # the similarity of `via` and the candidate
    candidates: int

    def __post_init__(self) -> None:
        self.part = self.share * self.strength
        self.feasibility = np.minimum(np.bincount(self.owner, self.part, self.candidates), 1)
        self.coverage = np.minimum(np.bincount(self.owner, self.share * (self.part > 0), self.candidates), 1)


@njit(cache=True, nogil=True)
def feasibility_without(
    owner: np.ndarray, via: np.ndarray, part: np.ndarray, count: int, places: np.ndarray, avoided: np.ndarray
) -> np.ndarray:
    """A route's feasibility at each of those places, had it not gone through the avoided row."""
    starts = np.searchsorted(owner, np.arange(count + 1))
    out = np.empty(len(places), np.float32)
    for number, place in enumerate(places):
        vias = via[starts[place] : starts[place + 1]]
        parts = part[starts[place] : starts[place + 1]]
        total = 0.0
        for link in range(len(vias)):
            total += parts[link] * (vias[link] != avoided[number])
        out[number] = total
    return out


@dataclass
class Routes:
    identity: View
    clothes: View
    shortlist: np.ndarray  # the candidates' rows
    anchors: np.ndarray  # the rows that stand for them in the graphs
    squared_reliability: np.ndarray  # of every gallery crop
    confidence: float  # from 0 to 1, a factor of every chain's strength

    def pairs(self, theirs: Encodings, reached: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The entries that both ends have. A candidate is never its own intermediary."""
        kept = np.flatnonzero((reached > 0) & (theirs.rows != self.anchors[theirs.owner]))
        return theirs.owner[kept], theirs.rows[kept], theirs.weights[kept]

    def route_a(self, bodies: Encodings, own_squared_reliability: float) -> Links:
        """Query, by clothes to an intermediary, by identity to the candidate."""
        outfit = self.clothes.neighbourhood
        owner, via, _ = self.pairs(bodies, outfit.dense[bodies.rows])
        rows, weights = outfit.vector
        trust = float(weights @ self.squared_reliability[rows] + (1 - weights.sum()) * own_squared_reliability)
        share = outfit.dense[via] * self.squared_reliability[via] / max(trust, ADEQUATE)
        last_hop = self.identity.space.between(via, self.shortlist[owner])
        strength = self.confidence * np.sqrt(self.clothes.similarity(via) * last_hop)
        return Links(owner, via, share, strength, last_hop, len(self.shortlist))

    def into_outfit(self, outfits: Encodings, reached: np.ndarray) -> tuple[np.ndarray, ...]:
        owner, via, weights = self.pairs(outfits, reached)
        share = weights * self.squared_reliability[via] / np.maximum(outfits.trust, ADEQUATE)[owner]
        return owner, via, share, self.clothes.space.between(via, self.shortlist[owner])

    def route_b(self, outfits: Encodings) -> Links:
        """Query, by identity to an intermediary, by clothes to the candidate."""
        owner, via, share, last_hop = self.into_outfit(outfits, self.identity.neighbourhood.dense[outfits.rows])
        strength = self.confidence * np.sqrt(self.identity.similarity(via) * last_hop)
        return Links(owner, via, share, strength, last_hop, len(self.shortlist))

    def route_c(self, outfits: Encodings, a: Links, bridge: np.ndarray) -> Links:
        """Query, by route A to a bridge, by clothes to the candidate. `bridge` is a row's shortlist place plus 1."""
        owner, via, share, last_hop = self.into_outfit(outfits, bridge[outfits.rows])
        reach = feasibility_without(a.owner, a.via, a.part, len(self.shortlist), bridge[via] - 1, self.anchors[owner])
        return Links(owner, via, share, reach * np.sqrt(last_hop), last_hop, len(self.shortlist))
