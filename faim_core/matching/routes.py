"""Routes A, B and C (Eq. 8-10) and their feasibility (Eq. 15-16).

Every route has one end whose neighbourhood is an outfit: the query's in A, the candidate's in B and C. Each crop
of that outfit has a share in it. The crops that the route's other end reaches are the intermediaries; the route's
distance is the share that they leave uncovered, and its feasibility is the sum of share times strength.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from faim_core.matching.encoding import Encodings
from faim_core.matching.view import View

ADEQUATE = 0.25  # an outfit whose crops' mean worth is lower than this cannot reach full feasibility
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


@dataclass
class Routes:
    """`shortlist` holds the candidates' rows, and `worth` is each gallery crop's squared reliability."""

    identity: View
    clothes: View
    shortlist: np.ndarray
    anchors: np.ndarray
    worth: np.ndarray

    def pairs(self, theirs: Encodings, reached: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The entries that both ends have. A candidate is never its own intermediary."""
        kept = np.flatnonzero((reached > 0) & (theirs.rows != self.anchors[theirs.owner]))
        return theirs.owner[kept], theirs.rows[kept], theirs.weights[kept]

    def route_a(self, bodies: Encodings, own_worth: float) -> Links:
        """Query, by clothes to an intermediary, by identity to the candidate."""
        owner, via, _ = self.pairs(bodies, self.clothes.dense[bodies.rows])
        rows, weights = self.clothes.vector
        trust = max(float(weights @ self.worth[rows] + (1 - weights.sum()) * own_worth), ADEQUATE)
        last_hop = self.identity.space.between(via, self.shortlist[owner])
        share, strength = self.clothes.dense[via] * self.worth[via] / trust, np.sqrt(self.clothes.similarity(via) * last_hop)
        return Links(owner, via, share, strength, last_hop, len(self.shortlist))

    def into_outfit(self, outfits: Encodings, reached: np.ndarray) -> tuple[np.ndarray, ...]:
        owner, via, weights = self.pairs(outfits, reached)
        share = weights * self.worth[via] / np.maximum(outfits.trust, ADEQUATE)[owner]
        return owner, via, share, self.clothes.space.between(via, self.shortlist[owner])

    def route_b(self, outfits: Encodings) -> Links:
        """Query, by identity to an intermediary, by clothes to the candidate."""
        owner, via, share, last_hop = self.into_outfit(outfits, self.identity.dense[outfits.rows])
        return Links(owner, via, share, np.sqrt(self.identity.similarity(via) * last_hop), last_hop, len(self.shortlist))

    def route_c(self, outfits: Encodings, a: Links, bridge: np.ndarray) -> Links:
        """Query, by route A to a bridge, by clothes to the candidate. `bridge` is a row's shortlist place plus 1."""
        owner, via, share, last_hop = self.into_outfit(outfits, bridge[outfits.rows])
        # What route A owes to the candidate itself does not count.
        count, place = len(self.shortlist), bridge[via] - 1
        keys, sought = a.owner * len(bridge) + a.via, place * len(bridge) + self.anchors[owner]
        reach, suspects = a.feasibility[place], np.flatnonzero(self.clothes.dense[self.anchors[owner]])
        if len(suspects):
            order = np.argsort(keys)
            found = order[np.minimum(np.searchsorted(keys, sought[suspects], sorter=order), len(keys) - 1)]
            reach[suspects] -= a.part[found] * (keys[found] == sought[suspects])
        return Links(owner, via, share, np.where(reach > 1e-9, reach, 0) * np.sqrt(last_hop), last_hop, count)
