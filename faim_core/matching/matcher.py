"""The matcher's public face."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from faim_core.errors import InputError
from faim_core.features import SPACES, Features, Rows
from faim_core.matching.explaining import explain
from faim_core.matching.hits import Hit
from faim_core.matching.index import SAMPLE, Index
from faim_core.matching.labels import check_sightings
from faim_core.matching.linking import EXACT_UP_TO
from faim_core.matching.options import METHODS, Options, check_choice
from faim_core.matching.ranking import Ranking

OUTGROWN = 0.25  # of the rows that it was built on


class Matcher:
    """Ranks a gallery for one query at a time, through intermediaries.

    `sightings` numbers the rows, so that each sighting counts once in what is learned; by default a track is one.
    `basis` names the one feature that Eq. 17's d and d_o are taken from; by default the clothes sought choose.
    `exact` forces exact or approximate neighbour graphs; by default the gallery's size chooses.
    The options of `search` and `distances` are the fields of `Options`.
    """

    def __init__(
        self,
        gallery: Rows,
        method: str = "kr",
        *,
        sightings: np.ndarray | None = None,
        basis: str | None = None,
        exact: bool | None = None,
    ) -> None:
        check_choice("method", method, METHODS)
        if basis is not None:
            check_choice("basis", basis, SPACES)
        self.method = method
        self.basis = basis
        spaces = [name for name in SPACES if name != "original" or basis == name]
        self.index = Index.build(gallery, sightings, spaces, exact)

    def __len__(self) -> int:
        return len(self.index)

    def options(self, query: Features, given: dict[str, Any]) -> Options:
        self.index.check(query)
        chosen = Options(given.pop("method", self.method), **given)
        if chosen.sightings is not None:
            check_sightings(chosen.sightings, len(self))
        return chosen

    def search(self, query: Features, top: int = 50, *, chains: int | None = 5, **options: Any) -> list[Hit]:
        """The best hits, one from each track, with up to `chains` chains a route. Several rows are one person."""
        chosen = self.options(query, options)
        if not len(query):
            raise InputError("The query is empty. Give it at least one row.")
        if top < 0 or (chains or 0) < 0:
            raise InputError("top and chains cannot be negative.")
        return explain(Ranking(self.index, query, chosen, self.basis), top, chains)

    def distances(self, queries: Features, **options: Any) -> np.ndarray:
        """A (queries, gallery) matrix. Each query is ranked on its own, and a row that is left out gets infinity."""
        chosen = self.options(queries, options)
        out = np.empty((len(queries), len(self)), np.float32)
        for row in range(len(queries)):
            ranking = Ranking(self.index, queries[row], chosen, self.basis)
            out[row] = ranking.distances
            frames = ranking.exclusions.spoken_for
            out[row, frames] = out[row, self.index.anchor[frames]]
        return out

    def add(self, features: Features, *, sightings: np.ndarray | None = None) -> None:
        """Append rows. Known cameras' means, the whitening and the levels of chance stay; see `outgrown_by`."""
        self.index.check(features)
        if len(features):
            self.index.add(features, sightings)

    def remove(self, rows: Sequence[int] | np.ndarray) -> None:
        """Delete rows. Later rows move up, as with `numpy.delete`."""
        if len(checked := self.index.rows(rows)):
            self.index.remove(checked)

    def outgrown_by(self, changes: int, *, final: bool = False) -> bool:
        """Whether, after adding or removing so many more rows, a new matcher would serve better.

        `final` says that no more are about to follow. A small gallery is then always worth a new matcher: it learns
        from so few pairs that a crop whose true match came later would stay drawn to a lookalike.
        """
        is_small = self.index.population <= SAMPLE and len(self) <= EXACT_UP_TO
        allowed = 0 if final and is_small else OUTGROWN * self.index.built
        return self.index.changes + changes > allowed

    def state(self) -> dict[str, np.ndarray]:
        """Plain arrays from which `restore` makes a matcher that gives the same ranks, ties included."""
        return self.index.state() | {"choices": np.array([self.method, self.basis or ""])}

    @staticmethod
    def restore(state: Mapping[str, np.ndarray]) -> Matcher:
        matcher = Matcher.__new__(Matcher)
        matcher.method, basis = state["choices"].tolist()
        matcher.basis = basis or None
        matcher.index = Index.restore(state)
        return matcher
