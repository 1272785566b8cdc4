"""What a search returns. Crops are named by their rows in the gallery."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

# The feature that each hop of a route compares (Eq. 8).
HOPS = {"A": ("clothes", "identity"), "B": ("identity", "clothes"), "C": ("clothes", "identity", "clothes")}
HOP_NAMES = {"clothes": "clothes", "identity": "body"}  # as users read them
# The nearest stranger's distance is usually above this. Distances are scaled by how strangers in the gallery differ.
STRANGER_DISTANCE = {"kr": 0.55, "gnn": 0.55, "direct": 0.19}


class Chain(NamedTuple):
    intermediaries: tuple[int, ...]
    similarities: tuple[float, ...]  # one a hop, from 0 to 1
    weight: float  # this chain's share of its route's feasibility
    query: int | None  # the query's row that made the first hop; None for the mean of several


class Route(NamedTuple):
    feasibility: float
    distance: float
    chains: list[Chain]  # strongest first


@dataclass(slots=True)
class Hit:
    index: int
    distance: float
    direct_rank: int
    direct_distance: float
    neighbour_distance: float
    outfit_penalty: float
    routes: dict[str, Route]

    def rows(self) -> set[int]:
        """The candidate and its intermediaries."""
        chains = [chain for route in self.routes.values() for chain in route.chains]
        return {self.index, *(row for chain in chains for row in chain.intermediaries)}
