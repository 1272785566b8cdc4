"""The equations of docs/method.md, written out on dense matrices, slowly.

It starts from the gallery's centred unit vectors and levels, and scores every crop.
"""

import numpy as np

K, K2, ADEQUATE, BRIDGES, TICKS = 64, 6, 0.1, 96, 32000


class DenseSpace:
    """Rows 0 to n - 1 are the gallery and row n is the query, which is nobody's neighbour."""

    def __init__(self, space, query, gnn, excluded):
        gallery = space.vectors.codes * space.vectors.steps[:, None].astype(float)
        probe = np.rint(query * 127 / np.abs(query).max())
        n = len(gallery)
        self.cosine = np.vstack([gallery, probe / np.linalg.norm(probe)]) @ gallery.T
        self.evidence = self.cosine[n] / space.scale
        self.s = np.clip(self.cosine / space.scale, 0, 1)
        stored, chance = np.trunc(self.cosine * TICKS) / TICKS, np.trunc(space.chance * TICKS) / TICKS
        lists, floor = [], np.zeros(n + 1)
        for i in range(n + 1):
            others = [j for j in np.argsort(-self.cosine[i], kind="stable") if j != i and (i < n or j not in excluded)]
            lists.append([j for j in others if stored[i, j] > chance][:K])
            floor[i] = stored[i, lists[i][-1]] if len(lists[i]) == K else chance
            if space.name == "clothes":
                floor[i] = max(floor[i], 0.55 * stored[i, lists[i][:5]].sum() / 5)
        g = np.zeros((n + 1, n + 1))
        for i in range(n + 1):
            for j in set(lists[i]) - set(excluded):
                inside, mutual = stored[i, j] > floor[i], stored[i, j] > floor[j]
                g[i, j] = inside * (1 + mutual) / 2 if gnn else max(stored[i, j] - max(floor[i], floor[j]), 0)
            g[i, i] = 1 if gnn else max(g[i].max(), 1e-4)
        self.v = np.zeros((n + 1, n))
        for i in range(n + 1):
            mixed = [i, *[j for j in lists[i] if g[i, j] > 0][:K2]]
            shares = np.array([1 if j == i else stored[i, j] ** 2 for j in mixed]) if gnn else g[i, mixed]
            self.v[i] = (shares / shares.sum() @ (g[mixed] / g[mixed].sum(1, keepdims=True)))[:n]
        if gnn:
            self.overlap = (
                self.v[:n] @ self.v[n] / (np.linalg.norm(self.v[:n], axis=1) * np.linalg.norm(self.v[n]) + 1e-12)
            )
        else:
            shared = np.minimum(self.v[:n], self.v[n]).sum(1)
            self.overlap = shared / (2 - shared)


def dense_search(matcher, reliability, query, method, clothes, routes="ABC", weights=None, exclude=()):
    """Every crop's final distance, and each route's feasibility and distance."""
    index, n = matcher.index, len(reliability)
    spaces = {
        name: DenseSpace(index.spaces[name], v[0], method == "gnn", exclude) for name, v in index.centre(query).items()
    }
    body, worn, worth, other = (
        spaces["identity"],
        spaces["clothes"],
        reliability.astype(float) ** 2,
        ~np.eye(n, dtype=bool),
    )

    # Matrices are indexed [candidate, intermediary].
    own_trust = worn.v[n] @ worth + (1 - worn.v[n].sum()) * query.reliability[0] ** 2
    query_shares = worn.v[n] * worth / max(own_trust, ADEQUATE) * other
    their_shares = worn.v[:n] * worth / np.maximum(worn.v[:n] @ worth, ADEQUATE)[:, None] * other

    def route(shares, strengths):
        return (shares * strengths).sum(1), 1 - (shares * (strengths > 0)).sum(1)

    a_strengths = (body.v[:n] > 0) * np.sqrt(worn.s[n] * body.s[:n])
    terms = {"A": route(query_shares, a_strengths)}
    terms["B"] = route(their_shares, (body.v[n] > 0) * np.sqrt(body.s[n] * worn.s[:n]))
    merit = terms["A"][0] * (1 - terms["A"][1])
    merit[list(exclude)] = 0
    bridge = np.isin(np.arange(n), np.argsort(-merit, kind="stable")[:BRIDGES]) & (merit > 0)
    avoiding = other @ (query_shares * a_strengths).T  # route A's feasibility for each bridge, without the candidate
    terms["C"] = route(their_shares, bridge * avoiding * np.sqrt(worn.s[:n]))
    for number, name in enumerate("ABC"):
        if name not in routes:
            terms[name] = np.zeros(n), np.ones(n)
        elif weights:
            terms[name] = np.full(n, weights[number]), terms[name][1]

    trust = np.clip(2 * worth.mean(), 0.05, 0.9)
    mixture = {"any": {"clothes": 1, "identity": trust}, "same": {"clothes": 1}, "changed": {"identity": 1}}[clothes]
    mixture = {matcher.basis: 1} if matcher.basis else mixture
    e = np.max([weight * spaces[name].evidence for name, weight in mixture.items()], 0)
    d = np.where(e <= 0.9, (1 - e) / 2, 0.005 / np.maximum(e - 0.8, 0.1))
    d_o = 1 - np.max([weight * spaces[name].overlap for name, weight in mixture.items()], 0)
    likeness = worn.s[n] + np.maximum(0.3 * worn.s[n], worn.overlap * (method != "direct"))
    penalty = 2 * np.clip((likeness - 0.7) / 0.3, 0, 1) * (clothes == "changed")
    final = sum(s * x for s, x in terms.values()) / 3 + (1 - sum(s for s, _ in terms.values()) / 3) * (d + d_o)
    distances = (d if method == "direct" else final) + penalty
    distances[list(exclude)] = np.inf
    return distances, terms
