"""The equations of docs/method.md, written out on dense matrices, slowly.

It starts from the gallery's adapted unit vectors, their lengths and their levels, and scores every crop.
"""

import numpy as np

LISTED = 64
SMOOTHING = 6
ADEQUATE = 0.1
BRIDGES = 96
WITNESSES = 16
TICKS = 32000


def ramp(values, start, end):
    return np.clip((values - start) / (end - start), 0, 1)


class DenseSpace:
    """Rows 0 to n - 1 are the gallery and row n is the query, which is nobody's neighbour."""

    def __init__(self, space, probe, gnn, excluded):
        gallery = space.vectors.codes * space.vectors.steps[:, None].astype(float)
        n = len(gallery)
        direction = np.rint(probe.vector * 127 / np.abs(probe.vector).max())
        self.cosine = np.vstack([gallery, direction / np.linalg.norm(direction)]) @ gallery.T
        if not probe.is_adapted:
            self.cosine[n] *= np.linalg.norm(probe.vector) * space.lengths
        self.space = space
        self.evidence = self.cosine[n] / space.scale
        self.s = np.clip(self.cosine / space.scale, 0, 1)
        self.stored = np.trunc(np.minimum(self.cosine, 1) * TICKS) / TICKS
        self.excluded = excluded
        self.list_neighbours(n)
        self.encode(n, gnn)
        if gnn:
            lengths = np.linalg.norm(self.v, axis=1)
            self.overlap = self.v[:n] @ self.v[n] / (lengths[:n] * lengths[n] + 1e-12)
        else:
            shared = np.minimum(self.v[:n], self.v[n]).sum(1)
            self.overlap = shared / (2 - shared)

    def list_neighbours(self, n):
        chance = np.trunc(self.space.chance * TICKS) / TICKS
        self.lists = []
        self.floor = np.zeros(n + 1)
        for i in range(n + 1):
            order = np.argsort(-self.cosine[i], kind="stable")
            others = [j for j in order if j != i and (i < n or j not in self.excluded)]
            listed = [j for j in others if self.stored[i, j] > chance][:LISTED]
            self.lists.append(listed)
            self.floor[i] = self.stored[i, listed[-1]] if len(listed) == LISTED else chance
            if self.space.name == "clothes":
                self.floor[i] = max(self.floor[i], 0.55 * self.stored[i, listed[:5]].sum() / 5)

    def encode(self, n, gnn):
        stored = self.stored
        floor = self.floor
        g = np.zeros((n + 1, n + 1))
        for i in range(n + 1):
            for j in set(self.lists[i]) - set(self.excluded):
                if gnn:
                    g[i, j] = (stored[i, j] > floor[i]) * (1 + (stored[i, j] > floor[j])) / 2
                else:
                    g[i, j] = max(stored[i, j] - max(floor[i], floor[j]), 0)
            g[i, i] = 1 if gnn else max(g[i].max(), 1e-4)
        self.v = np.zeros((n + 1, n))
        for i in range(n + 1):
            mixed = [i, *[j for j in self.lists[i] if g[i, j] > 0][:SMOOTHING]]
            shares = np.array([1 if j == i else stored[i, j] ** 2 for j in mixed]) if gnn else g[i, mixed]
            self.v[i] = (shares / shares.sum() @ (g[mixed] / g[mixed].sum(1, keepdims=True)))[:n]

    def excess(self, cosines):
        return (cosines - self.space.reach) / (1 - self.space.reach)

    def company(self, i):
        """How clearly crop i is like the query, like one more crop, and like two."""
        first, second = [*self.stored[i, self.lists[i]], 0, 0][:2]
        if self.lists[i] and self.lists[i][0] in self.excluded:
            first = second
        return ramp(self.excess(np.array([self.cosine[-1, i], first, second])), 0.25, 0.5)


def dense_support(body, worn):
    shares = [0]
    for space in (body, worn):
        weights = space.v[-1]
        cosines = space.cosine[-1]
        witnesses = [i for i in np.argsort(-cosines) if weights[i] > 0 and cosines[i] > 0][:WITNESSES]
        leading = []
        for i in witnesses:
            like_query, _, two = space.company(i)
            one = max(body.company(i)[1], worn.company(i)[1])
            leading.append(max(two, min(like_query, one)))
        if witnesses:
            shares.append(np.average(leading, weights=weights[witnesses] ** 2))
    return max(0.01 + 0.99 * ramp(max(shares), 0.5, 0.9), body.space.company, worn.space.company)


