"""What a search found, as the log holds it and as `faim search --json` prints it."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from faim_core.case.records.base import Record
from faim_core.case.records.keys import Box, crop_key
from faim_core.matching.hits import HOPS, Strength
from faim_core.text import counted

WEAK = "Even the best candidate is no closer than strangers in this gallery usually are. The person may be absent."
ONLY_OWN = (
    "Apart from the query's own sighting, even the best candidate is no closer than strangers in this gallery "
    "usually are. The person may appear nowhere else."
)
OWN_SIGHTING = "The query's own sighting"
OWN_FRAME = "Another frame of this sighting"


class Chain(Record, frozen=True, omit_defaults=True):
    crops: tuple[str, ...]  # the intermediaries' keys
    intermediaries: tuple[str, ...]  # and their paths
    similarities: tuple[float, ...]  # one a hop, from 0 to 1
    weight: float  # this chain's share of its route's feasibility
    query: int | None  # the query picture that made the first hop, from 0; None for all of them together
    reference: str | None = None  # the key of the marked crop that made it instead; `query` then counts on


class Route(Record, frozen=True):
    feasibility: float
    distance: float
    chains: tuple[Chain, ...]  # strongest first


class Result(Record, frozen=True, kw_only=True):
    """One sighting, as its crop that matched best."""

    rank: int
    crop: str  # a key
    others: tuple[str, ...] = ()  # the keys of the sighting's other crops
    # Of a part that a reviewer has split from the frame that was ranked: that frame's key. The rank and the distances
    # are that frame's, and the part has no strength or chains.
    split_from: str | None = None
    path: Path
    frame: int | None = None
    seconds: float | None = None
    box: Box | None = None
    strength: Strength | None = None  # formats 1 and 2 did not record it
    of_query: bool = False  # it is the sighting that a query picture was taken from
    distance: float
    direct_rank: int
    reliability: float
    direct_distance: float
    neighbour_distance: float
    outfit_penalty: float
    camera: str | None
    time: str | None
    warnings: tuple[str, ...] = ()
    routes: dict[str, Route]

    @property
    def sighting(self) -> tuple[str, ...]:
        """The keys of all its crops, the best first."""
        return self.crop, *self.others

    @property
    def standing(self) -> str:
        """Its strength in words, or what it has instead of one."""
        if self.split_from:
            return "Split off, and not ranked by itself"
        return OWN_SIGHTING if self.of_query else (self.strength or "").capitalize()

    def link_caption(self, key: str) -> str:
        """What must be said of an intermediary that is no independent evidence; otherwise nothing."""
        return OWN_FRAME if key in self.others else ""

    def is_circular(self, chain: Chain) -> bool:
        """Whether it starts at this very sighting, which is marked possible. Such a chain shows nothing."""
        return chain.reference in self.sighting

    def chains_to_show(self, route: str) -> list[Chain]:
        """Strongest first, but those through the sighting's own frames after the others. Circular ones are left out."""
        chains = [chain for chain in self.routes[route].chains if not self.is_circular(chain)]
        return sorted(chains, key=lambda chain: sum(key in self.others for key in chain.crops))

    @property
    def rests_on_own_mark(self) -> bool:
        return any(self.is_circular(chain) for route in self.routes.values() for chain in route.chains)

    def references(self) -> set[str]:
        """The keys of the marked crops that its chains start at."""
        return {chain.reference for route in self.routes.values() for chain in route.chains if chain.reference}

    def pictured(self) -> Iterator[tuple[str, str]]:
        """The key and path of the candidate and of each intermediary."""
        yield self.crop, str(self.path)
        for route in self.routes.values():
            for chain in route.chains:
                yield from zip(chain.crops, chain.intermediaries)


class Guidance(Record, frozen=True):
    """What a search took from its subject's verdicts."""

    references: tuple[str | None, ...] = ()  # a crop of each sighting that is marked possible; None where erased
    ruled_out: tuple[str, ...] = ()  # the crops that are marked excluded

    def summary(self) -> str:
        used = counted(len(self.references), "sighting")
        parts = [f"This search also used {used} marked possible."] if self.references else []
        if self.ruled_out:
            parts.append(f"What is excluded ({counted(len(self.ruled_out), 'crop')}) is listed last and is no link.")
        return " ".join(parts)


class QueryRecord(Record, frozen=True):
    """One picture of a query."""

    path: str
    sha256: str  # of its file
    still: str  # the hash of the bytes that the case keeps: the file, or a thumbnail if that was out of reach
    box: Box | None
    reliability: float
    warnings: tuple[str, ...] = ()

    @property
    def key(self) -> str:
        return crop_key(self.sha256, self.box)


class GalleryState(Record, frozen=True):
    """What a replay compares, to tell what has changed."""

    crops: int
    contents: str  # a hash
    graphs: str


def query_caption(route: str, chain: Chain, pictures: int) -> str:
    """Which of the query's pictures made a chain's first hop, in words.

    Show the crop `chain.reference` if there is one. Where `chain.query` is None, show all of the pictures.
    """
    if chain.reference:
        return "Marked possible"
    if pictures == 1:
        return "Query"
    if chain.query is not None:
        return f"Query picture {chain.query + 1}"
    # Bodies are compared by the mean of all pictures. For clothes, formats 1 and 2 did not record the picture.
    return "All query pictures together" if HOPS[route][0] == "identity" else "One of the query pictures"
