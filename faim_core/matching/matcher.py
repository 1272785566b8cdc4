"""The matcher's public face."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from faim_core.errors import InputError
from faim_core.features import SPACES, Features, Rows
from faim_core.matching.explaining import explain
from faim_core.matching.hits import Hit
from faim_core.matching.index import Index
from faim_core.matching.options import METHODS, Options, check_choice
from faim_core.matching.ranking import Ranking

OUTGROWN = 0.25  # of the rows that it was built on


class Matcher:
    """Ranks a gallery for one query at a time, through intermediaries.

    `basis` names the one feature that Eq. 17's d and d_o are taken from; by default the clothes sought choose.
    `exact` forces exact or approximate neighbour graphs; by default the gallery's size chooses.
    The options of `search` and `distances` are the fields of `Options`.
    """

    def __init__(
        self, gallery: Rows, method: str = "kr", *, basis: str | None = None, exact: bool | None = None
    ) -> None:
        check_choice("method", method, METHODS)
        if basis is not None:
            check_choice("basis", basis, SPACES)
        self.method, self.basis = method, basis
        self.index = Index.build(gallery, [name for name in SPACES if name != "original" or basis == name], exact)

    def __len__(self) -> int:
        return len(self.index.anchor)

    def options(self, query: Features, given: dict[str, Any]) -> Options:
        self.index.check(query)
        chosen = Options(given.pop("method", self.method), **given)
        if chosen.sightings is not None and getattr(chosen.sightings, "shape", None) != (len(self),):
            raise InputError(f"sightings must be an array of {len(self)} numbers, one for each crop.")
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
        chosen, out = self.options(queries, options), np.empty((len(queries), len(self)), np.float32)
        for row in range(len(queries)):
            ranking = Ranking(self.index, queries[row], chosen, self.basis)
            out[row] = ranking.distances
            out[row, ranking.spoken_for] = out[row, self.index.anchor[ranking.spoken_for]]
        return out

    def add(self, features: Features) -> None:
        """Append rows. Camera means and levels of chance stay as they are; see `outgrown_by`."""
        self.index.check(features)
        if len(features):
            self.index.add(features)

    def remove(self, rows: Sequence[int] | np.ndarray) -> None:
        """Delete rows. Later rows move up, as with `numpy.delete`."""
        if len(checked := self.index.rows(rows)):
            self.index.remove(checked)

    def outgrown_by(self, changes: int) -> bool:
        """Whether, after adding or removing so many more rows, a new matcher would serve better."""
        return self.index.changes + changes > OUTGROWN * self.index.built

    def state(self) -> dict[str, np.ndarray]:
        """Plain arrays from which `restore` makes a matcher that gives the same ranks, ties included."""
        return self.index.state() | {"choices": np.array([self.method, self.basis or ""])}

    @staticmethod
    def restore(state: Mapping[str, np.ndarray]) -> Matcher:
        matcher = Matcher.__new__(Matcher)
        matcher.method, basis = state["choices"].tolist()
        matcher.basis, matcher.index = basis or None, Index.restore(state)
        return matcher
