"""One query against a gallery: the shortlist, the three distances, and Eq. 17."""

from __future__ import annotations

import numpy as np
from numba import njit

from faim_core.features import Features
from faim_core.matching.encoding import Sparse
from faim_core.matching.hits import HOPS
from faim_core.matching.index import Index
from faim_core.matching.options import Options
from faim_core.matching.routes import BRIDGES, Links, Routes
from faim_core.matching.selection import largest, smallest, strongest
from faim_core.matching.vectors import scan, unit
from faim_core.matching.view import View, added

DIRECT_SHORTLIST, REACHED_SHORTLIST = 64, 192
SEEDS = 48  # how many of a neighbourhood's crops the shortlist is gathered from
PENALTY = 2.0  # for the query's own outfit when other clothes are sought: more than any other distance


@njit(cache=True, nogil=True)
def direct_distances(cosines: np.ndarray, factor: float, others: np.ndarray, other_factor: float) -> np.ndarray:
    """Eq. 17's d: half of 1 minus the stronger evidence, bent above 0.9 so that it stays positive and in order."""
    out = np.empty(len(cosines), np.float32)
    for row in range(len(out)):
        evidence = max(cosines[row] * np.float32(factor), others[row] * np.float32(other_factor))
        bent = np.float32(0.005) / max(evidence - np.float32(0.8), np.float32(0.1))
        out[row] = bent if evidence > 0.9 else (np.float32(1) - evidence) * np.float32(0.5)
    return out


def outfit_penalty(similarity: np.ndarray, overlap: np.ndarray | None = None) -> np.ndarray:
    """Rises from 0 as a crop looks more like the query's outfit, by its clothes feature and by its neighbours."""
    likeness = 1.3 * similarity if overlap is None else similarity + np.maximum(overlap, 0.3 * similarity)
    return np.float32(PENALTY) * np.minimum(np.maximum((likeness - 0.7) / 0.3, 0), 1)


