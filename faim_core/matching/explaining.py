"""From a ranking to its best hits, with the very links that were summed to score them."""

from __future__ import annotations

from functools import partial

import numpy as np
from numba import njit

from faim_core.matching.hits import HOPS, Chain, Hit, Route
from faim_core.matching.query import groups_of
from faim_core.matching.ranking import Ranking
from faim_core.matching.routes import Links
from faim_core.matching.selection import smallest
from faim_core.matching.strength import standings, strength_of

FEW = 200  # for up to so many hits, counting beats sorting
# A search makes hundreds of these, and this way runs no Python for each.
make_chain = partial(tuple.__new__, Chain)
make_route = partial(tuple.__new__, Route)


def best_rows(ranking: Ranking, top: int) -> np.ndarray:
    """The nearest rows, one from each group."""
    count = top
    while True:
        rows = smallest(ranking.distances, count)
        first = np.sort(np.unique(groups_of(ranking.index, ranking.options, rows), return_index=True)[1])
        if len(first) >= top or len(rows) < count:
            return rows[first[:top]]
        count *= 4


@njit(cache=True, nogil=True)
def count_ahead(values: np.ndarray, places: np.ndarray) -> np.ndarray:
    """How many values sort before each of those places."""
    counts = np.zeros(len(places), np.int64)
    for number, place in enumerate(places):
        own = values[place]
        count = 0
        for other in range(len(values)):
            count += (values[other] < own) | ((values[other] == own) & (other < place))
        counts[number] = count
    return counts


def direct_ranks(ranking: Ranking, rows: np.ndarray) -> np.ndarray:
    """Where method "direct" lists each of those rows, or the best row of its group."""
    direct = ranking.direct
    ahead = np.flatnonzero(direct <= direct[rows].max())
    if ranking.options.sightings is None and not ranking.index.has_tracks and len(rows) <= FEW:
        return count_ahead(direct[ahead], np.searchsorted(ahead, rows)) + 1
    ahead = ahead[np.argsort(direct[ahead], kind="stable")]
    groups, first = np.unique(groups_of(ranking.index, ranking.options, ahead), return_index=True)
    own = np.searchsorted(groups, groups_of(ranking.index, ranking.options, rows))
    return np.searchsorted(np.sort(first), first[own]) + 1


def strongest_links(links: Links, places: np.ndarray, most: int | None) -> tuple[np.ndarray, np.ndarray]:
    """Up to `most` links for each of those shortlist places, strongest first, and how many each has."""
    return pick_strongest(links.owner, links.part, places, len(links.part) if most is None else most)


@njit(cache=True, nogil=True)
def pick_strongest(owner: np.ndarray, part: np.ndarray, places: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
    starts = np.searchsorted(owner, places)
    ends = np.searchsorted(owner, places + 1)
    picked = np.empty(np.minimum(ends - starts, most).sum(), np.int64)
    counts = np.zeros(len(places), np.int64)
    size = 0
    for number in range(len(places)):
        left = part[starts[number] : ends[number]].copy()
        for _ in range(min(most, len(left))):
            best = np.argmax(left)
            if left[best] <= 0:
                break
            picked[size] = starts[number] + best
            left[best] = 0
            counts[number] += 1
            size += 1
    return picked[:size], counts


def describe_route(ranking: Ranking, name: str, places: np.ndarray, most: int | None) -> list[list[Chain]]:
    """Each place's chains along one route."""
    if name not in ranking.links or name not in ranking.options.routes:
        return [[] for _ in places]
    links = ranking.links[name]
    first_view = ranking.views[HOPS[name][0]]
    picked, counts = strongest_links(links, places, most)
    rows = [links.via[picked]]
    hops = [links.last_hop[picked]]
    if name == "C":  # the way to each bridge is its strongest chain along route A that avoids the candidate
        a = ranking.links["A"]
        two, found = strongest_links(a, ranking.bridge[rows[0]].astype(np.int64) - 1, 2)
        best = np.cumsum(found) - found
        onward = two[best + (a.via[two[best]] == ranking.index.anchor[ranking.rows[links.owner[picked]]])]
        rows.insert(0, a.via[onward])
        hops.insert(0, a.last_hop[onward])
    hops.insert(0, first_view.similarity(rows[0]))
    weights = links.part[picked] / links.feasibility[links.owner[picked]]
    pictures = first_view.nearest_pictures(rows[0])
    intermediaries = zip(*(column.tolist() for column in rows))
    similarities = zip(*(column.tolist() for column in hops))
    chains = list(map(make_chain, zip(intermediaries, similarities, weights.tolist(), pictures)))
    ends = np.cumsum(counts).tolist()
    return [chains[start:end] for start, end in zip([0, *ends], ends)]


def explain(ranking: Ranking, top: int, most_chains: int | None) -> list[Hit]:
    rows = best_rows(ranking, top)
    if not len(rows):
        return []
    places = ranking.places_of(rows)
    terms = zip(HOPS, ranking.feasibility[:, places].tolist(), ranking.route_distance[:, places].tolist())
    routes = [
        map(make_route, zip(feasibilities, distances, describe_route(ranking, name, places, most_chains)))
        for name, feasibilities, distances in terms
    ]
    standing = standings(ranking, rows).tolist()
    columns = (
        rows.tolist(),
        ranking.distances[rows].tolist(),
        direct_ranks(ranking, rows).tolist(),
        ranking.direct_distance[rows].tolist(),
        ranking.neighbour_distance[places].tolist(),
        ranking.penalty[rows].tolist(),
        [dict(zip(HOPS, three)) for three in zip(*routes)],
        [strength_of(each, ranking.options.strength_threshold) for each in standing],
        standing,
    )
    return list(map(Hit, *columns))
