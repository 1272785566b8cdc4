"""What a search returns. Crops are named by their rows in the gallery."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, NamedTuple

# The feature that each hop of a route compares (Eq. 8).
HOPS = {"A": ("clothes", "identity"), "B": ("identity", "clothes"), "C": ("clothes", "identity", "clothes")}
HOP_NAMES = {"clothes": "clothes", "identity": "body"}  # as users read them
Strength = Literal["strong", "fair", "weak"]


class Chain(NamedTuple):
    intermediaries: tuple[int, ...]
    similarities: tuple[float, ...]  # one a hop, from 0 to 1
    weight: float  # this chain's share of its route's feasibility
    # The picture that made the first hop: a row of the query or, counting on, an entry of the option `possible`.
    # None stands for the mean of the query's several rows.
    query: int | None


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
    strength: Strength  # against what strangers reach; not a probability of identity
    standing: float  # the number behind `strength`. The nearest stranger's is typically 1

    def rows(self) -> set[int]:
        """The candidate and its intermediaries."""
        chains = [chain for route in self.routes.values() for chain in route.chains]
        return {self.index, *(row for chain in chains for row in chain.intermediaries)}
