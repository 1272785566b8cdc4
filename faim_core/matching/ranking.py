"""One query against a gallery: the shortlist, the three distances, and Eq. 17."""

from __future__ import annotations

import numpy as np

from faim_core.features import Features
from faim_core.matching.encoding import Sparse
from faim_core.matching.evidence import PENALTY, direct_distances, outfit_penalty, space_weights
from faim_core.matching.exclusions import Exclusions
from faim_core.matching.hits import HOPS
from faim_core.matching.index import Index
from faim_core.matching.options import Options
from faim_core.matching.query import choose_references, look
from faim_core.matching.routes import BRIDGES, Links, Routes
from faim_core.matching.selection import largest, smallest, strongest
from faim_core.matching.support import support_of
from faim_core.matching.view import added

DIRECT_SHORTLIST = 64
REACHED_SHORTLIST = 192
SEEDS = 48  # how many of a neighbourhood's crops the shortlist is gathered from


class Ranking:
    """`distances` has every row's final distance, and `direct` the one that method "direct" gives it."""

    def __init__(self, index: Index, query: Features, options: Options, basis: str | None) -> None:
        self.index = index
        self.options = options
        self.own_squared_reliability = float(np.square(query.reliability).mean())
        self.exclusions = Exclusions.of(index, options)
        self.references = choose_references(index, query, options)
        self.views = look(index, query, self.references)
        self.weights = space_weights(index, options.clothes, basis)
        changed = options.clothes == "changed"
        # People seldom change every garment. Those that stayed count as far as identity alone is not trusted.
        garments = 1 - index.identity_weight if changed and not basis else 0
        self.direct_distance = direct_distances(self.views, self.weights, garments)
        self.penalty = np.zeros(len(index), np.float32)
        if changed:
            clothes = self.views["clothes"]
            alike = np.flatnonzero(clothes.own_cosines > clothes.space.reach)
            self.penalty[alike] = outfit_penalty(clothes, alike)
        if len(self.exclusions.ruled_out):
            self.direct_distance[self.exclusions.ruled_out] += self.direct_distance.max() + PENALTY
        self.direct = self.direct_distance + self.penalty if changed else self.direct_distance.copy()
        self.direct[self.exclusions.hidden] = np.inf
        if changed:
            self.penalise_by_neighbours()
        # The terms of Eq. 17 have a column for each shortlisted row, and a last one for all other rows.
        self.rows = np.empty(0, np.int64)
        self.links: dict[str, Links] = {}
        self.neighbour_distance = np.zeros(1)
        self.feasibility = np.zeros((3, 1))
        self.route_distance = np.ones((3, 1))
        self.distances = self.direct
        if options.method != "direct":
            self.rerank()

    def places_of(self, rows: np.ndarray) -> np.ndarray:
        """Those rows' columns in the terms of Eq. 17."""
        places = np.searchsorted(self.rows, rows)
        places[np.append(self.rows, -1)[places] != rows] = len(self.rows)
        return places

    def unfiltered(self) -> np.ndarray:
        """The direct distances, had every linked row been allowed as a result."""
        linked = self.views["clothes"].graph.lines.floor < np.inf
        return np.where(linked, self.direct_distance + self.penalty, np.float32(np.inf))

    def penalise_by_neighbours(self) -> None:
        """From another side the query's outfit has a low cosine, and only shared neighbours give it away."""
        clothes = self.views["clothes"]
        everything = np.ones(len(self.index), np.bool_)
        clothes.join(self.exclusions.unlinked, False, self.index.squared_reliability, everything)
        rows = smallest(self.direct, DIRECT_SHORTLIST)
        if self.options.allowed is not None:
            rows = np.union1d(rows, smallest(self.unfiltered(), DIRECT_SHORTLIST))
        outfits = clothes.encode(self.index.anchor[rows].astype(np.int64), clothes.own_neighbourhood.dense > 0)
        penalty = outfit_penalty(clothes, rows, clothes.overlap(clothes.own_neighbourhood, outfits))
        rise = np.maximum(penalty - self.penalty[rows], 0)
        self.penalty[rows] += rise
        self.direct[rows] += rise

    def shortlist(self) -> tuple[np.ndarray, np.ndarray]:
        """The crops worth scoring, and among them those that would be without a filter, which may be bridges."""
        identity = self.views["identity"]
        clothes = self.views["clothes"]
        size = len(self.index)
        wearers = strongest(clothes.neighbourhood.vector, SEEDS)
        bodies = added([identity.spread(wearers), identity.neighbourhood.vector], size)
        others = [view.neighbourhood.vector for name, view in self.views.items() if name != "identity"]
        reach = added([bodies, clothes.spread(strongest(bodies, 2 * SEEDS)), *others], size)

        def gather(direct: np.ndarray) -> set[int]:
            shown = direct[reach.rows] < np.inf
            reached = strongest(Sparse(reach.rows[shown], reach.weights[shown]), REACHED_SHORTLIST)
            rows = {*reached.rows.tolist(), *smallest(direct, DIRECT_SHORTLIST).tolist()}
            return rows.difference(self.exclusions.ruled_out.tolist())

        rows = gather(self.direct)
        core = rows
        if self.options.allowed is not None:
            core = gather(self.unfiltered())
        return np.sort(np.fromiter(rows | core, np.int64)), np.sort(np.fromiter(core, np.int64))

    def rerank(self) -> None:
        identity = self.views["identity"]
        clothes = self.views["clothes"]
        size = len(self.index)
        wanted = np.zeros(size, np.bool_)
        everything = np.ones(size, np.bool_)
        gnn = self.options.method == "gnn"
        for view in self.views.values():
            view.join(self.exclusions.unlinked, gnn, self.index.squared_reliability, everything)
            wanted[view.neighbourhood.vector.rows] = True
        rows, core = self.shortlist()
        anchors = self.index.anchor[rows].astype(np.int64)
        theirs = {name: view.encode(anchors, wanted) for name, view in self.views.items() if name != "clothes"}
        support = support_of(identity, clothes)
        confidence = support * (1.0 if self.options.clothes == "changed" else self.index.identity_weight)
        routes = Routes(identity, clothes, rows, anchors, self.index.squared_reliability, confidence)
        a = routes.route_a(theirs["identity"], self.own_squared_reliability)
        places = np.searchsorted(rows, core)
        places = places[largest((a.feasibility * a.coverage)[places].astype(np.float32), BRIDGES)]
        self.bridge = np.zeros(size, np.int16)
        self.bridge[rows[places]] = places + 1
        wanted[rows[places]] = True
        outfits = clothes.encode(anchors, wanted)
        theirs["clothes"] = outfits
        self.rows = rows
        self.links = {"A": a, "B": routes.route_b(outfits), "C": routes.route_c(outfits, a, self.bridge)}
        overlaps = [
            weight * self.views[name].overlap(self.views[name].neighbourhood, theirs[name])
            for name, weight in self.weights.items()
        ]
        self.neighbour_distance = np.append(1 - support * np.max(overlaps, 0), 1)
        if self.options.clothes == "changed":
            self.penalty[rows] = outfit_penalty(clothes, rows, clothes.overlap(clothes.own_neighbourhood, outfits))
        self.combine()

    def combine(self) -> None:
        """Eq. 17, with d_I divided by 3."""
        rows = self.rows
        fixed = self.options.weights
        self.feasibility = np.zeros((3, len(rows) + 1))
        self.route_distance = np.ones((3, len(rows) + 1))
        for number, name in enumerate(HOPS):
            if name in self.options.routes:
                self.feasibility[number] = fixed[number] if fixed else np.append(self.links[name].feasibility, 0)
                self.route_distance[number, :-1] -= self.links[name].coverage
        through = (self.feasibility * self.route_distance).sum(0) / 3
        rest = 1 - self.feasibility.sum(0) / 3
        if fixed:
            self.distances = np.float32(rest[-1]) * (self.direct_distance + 1) + np.float32(through[-1]) + self.penalty
        else:  # what the other rows' lack of routes and neighbours makes of the same sum, in one pass
            self.distances = self.direct + np.float32(1)
        without_routes = self.direct_distance[rows] + self.neighbour_distance[:-1]
        self.distances[rows] = through[:-1] + rest[:-1] * without_routes + self.penalty[rows]
        self.distances[self.exclusions.hidden] = np.inf