def dense_routes(body, worn, reliability, own_reliability, confidence, exclude):
    """Each route's feasibility and distance. Matrices are indexed [candidate, intermediary]."""
    n = len(reliability)
    squared = reliability.astype(float) ** 2
    other = ~np.eye(n, dtype=bool)
    own_trust = worn.v[n] @ squared + (1 - worn.v[n].sum()) * own_reliability**2
    query_shares = worn.v[n] * squared / max(own_trust, ADEQUATE) * other
    their_shares = worn.v[:n] * squared / np.maximum(worn.v[:n] @ squared, ADEQUATE)[:, None] * other

    def route(shares, strengths):
        return (shares * strengths).sum(1), 1 - (shares * (strengths > 0)).sum(1)

    a_strengths = confidence * (body.v[:n] > 0) * np.sqrt(worn.s[n] * body.s[:n])
    terms = {"A": route(query_shares, a_strengths)}
    terms["B"] = route(their_shares, confidence * (body.v[n] > 0) * np.sqrt(body.s[n] * worn.s[:n]))
    merit = terms["A"][0] * (1 - terms["A"][1])
    merit[list(exclude)] = 0
    bridge = np.isin(np.arange(n), np.argsort(-merit, kind="stable")[:BRIDGES]) & (merit > 0)
    avoiding = other @ (query_shares * a_strengths).T  # route A's feasibility for each bridge, without the candidate
    terms["C"] = route(their_shares, bridge * avoiding * np.sqrt(worn.s[:n]))
    return terms


def dense_penalty(worn, method):
    likeness = (worn.cosine[-1] - worn.space.reach) / max(worn.space.scale - worn.space.reach, 0.1)
    jaccard = worn.overlap / (2 - worn.overlap) if method == "gnn" else worn.overlap
    return 2 * ramp(np.maximum(jaccard, likeness if method == "direct" else likeness / 2), 0.15, 0.35)


def dense_search(matcher, reliability, query, method, clothes, routes="ABC", weights=None, exclude=()):
    """Every crop's final distance, and each route's feasibility and distance."""
    index = matcher.index
    n = len(reliability)
    spaces = {
        name: DenseSpace(space, index.adaptation.probes(name, query, pooled=False)[0], method == "gnn", exclude)
        for name, space in index.spaces.items()
    }
    body = spaces["identity"]
    worn = spaces["clothes"]
    trust = np.clip((2 * np.mean(reliability[index.sample] ** 2)) ** 2, 0.05, 0.9)
    support = dense_support(body, worn)
    confidence = support if clothes == "changed" else support * trust
    terms = dense_routes(body, worn, reliability, query.reliability[0], confidence, exclude)
    for number, name in enumerate("ABC"):
        if name not in routes:
            terms[name] = np.zeros(n), np.ones(n)
        elif weights:
            terms[name] = np.full(n, weights[number]), terms[name][1]

    mixture = {"any": {"clothes": 1, "identity": trust}, "same": {"clothes": 1}, "changed": {"identity": 1}}[clothes]
    mixture = {matcher.basis: 1} if matcher.basis else mixture
    evidence = np.max([weight * spaces[name].evidence for name, weight in mixture.items()], 0)
    if clothes == "changed" and not matcher.basis:
        evidence += (1 - trust) * np.maximum(worn.evidence, 0)
    d = np.where(evidence <= 0.9, (1 - evidence) / 2, 0.005 / np.maximum(evidence - 0.8, 0.1))
    d_o = 1 - support * np.max([weight * spaces[name].overlap for name, weight in mixture.items()], 0)
    final = sum(s * x for s, x in terms.values()) / 3 + (1 - sum(s for s, _ in terms.values()) / 3) * (d + d_o)
    distances = (d if method == "direct" else final) + dense_penalty(worn, method) * (clothes == "changed")
    distances[list(exclude)] = np.inf
    return distances, terms