class Ranking:
    """`distances` has every row's final distance, and `direct` the one that method "direct" gives it."""

    def __init__(self, index: Index, query: Features, options: Options, basis: str | None) -> None:
        self.index, self.options = index, options
        self.own_worth = float(np.square(query.reliability).mean())
        self.excluded, self.hidden, self.spoken_for = index.exclusions(options.exclude, options.allowed)
        self.pictures = len(query)
        self.views = self.look(query)
        by_clothes: dict[str, dict[str, float]] = {
            "any": {"clothes": 1, "identity": index.identity_weight},
            "same": {"clothes": 1},
        }
        self.evidence = {basis: 1.0} if basis else by_clothes.get(options.clothes, {"identity": 1.0})
        terms = [
            (self.views[name].cosines, weight / index.spaces[name].scale) for name, weight in self.evidence.items()
        ]
        self.d = direct_distances(*terms[0], *terms[-1])
        clothes = self.views["clothes"]
        self.penalty = np.zeros(len(self.d), np.float32)
        if options.clothes == "changed":
            alike = np.flatnonzero(clothes.cosines > 0.5 * clothes.space.scale)
            self.penalty[alike] = outfit_penalty(clothes.similarity(alike))
        self.direct = self.d + self.penalty
        self.direct[self.hidden] = np.inf
        # The terms of Eq. 17 have a column for each shortlisted row, and a last one for all other rows.
        self.rows, self.links = np.empty(0, np.int64), dict[str, Links]()
        self.d_o, self.feasibility, self.route_distance = np.zeros(1), np.zeros((3, 1)), np.ones((3, 1))
        self.distances = self.direct
        if options.method != "direct":
            self.rerank()

    def look(self, query: Features) -> dict[str, View]:
        """Several images have one identity, their weighted mean, but each has its own clothes."""
        probes = {}
        for name, vectors in self.index.centre(query).items():
            weights = np.square(query.reliability) + np.float32(1e-3)
            probes[name] = vectors if name == "clothes" or len(query) == 1 else (weights @ unit(vectors))[None]
        spaces = self.index.spaces
        scans = scan([(spaces[name].vectors, probe) for name in probes for probe in probes[name]])
        views, start = {}, 0
        for name, vectors in probes.items():
            views[name] = View(spaces[name], scans[start : start + len(vectors)])
            start += len(vectors)
        return views

    def shortlist(self) -> tuple[np.ndarray, np.ndarray]:
        """The crops worth scoring, and among them those that would be without a filter, which may be bridges."""
        identity, clothes, size = self.views["identity"], self.views["clothes"], len(self.d)
        bodies = added([identity.spread(strongest(clothes.vector, SEEDS)), identity.vector], size)
        others = [view.vector for name, view in self.views.items() if name != "identity"]
        reach = added([bodies, clothes.spread(strongest(bodies, 2 * SEEDS)), *others], size)

        def gather(direct: np.ndarray) -> set[int]:
            shown = direct[reach.rows] < np.inf
            reached = strongest(Sparse(reach.rows[shown], reach.weights[shown]), REACHED_SHORTLIST)
            return {*reached.rows.tolist(), *smallest(direct, DIRECT_SHORTLIST).tolist()}

        rows = core = gather(self.direct)
        if self.options.allowed is not None:
            core = gather(np.where(clothes.graph[2] < np.inf, self.d + self.penalty, np.float32(np.inf)))
        return np.sort(np.fromiter(rows | core, np.int64)), np.sort(np.fromiter(core, np.int64))

    def rerank(self) -> None:
        identity, clothes, worth = self.views["identity"], self.views["clothes"], self.index.worth
        wanted, everything = np.zeros(len(worth), np.bool_), np.ones(len(worth), np.bool_)
        for view in self.views.values():
            view.join(self.excluded, self.options.method == "gnn", worth, everything)
            wanted[view.vector.rows] = True
        rows, core = self.shortlist()
        anchors = self.index.anchor[rows]
        theirs = {name: view.encode(anchors, wanted) for name, view in self.views.items() if name != "clothes"}
        routes = Routes(identity, clothes, rows, anchors, worth)
        a = routes.route_a(theirs["identity"], self.own_worth)
        places = np.searchsorted(rows, core)
        places = places[largest((a.feasibility * a.coverage)[places].astype(np.float32), BRIDGES)]
        bridge = np.zeros(len(worth), np.int16)
        bridge[rows[places]], wanted[rows[places]] = places + 1, True
        theirs["clothes"] = outfits = clothes.encode(anchors, wanted)
        self.rows, self.bridge = rows, bridge
        self.links = {"A": a, "B": routes.route_b(outfits), "C": routes.route_c(outfits, a, bridge)}
        overlaps = {name: view.overlap(theirs[name]) for name, view in self.views.items()}
        self.d_o = np.append(1 - np.max([weight * overlaps[name] for name, weight in self.evidence.items()], 0), 1)
        if self.options.clothes == "changed":
            self.penalty[rows] = outfit_penalty(clothes.similarity(rows), overlaps["clothes"])
        self.combine()

    def combine(self) -> None:
        """Eq. 17, with d_I divided by 3."""
        rows, fixed = self.rows, self.options.weights
        self.feasibility, self.route_distance = np.zeros((3, len(rows) + 1)), np.ones((3, len(rows) + 1))
        for number, name in enumerate(HOPS):
            if name in self.options.routes:
                self.feasibility[number] = fixed[number] if fixed else np.append(self.links[name].feasibility, 0)
                self.route_distance[number, :-1] -= self.links[name].coverage
        through, rest = (self.feasibility * self.route_distance).sum(0) / 3, 1 - self.feasibility.sum(0) / 3
        self.distances = np.float32(rest[-1]) * self.d + np.float32(through[-1] + rest[-1]) + self.penalty
        self.distances[rows] = through[:-1] + rest[:-1] * (self.d[rows] + self.d_o[:-1]) + self.penalty[rows]
        self.distances[self.hidden] = np.inf
