"""Comparing a query's pictures, and the rows that are marked possible, with every crop of the gallery."""

from __future__ import annotations

import numpy as np

from faim_core.features import Features
from faim_core.matching.adaptation import Probe
from faim_core.matching.index import Index
from faim_core.matching.labels import tracks_or_rows
from faim_core.matching.options import Options
from faim_core.matching.sample import spread_over
from faim_core.matching.vectors import Scan, scan
from faim_core.matching.view import Picture, View

MOST_REFERENCES = 8  # each costs a scan of the gallery


def groups_of(index: Index, options: Options, rows: np.ndarray) -> np.ndarray:
    """Rows that share a number are one sighting or, without sightings, one track."""
    if options.sightings is not None:
        return options.sightings[rows]
    return tracks_or_rows(index.track[rows], rows)


def wears_outfit_of(index: Index, query: Features, rows: np.ndarray) -> np.ndarray:
    """Whether each row's clothes are more like one of the query's pictures than chance."""
    clothes = index.spaces["clothes"]
    vectors = clothes.vectors.floats(rows)
    cosines = [
        vectors @ probe.vector * (1 if probe.is_adapted else clothes.lengths[rows])
        for probe in index.adaptation.probes("clothes", query, pooled=False)
    ]
    return np.max(cosines, 0) > clothes.chance


def choose_references(index: Index, query: Features, options: Options) -> dict[int, int]:
    """The rows that serve as further pictures, by their places in `options.possible`: the first of each sighting."""
    possible = index.rows(options.possible)
    if not len(possible):
        return {}
    barred = index.anchor[np.concatenate([index.rows(options.exclude), index.rows(options.ruled_out)])]
    usable = np.flatnonzero(~np.isin(index.anchor[possible], barred))
    if options.clothes == "same":
        usable = usable[wears_outfit_of(index, query, possible[usable])]
    firsts = np.sort(np.unique(groups_of(index, options, possible[usable]), return_index=True)[1])
    return {place: int(possible[place]) for place in spread_over(usable[firsts], MOST_REFERENCES).tolist()}


def look(index: Index, query: Features, references: dict[int, int]) -> dict[str, View]:
    """A query's several pictures have one identity, their weighted mean, but each has its own clothes."""
    rows = np.fromiter(references.values(), np.int64)
    probes = {}
    for name, space in index.spaces.items():
        probes[name] = index.adaptation.probes(name, query, pooled=name != "clothes")
        if len(rows):
            probes[name] += [Probe(vector, is_adapted=True) for vector in space.vectors.floats(rows)]
    jobs = [
        Scan(space.vectors, probe.vector, None if probe.is_adapted else space.lengths)
        for name, space in index.spaces.items()
        for probe in probes[name]
    ]
    scans = scan(jobs)
    views = {}
    for name, space in index.spaces.items():
        ours = scans[: len(probes[name])]
        scans = scans[len(ours) :]
        own = len(ours) - len(rows)
        for line, row in enumerate(rows, own):  # that a reference is like itself is no evidence, and no first hop
            itself = [row, index.anchor[row]]
            ours[line, itself] = ours[:own, itself].max(0)
        numbers: list[int | None] = [*range(own)] if own == len(query) else [None]
        numbers += [len(query) + place for place in references]
        pictures = [Picture(number, probe.is_adapted) for number, probe in zip(numbers, probes[name])]
        views[name] = View(space, ours, pictures, own)
    return views
